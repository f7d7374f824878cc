"""The vibration waveform itself, scaled so that the level of a window tells nothing.

Each window and channel gets a mean of zero and a standard deviation of one.
"""

import numpy as np

from bearingtwin.signals.spectra import Floats


def compute(windows: Floats, *_: object) -> dict[str, Floats]:
    """Return the standardised waveform of each channel, with one row a window."""
    return by_channel(standardised(windows))


def standardised(windows: Floats) -> Floats:
    """Scale each row to a mean of 0 and a deviation of 1, as float32. A constant one gives zeros."""
    centred = np.subtract(windows, windows[..., :1], dtype=np.float64)
    centred -= centred.mean(-1, keepdims=True)
    scaled: Floats = (centred / np.maximum(centred.std(-1, keepdims=True), 1e-300)).astype(np.float32)
    return scaled


def by_channel(values: Floats) -> dict[str, Floats]:
    """Split values of shape (windows, channels, length) into one named column for each channel."""
    return {f"channel_{number}": values[:, number] for number in range(values.shape[1])}
