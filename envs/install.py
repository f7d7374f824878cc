"""Builds the checkout's .venv from the pins in this folder, unless it is already complete.

A marker stands in it while pip works, so an install that was cut short is found and made again from nothing.
"""

import fcntl
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

ENVS = Path(__file__).resolve().parent
ROOT = ENVS.parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / "bin" / "python")
UNFINISHED = VENV / "unfinished"


def run(*command: str, failure: str) -> None:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        sys.exit(f"{done.stdout[-3000:]}\nerror: {failure}")


def install(name: str, pins_file: str, also: str = "") -> None:
    """Install the `name==version` lines of `pins_file`, unless the stamp shows that it has been done."""
    pins = re.findall(r"^[\s-]*([\w.-]+==\S+)$", (ENVS / pins_file).read_text(), re.MULTILINE)
    stamp, wanted = VENV / f"{name}.stamp", hashlib.sha256(f"{pins}{also}".encode()).hexdigest()
    if stamp.is_file() and stamp.read_text() == wanted:
        return
    print(f"Installing {len(pins)} pinned packages into {VENV}; this takes a few minutes.", file=sys.stderr)
    UNFINISHED.touch()
    pip, again = (PYTHON, "-m", "pip", "install", "--quiet"), "pip failed; the same command will try again"
    run(*pip, *pins, failure=again)
    if name == "run":
        run(*pip, "--no-deps", "--no-build-isolation", "--editable", str(ROOT), failure=again)
    stamp.write_text(wanted)
    UNFINISHED.unlink()


def install_browser() -> None:
    """The tests drive Chromium: the one on the PATH, else the system's package, else Playwright's own."""
    if shutil.which("chromium"):
        return
    print("Looking for Chromium, which the tests need, and installing it if need be.", file=sys.stderr)
    failure = "could not install Chromium; install it so that `chromium` is on the PATH"
    if os.geteuid() == 0 and platform.freedesktop_os_release()["ID"] == "debian":
        run("apt-get", "update", failure=failure)
        run("apt-get", "install", "--yes", "--no-install-recommends", "chromium", failure=failure)
    else:
        run(PYTHON, "-m", "playwright", "install", "--only-shell", "chromium", failure=failure)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before any version is assured
        sys.exit("error: Python 3.11 or later is needed; name one with PYTHON=python3.11")
    fcntl.flock(os.open(ENVS, os.O_RDONLY), fcntl.LOCK_EX)
    place, home = VENV / "place", f"{ROOT} {sys.version_info[:2]}"
    if UNFINISHED.exists() or (place.is_file() and not (place.read_text() == home and Path(PYTHON).exists())):
        print(
            f"{VENV} is unfinished, or was made for another folder or Python; starting anew.", file=sys.stderr
        )
        for path in set(VENV.iterdir()) - {UNFINISHED, place}:
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
    if not Path(PYTHON).exists():
        VENV.mkdir(exist_ok=True)
        UNFINISHED.touch()
        advice = "could not make a virtual environment; on Debian and Ubuntu, install python3-venv"
        run(sys.executable, "-m", "venv", str(VENV), failure=advice)
        place.write_text(home)
    install("run", "bearingtwin.yaml", also=(ROOT / "pyproject.toml").read_text())
    if "--check" in sys.argv:
        install("check", "check.txt")
        install_browser()


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
