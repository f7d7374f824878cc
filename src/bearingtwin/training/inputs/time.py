"""The waveform itself, with a mean of zero and a standard deviation of one in each window and channel."""

import numpy as np

from bearingtwin.signals.spectra import Floats


def compute(windows: Floats, *_: object) -> dict[str, Floats]:
    return by_channel(standardised(windows))


def standardised(windows: Floats) -> Floats:
    """In single precision, whatever the unit. A constant window gives zeros."""
    centred = np.subtract(windows, windows[..., :1], dtype=np.float64)
    centred -= centred.mean(-1, keepdims=True)
    scaled: Floats = (centred / np.maximum(centred.std(-1, keepdims=True), 1e-300)).astype(np.float32)
    return scaled


def by_channel(values: Floats) -> dict[str, Floats]:
    return {f"channel_{number}": values[:, number] for number in range(values.shape[1])}
