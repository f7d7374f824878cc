"""Brings simulated features to the levels of real ones.

The bench knows where a fault's lines lie, and how the features move together as it strikes harder or softer.
It cannot know how strongly, how steadily and how clearly a given fault rings at a given sensor. A few real
samples of that fault show all three.
"""

import numpy as np

from bearingtwin.features.extraction import LINES, NAMES, NEIGHBOURS, STATISTICS
from bearingtwin.signals.spectra import Floats

# These lie near zero in a simulation, where a ratio means nothing.
_CENTRED = np.isin(NAMES, ("mean", "skewness", "median"))
_LOUDNESS = NAMES.index("standard_deviation")
_TINY = 1e-30


def calibrate(simulated: Floats, real: Floats, variation: float) -> Floats:
    """Give each simulated sample the statistics and line strengths of a real sample of its class, in turn.

    It keeps the factors by which it departs from the other simulated ones, shrunk until their loudness
    scatters at most `variation` times as much as the real samples'. It also keeps the shape of each of its
    lines, flattened by as much as the real lines are less clear.
    """
    (levels, shapes), (real_levels, real_shapes) = _logarithms(simulated), _logarithms(real)
    departures = np.where(_CENTRED, 0, levels - levels.mean(axis=0))
    real_scatter = real_levels[:, _LOUDNESS].std(ddof=1) if len(real) > 1 else 0
    shrinking = min(1, variation * real_scatter / (departures[:, _LOUDNESS].std() + _TINY))

    typical = shapes.mean(axis=0)
    own, wanted = (each[len(STATISTICS) :] for each in (typical, real_shapes.mean(axis=0)))
    clarity = np.clip((own - own.mean()) @ wanted / (len(own) * own.var() + _TINY), 0, 1)
    flattened = np.exp(shapes - (1 - clarity) * typical)

    partners = _levels(real)[np.arange(len(simulated)) % len(real)]
    calibrated: Floats = partners * np.exp(shrinking * departures) * flattened / _levels(flattened)
    return calibrated.astype(simulated.dtype)


def _logarithms(features: Floats) -> tuple[Floats, Floats]:
    """Of each feature's level, and of its share of that level."""
    sizes = np.abs(features, dtype=np.float64) + _TINY
    return np.log(_levels(sizes)), np.log(sizes / _levels(sizes))


def _levels(features: Floats) -> Floats:
    """Each amplitude is replaced by the mean of those around the same line."""
    statistics, amplitudes = np.hsplit(features, [len(STATISTICS)])
    strengths = amplitudes.reshape(len(features), len(LINES), -1).mean(axis=2)
    return np.hstack([statistics, strengths.repeat(len(NEIGHBOURS), axis=1)])
