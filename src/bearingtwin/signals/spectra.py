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


def envelope(signal: Floats) -> Floats:
    """Magnitude of the analytic signal of the mean-free signal."""
    centred = signal - signal.mean(axis=-1, keepdims=True)
    # The inverse real transform drops the imaginary 0 Hz and Nyquist terms, as a Hilbert transform must.
    quadrature = fft.irfft(-1j * fft.rfft(centred), signal.shape[-1])
    magnitude: Floats = np.sqrt(centred * centred + quadrature * quadrature)
    return magnitude


def envelope_spectrum(signal: Floats) -> Floats:
    return amplitude_spectrum(envelope(signal))
