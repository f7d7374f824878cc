"""Start a work folder for your own recordings: a commented config.yaml and a recordings sheet, to edit."""

import argparse
import shlex
from pathlib import Path

from bearingtwin.errors import BearingtwinError
from bearingtwin.files import PACKAGE

TEMPLATES = PACKAGE / "data" / "templates"
NAMES = ("config.yaml", "recordings.csv")


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's argument to `parser`."""
    parser.add_argument("directory", type=Path, metavar="DIR", help="the folder; it is made if need be")


def execute(arguments: argparse.Namespace) -> int:
    """Write those of the two files that the folder lacks, and return the exit status."""
    folder: Path = arguments.directory
    config, sheet = paths = [folder / name for name in NAMES]
    if all(path.exists() for path in paths):
        raise BearingtwinError(f"{folder} has its {' and '.join(NAMES)} already, and init never overwrites")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path in paths:
            if path.exists():
                empty = "" if path.stat().st_size else " It is empty: delete it, and init writes a new one."
                print(f"Kept {path} as it was.{empty}")
            else:
                _create(path, (TEMPLATES / path.name).read_bytes())
    except OSError as error:
        raise BearingtwinError(f"cannot write in {folder}: {error.strerror}") from None
    print(
        f"List your files in {sheet}, and name your rig in {config}. Then:\n\n"
        f"    bearingtwin run twin --directory {shlex.quote(str(folder))}"
    )
    return 0


def _create(path: Path, content: bytes) -> None:
    """Never replaces a file, and leaves no part of one that a later `init` would keep as the user's."""
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()
        raise
