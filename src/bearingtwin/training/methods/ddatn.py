"""DDATN (Liao et al.): IDMMD = (1 - Σ_c μ_c) marginal + Σ_c μ_c conditional_c, Eq. 4."""

from bearingtwin.training.losses import TINY
from bearingtwin.training.step import Step, Transfer

PLOTTED_LAYER = "flatten"


def transfer(step: Step) -> Transfer:
    marginal, classes = step.discrepancies(step.soft_labels())
    # Eq. 7. μ is a weight, so no gradient flows through it, and it is zero where every term is.
    mu = (classes / (marginal + classes.sum(-1)).clamp_min(TINY)[..., None]).detach()
    return Transfer(
        losses={"marginal": (1 - mu.sum(-1)) * marginal, "conditional": (mu * classes).sum(-1)},
        records={"mu": mu},
    )
