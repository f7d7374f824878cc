"""Feature-based transfer network (Yang et al.): marginal terms at three layers, and pseudo-label learning."""

import torch
import torch.nn.functional as F
from torch import Tensor

from bearingtwin.training.classifier import Layers
from bearingtwin.training.losses import gram, marginal
from bearingtwin.training.method import Losses
from bearingtwin.training.methods.discrepancy import Discrepancy


class FTNN(Discrepancy):
    plotted_layer = "logits"

    def transfer(self, layers: Layers, labels: Tensor) -> Losses:
        mean_kernel = torch.stack([gram(layer, self.bandwidths) for layer in layers]).mean(0)
        target_logits = layers.logits[len(labels) :]
        return {
            "marginal": marginal(mean_kernel, len(labels)),
            "pseudo_label": F.cross_entropy(target_logits, target_logits.argmax(-1)),
        }
