"""Deep transfer network (Han et al.): equal marginal and conditional parts, with hard pseudo-labels."""

from bearingtwin.training.step import Step, Transfer

PLOTTED_LAYER = "logits"


def transfer(step: Step) -> Transfer:
    marginal, classes = step.discrepancies(step.hard_labels())
    return Transfer({"marginal": marginal / 2, "conditional": classes.mean(-1) / 2})
