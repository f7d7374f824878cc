"""Trains the classifier on labelled examples."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from bearingtwin.seeding import stream
from bearingtwin.signals.spectra import Floats
from bearingtwin.training.classification import cross_entropy
from bearingtwin.training.device import CPU, use_device
from bearingtwin.training.engine import Fitted, batches, fit
from bearingtwin.training.network import Weights, initial_weights
from bearingtwin.training.networks.orders import Net
from bearingtwin.twin.classifier import CLASSES, Classifier
from bearingtwin.twin.settings import Learning

# Standardised inputs, and their classes as one-hot or soft labels.
Labelled = tuple[Tensor, Tensor]


def learn(network: Net, tables: Sequence[Labelled], training: Learning, seeds: Sequence[int]) -> list[Fitted]:
    """One classifier for each seed. Each step takes a batch from every table, so that each counts alike."""
    inputs, labels = (torch.cat(parts) for parts in zip(*tables, strict=True))
    ends = np.cumsum([0, *(len(table) for table, _ in tables)])
    size, steps = training.batch_size, training.steps
    orders = [
        np.hstack(
            [
                batches(np.arange(ends[at], ends[at + 1]), size, steps, stream(seed, "twin", "batches", at))
                for at in range(len(tables))
            ]
        )
        for seed in seeds
    ]
    schedule = torch.tensor(np.stack(orders, axis=1))
    blur = Blur(network, inputs.shape[1], training.input_noise, seeds[0])

    def objective(weights: Weights, step: int) -> dict[str, Tensor]:
        logits = network.forward(weights, (inputs,), schedule[step], blur).logits
        return {"total": cross_entropy(logits, labels[schedule[step]])}

    initial = [initial_weights(network, stream(seed, "twin", "weights")) for seed in seeds]
    return fit(initial, objective, training, CPU)


class Blur:
    """Adds seeded noise to the evidence."""

    def __init__(self, network: Net, columns: int, level: float, seed: int) -> None:
        self._random = torch.Generator().manual_seed(int(stream(seed, "twin", "noise").integers(2**62)))
        self._level = level * (torch.arange(columns) < network.evidence)

    def __call__(self, inputs: Tensor) -> Tensor:
        return inputs + self._level * torch.randn(inputs.shape, generator=self._random)


def log_probabilities(network: Net, weights: Weights, inputs: Tensor) -> Tensor:
    """Of one classifier, for standardised inputs."""
    lane = {name: weight[None] for name, weight in weights.items()}
    layers = network.forward(lane, (inputs,), torch.arange(len(inputs))[None], lambda same: same)
    return layers.logits[0].log_softmax(-1)


def trained_classifier(
    evidence: Floats, labels: np.typing.NDArray[np.int64], training: Learning, count: int
) -> Classifier:
    """`count` copies of the network, each with a seed of its own."""
    use_device("cpu")
    mean, sd = evidence.mean(0), evidence.std(0) + np.float32(1e-3)
    table = torch.tensor((evidence - mean) / sd), torch.eye(len(CLASSES))[labels]
    copies = learn(Net(len(CLASSES), evidence.shape[1]), [table], training, range(count))
    weights = {name: np.stack([copy.weights[name].numpy() for copy in copies]) for name in copies[0].weights}
    return Classifier(
        weights
        | {
            "limits": np.quantile(evidence, [0.005, 0.995], axis=0),
            "mean": mean,
            "sd": sd,
            "temperature": np.ones(1),
        }
    )
