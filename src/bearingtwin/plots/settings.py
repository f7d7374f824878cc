"""The `plots` section of the config."""

from typing import Annotated, Literal

from pydantic import Field

from bearingtwin.schema import Settings


class Plots(Settings):
    """How figures look, and which runs get a t-SNE plot."""

    class_colours: dict[str, Annotated[str, Field(pattern=r"^#[0-9A-Fa-f]{6}$")]]
    dpi: int = Field(ge=50, le=600)
    tsne_of_every_run: bool | Literal["demo"] = Field(default="demo", repr=False)  # no picture depends on it
