"""Trains the LeNet on a mix of real, simulated and noise samples, with no adaptation."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import torch

from bearingtwin.studies.sim_to_real.settings import Mix
from bearingtwin.training.classifier import Standardise
from bearingtwin.training.device import use_device
from bearingtwin.training.domains import Domain, kind_of, lowest_of
from bearingtwin.training.engine.loop import Fitted, Labelled, Run, fit
from bearingtwin.training.method import Method
from bearingtwin.training.methods.source_only import SourceOnly
from bearingtwin.training.mixing import draw
from bearingtwin.training.model import Model, Origin, new_classifier
from bearingtwin.training.networks.lenet import LeNet
from bearingtwin.training.records import save_runs
from bearingtwin.training.settings import Device, LeNetShape, Training


class Supervised(SourceOnly):
    normalises_by_domain = False
    plotted_layer = "hidden"


def train_sim_to_real(
    folder: Path,
    tasks: Mapping[str, tuple[Mapping[str, Path], Mix]],
    seed: int,
    classes: Sequence[str],
    input_name: str,
    training: Training,
    shape: LeNetShape,
    device: Device,
) -> None:
    """Write a model for each task to `folder`. A task gives each role's table, and what to draw of it."""
    where, domain = use_device(device), cache(lambda path: Domain(path, input_name, classes))

    def runs() -> Iterator[tuple[Model, Fitted]]:
        for task, (tables, mix) in tasks.items():
            domains = {role: domain(path) for role, path in tables.items()}
            available = {role: each.labelled for role, each in domains.items()}
            fitted = fit_lenet(available, mix, len(classes), training, shape, seed, where)
            origin = Origin(
                task=task,
                method="lenet",
                seed=seed,
                classes=tuple(classes),
                input=input_name,
                network="lenet",
                shape=shape.of_network,
                windowing=next(iter(domains.values())).windowing,
                trained_on=kind_of(each.trace for each in domains.values()),
                settings=training.model_dump() | {"drop_rate": shape.drop_rate, **mix._asdict()},
                lowest_rate_hz=lowest_of(each.lowest_rate_hz for each in domains.values()),
            )
            yield Model.of(fitted.method, origin), fitted

    save_runs(folder, runs(), where.type)


def fit_lenet(
    available: Mapping[str, Labelled],
    mix: Mix,
    classes: int,
    training: Training,
    shape: LeNetShape,
    seed: int,
    device: torch.device,
) -> Fitted:
    """The samples that are drawn also give the moments that standardise the features."""
    drawn = [each.samples for each in draw(available, *mix, seed).values()]
    inputs, labels = map(torch.cat, zip(*drawn, strict=True))
    scaler = Standardise.of(inputs)

    def build() -> Method:
        return Supervised(
            new_classifier(LeNet, shape.of_network, inputs, classes, shape.dense_units, shape.drop_rate)
        )

    training = training.model_copy(update={"batch_size": min(training.batch_size, len(inputs))})
    (fitted,) = fit([Run(build, [Labelled(scaler(inputs), labels)], None, seed)], training, device)
    fitted.method.model.scaler = scaler
    return fitted
