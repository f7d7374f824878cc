"""The `plots` section of the config."""

from typing import Annotated

from pydantic import Field

from bearingtwin.schema import Settings


class Plots(Settings):
    class_colours: dict[str, Annotated[str, Field(pattern=r"^#[0-9A-Fa-f]{6}$")]]
    dpi: int = Field(ge=50, le=600)
