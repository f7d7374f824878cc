"""Trains on the source alone, then rescales the network's inner layers to the target's recordings.

Adaptive batch normalisation (Li et al., 2016).
"""

from bearingtwin.training.methods.source_only import SourceOnly


class AdaBN(SourceOnly):
    """Adaptive batch normalisation.

    After the last step, each batch normalisation takes the mean and variance of the target's training
    windows.
    """

    uses_target = True
