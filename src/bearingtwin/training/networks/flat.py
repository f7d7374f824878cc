"""The network of a linear classifier."""

from torch import nn


class Flat(nn.Flatten):
    """No network at all: the classifier reads the input itself.

    With set weights, such a classifier is the classical rule that picks the highest envelope peak.
    """
