"""Trains the twin's classifier, its ablations and the classical rule. Equal inputs share one run."""

import copy
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from bearingtwin.bearings import FAULTS
from bearingtwin.recordings import HEALTHY
from bearingtwin.studies.twin.settings import TwinTables
from bearingtwin.training.classifier import Classifier, Standardise
from bearingtwin.training.device import use_device
from bearingtwin.training.domains import Domain, kind_of, lowest_of
from bearingtwin.training.engine.loop import Fitted, Labelled
from bearingtwin.training.method import Method
from bearingtwin.training.model import Model, Origin
from bearingtwin.training.networks.flat import Flat
from bearingtwin.training.records import save_runs
from bearingtwin.training.settings import Keywords
from bearingtwin.twin.adaptation import adapt
from bearingtwin.twin.learning import WIDTH, learn
from bearingtwin.twin.settings import Adapting, Learning
from bearingtwin.twin.windows import SIGNATURE_BANDS

INPUT = "families"
# A family's values are the evidence, the classical rule's peaks and the signature.
FIRST_PEAK = -SIGNATURE_BANDS - len(FAULTS)
# The signature keeps a fixed scale. That of an all-healthy target would blow its noise up.
SIGNATURE_VARIANCE = 1.0
LEAST_VARIANCE = 1e-3  # some of the evidence hardly varies within one twin


class Trained(NamedTuple):
    fitted: Fitted  # on standardised inputs
    scaler: Standardise
    shape: Keywords  # of its network


class Rule(Method):
    """Its weights are set, and not trained."""

    plotted_layer = "logits"


def train_twin(
    folder: Path,
    tasks: Mapping[str, TwinTables],
    method: str,
    seed: int,
    training: Learning | None,
    adaptation: Adapting | None,
) -> None:
    """Write a model for each task. Without `training`, it is the classical rule."""
    use_device("cpu")
    sections = {"training": training, "adaptation": adaptation}
    domain = cache(lambda path, classes: Domain(path, INPUT, classes))

    @cache
    def trained(tables: TwinTables) -> Trained:
        twins = [domain(path, tables.classes).labelled for path in tables.twins]
        twin = Labelled(*map(torch.cat, zip(*twins, strict=True)))
        if training is None:
            return _rule(twin, tables.classes)
        if adaptation and tables.target:
            target = domain(tables.target, tables.classes)
            return _adapted(trained(tables._replace(target=None)), twin, target.inputs, adaptation, seed)
        sources = [domain(tables.source, tables.classes).labelled] if tables.source else []
        return _learned([twin, *sources], len(tables.classes), training, seed)

    def run(task: str) -> tuple[Model, Fitted]:
        tables = tasks[task]
        fitted, scaler, shape = trained(tables)
        domains = [domain(path, tables.classes) for path in tables.paths]
        origin = Origin(
            task=task,
            method=method,
            seed=seed,
            classes=tables.classes,
            input=INPUT,
            network="families" if training else "flat",
            shape=shape,
            windowing=domains[0].windowing,
            trained_on=kind_of(each.trace for each in domains),
            lowest_rate_hz=lowest_of(each.lowest_rate_hz for each in domains),
            settings={name: each.model_dump(mode="json") for name, each in sections.items() if each},
        )
        finished = copy.deepcopy(fitted.method)
        finished.model.scaler = scaler
        return Model.of(finished, origin), fitted

    save_runs(folder, map(run, tasks), "cpu")


def _learned(tables: Sequence[Labelled], classes: int, training: Learning, seed: int) -> Trained:
    twin = tables[0].inputs
    # The network reads every family with the same weights, so all share one scale.
    variance, mean = (each.repeat(twin.shape[1], 1) for each in torch.var_mean(twin, (0, 1)))
    scaler, evidence = Standardise(mean, variance + LEAST_VARIANCE), twin.shape[-1] + FIRST_PEAK
    standardised = [Labelled(scaler(inputs), labels) for inputs, labels in tables]
    fitted = learn(standardised, evidence, classes, training, seed)
    return Trained(fitted, scaler, {"features": evidence, "width": WIDTH})


def _adapted(
    start: Trained, twin: Labelled, target: torch.Tensor, adaptation: Adapting, seed: int
) -> Trained:
    scaler = copy.deepcopy(start.scaler)
    scaler.mean[:, -SIGNATURE_BANDS:] = target[..., -SIGNATURE_BANDS:].mean(0)
    scaler.variance[:, -SIGNATURE_BANDS:] = SIGNATURE_VARIANCE
    twin = Labelled(scaler(twin.inputs), twin.labels)
    twin.inputs[..., -SIGNATURE_BANDS:] = 0
    fitted = adapt(start.fitted.method.model, SIGNATURE_BANDS, twin, scaler(target), adaptation, seed)
    fitted = replace(fitted, seconds=fitted.seconds + start.fitted.seconds)
    return Trained(fitted, scaler, start.shape | {"signature": SIGNATURE_BANDS})


def _rule(twin: Labelled, classes: Sequence[str]) -> Trained:
    """The fault with the tallest peak, or healthy if none passes the threshold that suits the twin best."""
    started, (inputs, labels) = time.perf_counter(), twin
    weight = torch.zeros(len(classes), inputs[0].numel())
    for index, label in enumerate(classes):
        if label != HEALTHY:
            weight[index, FIRST_PEAK + FAULTS.index(label)] = 1
    healthy = torch.tensor([float(label == HEALTHY) for label in classes])
    peaks, thresholds = inputs.flatten(1) @ weight.T, np.linspace(0, 3, 61)
    errors = [((peaks + each * healthy).argmax(1) != labels).float().mean() for each in thresholds]
    best = int(np.argmin(errors))
    model = Classifier(Flat(), inputs[:2], len(classes), hidden_units=0)
    model.logits.load_state_dict({"weight": weight, "bias": float(thresholds[best]) * healthy})
    fitted = Fitted(Rule(model), [1], {"error": errors[best][None]}, time.perf_counter() - started)
    return Trained(fitted, Standardise(torch.zeros_like(inputs[0]), torch.ones_like(inputs[0])), {})
