"""The textbook diagnosis, as a baseline: seek each defect's peaks in the most impulsive band's envelope.

After Randall and Antoni, "Rolling element bearing diagnostics: a tutorial", MSSP 25 (2011).
"""

import numpy as np
from scipy import fft

from bearingtwin.bearings import Bearing
from bearingtwin.recordings import HEALTHY
from bearingtwin.signals.spectra import Floats, amplitude_spectrum, band_envelope

BAND_COUNTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)  # the levels of the fast kurtogram
HARMONICS, TOLERANCE = 3, 0.02
PROMINENCE = 5.0  # of the harmonics' mean amplitude over the median around them; noise gives about 3


def kurtogram_verdict(signal: Floats, sample_rate_hz: float, rpm: float, bearing: Bearing) -> str:
    """Return the fault whose harmonics stand out most in the squared envelope's spectrum, or `healthy`."""
    signal = signal[: fft.prev_fast_len(len(signal), real=True)]
    spectrum, turns = fft.rfft(signal - signal.mean()), len(signal) / sample_rate_hz * rpm / 60
    narrowest = (HARMONICS + 0.5) * max(bearing.fault_orders.values()) * turns
    counts = [count for count in BAND_COUNTS if len(spectrum) / count > narrowest] or [1]
    bands = [band for count in counts for band in np.array_split(spectrum, count)]
    powers = (band_envelope(band, fft.next_fast_len(2 * len(band))).astype(float) ** 2 for band in bands)
    amplitudes = amplitude_spectrum(max(powers, key=lambda power: np.mean(power**2) / power.mean() ** 2))

    def prominence(order: float) -> float:
        centre = min(order * turns, len(amplitudes) - 2)
        peak = amplitudes[int(centre * (1 - TOLERANCE)) : int(centre * (1 + TOLERANCE)) + 2].max()
        return float(peak / np.median(amplitudes[int(0.7 * centre) : int(1.3 * centre) + 2]))

    scores = {
        fault: np.mean([prominence(number * order) for number in range(1, HARMONICS + 1)])
        for fault, order in bearing.fault_orders.items()
    }
    fault = max(scores, key=lambda name: scores[name])
    return fault if scores[fault] > PROMINENCE else HEALTHY
