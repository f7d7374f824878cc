"""Trains the twin's classifier on labelled examples."""

from collections.abc import Sequence

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from bearingtwin.signals.spectra import Floats
from bearingtwin.training import classifier
from bearingtwin.training.device import CPU, use_device
from bearingtwin.training.engine.loop import Fitted, Labelled, Run, fit
from bearingtwin.training.method import Batch, Losses, Method
from bearingtwin.training.networks.evidence import Evidence
from bearingtwin.twin.classifier import CLASSES, LAYERS, Classifier
from bearingtwin.twin.settings import Learning

HIDDEN_UNITS = 64


class Blurred(Method):
    """Adds noise to the evidence, since real evidence is never quite the twin's."""

    uses_target = False

    def __init__(self, model: classifier.Classifier, evidence: int, input_noise: float) -> None:
        super().__init__(model)
        self.level = input_noise * (torch.arange(model.input_shape[-1]) < evidence)

    def blurred(self, inputs: Tensor) -> Tensor:
        return inputs + self.level * torch.randn_like(inputs)

    def losses(self, batch: Batch) -> Losses:
        return {
            "classification": F.cross_entropy(self.model(self.blurred(batch.source)).logits, batch.labels)
        }


def learn(tables: Sequence[Labelled], evidence: int, classes: int, training: Learning, seed: int) -> Fitted:
    """On the first `evidence` values of standardised inputs. Each step takes a batch from every table."""

    def build() -> Method:
        model = classifier.Classifier(Evidence(evidence), tables[0].inputs[:2], classes, HIDDEN_UNITS)
        return Blurred(model, evidence, training.input_noise)

    return next(fit([Run(build, tables, None, seed, "twin")], training, CPU))


def trained_classifier(
    evidence: Floats, labels: np.typing.NDArray[np.int64], training: Learning, count: int
) -> Classifier:
    """`count` copies of the network, each with a seed of its own."""
    use_device("cpu")
    mean, sd = evidence.mean(0), evidence.std(0) + np.float32(1e-3)
    table = Labelled(torch.tensor((evidence - mean) / sd)[:, None], torch.tensor(labels))
    copies = [
        learn([table], evidence.shape[1], len(CLASSES), training, seed).method.model for seed in range(count)
    ]
    limits = np.quantile(evidence, [0.005, 0.995], axis=0)
    return Classifier(
        as_arrays(copies) | {"limits": limits, "mean": mean, "sd": sd, "temperature": np.ones(1)}
    )


def as_arrays(copies: Sequence[classifier.Classifier]) -> dict[str, Floats]:
    """Each dense layer's weights as (copies, inputs, outputs), and its biases as (copies, 1, outputs)."""
    states = [
        {name.removeprefix("network."): each for name, each in copy.state_dict().items()} for copy in copies
    ]
    return {
        **{f"{layer}.weight": np.stack([each[f"{layer}.weight"].T for each in states]) for layer in LAYERS},
        **{f"{layer}.bias": np.stack([each[f"{layer}.bias"][None] for each in states]) for layer in LAYERS},
    }
