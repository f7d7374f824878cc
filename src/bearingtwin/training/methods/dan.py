"""Pulls source and target together as a whole, in the last two layers of the classifier.

Deep adaptation network (Long et al., 2015).
"""

from torch import Tensor

from bearingtwin.training.classifier import Layers
from bearingtwin.training.losses import gram, marginal
from bearingtwin.training.method import Losses
from bearingtwin.training.methods.discrepancy import Discrepancy


class DAN(Discrepancy):
    """Deep adaptation network.

    The transfer loss is the multi-kernel maximum mean discrepancy, summed over both layers, Eq. 4. The
    kernels have equal weights, and the estimate uses every pair of rows.
    """

    plotted_layer = "hidden"

    def transfer(self, layers: Layers, labels: Tensor) -> Losses:
        kernel = gram(layers.hidden, self.bandwidths) + gram(layers.logits, self.bandwidths)
        return {"marginal": marginal(kernel, len(labels))}
