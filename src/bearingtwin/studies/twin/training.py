"""Trains the twin's classifier, its ablations and the classical rule. Equal inputs share one run."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from bearingtwin.bearings import FAULTS
from bearingtwin.recordings import HEALTHY
from bearingtwin.segments.settings import Windowing
from bearingtwin.tables.windows import FEATURES, read_inputs, read_trace
from bearingtwin.training.device import use_device
from bearingtwin.training.engine import Fitted
from bearingtwin.training.model import Card, Model
from bearingtwin.training.network import Network, shape_of
from bearingtwin.training.networks import linear, orders
from bearingtwin.training.normalisation import Moments
from bearingtwin.training.records import save_runs
from bearingtwin.twin.adaptation import adapt
from bearingtwin.twin.learning import Labelled, learn
from bearingtwin.twin.settings import Adapting, Learning
from bearingtwin.twin.windows import SIGNATURE_BANDS

# The columns of a table are the evidence, the classical rule's peaks and the signature.
FIRST_PEAK = -SIGNATURE_BANDS - len(FAULTS)
# The signature keeps a fixed scale. That of an all-healthy target would blow its noise up.
SIGNATURE_VARIANCE = 1.0


class Inputs(NamedTuple):
    """All that a run sees. The target's table has no labels."""

    classes: tuple[str, ...]
    twins: tuple[Path, ...]
    source: Path | None = None
    target: Path | None = None


class Trained(NamedTuple):
    network: Network
    moments: Moments
    fitted: Fitted


def train_twin(
    folder: Path,
    tasks: Mapping[str, Mapping[str, Path]],
    twins: Mapping[str, Sequence[Path]],
    classes: Mapping[str, Sequence[str]],
    method: str,
    seed: int,
    training: Learning | None,
    adaptation: Adapting | None,
) -> None:
    """Write a model for each task. Without `training`, it is the classical rule."""
    use_device("cpu")
    settings = {
        name: each.model_dump()
        for name, each in {"training": training, "adaptation": adaptation}.items()
        if each
    }

    @cache
    def trained(inputs: Inputs) -> Trained:
        if training is None:
            return _rule(inputs)
        if adaptation and inputs.target:
            return _adapted(trained(inputs._replace(target=None)), inputs, adaptation, seed)
        return _learned(inputs, training, seed)

    def run(task: str) -> tuple[Model, Fitted]:
        network, moments, fitted = trained(Inputs(tuple(classes[task]), tuple(twins[task]), **tasks[task]))
        card = Card(
            task=task,
            method=method,
            seed=seed,
            classes=tuple(classes[task]),
            network="orders" if training else "linear",
            shape=shape_of(network),
            windowing=Windowing.checked(FEATURES.details(twins[task][0])["windowing"]),
            spectrum="envelope",
            plotted_layer="flatten",
            trained_on="simulated" if all(map(_is_simulated, tasks[task].values())) else "mixed",
            settings=settings,
        )
        return Model(card, fitted.weights, {"source": moments, "target": moments}), fitted

    save_runs(folder, map(run, tasks), "cpu")


def _learned(inputs: Inputs, training: Learning, seed: int) -> Trained:
    tables = [_labelled(paths, inputs.classes) for paths in (inputs.twins, (inputs.source,)) if all(paths)]
    moments = Moments.of(tables[0][0])
    network = orders.Net(len(inputs.classes), tables[0][0].shape[1] + FIRST_PEAK)
    standardised = [(moments(rows)[:, : network.evidence], labels) for rows, labels in tables]
    return Trained(network, moments, learn(network, standardised, training, [seed])[0])


def _adapted(start: Trained, inputs: Inputs, adaptation: Adapting, seed: int) -> Trained:
    assert inputs.target is not None
    assert isinstance(start.network, orders.Net)
    target, (twin, labels) = torch.tensor(read_inputs(inputs.target)), _labelled(inputs.twins, inputs.classes)
    moments = Moments(start.moments.mean.clone(), start.moments.variance.clone())
    moments.mean[:, -SIGNATURE_BANDS:] = target[:, -SIGNATURE_BANDS:].mean(0)
    moments.variance[:, -SIGNATURE_BANDS:] = SIGNATURE_VARIANCE
    twin = moments(twin)
    twin[:, -SIGNATURE_BANDS:] = 0
    network = replace(start.network, signature=SIGNATURE_BANDS)
    fitted = adapt(network, start.fitted.weights, (twin, labels), moments(target), adaptation, seed)
    return Trained(network, moments, replace(fitted, seconds=fitted.seconds + start.fitted.seconds))


def _rule(inputs: Inputs) -> Trained:
    """The fault with the tallest peak, or healthy if none passes the threshold that suits the twin best."""
    started = time.perf_counter()
    rows, labels = _labelled(inputs.twins, inputs.classes)
    weight = torch.zeros(rows.shape[1], len(inputs.classes))
    for index, label in enumerate(inputs.classes):
        if label != HEALTHY:
            weight[FIRST_PEAK + FAULTS.index(label), index] = 1
    healthy = torch.tensor([[float(label == HEALTHY) for label in inputs.classes]])
    peaks, thresholds = rows @ weight, np.linspace(0, 3, 61)
    errors = [((peaks + each * healthy).argmax(1) != labels.argmax(1)).float().mean() for each in thresholds]
    best = int(np.argmin(errors))
    weights = {"logits.weight": weight, "logits.bias": float(thresholds[best]) * healthy}
    unscaled = Moments(torch.zeros(1, rows.shape[1]), torch.ones(1, rows.shape[1]))
    fitted = Fitted(weights, [1], {"error": errors[best][None]}, time.perf_counter() - started)
    return Trained(linear.Net(len(inputs.classes), rows.shape[1]), unscaled, fitted)


@cache
def _labelled(paths: tuple[Path, ...], classes: tuple[str, ...]) -> Labelled:
    """The rows that have one of `classes`."""
    labels = np.array([label for path in paths for label in read_trace(path)["label"].to_pylist()])
    one_hot: Tensor = torch.tensor(labels[:, None] == np.array(classes)).float()
    kept = one_hot.any(1)
    return torch.tensor(np.concatenate([read_inputs(path) for path in paths]))[kept], one_hot[kept]


@cache
def _is_simulated(path: Path) -> bool:
    return all(read_trace(path)["simulated"].to_pylist())
