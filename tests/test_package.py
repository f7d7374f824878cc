"""The wheel carries all that the commands need, and the set-up script repairs itself."""

import os
import shutil
import subprocess
import sys

from projects import ROOT, Installed


def test_the_wheel_runs_in_an_empty_folder_and_never_writes_into_itself(tmp_path):
    user = Installed(tmp_path)
    assert str(user.site) in user.python("-c", "from bearingtwin.files import WORKFLOW; print(WORKFLOW)")
    user.run("run", "results/validation/simulated.png")
    assert (user.folder / "results/validation/simulated.png").is_file()
    assert "report_page" in user.run("run", "paper", "--dry-run", "--quiet", "rules")
    user.run("init", "mine")
    assert user.installation_is_unchanged()
    tracked = {
        path.relative_to(ROOT / "src") for path in (ROOT / "src").rglob("*.*") if path.suffix != ".pyc"
    }
    assert [path for path in tracked if not (user.site / path).exists()] == []


def test_help_imports_nothing_heavy():
    code = (
        "import sys; from bearingtwin.cli.main import main\n"
        "try: main(['--help'])\n"
        "except SystemExit: print(sorted({'numpy', 'pydantic', 'snakemake', 'torch'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("[]\n")


def test_an_unfinished_environment_is_made_anew(tmp_path):
    """A pin that pip refuses unasked stands in for an install that was cut short."""
    shutil.copytree(ROOT / "envs", tmp_path / "envs")
    (tmp_path / "pyproject.toml").touch()
    (tmp_path / "envs" / "bearingtwin.yaml").write_text("- pip==not.a.version\n")
    (tmp_path / ".venv" / "lib").mkdir(parents=True)
    for name in ("unfinished", "lib/half_a_package"):
        (tmp_path / ".venv" / name).touch()
    done = subprocess.run(
        [sys.executable, tmp_path / "envs" / "install.py"],
        capture_output=True,
        text=True,
        env=os.environ | {"PIP_NO_INDEX": "1"},
    )
    assert done.stderr.endswith("error: pip failed; the same command will try again\n")
    assert not (tmp_path / ".venv/lib/half_a_package").exists()
    assert (tmp_path / ".venv/bin/pip").exists()
    assert (tmp_path / ".venv/unfinished").exists()
    assert not list((tmp_path / ".venv").glob("*.stamp"))
