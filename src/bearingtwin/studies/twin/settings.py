"""The `twin` section of the config. Its windows, its seeds and its first tasks are those of `cross_rig`."""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from bearingtwin.schema import Settings, Several
from bearingtwin.studies.cross_rig.settings import TaskGroup
from bearingtwin.twin.settings import Adapting, Learning

MethodName = Literal["twin", "twin_alone", "twin_source", "envelope_rule"]


class TwinTables(NamedTuple):
    """All that a run sees. The target's table has no labels."""

    classes: tuple[str, ...]
    twins: tuple[Path, ...]
    source: Path | None = None
    target: Path | None = None

    @property
    def paths(self) -> list[Path]:
        return [*self.twins, *filter(None, (self.source, self.target))]


class Suite(Settings):
    """Further tasks. With `healthy_share`, that share of the windows to adapt to is healthy."""

    classes: Several[str] = Field(min_length=2)
    tasks: Several[TaskGroup] = Field(min_length=1)
    healthy_share: float | None = Field(default=None, ge=0, le=1)


class Amount(Settings):
    """For each class of one twin."""

    simulations: int = Field(ge=1, le=1000)
    recordings: int = Field(ge=2, le=10_000)


class Twin(Settings):
    methods: Several[MethodName] = Field(min_length=1)
    suites: dict[Annotated[str, Field(pattern=r"^\w+$")], Suite] = Field(default_factory=dict)
    per_class: Amount
    training: Learning
    adaptation: Adapting
