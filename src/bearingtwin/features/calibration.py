"""Brings simulated features to the levels of real ones.

The bench knows where a fault's lines lie, and how their amplitudes scatter. It cannot know how strongly a
given fault rings at a given sensor, which a few real samples of that fault do show.
"""

import numpy as np

from bearingtwin.features.extraction import LINES, NAMES, NEIGHBOURS, STATISTICS
from bearingtwin.signals.spectra import Floats

# These lie near zero in a simulation, where a ratio means nothing.
_CENTRED = np.isin(NAMES, ("mean", "skewness", "median"))


def calibrate(simulated: Floats, real: Floats, variation: float) -> Floats:
    """Give each simulated sample the statistics and line strengths of a real sample of its class, in turn.

    It keeps the shape of each of its own lines, and, to the power `variation`, the factors by which its
    statistics and line strengths differ from their geometric means over `simulated`.
    """
    sizes = np.abs(simulated, dtype=np.float64) + 1e-30
    levels = _levels(sizes)
    departures = levels / np.exp(np.log(levels).mean(axis=0))
    partners = _levels(real)[np.arange(len(simulated)) % len(real)]
    calibrated: Floats = partners * (sizes / levels) * departures ** np.where(_CENTRED, 0, variation)
    return calibrated.astype(simulated.dtype)


def _levels(features: Floats) -> Floats:
    """Each amplitude is replaced by the mean of those around the same line."""
    statistics, amplitudes = np.hsplit(features, [len(STATISTICS)])
    strengths = amplitudes.reshape(len(features), len(LINES), -1).mean(axis=2)
    return np.hstack([statistics, strengths.repeat(len(NEIGHBOURS), axis=1)])
