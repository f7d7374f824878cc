"""Trains the detector's network to classify short windows, on labelled examples."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

from bearingtwin.training import classifier
from bearingtwin.training.device import CPU
from bearingtwin.training.engine.loop import Fitted, Labelled, Run, fit
from bearingtwin.training.method import Batch, Losses, Method
from bearingtwin.training.networks.families import Families
from bearingtwin.twin.settings import Learning

WIDTH, HIDDEN_UNITS = 32, 64


class Blurred(Method):
    """Adds noise to the evidence, since real evidence is never quite the twin's."""

    uses_target = False

    def __init__(self, model: classifier.Classifier, evidence: int, input_noise: float) -> None:
        super().__init__(model)
        self.level = input_noise * (torch.arange(model.input_shape[-1]) < evidence)

    def blurred(self, inputs: Tensor) -> Tensor:
        # One draw serves all families of a window, which is far quicker and as good.
        return inputs + self.level * torch.randn_like(inputs[:, :1])

    def losses(self, batch: Batch) -> Losses:
        return {
            "classification": F.cross_entropy(self.model(self.blurred(batch.source)).logits, batch.labels)
        }


def learn(tables: Sequence[Labelled], evidence: int, classes: int, training: Learning, seed: int) -> Fitted:
    """Train on the first `evidence` values of each family, standardised, with a batch from every table."""

    def build() -> Method:
        model = classifier.Classifier(Families(evidence, WIDTH), tables[0].inputs[:2], classes, HIDDEN_UNITS)
        return Blurred(model, evidence, training.input_noise)

    return next(fit([Run(build, tables, None, seed, "twin")], training, CPU))
