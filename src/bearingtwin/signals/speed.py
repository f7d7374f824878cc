"""The speed of a shaft from the pulses of a tachometer or an encoder."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import median_filter

from bearingtwin.errors import BearingtwinError
from bearingtwin.signals.spectra import Floats

FEWEST_PULSES = 3
# A pulse begins where the signal passes the upper share of its range, having been below the lower one.
TRIGGER_SHARES = (0.35, 0.65)
NEIGHBOURS = 7  # intervals whose median says how long one of them should be
TOLERANCE = 0.25  # of that median, by which a regular interval may differ from it
REGULAR_SHARE = 0.7  # of all intervals. Noise crosses the trigger too, but about a third as regularly.
MOST_MISSED = 2  # pulses at either end. After a longer silence, the shaft is taken to be stopping.


def speed_from_tacho(pulses: ArrayLike, sample_rate_hz: float, pulses_per_turn: int = 1) -> Floats:
    """Return the shaft's speed in r/min at each sample of a tachometer channel.

    The pulses may have any level, polarity and shape, and noisy edges. Missed pulses are filled in and stray
    ones are dropped. The speed is the mean over one turn, so uneven spacing of an encoder's marks cancels.

    Args:
        pulses: The samples of the channel.
        sample_rate_hz: Their rate.
        pulses_per_turn: How many pulses the tachometer gives in one turn of the shaft.

    Raises:
        BearingtwinError: The channel holds no regular pulses, or an argument is impossible.
    """
    signal = np.asarray(pulses)
    if signal.ndim != 1 or signal.dtype.kind not in "fiub" or not np.isfinite(signal).all():
        raise BearingtwinError("the tacho signal must be one channel of finite numbers")
    if not 0 < sample_rate_hz < np.inf:
        raise BearingtwinError(f"the tacho's sample rate must be above zero, not {sample_rate_hz:g}")
    if not (pulses_per_turn >= 1 and float(pulses_per_turn).is_integer()):
        raise BearingtwinError(f"pulses per turn must be a whole number from 1 up, not {pulses_per_turn:g}")
    edges = _rising_edges(signal.astype(np.float64))
    if len(edges) < FEWEST_PULSES or np.mean(np.abs(_relative(edges) - 1) <= TOLERANCE) < REGULAR_SHARE:
        raise BearingtwinError(
            f"the tacho channel holds no train of {FEWEST_PULSES} or more regular pulses; "
            "check that it is the right channel, and that the shaft was turning"
        )
    edges = _with_missed(_without_strays(edges))
    span = min(int(pulses_per_turn), len(edges) - 1)
    starts, stops, samples = edges[:-span], edges[span:], np.arange(len(signal))
    pulse_rate = np.interp(samples, (starts + stops) / 2, span / (stops - starts))
    silence = np.maximum(np.maximum(edges[0] - samples, samples - edges[-1]), 1e-9)
    rpm: Floats = np.minimum(pulse_rate, (MOST_MISSED + 1) / silence) * 60 * sample_rate_hz / pulses_per_turn
    return rpm


def _rising_edges(signal: Floats) -> Floats:
    """Where a Schmitt trigger fires, in samples and their fractions."""
    if len(signal) < 16:
        return np.empty(0)
    # The second most extreme of eight parts sets each end of the range, so that one glitch cannot.
    parts = np.array_split(signal, 8)
    low, high = sorted(part.min() for part in parts)[1], sorted(part.max() for part in parts)[-2]
    armed_below, fired_above = (low + share * (high - low) for share in TRIGGER_SHARES)
    (outside,) = np.nonzero((signal < armed_below) | (signal > fired_above))
    above = signal[outside] > fired_above
    after = outside[1:][above[1:] & ~above[:-1]]
    edges: Floats = after - (signal[after] - fired_above) / (signal[after] - signal[after - 1])
    return edges


def _relative(edges: Floats) -> Floats:
    """Each interval between edges, over the median of those around it."""
    intervals = np.diff(edges)
    relative: Floats = intervals / median_filter(intervals, NEIGHBOURS, mode="mirror")
    return relative


def _without_strays(edges: Floats) -> Floats:
    """A stray pulse splits one interval in two, so the intervals on its two sides add up to one."""
    relative = _relative(edges)
    # At the ends there is only one side to judge by, so they are cut back to an interval that fits well.
    (fitting,) = np.nonzero(np.abs(relative - np.rint(relative).clip(min=1)) <= TOLERANCE / 2)
    if len(fitting):
        edges, relative = edges[fitting[0] : fitting[-1] + 2], relative[fitting[0] : fitting[-1] + 1]
    misfit = np.pad(np.abs(relative[:-1] + relative[1:] - 1), 2, constant_values=np.inf)
    stray = (misfit[1:-1] < TOLERANCE) & (misfit[1:-1] < misfit[:-2]) & (misfit[1:-1] <= misfit[2:])
    return edges[~stray]


def _with_missed(edges: Floats) -> Floats:
    """Shares out each interval that is a whole multiple of its neighbours, or far longer than they are."""
    relative = _relative(edges)
    whole = np.rint(relative).clip(min=1)
    missed = np.abs(relative - whole) <= TOLERANCE * np.maximum(whole - 1, 1)
    numbers = np.cumsum([0, *np.where(missed, whole, 1)])
    return np.interp(np.arange(numbers[-1] + 1), numbers, edges)
