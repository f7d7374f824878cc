"""Where the Modelica library is, and what it holds."""

from functools import cache

from bearingtwin.files import WORKFLOW, sha256
from bearingtwin.schema import unknown
from bearingtwin.seeding import digest

LIBRARY = WORKFLOW / "modelica" / "VirtualBench"


@cache
def shapes() -> list[str]:
    """The defect shapes: one Modelica function a file."""
    folder = LIBRARY / "TestBearings" / "Components" / "DefectModel" / "Shapes"
    return sorted(path.stem for path in folder.glob("*.mo") if path.stem != "package")


def known_shape(name: str) -> str:
    if name not in shapes():
        raise ValueError(unknown("shape", name, shapes()))
    return name


def source_digest() -> str:
    """Changes whenever a class of the library does."""
    return digest({path.relative_to(LIBRARY).as_posix(): sha256(path) for path in LIBRARY.rglob("*.mo")})
