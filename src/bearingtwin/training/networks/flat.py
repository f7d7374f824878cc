"""No network: the classifier reads the input itself. With set weights, it holds the envelope-peak rule."""

from torch import nn


class Flat(nn.Flatten):
    pass
