"""Pulls source and target together as a whole and class by class, with equal weight on both.

DDATN's loss with fixed weights (Liao et al.).
"""

from torch import Tensor

from bearingtwin.training.classifier import Layers
from bearingtwin.training.method import Losses
from bearingtwin.training.methods.discrepancy import Discrepancy


class IWCM(Discrepancy):
    """DDATN's loss with fixed weights.

    The class terms weight each of the target's rows by its probabilities (soft pseudo-labels).
    """

    def transfer(self, layers: Layers, labels: Tensor) -> Losses:
        marginal, classes = self.discrepancies(layers, labels, soft=True)
        return {"marginal": marginal / 2, "conditional": classes.mean() / 2}
