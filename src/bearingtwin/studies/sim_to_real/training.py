"""Trains the LeNet on a mix of real, simulated and noise samples, with no adaptation."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bearingtwin.seeding import stream
from bearingtwin.training.classification import cross_entropy
from bearingtwin.training.engine import Fitted, batches, fit, use_device
from bearingtwin.training.model import Card, Model, measure_moments
from bearingtwin.training.network import Network, Weights, build_network, initial_weights
from bearingtwin.training.normalisation import Moments
from bearingtwin.training.pool import Pool
from bearingtwin.training.records import save_runs
from bearingtwin.training.settings import Device, LeNetShape, Training


def train(
    folder: Path,
    tasks: Mapping[str, Mapping[str, Path]],
    samples: Mapping[str, Mapping[str, int]],
    method: str,
    seed: int,
    classes: Sequence[str],
    training: Training,
    shape: LeNetShape,
    device: Device,
) -> None:
    """Write a model for each task to `folder`. It draws `samples[task][role]` from `tasks[task][role]`."""
    where = use_device(device)
    network = build_network("lenet", len(classes), **shape.model_dump())
    pool = Pool((path for tables in tasks.values() for path in tables.values()), classes, network, where)
    labels = pool.one_hot.argmax(1).cpu().numpy()

    def runs() -> Iterator[tuple[Model, Fitted]]:
        for task, tables in tasks.items():
            # The task is not part of this seed, so cases share their subsets and comparisons are paired.
            subsets = [
                subset(pool.rows[path], labels, samples[task][role], stream(seed, "subset", role))
                for role, path in tables.items()
            ]
            fitted, moments = fit_lenet(network, pool, np.concatenate(subsets), training, shape, seed)
            card = Card(
                task=task,
                method=method,
                seed=seed,
                classes=tuple(classes),
                network="lenet",
                shape=shape.model_dump(),
                windowing=pool.windowing,
                spectrum=pool.spectrum,
                plotted_layer="hidden",
                trained_on=pool.kind(tables.values()),
                settings=training.model_dump() | {"samples": dict(samples[task])},
            )
            yield Model(card, fitted.weights, {"source": moments, "target": moments}), fitted

    save_runs(folder, runs(), where.type)


def subset(
    rows: NDArray[np.int64], labels: NDArray[np.int64], count: int, random: np.random.Generator
) -> NDArray[np.int64]:
    """`count` of `rows`, with every class in proportion. A larger count keeps the rows of a smaller one."""
    shuffled = random.permutation(rows)
    share = np.empty(len(rows))
    for label in np.unique(labels[rows]):
        members = labels[shuffled] == label
        share[members] = np.arange(members.sum()) / members.sum()
    return shuffled[np.argsort(share, kind="stable")[:count]]


def fit_lenet(
    network: Network, pool: Pool, rows: NDArray[np.int64], training: Training, shape: LeNetShape, seed: int
) -> tuple[Fitted, Moments]:
    """Train on `rows`, which also give the moments that standardise the features."""
    device, size = pool.one_hot.device, min(training.batch_size, len(rows))
    initial = initial_weights(network, stream(seed, "weights"))
    moments = measure_moments(network, initial, pool.prepared, torch.tensor(rows, device=device))
    normalise = moments.to(device)
    schedule = torch.tensor(batches(rows, size, training.steps, stream(seed, "batches")), device=device)
    dropout = stream(seed, "dropout")

    def objective(weights: Weights, step: int) -> dict[str, Tensor]:
        draws = torch.from_numpy(dropout.random((1, size, shape.dense_units), dtype=np.float32)).to(device)
        keep = (draws >= shape.drop_rate) / (1 - shape.drop_rate)
        layers = network.forward(weights, pool.prepared, schedule[step, None], normalise, keep)
        return {"total": cross_entropy(layers.logits, pool.one_hot[schedule[step, None]])}

    return fit([initial], objective, training, device)[0], moments
