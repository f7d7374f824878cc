"""Trains on a labelled source while adapting to an unlabelled target."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from bearingtwin.errors import BearingtwinError
from bearingtwin.segments.settings import Windowing
from bearingtwin.studies.cross_rig.settings import TaskTables
from bearingtwin.training.device import use_device
from bearingtwin.training.domains import Domain, Kind, kind_of
from bearingtwin.training.engine.loop import Fitted, Labelled, Run, fit
from bearingtwin.training.method import Method
from bearingtwin.training.model import Model, Origin, new_classifier
from bearingtwin.training.plugins import built, load_class, short_name
from bearingtwin.training.records import save_runs
from bearingtwin.training.registry import method_class, network_class
from bearingtwin.training.settings import Device, Keywords, WindowTraining


class TaskData(NamedTuple):
    name: str
    source: Labelled
    target: Tensor | None
    windowing: Windowing
    kind: Kind
    has_every_class: bool  # the target, by its labels or by the user's word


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
        for name, source, target, *_ in tasks:
            if target is not None and target.shape[1:] != source.inputs.shape[1:]:
                raise BearingtwinError(
                    f"{name}: the source and the target differ in their number of channels"
                )
        runs = [
            Run(partial(self._build, task.source.inputs), [task.source], task.target, self.seed, task.name)
            for task in tasks
        ]
        for task, fitted in zip(tasks, fit(runs, self.training, device), strict=True):
            yield Model.of(fitted.method, self._origin(task)), fitted

    def _build(self, inputs: Tensor) -> Method:
        settings, units = self.training.network_settings, self.training.hidden_units
        return built(
            self.method,
            self.method_settings,
            new_classifier(self.network, settings, inputs, len(self.classes), units),
        )

    def _origin(self, task: TaskData) -> Origin:
        return Origin(
            task=task.name,
            method=short_name(self.method_name),
            seed=self.seed,
            classes=self.classes,
            input=self.training.input,
            network=self.training.network,
            shape=self.training.network_settings,
            windowing=task.windowing,
            trained_on=task.kind,
            settings=self.training.model_dump(include={"steps", "batch_size", "learning_rate"})
            | self.method_settings,
            names_classes=task.target is None or task.has_every_class,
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
        source, *targets = map(domain, filter(None, (tables.source, kind.uses_target and tables.target)))
        target, flavour = (
            targets[0].inputs if targets else None,
            kind_of(each.trace for each in (source, *targets)),
        )
        return TaskData(name, source.labelled, target, source.windowing, flavour, tables.has_every_class)

    recipe = Recipe(method, kind, method_settings, network, training, tuple(classes), seed)
    save_runs(folder, recipe.train([data(*task) for task in tasks.items()], where), where.type)
