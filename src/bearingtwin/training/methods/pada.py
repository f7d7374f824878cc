"""Adapts to a target that lacks some classes, by giving little weight to those it seldom predicts.

Partial adversarial domain adaptation (Cao et al., 2018).
"""

import torch
import torch.nn.functional as F
from torch import Tensor

from bearingtwin.training.classifier import Classifier
from bearingtwin.training.method import Batch, Losses, Recorded
from bearingtwin.training.methods.adversarial import Adversarial, adversary, domain_loss
from bearingtwin.training.settings import Weight

MEMORY = 0.98  # of the mean prediction, which runs over the batches in place of passes over the whole target


class PADA(Adversarial):
    """Partial adversarial domain adaptation.

    It is DANN with each class weighted by γ, the target's mean prediction over its largest entry: Eqs. 2 and
    3.
    """

    normalises_by_domain = False  # statistics of the target's own would spread its classes over all
    is_static = False
    shares: Tensor

    def __init__(self, model: Classifier, trade_off: Weight = 1.0) -> None:
        super().__init__(model, trade_off)
        self.discriminator = adversary(self.units)
        self.register_buffer("shares", torch.full((model.classes,), 1 / model.classes))

    def losses(self, batch: Batch) -> Losses:
        layers, rows = self.model(torch.cat([batch.source, batch.target])), len(batch.labels)
        self.shares.lerp_(layers.logits[rows:].detach().softmax(-1).mean(0), 1 - MEMORY)
        gamma = self.shares / self.shares.max()
        weights = F.pad(gamma[batch.labels], (0, len(batch.target)), value=1)
        return {
            "classification": F.cross_entropy(layers.logits[:rows], batch.labels, weight=gamma),
            "domain": domain_loss(self.discriminator(self.reversed(layers.hidden, batch)), rows, weights),
            "gamma": Recorded(gamma),
        }
