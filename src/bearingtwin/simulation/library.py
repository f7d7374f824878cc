"""Where the Modelica library is, and what it holds."""

import hashlib
import os
from functools import cache

from bearingtwin.files import WORKFLOW
from bearingtwin.schema import unknown
from bearingtwin.seeding import digest

LIBRARY = WORKFLOW / "modelica" / "VirtualBench"


@cache
def shapes() -> list[str]:
    """Return the names of the defect shapes. Each is a Modelica function in a file of its own."""
    folder = LIBRARY / "TestBearings" / "Components" / "DefectModel" / "Shapes"
    return sorted(path.stem for path in folder.glob("*.mo") if path.stem != "package")


def known_shape(name: str) -> str:
    """Return `name`, or raise a `ValueError` if the library has no such defect shape."""
    if name not in shapes():
        raise ValueError(unknown("shape", name, shapes()))
    return name


def source_digest() -> str:
    """Return a hash that changes whenever a class of the library does."""
    return digest(_sources(str(LIBRARY)))


def _sources(folder: str) -> dict[str, object]:
    """Every run asks, so this keeps clear of `pathlib`, which would take longer than reading the files."""
    sources: dict[str, object] = {}
    for entry in os.scandir(folder):
        if entry.is_dir():
            sources[entry.name] = _sources(entry.path)
        elif entry.name.endswith(".mo"):
            with open(entry, "rb", buffering=0) as file:  # noqa: PTH123
                sources[entry.name] = hashlib.sha256(file.read()).hexdigest()
    return sources
