"""Pulls source and target together as a whole and class by class, by the target's likeliest classes.

Deep transfer network (Han et al.).
"""

from torch import Tensor

from bearingtwin.training.classifier import Layers
from bearingtwin.training.method import Losses
from bearingtwin.training.methods.discrepancy import Discrepancy


class DTN(Discrepancy):
    """Deep transfer network.

    The marginal and the conditional term have equal weights, and the pseudo-labels are hard.
    """

    plotted_layer = "logits"

    def transfer(self, layers: Layers, labels: Tensor) -> Losses:
        marginal, classes = self.discrepancies(layers, labels, soft=False)
        return {"marginal": marginal / 2, "conditional": classes.mean() / 2}
