"""The signal of a tachometer that watches marks on the shaft."""

import numpy as np

from bearingtwin.signals.spectra import Floats

HIGH_V = 5.0


def tacho_v(rpm: Floats, sample_rate_hz: float, pulses_per_turn: int) -> Floats:
    """Return a square wave, in volts, that rises as each mark passes. One passes at the first sample.

    Each edge is a straight line two samples long, so interpolating where it crosses half of `HIGH_V` gives
    the mark's time to a small part of a sample.
    """
    marks_per_sample = rpm * (pulses_per_turn / 60 / sample_rate_hz)
    marks = np.cumsum(marks_per_sample) - (marks_per_sample + marks_per_sample[0]) / 2
    inside = 0.25 - np.abs((marks + 0.25) % 1 - 0.5)  # marks from the nearest edge, and negative while low
    share: Floats = np.clip(0.5 + inside / np.maximum(2 * np.abs(marks_per_sample), 1e-12), 0, 1)
    return HIGH_V * share
