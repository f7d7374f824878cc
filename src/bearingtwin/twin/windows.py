"""The features of short windows, for the study: the evidence, the classical rule's peaks, and a signature."""

import math

import numpy as np
from scipy import fft

from bearingtwin.bearings import Bearing
from bearingtwin.signals.envelopes import Envelopes, standardised
from bearingtwin.signals.orders import order_spectrum
from bearingtwin.signals.spectra import Floats
from bearingtwin.twin.evidence import bearing_envelopes, gather_evidence
from bearingtwin.twin.families import families, top_order

SIGNATURE_BANDS = 32


def window_features(
    windows: Floats, sample_rate_hz: float, rpm: float, bearing: Bearing
) -> dict[str, Floats]:
    """One value a window for each feature. None depends on another window."""
    envelopes = bearing_envelopes(windows, sample_rate_hz, rpm / 60, bearing)
    features = gather_evidence(envelopes, bearing).features | _peaks(envelopes, bearing) | _signature(windows)
    return {name: values.astype(np.float32) for name, values in features.items()}


def _peaks(envelopes: Envelopes, bearing: Bearing) -> dict[str, Floats]:
    """In the band of highest kurtosis, the log of the tallest peak near each fault order over the median."""
    values = envelopes.values[np.arange(len(envelopes.values)), envelopes.kurtosis.argmax(1)]
    spectrum = order_spectrum(values, envelopes.revolutions, top_order(bearing), bearing.bpfo)
    median = np.median(spectrum.power, axis=1) + 1e-12
    peaks = {}
    for fault, family in families(bearing).items():
        low, high = spectrum.bins(family.order * np.array([math.exp(-family.reach), math.exp(family.reach)]))
        peaks[f"peak_{fault}"] = np.log(spectrum.power[:, low : high + 1].max(1) / median + 1e-6) / 2
    return peaks


def _signature(windows: Floats) -> dict[str, Floats]:
    """The shape of the power spectrum, as logarithms with a mean of zero."""
    power = np.abs(fft.rfft(standardised(windows) * np.hanning(windows.shape[1]).astype(np.float32))) ** 2
    bands = np.array_split(power[:, : int(0.9 * power.shape[1])], SIGNATURE_BANDS, axis=1)
    levels = np.log([band.mean(1) + 1e-12 for band in bands])
    return {f"signature_{number}": level for number, level in enumerate(levels - levels.mean(0))}
