"""The conditional part of IDMMD alone: the mean of the class terms, weighted by soft labels."""

from bearingtwin.training.step import Step, Transfer

PLOTTED_LAYER = "flatten"


def transfer(step: Step) -> Transfer:
    _, classes = step.discrepancies(step.soft_labels())
    return Transfer({"conditional": classes.mean(-1)})
