"""Amplitude and envelope spectra, along the last axis."""

import numpy as np
from numpy.typing import NDArray
from scipy import fft

Floats = NDArray[np.floating]


def amplitude_spectrum(signal: Floats) -> Floats:
    """One-sided amplitudes of the mean-free signal: a sine of amplitude A that lies on a bin gives A."""
    spectrum: Floats = np.abs(fft.rfft(signal)) * (2 / signal.shape[-1])
    spectrum[..., 0] = 0
    return spectrum


def band_envelope(bins: NDArray[np.complexfloating], points: int) -> Floats:
    """Return the envelope of a frequency band: the magnitude of its analytic signal, at `points` times.

    `bins` are the band's part of a real signal's one-sided transform. Where the band lies does not matter, so
    a narrow band needs few points, which `scipy.signal.hilbert` cannot exploit. The scale is the inverse
    transform's: multiply by 2 × points / samples for the signal's unit.
    """
    magnitude: Floats = np.abs(fft.ifft(bins, points))
    return magnitude


def envelope(signal: Floats) -> Floats:
    """Return the magnitude of the analytic signal of the mean-free signal."""
    bins = fft.rfft(signal - signal.mean(axis=-1, keepdims=True))
    # Every frequency but 0 Hz and the Nyquist frequency also stands for its negative.
    bins[..., 1 : (signal.shape[-1] + 1) // 2] *= 2
    return band_envelope(bins, signal.shape[-1])


def envelope_spectrum(signal: Floats) -> Floats:
    """Return the amplitude spectrum of the whole band's envelope."""
    return amplitude_spectrum(envelope(signal))
