"""Thirteen statistics in time, and 8 amplitudes around 6 orders of each of 3 fault frequencies."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from bearingtwin.bearings import Bearing
from bearingtwin.errors import BearingtwinError
from bearingtwin.signals.spectra import Floats, amplitude_spectrum, envelope_spectrum

Spectrum = Literal["envelope", "raw"]

STATISTICS = (
    *("mean", "standard_deviation", "skewness", "kurtosis", "max", "min", "range", "median", "variance"),
    *("root_mean_square", "impulse_factor", "crest_factor", "shape_factor"),
)
LINES = tuple((order, fault) for order in range(1, 7) for fault in ("bpfi", "bpfo", "bsf"))
# Counted from the last bin at or below the line, so that four lie on each side of it.
NEIGHBOURS = np.arange(-3, 5)
NAMES = (*STATISTICS, *(f"{fault}_{order}x_{n}" for order, fault in LINES for n in range(1, 9)))

_SAMPLES_AT_ONCE = 2**16  # few enough to stay in the processor's cache


def extract(
    windows: Floats, sample_rate_hz: float, rpm: float, bearing: Bearing, spectrum: Spectrum
) -> Floats:
    """One row of `NAMES` for each window of one recording."""
    bins = _bins(windows.shape[1], sample_rate_hz, rpm, bearing)
    transform = envelope_spectrum if spectrum == "envelope" else amplitude_spectrum
    features = np.empty((len(windows), len(NAMES)), dtype=np.float32)
    step = max(1, _SAMPLES_AT_ONCE // windows.shape[1])
    for start in range(0, len(windows), step):
        chunk = windows[start : start + step]
        features[start : start + step, : len(STATISTICS)] = _statistics(chunk)
        features[start : start + step, len(STATISTICS) :] = transform(chunk)[:, bins]
    return features


def _bins(samples: int, sample_rate_hz: float, rpm: float, bearing: Bearing) -> NDArray[np.int64]:
    lines_hz = np.array([order * getattr(bearing, fault) for order, fault in LINES]) * rpm / 60
    bins: NDArray[np.int64] = (lines_hz * samples / sample_rate_hz).astype(np.int64)[:, None] + NEIGHBOURS
    if bins.max() > samples // 2:
        raise BearingtwinError(
            f"a sample_rate_hz of {sample_rate_hz:g} is too low for features at {rpm:g} r/min, "
            f"which reach {lines_hz.max():.0f} Hz"
        )
    return np.maximum(bins.ravel(), 0)


def _statistics(windows: Floats) -> Floats:
    """Moments are those of the window itself (divided by n), and a Gaussian's kurtosis is 3."""
    samples = windows.shape[1]
    ordered = np.sort(windows, axis=1)
    low, high = ordered[:, 0].astype(float), ordered[:, -1].astype(float)
    median = (ordered[:, (samples - 1) // 2] + ordered[:, samples // 2]) / 2
    mean = np.where(low == high, low, windows.mean(axis=1))
    # Scaled by the range, fourth powers stay within single precision in any unit.
    span = np.where(low == high, 1, high - low)
    unit = (windows - mean[:, None].astype(windows.dtype)) * (1 / span[:, None]).astype(windows.dtype)
    square = unit * unit
    second, third, fourth = (
        np.vecdot(a, b) / samples for a, b in ((unit, unit), (square, unit), (square, square))
    )
    variance = second * span**2
    rms = np.sqrt(variance + mean**2)
    peak, rectified = np.maximum(-low, high), np.abs(windows).mean(axis=1)
    return np.stack(
        [
            *(mean, np.sqrt(variance), _ratio(third, second**1.5), _ratio(fourth, second**2)),
            *(high, low, high - low, median, variance, rms),
            *(_ratio(peak, rectified), _ratio(peak, rms), _ratio(rms, rectified)),
        ],
        axis=1,
    )


def _ratio(numerator: Floats, denominator: Floats) -> Floats:
    """Zero where a constant window leaves the ratio undefined."""
    ratio: Floats = np.divide(numerator, denominator, out=np.zeros(len(numerator)), where=denominator > 0)
    return ratio
