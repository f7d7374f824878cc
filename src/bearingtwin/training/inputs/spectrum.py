"""The amplitude spectrum of each window, scaled so that its level tells nothing.

It runs from 0 Hz to just below half the sample rate.
"""

from bearingtwin.signals.spectra import Floats, amplitude_spectrum
from bearingtwin.training.inputs.time import by_channel, standardised


def compute(windows: Floats, *_: object) -> dict[str, Floats]:
    """Return the standardised amplitude spectrum of each channel, with one row a window."""
    return by_channel(standardised(amplitude_spectrum(standardised(windows))[..., : windows.shape[-1] // 2]))
