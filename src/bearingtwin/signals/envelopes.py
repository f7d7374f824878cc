"""Envelopes of a signal in every band that could hold a bearing's impacts. None depends on its scale."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import fft
from scipy.ndimage import uniform_filter1d

from bearingtwin.signals.spectra import Floats, band_envelope

# Below this, shafts and mains leave more tones than a bearing leaves ringing.
LOWEST_HZ = 400.0
HIGHEST_SHARE = 0.45  # of the sample rate
BAND_SPANS = (1, 2, 4)  # in half octaves
NARROWEST_RATES = 4  # times the rate of the impacts; a narrower band would blur one into the next
NARROWEST_BINS = 100

FADE_SAMPLES = 32
WHITENING_BINS = 16
WHITENING_RANGE = 1e-7  # of power: what lies further below the strongest band is rounding error
OVERSAMPLING = 3
# An inverter's switching spikes come faster than this, and are not counted as impacts.
FASTEST_IMPACTS_HZ = 1000.0


@dataclass(frozen=True)
class Envelopes:
    """The logarithmic envelope and the kurtosis of each row of a signal, in each frequency band."""

    bands_hz: list[tuple[float, float]]
    values: Floats  # (rows, bands, time): log(1 + power / median power), less its mean
    kurtosis: Floats  # (rows, bands): 3 for noise, more for impacts, less for tones
    revolutions: float  # at the given speed


def demodulate(
    signals: Floats,
    sample_rate_hz: float,
    shaft_hz: float,
    impact_orders: tuple[float, float],
    top_order: float,
    spans: tuple[int, ...] = BAND_SPANS,
) -> Envelopes:
    """Return the envelopes of each row, after whitening its spectrum, in overlapping bands from 400 Hz up.

    They are logarithmic, which keeps one hard knock from outweighing many regular impacts.

    Args:
        signals: One recording or window a row, in any unit.
        sample_rate_hz: Their rate.
        shaft_hz: The speed that an order is a multiple of.
        impact_orders: The slowest and the fastest train of impacts that is sought, such as BPFO and BPFI.
            Whitening keeps the peaks of the first, and every band is wide enough for the second.
        top_order: The highest order that the envelopes keep.
        spans: The widths of the bands, in half octaves.
    """
    samples = fft.prev_fast_len(signals.shape[-1], real=True)
    seconds = samples / sample_rate_hz
    spectrum = _whitened(signals[:, :samples], round(impact_orders[0] * shaft_hz * seconds))
    kept = math.ceil(top_order * shaft_hz * seconds)
    length = fft.next_fast_len(OVERSAMPLING * kept, real=True)
    narrowest_hz = max(NARROWEST_RATES * impact_orders[1] * shaft_hz, NARROWEST_BINS / seconds)
    bands = candidate_bands(sample_rate_hz, narrowest_hz, spans)
    values = np.empty((len(signals), len(bands), length), np.float32)
    kurtosis = np.empty(values.shape[:2], np.float32)
    for index, (low_hz, high_hz) in enumerate(bands):
        band = spectrum[:, round(low_hz * seconds) : round(high_hz * seconds)]
        # With this many points, nothing of the power's spectrum folds back onto the orders that are kept.
        points = fft.next_fast_len(max(band.shape[1], kept + 2) + kept, real=True)
        power = band_envelope(band, points) ** 2
        edge = math.ceil(FADE_SAMPLES * points / samples)
        inside = power[:, edge:-edge]
        inside /= np.median(inside[:, :: 1 + points // 2000], axis=1, keepdims=True) + np.float32(1e-18)
        np.minimum(inside, 1e6, out=inside)
        power[:, :edge] = power[:, -edge:] = inside.mean(1, keepdims=True)
        kurtosis[:, index] = _kurtosis(power, max(kept, round(FASTEST_IMPACTS_HZ * seconds)), band.shape[1])
        np.log1p(inside, out=inside)
        inside -= inside.mean(1, keepdims=True)
        power[:, :edge] = power[:, -edge:] = 0
        values[:, index] = fft.irfft(fft.rfft(power)[:, : kept + 1], length) * (length / points)
    return Envelopes(bands, values, kurtosis, seconds * shaft_hz)


def candidate_bands(
    sample_rate_hz: float, narrowest_hz: float, spans: tuple[int, ...] = BAND_SPANS
) -> list[tuple[float, float]]:
    """Return the bands to demodulate: the whole range, then parts at least `narrowest_hz` wide."""
    highest_hz = HIGHEST_SHARE * sample_rate_hz
    steps = max(4, int(2 * math.log2(highest_hz / LOWEST_HZ)))
    edges = [highest_hz / 2 ** (step / 2) for step in range(steps + 1)]
    parts = [
        (low, high)
        for span in spans
        for high, low in zip(edges, edges[span:], strict=False)
        if span < steps and high - low >= narrowest_hz
    ]
    return [(edges[-1], highest_hz), *parts]


def standardised(signals: Floats) -> Floats:
    """Return rows with a mean of zero and a peak of one, in single precision whatever their unit."""
    centred = signals - signals.mean(-1, keepdims=True, dtype=np.float64)
    scaled: Floats = (centred / np.maximum(np.abs(centred).max(-1, keepdims=True), 1e-300)).astype(np.float32)
    return scaled


def _kurtosis(power: Floats, slow_bins: int, band_bins: int) -> Floats:
    """The kurtosis of a band, had its power varied only as noise does beyond the first `slow_bins`."""
    spectrum = np.abs(fft.rfft(power)[:, : slow_bins + 1]) ** 2
    of_noise = 1 - max(0, 1 - (spectrum.shape[1] - 1) / band_bins) ** 2
    kurtosis: Floats = 3 + 1.5 * (2 * spectrum[:, 1:].sum(1) / (spectrum[:, 0] + 1e-12) - of_noise)
    return kurtosis


def _whitened(signals: Floats, bins: int) -> np.typing.NDArray[np.complexfloating]:
    """The spectrum over its own level, averaged across the spacing of a fault's lines.

    A gear tone shrinks to the power of one such stretch of noise, while a train of impacts stays as it is.
    """
    faded = standardised(signals)
    fade = np.sin(np.linspace(0, np.pi / 2, FADE_SAMPLES, dtype=np.float32)) ** 2
    faded[:, :FADE_SAMPLES] *= fade
    faded[:, -FADE_SAMPLES:] *= fade[::-1]
    spectrum = fft.rfft(faded)
    half = min(max(bins, WHITENING_BINS) // 2, spectrum.shape[1] - 2)
    # The filter's running sum can end a rounding error below zero.
    level = np.abs(uniform_filter1d(np.abs(spectrum) ** 2, 2 * half + 1, mode="mirror"))
    level += WHITENING_RANGE * level[:, level.shape[1] // 30 :].max(1, keepdims=True) + np.float32(1e-30)
    return np.asarray(spectrum / np.sqrt(level))
