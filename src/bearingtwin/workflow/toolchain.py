"""OpenModelica and its executables live in the user's cache. These notes stand for them in a work folder."""

from pathlib import Path

from bearingtwin.simulation.compiler import compiled
from bearingtwin.simulation.toolchain import openmodelica


def note_openmodelica(path: Path, omc: str | None) -> None:
    path.write_text(f"{openmodelica(omc).version}\n")


def note_compiled(path: Path, structure: str, omc: str | None) -> None:
    path.write_text(f"{compiled(structure, omc)}\n")
