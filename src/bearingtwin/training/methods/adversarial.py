"""What the methods with a gradient reversal layer have in common."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from bearingtwin.training.classifier import Classifier
from bearingtwin.training.losses import TINY, reverse_gradient
from bearingtwin.training.method import Batch, Method
from bearingtwin.training.settings import Weight

ADVERSARY_UNITS = 128


class Adversarial(Method):
    """The network ascends on a loss that an adversary descends on.

    Args:
        trade_off: λ, which the weight of the reversed gradient approaches.
    """

    normalises_by_domain = is_static = True
    plotted_layer = "hidden"

    def __init__(self, model: Classifier, trade_off: Weight = 1.0) -> None:
        super().__init__(model)
        self.trade_off = trade_off
        self.units = model.logits.in_features

    def reversed(self, features: Tensor, batch: Batch) -> Tensor:
        """Return `features` behind a gradient reversal layer, whose weight rises during training.

        The weight is λ (2 / (1 + exp(-10 p)) - 1) of Ganin et al. (2016), where p is the progress.
        """
        return reverse_gradient(features, self.trade_off * torch.tanh(5 * batch.progress))


def adversary(inputs: int, outputs: int = 1) -> nn.Module:
    """Return a network of one hidden layer, to serve as a discriminator or a rival classifier."""
    return nn.Sequential(nn.Linear(inputs, ADVERSARY_UNITS), nn.ReLU(), nn.Linear(ADVERSARY_UNITS, outputs))


def domain_loss(guesses: Tensor, source_rows: int, weights: Tensor | None = None) -> Tensor:
    """Return the cross-entropy of logits for "this row is the target's". Each domain makes up half.

    The first `source_rows` of `guesses` are the source's. `weights` gives one weight a row.
    """
    weights = torch.ones_like(guesses[:, 0]) if weights is None else weights
    surprise = -F.pad(guesses, (1, 0)).log_softmax(-1)  # unlike softplus, it rounds alike in every lane
    losses = surprise[:source_rows, 0], surprise[source_rows:, 1]
    source, target = (
        (loss * weight).sum() / weight.sum().clamp_min(TINY)
        for loss, weight in zip(losses, weights.tensor_split([source_rows]), strict=True)
    )
    return (source + target) / 2
