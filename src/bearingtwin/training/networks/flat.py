"""No network at all: the classifier reads the input itself."""

from torch import nn


class Flat(nn.Flatten):
    """The network of a linear classifier.

    With set weights, such a classifier is the classical rule that picks the highest envelope peak.
    """
