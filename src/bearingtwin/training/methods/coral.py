"""Makes the features of source and target vary together in the same way, by matching covariances.

Deep CORAL (Sun and Saenko, 2016).
"""

from torch import Tensor

from bearingtwin.training.classifier import Layers
from bearingtwin.training.method import Losses
from bearingtwin.training.methods.discrepancy import Discrepancy


class CORAL(Discrepancy):
    """Deep CORAL.

    The transfer loss is |C_s - C_t|² / 4d² between the covariances of the d hidden units, Eq. 1.
    """

    plotted_layer = "hidden"

    def transfer(self, layers: Layers, labels: Tensor) -> Losses:
        source, target = map(_covariance, layers.hidden.tensor_split([len(labels)]))
        return {"covariance": (source - target).square().mean() / 4}


def _covariance(rows: Tensor) -> Tensor:
    centred = rows - rows.mean(0)
    return centred.T @ centred / (len(rows) - 1)
