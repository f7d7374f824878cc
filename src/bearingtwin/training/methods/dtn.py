"""Deep transfer network (Han et al.): equal marginal and conditional parts, with hard pseudo-labels."""

from torch import Tensor

from bearingtwin.training.classifier import Layers
from bearingtwin.training.method import Losses
from bearingtwin.training.methods.discrepancy import Discrepancy


class DTN(Discrepancy):
    plotted_layer = "logits"

    def transfer(self, layers: Layers, labels: Tensor) -> Losses:
        marginal, classes = self.discrepancies(layers, labels, soft=False)
        return {"marginal": marginal / 2, "conditional": classes.mean() / 2}
