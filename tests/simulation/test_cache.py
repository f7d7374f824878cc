import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from bearingtwin.errors import BearingtwinError
from bearingtwin.simulation.cache import built_once, cache_root


def build_product(folder):
    with (folder.parent / "builds").open("a") as count:
        count.write(".")
    (folder / "product").write_text("whole")


def test_variable_moves_the_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("BEARINGTWIN_CACHE", str(tmp_path))
    assert cache_root() == tmp_path


def test_racing_callers_build_once(tmp_path):
    start = Barrier(4)

    def call(_):
        start.wait()
        return (built_once(tmp_path / "entry", build_product, "product") / "product").read_text()

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(call, range(4))) == ["whole"] * 4
    assert (tmp_path / "builds").read_text() == "."


def test_build_that_was_killed_is_redone(tmp_path):
    code = """
import os, pathlib, signal, sys
from bearingtwin.simulation.cache import built_once
def build(folder):
    (folder / "product").write_text("half")
    (folder / "litter").touch()
    os.kill(os.getpid(), signal.SIGKILL)
built_once(pathlib.Path(sys.argv[1]), build, "product")
"""
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "entry"], check=False).returncode == -9
    folder = built_once(tmp_path / "entry", build_product, "product")
    assert (folder / "product").read_text() == "whole"
    assert not (folder / "litter").exists()


def test_deleted_product_is_built_again(tmp_path):
    (built_once(tmp_path / "entry", build_product, "product") / "product").unlink()
    assert (built_once(tmp_path / "entry", build_product, "product") / "product").exists()


def test_cache_that_cannot_be_written_names_the_variable(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(BearingtwinError, match="BEARINGTWIN_CACHE"):
        built_once(tmp_path / "file" / "entry", build_product, "product")
