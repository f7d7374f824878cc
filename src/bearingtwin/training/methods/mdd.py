"""Learns features on which a rival classifier cannot agree on the source yet disagree on the target.

Margin disparity discrepancy (Zhang et al., 2019).
"""

import torch
import torch.nn.functional as F

from bearingtwin.training.classifier import Classifier
from bearingtwin.training.losses import one_hot
from bearingtwin.training.method import Batch, Losses
from bearingtwin.training.methods.adversarial import Adversarial, adversary
from bearingtwin.training.settings import Weight

REVERSED_SHARE = 0.1  # η of the paper


class MDD(Adversarial):
    """Margin disparity discrepancy.

    The losses are those of Eq. 30.

    Args:
        model: the classifier to train.
        trade_off: scales the reversed gradient.
        margin: γ, the weight of the agreement on the source.
    """

    def __init__(self, model: Classifier, trade_off: Weight = 1.0, margin: Weight = 4.0) -> None:
        super().__init__(model, REVERSED_SHARE * trade_off)
        self.margin, self.second = margin, adversary(self.units, model.classes)

    def losses(self, batch: Batch) -> Losses:
        layers, rows = self.model.across(batch.source, batch.target), len(batch.labels)
        predicted = layers.logits.argmax(-1)
        source, target = self.second(self.reversed(layers.hidden, batch)).tensor_split([rows])
        others = target.masked_fill(one_hot(predicted[rows:], target).bool(), -torch.inf)
        return {
            "classification": F.cross_entropy(layers.logits[:rows], batch.labels),
            "agreement": self.margin * F.cross_entropy(source, predicted[:rows]),
            "disagreement": (target.logsumexp(-1) - others.logsumexp(-1)).mean(),  # -log(1 - p)
        }
