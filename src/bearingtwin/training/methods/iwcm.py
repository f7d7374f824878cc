"""IDMMD with equal weights on its marginal and conditional parts."""

from torch import Tensor

from bearingtwin.training.classifier import Layers
from bearingtwin.training.method import Losses
from bearingtwin.training.methods.discrepancy import Discrepancy


class IWCM(Discrepancy):
    def transfer(self, layers: Layers, labels: Tensor) -> Losses:
        marginal, classes = self.discrepancies(layers, labels, soft=True)
        return {"marginal": marginal / 2, "conditional": classes.mean() / 2}
