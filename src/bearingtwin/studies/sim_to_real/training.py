"""Trains the LeNet on a mix of real, simulated and noise samples, with no adaptation."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from bearingtwin.seeding import stream
from bearingtwin.training.classification import cross_entropy
from bearingtwin.training.device import CPU, use_device, wide_products
from bearingtwin.training.engine import Fitted, batches, fit
from bearingtwin.training.mixing import TrainingSet, draw
from bearingtwin.training.model import Card, Model
from bearingtwin.training.network import Network, Weights, build_network, initial_weights
from bearingtwin.training.normalisation import Moments
from bearingtwin.training.pool import Pool
from bearingtwin.training.records import save_runs
from bearingtwin.training.replay import Batch
from bearingtwin.training.settings import Device, LeNetShape, Training


def train_sim_to_real(
    folder: Path,
    tasks: Mapping[str, Mapping[str, Path]],
    samples: Mapping[str, Mapping[str, int]],
    variation: Mapping[str, float | None],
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
    pool = Pool((path for tables in tasks.values() for path in tables.values()), classes, network, CPU)

    def runs() -> Iterator[tuple[Model, Fitted]]:
        for task, tables in tasks.items():
            available = {role: pool.rows[path] for role, path in tables.items()}
            drawn = draw(pool, available, samples[task], variation[task], seed)
            fitted, moments = fit_lenet(network, drawn, training, shape, seed, where)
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
                settings=training.model_dump() | {"samples": samples[task], "variation": variation[task]},
            )
            yield Model(card, fitted.weights, {"source": moments, "target": moments}), fitted

    save_runs(folder, runs(), where.type)


@wide_products()
def fit_lenet(
    network: Network,
    drawn: TrainingSet,
    training: Training,
    shape: LeNetShape,
    seed: int,
    device: torch.device,
) -> tuple[Fitted, Moments]:
    """The training set also gives the moments that standardise the features."""
    moments, rows = Moments.of(drawn.features), np.arange(len(drawn.features))
    size = min(training.batch_size, len(rows))
    standardised, one_hot = moments(drawn.features).to(device), drawn.one_hot.to(device)
    schedule = torch.tensor(batches(rows, size, training.steps, stream(seed, "batches")), device=device)
    dropout = stream(seed, "dropout")

    def feed(step: int) -> Batch:
        kept = dropout.random((1, size, shape.dense_units), dtype=np.float32) >= shape.drop_rate
        return schedule[step, None], torch.from_numpy(kept / np.float32(1 - shape.drop_rate))

    def objective(weights: Weights, batch: Batch) -> dict[str, Tensor]:
        chosen, keep = batch
        layers = network.forward(weights, (standardised,), chosen, lambda same: same, keep)
        return {"total": cross_entropy(layers.logits, one_hot[chosen])}

    initial = [initial_weights(network, stream(seed, "weights"))]
    return fit(initial, objective, training, device, feed)[0], moments
