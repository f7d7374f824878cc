"""What the `twin` study reads of a short window: the detector's evidence, and two things beside it.

Stored models read these values as the input `families`. So whoever changes what `detector.families`
computes must keep today's values under that name.
"""

import math

import numpy as np
from scipy import fft

from bearingtwin.bearings import Bearing
from bearingtwin.signals.envelopes import standardised
from bearingtwin.signals.spectra import Floats
from bearingtwin.twin.detector.families import propose
from bearingtwin.twin.detector.orders import Orders
from bearingtwin.twin.detector.spectra import Spectra, rows_of, spectra_of
from bearingtwin.twin.families import families

SIGNATURE_BANDS = 32


def window_families(
    windows: Floats, sample_rate_hz: float, rpm: float, bearing: Bearing
) -> dict[str, Floats]:
    """Return one column for each of the detector's families, with one row of values a window.

    A row holds the family's description. The window's peaks for the classical rule and its `signature`
    follow, and are the same in every column. No window's values depend on another window.
    """
    orders, shaft_hz, tables = Orders.of([bearing]), rpm / 60, []
    for window, shape in zip(windows, signature(windows), strict=True):
        spectra = spectra_of(rows_of(window, sample_rate_hz, shaft_hz, orders), shaft_hz, orders)
        described = propose(spectra, shaft_hz, orders).features
        shared = np.tile([*_peaks(spectra, shaft_hz, bearing), *shape], (len(described), 1))
        tables.append(np.hstack([described, shared], dtype=np.float32))
    return {f"family_{number}": column for number, column in enumerate(np.stack(tables, axis=1))}


def _peaks(spectra: Spectra, shaft_hz: float, bearing: Bearing) -> list[float]:
    """In the band of highest kurtosis, the log of the tallest peak near each fault order over the median."""
    power, peaks = spectra.power[spectra.kurtosis.argmax()], []
    for family in families(bearing).values():
        centre = family.order * shaft_hz / spectra.bin_hz
        low, high = (round(centre * math.exp(side * family.reach)) for side in (-1, 1))
        peaks.append(math.log(power[low : high + 1].max() / (np.median(power) + 1e-12) + 1e-6) / 2)
    return peaks


def signature(windows: Floats) -> Floats:
    """Return the shape of each window's power spectrum: its bands' logarithms, with a mean of zero."""
    power = np.abs(fft.rfft(standardised(windows) * np.hanning(windows.shape[1]).astype(np.float32))) ** 2
    bands = np.array_split(power[:, : int(0.9 * power.shape[1])], SIGNATURE_BANDS, axis=1)
    levels = np.log([band.mean(1) + 1e-12 for band in bands])
    return np.asarray((levels - levels.mean(0)).T)
