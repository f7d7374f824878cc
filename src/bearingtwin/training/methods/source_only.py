"""No adaptation: the network never sees the target."""

from bearingtwin.training.step import Step, Transfer

PLOTTED_LAYER = "flatten"


def transfer(step: Step) -> Transfer:
    return Transfer({})
