"""Pulls source and target together class by class, for the classes that both seem to hold.

Deep subdomain adaptation network (Zhu et al., 2021).
"""

import torch.nn.functional as F
from torch import Tensor

from bearingtwin.training.classifier import Layers
from bearingtwin.training.losses import TINY, discrepancies, gram, one_hot
from bearingtwin.training.method import Losses
from bearingtwin.training.methods.discrepancy import Discrepancy


class LMMD(Discrepancy):
    """Deep subdomain adaptation network.

    The transfer loss is the mean of the classes' maximum mean discrepancies, with soft pseudo-labels. A class
    counts if the source's batch holds it, and it is the most probable for a row of the target.
    """

    plotted_layer = "hidden"

    def transfer(self, layers: Layers, labels: Tensor) -> Losses:
        soft = layers.logits[len(labels) :].detach().softmax(-1)
        source = one_hot(labels, soft)
        shared = source.amax(0) * one_hot(soft.argmax(-1), soft).amax(0)
        # The bandwidths follow the layer's scale. A gradient that ignored this would shrink it until it died.
        hidden = F.layer_norm(layers.hidden - layers.hidden.mean(0), layers.hidden.shape, eps=TINY)
        classes = discrepancies(gram(hidden, self.bandwidths), source, soft)
        return {"local": (shared * classes).sum() / shared.sum().clamp_min(1)}
