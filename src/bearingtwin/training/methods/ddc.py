"""Pulls the features of source and target together as a whole, whatever their classes.

Deep domain confusion (Tzeng et al.).
"""

from torch import Tensor

from bearingtwin.training.classifier import Layers
from bearingtwin.training.losses import gram, marginal
from bearingtwin.training.method import Losses
from bearingtwin.training.methods.discrepancy import Discrepancy


class DDC(Discrepancy):
    """Deep domain confusion.

    The transfer loss is the marginal term alone: the maximum mean discrepancy (MMD) between the features.
    """

    def transfer(self, layers: Layers, labels: Tensor) -> Losses:
        return {"marginal": marginal(gram(layers.features, self.bandwidths), len(labels))}
