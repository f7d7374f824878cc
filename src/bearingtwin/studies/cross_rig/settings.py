"""The `cross_rig` section of the config."""

from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, PositiveInt, model_validator

from bearingtwin.data.labels import Label
from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import Selection
from bearingtwin.schema import Settings, Several, unknown
from bearingtwin.segments.settings import Windowing
from bearingtwin.studies.cross_rig.sweeps import expanded
from bearingtwin.training.plugins import short_name
from bearingtwin.training.registry import METHODS, WITHOUT_TARGET, known_method
from bearingtwin.training.settings import Adaptation, Keywords, WindowTraining

Decibels = Annotated[float, Field(ge=-60, le=120)]


class TaskTables(NamedTuple):
    """All that a run sees. The target's table has no labels."""

    source: Path
    target: Path | None = None
    has_every_class: bool = True  # the target, by its labels or by the user's word
    further_sources: tuple[Path, ...] = ()

    @property
    def paths(self) -> list[Path]:
        return [self.source, *self.further_sources, *filter(None, [self.target])]


class TaskGroup(Settings):
    """Tasks to each condition of the target: from `each` condition of the source, or from all at once.

    All at once are `pooled` into one domain, or are `multiple` domains, that each give a batch a step.
    """

    source: Selection
    further_sources: tuple[Selection, ...] = ()
    target: Selection
    sources: Literal["each", "pooled", "multiple"] = "each"

    @model_validator(mode="before")
    @classmethod
    def _several_sources(cls, given: Any) -> Any:
        if isinstance(given, dict) and isinstance(listed := given.get("source"), list) and listed:
            return {**given, "source": listed[0], "further_sources": listed[1:]}
        return given


class Experiment(Settings):
    """One value for each setting of the section."""

    classes: Several[Label] = Field(min_length=2)
    target_classes: Several[Label] = ()  # where they are not the source's
    tasks: Several[TaskGroup] = Field(min_length=1)
    windows: Windowing
    source_windows_per_class: int = Field(ge=2, le=10_000)
    target_windows_per_class: int = Field(ge=2, le=10_000)
    snr_db: Decibels | None = None  # of noise that is added to the target's windows
    source_snr_db: Decibels | None = None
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
        adapts = method in METHODS and method not in WITHOUT_TARGET
        shared = self.adaptation.model_dump(mode="json") if adapts else {}
        own = (each for name, each in self.method_settings.items() if short_name(name) == short_name(method))
        return shared | {name: value for each in own for name, value in each.items()}


class Point(NamedTuple):
    """One combination of a sweep's values."""

    columns: dict[str, Any]  # of runs.parquet
    settings: Experiment


class CrossRig(Experiment):
    """The section, in which any setting may be a list, and which may have `variants`.

    Its own fields are those of the first combination.
    """

    swept: tuple[Point, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _expanded(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        points = list(expanded(given, Experiment))
        try:
            swept = [Point(columns, Experiment.checked(each)) for columns, each in points if columns]
        except BearingtwinError as error:
            raise ValueError(str(error)) from None
        return {**points[0][1], "swept": swept}

    @property
    def points(self) -> tuple[Point, ...]:
        return self.swept or (Point({}, self),)
