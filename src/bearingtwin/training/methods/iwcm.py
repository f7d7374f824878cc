"""IDMMD with equal weights on its marginal and conditional parts."""

from bearingtwin.training.step import Step, Transfer

PLOTTED_LAYER = "flatten"


def transfer(step: Step) -> Transfer:
    marginal, classes = step.discrepancies(step.soft_labels())
    return Transfer({"marginal": marginal / 2, "conditional": classes.mean(-1) / 2})
