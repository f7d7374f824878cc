"""The levels that an analyst trends in a spectrum: octave bands, 1× and 2×, and the peaks of the envelope."""

import math
from collections.abc import Mapping

import numpy as np
from scipy import fft

from bearingtwin.signals.spectra import Floats, band_envelope

OCTAVES_HZ = (250, 500, 1000, 2000, 4000, 8000, 16000)  # the centre of each band
HIGH_HZ = 1000.0  # where the high band starts, unless the sample rate is under eight times this
HIGHEST_SHARE = 0.45  # of the sample rate; above it, filters against aliasing take hold
LOBE = 2  # bins on either side of a tone, which hold its power under a Hann taper
FEWEST_CYCLES = 4  # of a peak, which part it from the mean and from its own harmonics
FEWEST_TURNS = 8  # of the shaft, which part its harmonics from other tones
FEWEST_SAMPLES = 64
PEAK_REACH = 0.01  # a peak is sought within this share of its frequency
ENVELOPE_CELLS = 256


class LineMeter:
    """Takes a signal a stretch at a time, and keeps the mean square of each level over all of them."""

    def __init__(self, sample_rate_hz: float, top_order: float) -> None:
        self._rate_hz, self._top_order = sample_rate_hz, top_order
        self._sums: dict[str, tuple[float, int]] = {}
        self._envelope, self._samples = np.zeros(ENVELOPE_CELLS), 0

    def add(self, signal: Floats, shaft_hz: float, reach: float, peaks_hz: Mapping[str, float]) -> None:
        """Measure one stretch.

        Args:
            signal: Its samples.
            shaft_hz: The shaft's speed in it.
            reach: The share by which that speed may be off.
            peaks_hz: The frequencies at which the envelope is read, by the name of their level.
        """
        if len(signal) < FEWEST_SAMPLES:
            return
        count = fft.prev_fast_len(len(signal), real=True)
        centred = signal[:count] - signal[:count].mean(dtype=np.float64)
        bin_hz, top_hz = self._rate_hz / count, HIGHEST_SHARE * self._rate_hz
        taper = _hann(count)
        tapered = fft.rfft(centred * taper)
        power = _power(tapered, count)
        squares = {
            f"band_{centre}_hz": power[round(low / bin_hz) : round(min(2 * low, top_hz) / bin_hz)].sum()
            for centre in OCTAVES_HZ
            if FEWEST_CYCLES * bin_hz <= (low := centre / math.sqrt(2)) < 0.8 * top_hz
        }
        high = slice(round(min(HIGH_HZ, self._rate_hz / 8) / bin_hz), round(top_hz / bin_hz))
        squares["high_rms"] = power[high].sum()
        # The envelope of the tapered signal is the tapered envelope. Its mean stays within the first bins.
        points = fft.next_fast_len(2 * (high.stop - high.start), real=True)
        envelope = band_envelope(tapered[high], points) * (2 * points / count)
        modulation = _power(fft.rfft(envelope - 2 * envelope.mean() * _hann(points)), points)
        peaks = {name: _peak(modulation, hertz / bin_hz, PEAK_REACH) for name, hertz in peaks_hz.items()}
        if shaft_hz / bin_hz >= FEWEST_TURNS:
            peaks |= {f"shaft_{order}x": _peak(power, order * shaft_hz / bin_hz, reach) for order in (1, 2)}
        for name, square in (squares | peaks).items():
            if square is not None:
                total, samples = self._sums.get(name, (0.0, 0))
                self._sums[name] = total + count * float(square), samples + count
        edges = np.linspace(0, self._top_order * shaft_hz / bin_hz, ENVELOPE_CELLS + 1).round().astype(int)
        tallest = np.maximum.reduceat(np.append(modulation, 0), edges.clip(max=len(modulation)))[:-1]
        self._envelope += 1.5 * count * tallest  # the taper leaves two thirds of a tone in its own bin
        self._samples += count

    def levels(self) -> dict[str, float]:
        """Return each r.m.s. level that the signal is long and fast enough for, in the signal's unit.

        They are `band_N_hz` for the octave about N Hz, and `broadband` for the geometric mean of those,
        which one loud band hardly moves. `high_rms` is all above 1 kHz. Then come `shaft_1x`, `shaft_2x`,
        and the peaks of that high band's envelope, by the names that `add` was given.
        """
        levels = {name: math.sqrt(total / samples) for name, (total, samples) in self._sums.items()}
        if bands := [level for name, level in levels.items() if name.startswith("band_")]:
            levels["broadband"] = math.prod(level ** (1 / len(bands)) for level in bands)
        return levels

    def envelope(self) -> Floats:
        """Return the tallest peak of the envelope in each of `ENVELOPE_CELLS` cells, up to the top order."""
        return np.sqrt(self._envelope / max(self._samples, 1))


def _hann(count: int) -> Floats:
    return np.asarray(np.sin(np.arange(count, dtype=np.float32) * np.float32(np.pi / count)) ** 2)


def _power(tapered: np.typing.NDArray[np.complexfloating], count: int) -> Floats:
    """Each bin's share of the mean square. A Hann taper keeps three eighths of it."""
    return np.asarray(np.abs(tapered) ** 2 * (16 / 3 / count**2))


def _peak(power: Floats, place: float, reach: float) -> float | None:
    """The mean square of the tallest peak near the bin `place`, if the spectrum can show one there."""
    first, last = round(place * (1 - reach)), round(place * (1 + reach))
    if place < FEWEST_CYCLES or last + LOBE >= len(power):
        return None
    top = first + int(power[first : last + 1].argmax())
    return float(power[top - LOBE : top + LOBE + 1].sum())
