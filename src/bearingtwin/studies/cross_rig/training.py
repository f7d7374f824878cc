"""Trains on a labelled source while adapting to an unlabelled target: Eq. 8 of Liao et al."""

from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from bearingtwin.seeding import stream
from bearingtwin.training.classification import cross_entropy
from bearingtwin.training.device import use_device
from bearingtwin.training.engine import Fitted, batches, fit, stacks
from bearingtwin.training.model import Card, Model, measure_moments
from bearingtwin.training.network import Network, Weights, build_network, initial_weights, shape_of
from bearingtwin.training.normalisation import by_batch
from bearingtwin.training.pool import Pool
from bearingtwin.training.records import save_runs
from bearingtwin.training.registry import method_module
from bearingtwin.training.settings import Adaptation, Device, WindowTraining
from bearingtwin.training.step import Step

LANES = {"cpu": 6, "cuda": 36}

# For each task, its "source" table and, unless `adaptation` is None, its "target" table.
Tasks = Mapping[str, Mapping[str, Path]]


def train_cross_rig(
    folder: Path,
    tasks: Tasks,
    method: str,
    seed: int,
    classes: Sequence[str],
    training: WindowTraining,
    adaptation: Adaptation | None,
    device: Device,
) -> None:
    """Write a model for each task to `folder`."""
    where = use_device(device)
    network = build_network(training.network, len(classes))
    settings = training.model_dump() | (adaptation.model_dump() if adaptation else {})

    def runs() -> Iterator[tuple[Model, Fitted]]:
        for group, lanes in stacks(list(tasks), LANES[where.type]):
            pool = Pool((path for task in group for path in tasks[task].values()), classes, network, where)
            lane_tasks = [(task, tasks[task]) for task in lanes]
            for task, fitted in zip(
                group, _fit(network, pool, lane_tasks, method, seed, training, adaptation), strict=False
            ):
                moments = {
                    role: measure_moments(
                        network, fitted.weights, pool.prepared, torch.tensor(pool.rows[path], device=where)
                    )
                    for role, path in tasks[task].items()
                }
                card = Card(
                    task=task,
                    method=method,
                    seed=seed,
                    classes=tuple(classes),
                    network=training.network,
                    shape=shape_of(network),
                    windowing=pool.windowing,
                    plotted_layer=import_module(method_module(method)).PLOTTED_LAYER,
                    trained_on=pool.kind(tasks[task].values()),
                    settings=settings,
                )
                yield Model(card, fitted.weights, {"target": moments["source"]} | moments), fitted

    save_runs(folder, runs(), where.type)


def _fit(
    network: Network,
    pool: Pool,
    lanes: Sequence[tuple[str, Mapping[str, Path]]],
    method: str,
    seed: int,
    training: WindowTraining,
    adaptation: Adaptation | None,
) -> list[Fitted]:
    """The method is not part of any seed, so all methods start alike and see the same batches."""
    size, device = training.batch_size, pool.one_hot.device
    orders = [
        np.hstack(
            [
                batches(pool.rows[path], size, training.steps, stream(seed, task, role))
                for role, path in tables.items()
            ]
        )
        for task, tables in lanes
    ]
    schedule = torch.tensor(np.stack(orders, axis=1), device=device)
    normalise = by_batch(domains=schedule.shape[-1] // size)
    transfer = import_module(method_module(method)).transfer

    def objective(weights: Weights, step: int) -> dict[str, Tensor]:
        layers = network.forward(weights, pool.prepared, schedule[step], normalise)
        labels = pool.one_hot[schedule[step, :, :size]]
        total = classification = cross_entropy(layers.logits[:, :size], labels)
        if adaptation is None:
            return {"total": total, "classification": classification}
        result = transfer(Step(layers, labels, adaptation.bandwidths))
        if step >= adaptation.warm_up_steps:
            total = classification + adaptation.trade_off * sum(result.losses.values())
        return {"total": total, "classification": classification, **result.losses, **result.records}

    initial = [initial_weights(network, stream(seed, task, "weights")) for task, _ in lanes]
    return fit(initial, objective, training, device)
