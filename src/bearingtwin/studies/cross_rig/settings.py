"""The `cross_rig` section of the config."""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, PositiveInt, model_validator

from bearingtwin.data.labels import Label
from bearingtwin.recordings import Selection
from bearingtwin.schema import Settings, Several, unknown
from bearingtwin.segments.settings import Windowing
from bearingtwin.training.plugins import short_name
from bearingtwin.training.registry import METHODS, known_method
from bearingtwin.training.settings import Adaptation, Keywords, WindowTraining


class TaskTables(NamedTuple):
    """All that a run sees. The target's table has no labels."""

    source: Path
    target: Path | None = None
    has_every_class: bool = True  # the target, by its labels or by the user's word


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
    method_settings: dict[str, Keywords] = Field(default_factory=dict)
    target_has_every_class: bool = False
    seeds: int = Field(ge=1, le=1000)
    training: WindowTraining
    adaptation: Adaptation
    tsne_tasks: Literal["all"] | tuple[PositiveInt, ...]

    @model_validator(mode="after")
    def _methods_have_one_name(self) -> Self:
        names = [short_name(method) for method in self.methods]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"methods: two are called {name}; rename one of the classes")
        for method in self.method_settings:
            if short_name(method) not in (*names, *METHODS):
                raise ValueError(f"method_settings: {unknown('method', short_name(method), names)}")
        return self

    def settings_of(self, method: str) -> Keywords:
        """The built-in methods that adapt share the section `adaptation`, under any settings of their own."""
        shared = (
            self.adaptation.model_dump(mode="json") if method in METHODS and method != "source_only" else {}
        )
        own = (each for name, each in self.method_settings.items() if short_name(name) == short_name(method))
        return shared | {name: value for each in own for name, value in each.items()}
