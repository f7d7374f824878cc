"""Puts a job's files into a folder under results/, where users keep files of their own too.

A receipt in the folder lists what bearingtwin put there. Nothing else is ever removed from it, and a listed
file that the user has since changed is set aside under another name.
"""

import itertools
import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from bearingtwin.files import sha256, whole_file

RECEIPT = ".written.json"
VERSION = 1
LINKED = ".safetensors"  # such files can fill gigabytes, and nobody edits them, so they are not copied


def publish(folder: Path, sources: Mapping[str, Path]) -> None:
    """Give `folder` the files of each folder in `sources`, whose key is their place in it."""
    withdraw(folder)
    files: dict[str, str | None] = {}
    for place, source in sources.items():
        for file in sorted(source.glob("[!.]*")):
            target = folder / place / file.name
            with whole_file(target) as partial:
                (_link if file.suffix == LINKED else shutil.copyfile)(file, partial)
            files[target.relative_to(folder).as_posix()] = None if file.suffix == LINKED else sha256(file)
    with whole_file(folder / RECEIPT) as partial:
        partial.write_text(json.dumps({"version": VERSION, "files": files}, indent=1))


def published(folder: Path) -> dict[Path, str | None]:
    """The files that `publish` put in `folder`, each with its hash then, unless it is linked."""
    if not (folder / RECEIPT).is_file():
        return {}
    return {
        folder / name: known for name, known in json.loads((folder / RECEIPT).read_bytes())["files"].items()
    }


def withdraw(folder: Path) -> None:
    """Take back what `publish` put in `folder`."""
    for file, known in published(folder).items():
        if known and file.is_file() and sha256(file) != known:
            names = (file.with_stem(f"{file.stem}.edited{number or ''}") for number in itertools.count())
            file.rename(next(name for name in names if not name.exists()))
        remove(file, within=folder)
    (folder / RECEIPT).unlink(missing_ok=True)


def remove(file: Path, within: Path) -> None:
    """Remove `file`, and any folder below `within` that this leaves empty."""
    file.unlink(missing_ok=True)
    with suppress(OSError):
        for folder in file.relative_to(within).parents[:-1]:
            (within / folder).rmdir()


def copy_file(path: Path, source: Path) -> None:
    with whole_file(path) as partial:
        shutil.copyfile(source, partial)


def touch(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()


def _link(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # as between two file systems
        shutil.copyfile(source, target)
