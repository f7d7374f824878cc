import asyncio
import subprocess

import pytest

from bearingtwin.errors import BearingtwinError
from bearingtwin.simulation import toolchain
from bearingtwin.simulation.toolchain import openmodelica


def test_installed_compiler_is_the_stated_version():
    ours = openmodelica()
    answer = subprocess.run([ours.omc, "--version"], capture_output=True, text=True, check=True).stdout
    assert ours.version == "1.26.3"
    assert ours.version in answer


def test_users_own_compiler_is_found_by_path_or_name(monkeypatch):
    ours = openmodelica()
    monkeypatch.setenv("PATH", str(ours.omc.parent))
    for name in (str(ours.omc), "omc"):
        theirs = openmodelica(name)
        assert (theirs.omc, theirs.version) == (ours.omc.resolve(), ours.version)


@pytest.mark.parametrize(
    ("omc", "message"), [("no-such-omc; ls", "is no program"), ("true", "does not answer")]
)
def test_wrong_program_is_an_error(omc, message):
    with pytest.raises(BearingtwinError, match=f"omc: .*{message}"):
        openmodelica(omc)


def test_failed_install_is_a_short_error_and_the_next_call_repairs_it(monkeypatch, tmp_path, capsys):
    outcomes = [RuntimeError("connection reset\nand a long trace"), None]

    async def fetch(prefix, downloads):
        (prefix / "bin").mkdir()
        (prefix / "bin" / "omc").touch()
        if failure := outcomes.pop(0):
            raise failure

    async def from_a_notebook():
        return openmodelica()

    monkeypatch.setenv("BEARINGTWIN_CACHE", str(tmp_path))
    monkeypatch.setattr(toolchain, "_fetch", fetch)
    with pytest.raises(
        BearingtwinError, match="cannot install OpenModelica from conda-forge: connection reset\nCheck"
    ):
        openmodelica()
    assert asyncio.run(from_a_notebook()).omc.is_relative_to(tmp_path)
    assert openmodelica().omc.exists()
    assert not outcomes
    captured = capsys.readouterr()
    assert (captured.out, captured.err.count("Installing OpenModelica")) == ("", 2)


@pytest.mark.parametrize(
    ("system", "machine"), [("Linux", "aarch64"), ("Darwin", "arm64"), ("Darwin", "x86_64")]
)
def test_platform_that_conda_forge_does_not_serve_is_told_of_the_omc_setting(
    monkeypatch, tmp_path, system, machine
):
    own = openmodelica().omc
    monkeypatch.setenv("BEARINGTWIN_CACHE", str(tmp_path))
    monkeypatch.setattr(toolchain.platform, "system", lambda: system)
    monkeypatch.setattr(toolchain.platform, "machine", lambda: machine)
    monkeypatch.setattr(toolchain, "_fetch", None)
    with pytest.raises(
        BearingtwinError, match=f"(?s)conda-forge has no .* for {system} on {machine}.*omc setting"
    ):
        openmodelica()
    assert not list(tmp_path.iterdir())
    assert openmodelica(str(own)).version == "1.26.3"
