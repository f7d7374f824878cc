"""Trains on a labelled source while adapting to an unlabelled target."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from pathlib import Path

from torch import Tensor, nn

from bearingtwin.studies.cross_rig.settings import TaskTables
from bearingtwin.training.device import use_device
from bearingtwin.training.domains import Domain, kind_of
from bearingtwin.training.engine.loop import Run, fit
from bearingtwin.training.method import Method
from bearingtwin.training.model import Model, Origin, new_classifier
from bearingtwin.training.plugins import built, load_class, short_name
from bearingtwin.training.records import save_runs
from bearingtwin.training.registry import method_class, network_class
from bearingtwin.training.settings import Device, Keywords, WindowTraining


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
    """Write a model for each task to `folder`.

    The method is not part of any seed, so all methods start alike and see the same batches.
    """
    where, kind = use_device(device), load_class(method_class(method), Method)
    network = load_class(network_class(training.network), nn.Module)
    domain = cache(lambda path: Domain(path, training.input, classes))

    def build(inputs: Tensor) -> Method:
        classifier = new_classifier(
            network, training.network_settings, inputs, len(classes), training.hidden_units
        )
        return built(kind, method_settings, classifier)

    runs, origins = [], []
    for task, tables in tasks.items():
        source, target = (
            domain(tables.source),
            domain(tables.target) if tables.target and kind.uses_target else None,
        )
        runs.append(
            Run(
                partial(build, source.inputs),
                [source.labelled],
                target.inputs if target else None,
                seed,
                task,
            )
        )
        origins.append(
            Origin(
                task=task,
                method=short_name(method),
                seed=seed,
                classes=tuple(classes),
                input=training.input,
                network=training.network,
                shape=training.network_settings,
                windowing=source.windowing,
                trained_on=kind_of(filter(None, (source, target))),
                settings=training.model_dump(include={"steps", "batch_size", "learning_rate"})
                | method_settings,
                names_classes=target is None or tables.has_every_class,
            )
        )
    trained = zip(fit(runs, training, where), origins, strict=True)
    save_runs(folder, ((Model.of(fitted.method, origin), fitted) for fitted, origin in trained), where.type)
