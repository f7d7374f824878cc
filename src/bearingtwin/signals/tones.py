"""The steady tones of a recording: those of the mains, those of the shaft, and whether anything turns."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import fft
from scipy.ndimage import maximum_filter1d

from bearingtwin.signals.spectra import Floats

MAINS_HZ = (50.0, 60.0)
MAINS_TOLERANCE = 0.002

SEGMENTS = 5  # half overlapping; their spectra are averaged
PROMINENCE = 12  # of a tone's power over the median around it, which noise does not reach
MEDIAN_BINS = 48
DYNAMIC_RANGE = 1e-9  # of power; below it lie the rounding errors of the strongest tone
FLAT_DB = 3
EMPTY = 1e-5  # of the noise floor's power at low frequencies; a band below this was filtered out
LOW_HARMONICS = 10
HUM_SHARE = 0.8  # of a stopped machine's power that lies among the mains' low harmonics


@dataclass(frozen=True)
class Tones:
    """What the steady tones of a recording say of the machine."""

    mains_hz: float | None  # where the recording holds hum
    shaft_hz: float | None  # where it holds the shaft's own tones, near the given speed
    running: bool  # whether it holds more than a stopped machine's hum and sensor noise
    bandwidth_hz: float  # above which a filter has left next to nothing


def find_tones(signal: Floats, sample_rate_hz: float, given_shaft_hz: float, reach: float) -> Tones:
    """Return the frequencies of the mains and the shaft, as far as the spectrum of `signal` shows them.

    The shaft is sought within a factor of exp(`reach`) of `given_shaft_hz`.
    """
    length = fft.prev_fast_len(2 * len(signal) // (SEGMENTS + 1), real=True)
    # Welch's average. Importing `scipy.signal` for it would take longer than a whole diagnosis.
    segments = np.lib.stride_tricks.sliding_window_view(signal, length)[:: length // 2][:SEGMENTS]
    density = (np.abs(fft.rfft(segments * np.hanning(length).astype(np.float32))) ** 2).mean(0)
    power = density[: int(0.45 * length)] + np.float32(1e-30)
    stretches = power[: len(power) // MEDIAN_BINS * MEDIAN_BINS].reshape(-1, MEDIAN_BINS)
    medians = np.median(stretches, axis=1)
    # The higher of two neighbouring medians, so that a steep slope is not taken for a tone.
    floor = np.repeat(np.maximum(medians, np.roll(medians, 1) * (np.arange(len(medians)) > 0)), MEDIAN_BINS)
    bin_hz = sample_rate_hz / length
    tones_hz = bin_hz * _peaks(
        power[: len(floor)], np.maximum(PROMINENCE * floor, DYNAMIC_RANGE * power.max())
    )
    tones_hz = tones_hz[tones_hz > 0.3 * given_shaft_hz]

    # Hum may show first at twice or three times the mains frequency.
    starts_hz = np.concatenate([tones_hz / multiple for multiple in (1, 2, 3)])
    off_mains = np.abs(starts_hz[:, None] / MAINS_HZ - 1).min(1)
    mains_hz = _fundamental(tones_hz, starts_hz[off_mains < MAINS_TOLERANCE + bin_hz / 1000], bin_hz, 1)
    others_hz = tones_hz[~_harmonic(tones_hz, mains_hz, bin_hz)] if mains_hz else tones_hz
    near_hz = others_hz[np.abs(np.log(others_hz / given_shaft_hz)) < reach]
    shaft_hz = _fundamental(tones_hz, near_hz, bin_hz, 2)
    levels = [np.median(part) for part in np.array_split(power[len(power) // 20 : -len(power) // 8], 6)]
    flat = max(levels) < 10 ** (FLAT_DB / 10) * min(levels)
    if len(others_hz) or mains_hz is None:
        running = len(others_hz) or not flat
    else:
        # The tones of a shaft in step with the mains pass for hum, so only the rest can show that it turns.
        in_step = any(abs(np.log(multiple * mains_hz / given_shaft_hz)) < reach for multiple in (1, 2))
        hum_share = power[: round((LOW_HARMONICS + 0.5) * mains_hz / bin_hz)].sum() / power.sum()
        running = in_step and not flat and hum_share < HUM_SHARE
    heard = np.flatnonzero(medians >= EMPTY * np.median(medians[: max(3, len(medians) // 8)]))
    return Tones(mains_hz, shaft_hz, bool(running), float(heard[-1] + 1) * MEDIAN_BINS * bin_hz)


def _peaks(power: Floats, threshold: Floats) -> Floats:
    """The places of the peaks above `threshold`, between bins. A taper's side lobes are none."""
    tallest = maximum_filter1d(power, 9, mode="constant")
    (at,) = np.nonzero((power[1:-1] > threshold[1:-1]) & (power[1:-1] == tallest[1:-1]))
    before, top, after = (np.log(power[at + shift]) for shift in range(3))
    places: Floats = at + 1 + (after - before) / (2 * (2 * top - before - after) + 1e-12)
    return places


def _harmonic(tones_hz: Floats, base_hz: float, bin_hz: float) -> NDArray[np.bool_]:
    miss_hz = np.abs(tones_hz - np.rint(tones_hz / base_hz).clip(min=1) * base_hz)
    return np.asarray(miss_hz <= bin_hz / 2 + 0.001 * tones_hz)


def _fundamental(tones_hz: Floats, candidates_hz: Floats, bin_hz: float, fewest: int) -> float | None:
    """The candidate that has most tones as low harmonics, if `fewest` or more, fitted to them all."""
    best_hz, most = None, fewest - 1
    for base_hz in candidates_hz:
        members_hz = np.empty(0)
        # Each pass fixes the base more exactly, and so can reach higher.
        for highest in (3, LOW_HARMONICS):
            low_hz = tones_hz[tones_hz < (highest + 0.5) * base_hz]
            members_hz = low_hz[_harmonic(low_hz, base_hz, bin_hz)]
            if len(multiples := np.rint(members_hz / base_hz).clip(min=1)):
                base_hz = members_hz @ multiples / (multiples @ multiples)
        if len(members_hz) > most:
            best_hz, most = float(base_hz), len(members_hz)
    return best_hz
