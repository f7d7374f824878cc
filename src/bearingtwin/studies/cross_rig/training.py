"""Trains on a labelled source while adapting to an unlabelled target."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from bearingtwin.data.labels import UNKNOWN_CLASS
from bearingtwin.errors import BearingtwinError
from bearingtwin.segments.settings import Windowing
from bearingtwin.studies.cross_rig.settings import TaskTables
from bearingtwin.training.device import use_device
from bearingtwin.training.domains import Domain, Kind, kind_of, lowest_of
from bearingtwin.training.engine.loop import Fitted, Labelled, Run, fit
from bearingtwin.training.method import Method
from bearingtwin.training.model import Model, Origin, new_classifier
from bearingtwin.training.plugins import built, load_class, short_name
from bearingtwin.training.records import save_runs
from bearingtwin.training.registry import METHODS, method_class, network_class
from bearingtwin.training.settings import Adaptation, Device, Keywords, WindowTraining


class TaskData(NamedTuple):
    name: str
    source: Labelled
    target: Tensor | None
    windowing: Windowing
    kind: Kind
    has_every_class: bool  # the target, by its labels or by the user's word
    further_sources: Sequence[Labelled] = ()
    lowest_rate_hz: float | None = None  # of the recordings behind all these windows


@dataclass(frozen=True)
class Recipe:
    """What the runs of one job have in common."""

    method_name: str
    method: type[Method]
    method_settings: Keywords
    network: type[nn.Module]
    training: WindowTraining
    classes: tuple[str, ...]
    seed: int

    def train(self, tasks: Sequence[TaskData], device: torch.device) -> Iterator[tuple[Model, Fitted]]:
        """The method is not part of any seed, so all methods start alike and see the same batches."""
        runs = []
        for task in tasks:
            sources = [task.source, *task.further_sources]
            tables = [task.target, *(each.inputs for each in sources)]
            if len({each.shape[1:] for each in tables if each is not None}) > 1:
                raise BearingtwinError(
                    f"{task.name}: the source and the target differ in their number of channels"
                )
            runs.append(
                Run(partial(self._build, task.source.inputs), sources, task.target, self.seed, task.name)
            )
        for task, fitted in zip(tasks, fit(runs, self.training, device), strict=True):
            yield Model.of(fitted.method, self._origin(task)), fitted

    @property
    def _outputs(self) -> tuple[str, ...]:
        return (*self.classes, UNKNOWN_CLASS) if self.method.rejects_unknown else self.classes

    @property
    def _keywords(self) -> Keywords:
        """Of the section `adaptation`, a built-in method gets those settings that it has."""
        taken = inspect.signature(self.method).parameters
        spare = Adaptation.model_fields.keys() - taken.keys() if self.method_name in METHODS else set()
        return {name: value for name, value in self.method_settings.items() if name not in spare}

    def _build(self, inputs: Tensor) -> Method:
        settings, units = self.training.network_settings, self.training.hidden_units
        return built(
            self.method,
            self._keywords,
            new_classifier(self.network, settings, inputs, len(self._outputs), units),
        )

    def _origin(self, task: TaskData) -> Origin:
        return Origin(
            task=task.name,
            method=short_name(self.method_name),
            seed=self.seed,
            classes=self._outputs,
            input=self.training.input,
            network=self.training.network,
            shape=self.training.network_settings,
            windowing=task.windowing,
            trained_on=task.kind,
            settings=self.training.model_dump(include={"steps", "batch_size", "learning_rate", "schedule"})
            | self._keywords,
            names_classes=task.target is None or task.has_every_class,
            lowest_rate_hz=task.lowest_rate_hz,
        )


def train_cross_rig(
    folder: Path,
    tasks: Mapping[str, TaskTables],
    method: str,
    method_settings: Keywords,
    seed: int,
    classes: Sequence[str],
    training: WindowTraining,
    device: Device,
) -> None:
    """Write a model for each task to `folder`."""
    where, kind = use_device(device), load_class(method_class(method), Method)
    network = load_class(network_class(training.network), nn.Module)
    domain = cache(lambda path: Domain(path, training.input, classes))

    def data(name: str, tables: TaskTables) -> TaskData:
        tables = tables if kind.uses_target else tables._replace(target=None)
        source, target = domain(tables.source), domain(tables.target).inputs if tables.target else None
        flavour = kind_of(domain(path).trace for path in tables.paths)
        further = [domain(path).labelled for path in tables.further_sources]
        rate_hz = lowest_of(domain(path).lowest_rate_hz for path in tables.paths)
        return TaskData(
            name, source.labelled, target, source.windowing, flavour, tables.has_every_class, further, rate_hz
        )

    recipe = Recipe(method, kind, method_settings, network, training, tuple(classes), seed)
    save_runs(folder, recipe.train([data(*task) for task in tasks.items()], where), where.type)
