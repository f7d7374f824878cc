"""Deep domain confusion (Tzeng et al.): the marginal term alone."""

from torch import Tensor

from bearingtwin.training.classifier import Layers
from bearingtwin.training.losses import gram, marginal
from bearingtwin.training.method import Losses
from bearingtwin.training.methods.discrepancy import Discrepancy


class DDC(Discrepancy):
    def transfer(self, layers: Layers, labels: Tensor) -> Losses:
        return {"marginal": marginal(gram(layers.features, self.bandwidths), len(labels))}
