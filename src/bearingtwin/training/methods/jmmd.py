"""Pulls source and target together in their features and their predicted classes at once.

Joint adaptation network (Long et al., 2017).
"""

from torch import Tensor

from bearingtwin.training.classifier import Layers
from bearingtwin.training.losses import gram, marginal
from bearingtwin.training.method import Losses
from bearingtwin.training.methods.discrepancy import Discrepancy


class JMMD(Discrepancy):
    """Joint adaptation network.

    The transfer loss is the maximum mean discrepancy with the product of two layers' kernels, Eq. 9. The
    hidden layer has the sum of kernels, and the probabilities have a single one.
    """

    plotted_layer = "hidden"

    def transfer(self, layers: Layers, labels: Tensor) -> Losses:
        predictions = gram(layers.logits.softmax(-1), self.bandwidths.new_ones(1))
        return {"joint": marginal(gram(layers.hidden, self.bandwidths) * predictions, len(labels))}
