"""The `cross_rig` section of the config."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, PositiveInt

from bearingtwin.data.labels import Label
from bearingtwin.recordings import Selection
from bearingtwin.schema import Settings, Several
from bearingtwin.segments.settings import Windowing
from bearingtwin.training.registry import known_method
from bearingtwin.training.settings import Adaptation, WindowTraining


class TaskGroup(Settings):
    """A task from each condition of the source to each condition of the target."""

    source: Selection
    target: Selection


class CrossRig(Settings):
    classes: Several[Label] = Field(min_length=2)
    tasks: Several[TaskGroup] = Field(min_length=1)
    windows: Windowing
    source_windows_per_class: int = Field(ge=2, le=10_000)
    target_windows_per_class: int = Field(ge=2, le=10_000)
    methods: Several[Annotated[str, AfterValidator(known_method)]] = Field(min_length=1)
    seeds: int = Field(ge=1, le=1000)
    training: WindowTraining
    adaptation: Adaptation
    tsne_tasks: Literal["all"] | tuple[PositiveInt, ...]
