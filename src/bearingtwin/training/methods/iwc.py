"""The conditional part of IDMMD alone: the mean of the class terms, weighted by soft labels."""

from torch import Tensor

from bearingtwin.training.classifier import Layers
from bearingtwin.training.method import Losses
from bearingtwin.training.methods.discrepancy import Discrepancy


class IWC(Discrepancy):
    def transfer(self, layers: Layers, labels: Tensor) -> Losses:
        _, classes = self.discrepancies(layers, labels, soft=True)
        return {"conditional": classes.mean()}
