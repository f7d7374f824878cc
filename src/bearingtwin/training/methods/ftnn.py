"""Pulls source and target together in three layers, and learns from its own guesses for the target.

Feature-based transfer network (Yang et al.).
"""

import torch
import torch.nn.functional as F
from torch import Tensor

from bearingtwin.training.classifier import Layers
from bearingtwin.training.losses import gram, marginal
from bearingtwin.training.method import Losses
from bearingtwin.training.methods.discrepancy import Discrepancy


class FTNN(Discrepancy):
    """Feature-based transfer network.

    The transfer loss is the mean of the three layers' marginal terms, plus the cross-entropy of the target's
    rows with their most probable classes (pseudo-labels).
    """

    plotted_layer = "logits"

    def transfer(self, layers: Layers, labels: Tensor) -> Losses:
        mean_kernel = torch.stack([gram(layer, self.bandwidths) for layer in layers]).mean(0)
        target_logits = layers.logits[len(labels) :]
        return {
            "marginal": marginal(mean_kernel, len(labels)),
            "pseudo_label": F.cross_entropy(target_logits, target_logits.argmax(-1)),
        }
