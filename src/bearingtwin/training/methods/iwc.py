"""Pulls source and target together class by class, weighting target windows by class probability.

The conditional part of DDATN's loss alone (Liao et al.).
"""

from torch import Tensor

from bearingtwin.training.classifier import Layers
from bearingtwin.training.method import Losses
from bearingtwin.training.methods.discrepancy import Discrepancy


class IWC(Discrepancy):
    """The conditional part of DDATN's loss alone.

    The transfer loss is the mean of the class terms, with soft pseudo-labels.
    """

    def transfer(self, layers: Layers, labels: Tensor) -> Losses:
        _, classes = self.discrepancies(layers, labels, soft=True)
        return {"conditional": classes.mean()}
