"""Pulls source and target together as a whole and class by class, most where they differ most.

It is the method of Liao et al., whose loss is called IDMMD.
"""

from torch import Tensor

from bearingtwin.training.classifier import Layers
from bearingtwin.training.losses import TINY
from bearingtwin.training.method import Losses, Recorded
from bearingtwin.training.methods.discrepancy import Discrepancy


class DDATN(Discrepancy):
    """DDATN and its loss, IDMMD.

    The transfer loss is IDMMD = (1 - Σ_c μ_c) marginal + Σ_c μ_c conditional_c, Eq. 4, where μ_c is the share
    that the term of class c has of all terms.
    """

    def transfer(self, layers: Layers, labels: Tensor) -> Losses:
        return idmmd(*self.discrepancies(layers, labels, soft=True))


def idmmd(marginal: Tensor, classes: Tensor, weight: float = 1.0) -> Losses:
    """Return the two parts of IDMMD, each times `weight`, from the marginal term and each class's term."""
    # Eq. 7. μ is a weight, so no gradient flows through it, and it is zero where every term is.
    mu = (classes / (marginal + classes.sum()).clamp_min(TINY)).detach()
    return {
        "marginal": weight * (1 - mu.sum()) * marginal,
        "conditional": weight * (mu * classes).sum(),
        "mu": Recorded(mu),
    }
