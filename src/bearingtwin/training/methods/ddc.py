"""Deep domain confusion (Tzeng et al.): the marginal term alone."""

from bearingtwin.training.losses import gram, marginal
from bearingtwin.training.step import Step, Transfer

PLOTTED_LAYER = "flatten"


def transfer(step: Step) -> Transfer:
    return Transfer({"marginal": marginal(gram(step.layers.flatten, step.bandwidths), step.source_rows)})
