"""Change of sample rate behind an anti-aliasing filter."""

from fractions import Fraction

import numpy as np
from scipy import fft

from bearingtwin.signals.spectra import Floats

# The filter is flat up to this share of the lower Nyquist frequency, and falls to zero at that frequency.
PASSBAND = 0.9


def rate_ratio(from_hz: float, to_hz: float) -> Fraction:
    """New samples per old sample."""
    return Fraction(to_hz / from_hz).limit_denominator(100_000)


def resample(signal: Floats, from_hz: float, to_hz: float) -> Floats:
    """Resample without delay: output sample k lies at time k / to_hz, up to the last input sample."""
    ratio = rate_ratio(from_hz, to_hz)
    if ratio == 1:
        return signal
    # Mirrored margins keep the transform's wrap-around away from the signal's ends.
    blocks = -(-256 // min(ratio.numerator, ratio.denominator))
    margin = blocks * ratio.denominator
    length = fft.next_fast_len(-(-(len(signal) + 2 * margin) // ratio.denominator)) * ratio.denominator
    padded = np.pad(signal, (margin, length - len(signal) - margin), mode="reflect")
    new_length = int(length * ratio)
    spectrum = fft.rfft(padded)[: min(length, new_length) // 2 + 1]
    fade = np.clip((1 - np.linspace(0, 1, len(spectrum))) / (1 - PASSBAND), 0, 1)
    resampled: Floats = fft.irfft(spectrum * np.sin(fade * np.pi / 2) ** 2, new_length) * float(ratio)
    return resampled[int(margin * ratio) :][: int((len(signal) - 1) * ratio) + 1].astype(signal.dtype)
