"""The envelope spectra of one stretch of a recording, on an axis where a change of speed is a shift."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import fft

from bearingtwin.signals.envelopes import Envelopes, demodulate, standardised
from bearingtwin.signals.orders import noise_floor
from bearingtwin.signals.spectra import Floats
from bearingtwin.signals.tracking import at_steady_speed
from bearingtwin.twin.detector.orders import Orders
from bearingtwin.twin.detector.ringing import Frames

STEP = 0.0015  # of the logarithm of the frequency, from one cell of the axis to the next
LOWEST_ORDER = 0.15
PADDING = 2
BAND_SPANS = (2,)  # in half octaves
LINE_WIDTH = 0.002  # a peak's power is gathered from this share of its frequency on either side
HUMP_WIDTH = 0.015  # and that of a smeared one, as a skidding ball gives, from this
FLOOR_BINS = 24  # the fewest independent values behind one median of the noise floor
COMB_WEIGHTS = (0.34, 0.24, 0.17, 0.14, 0.11)  # of the first harmonics, in a family's score
DEEP_HARMONICS = 6
PLAIN = -1  # the row of the plain spectrum, which follows those of the envelopes


class Rows(NamedTuple):
    """What is kept of a stretch's samples."""

    envelopes: Envelopes  # of each band, followed by the signal itself up to the same order
    frames: Frames


@dataclass(frozen=True)
class Spectra:
    """One row for the envelope of each band, and a last one for the plain spectrum.

    `power` and `floor` have evenly spaced bins. In them, a sine of amplitude A has a power of A².
    `height` has cells that are evenly spaced in the logarithm of the frequency, from `lowest_hz` up.
    """

    bands_hz: list[tuple[float, float]]
    kurtosis: Floats  # of each band
    seconds: float
    bin_hz: float
    power: Floats
    floor: Floats
    lowest_hz: float
    frames: Frames

    @cached_property
    def hertz(self) -> Floats:
        """The frequency of each cell."""
        cells = int(math.log(self.bin_hz * (self.power.shape[1] - 2) / self.lowest_hz) / STEP)
        return np.asarray(self.lowest_hz * np.exp(STEP * np.arange(cells)))

    @cached_property
    def _sums(self) -> Floats:
        return np.asarray(np.cumsum(np.minimum(self.power / self.floor, 1e7), axis=1, dtype=np.float64))

    @cached_property
    def height(self) -> Floats:
        """How far a peak stands above the noise: log(1 + its excess in standard deviations).

        A last cell of zero stands for all that lies off the axis.
        """
        low, high = self._window(self.hertz, LINE_WIDTH)
        sums = (self._sums.take(high, axis=1) - self._sums.take(low, axis=1)).astype(np.float32)
        return np.pad(_height(sums, (high - low).astype(np.float32)), ((0, 0), (0, 1)))

    @cached_property
    def score(self) -> Floats:
        """The weighted height of the first harmonics of each cell's frequency."""
        return comb_score(self.height)

    def cells(self, hertz: ArrayLike) -> NDArray[np.intp]:
        """Return the cell nearest to each frequency, or the last cell for one that lies off the axis."""
        cells = np.rint(np.log(np.maximum(np.abs(hertz), 1e-9) / self.lowest_hz) / STEP).astype(np.intp)
        return np.where((cells < 0) | (cells >= len(self.hertz)), len(self.hertz), cells)

    def hump(self, rows: ArrayLike, hertz: Floats) -> Floats:
        """Return the height of a smeared peak at each frequency."""
        low, high = self._window(hertz, HUMP_WIDTH)
        at = np.asarray(rows)
        return _height(self._sums[at, high] - self._sums[at, low], np.maximum(high - low, 1.0))

    def depth(self, rows: ArrayLike, hertz: Floats, widths: int = 2) -> Floats:
        """Return the amplitude of the peak at each frequency. In an envelope, it is a depth of modulation.

        It gathers this many `widths` of a steady peak on either side.
        """
        low, high = self._window(hertz, widths * LINE_WIDTH, widths * PADDING)
        at = np.asarray(rows)
        excess = np.maximum(self._sums[at, high] - self._sums[at, low] - (high - low), 0)
        return np.asarray(np.sqrt(excess * self.floor[at, (low + high) // 2] / (1.2 * PADDING)))

    def family_depth(self, rows: NDArray[np.intp], hertz: Floats) -> Floats:
        """Return the root sum of squares of each family's depths. Brief impacts spread theirs over many."""
        depths = self.depth(rows[:, None], hertz[:, None] * np.arange(1, DEEP_HARMONICS + 1))
        return np.asarray(np.linalg.norm(depths, axis=1))

    def summit_hz(self, rows: NDArray[np.intp], hertz: Floats) -> Floats:
        """Return the frequencies near `hertz` whose first harmonics lie on the tallest bins."""
        reach = np.clip(0.6 / (self.seconds * hertz), 1.5 * STEP, 0.25)
        trials = hertz[:, None] * (1 + reach[:, None] * np.linspace(-1, 1, 31))
        places = (trials[..., None] * np.arange(1, 5) / self.bin_hz).clip(max=self.power.shape[1] - 2)
        before, at = places.astype(np.intp), rows[:, None, None]
        lower, upper = (self.power[at, bins] / self.floor[at, bins] for bins in (before, before + 1))
        heights = np.sqrt(lower + (places - before) * (upper - lower)).sum(-1)
        return np.asarray(trials[np.arange(len(hertz)), heights.argmax(1)])

    def _window(self, hertz: Floats, width: float, fewest: int = 1) -> tuple[NDArray[np.intp], ...]:
        """The bins after the first value, up to the second, lie within the share `width` of `hertz`."""
        centre, last = hertz / self.bin_hz, self.power.shape[1] - 1
        half = np.maximum(width * centre, fewest)
        return tuple((centre + side * half).astype(np.intp).clip(0, last) for side in (-1, 1))


def _height(sums: Floats, bins: Floats) -> Floats:
    return np.asarray(np.log1p(np.maximum(sums - bins, 0) / np.sqrt(PADDING * np.maximum(bins, 1))))


def comb_score(height: Floats) -> Floats:
    """Return the weighted sum of each cell's first harmonics. Several fair peaks outweigh one tall one."""
    score = np.zeros_like(height)
    for number, weight in enumerate(COMB_WEIGHTS, start=1):
        shift = round(math.log(number) / STEP)
        score[..., : height.shape[-1] - shift] += weight * height[..., shift:]
    return score


def rows_of(signal: Floats, sample_rate_hz: float, shaft_hz: float, orders: Orders) -> Rows:
    """Demodulate `signal`, in the bands and up to the order that suit `orders`."""
    signal = standardised(signal)
    envelopes = demodulate(
        signal[None], sample_rate_hz, shaft_hz, orders.impact_orders, orders.top, BAND_SPANS
    )
    samples, length = round(envelopes.revolutions / shaft_hz * sample_rate_hz), envelopes.values.shape[-1]
    slow = fft.irfft(fft.rfft(signal[:samples])[: length // 2], length) * (length / samples)
    values = np.concatenate([envelopes.values, slow[None, None]], axis=1)
    return Rows(replace(envelopes, values=values), Frames.of(signal[:samples], sample_rate_hz))


def spectra_of(kept: Rows, shaft_hz: float, orders: Orders, speed: Floats | None = None) -> Spectra:
    """Return the spectra of `rows_of` a signal.

    With `speed`, the shaft's speed at evenly spaced times, they are those of a steady run at its mean.
    """
    rows, frames = kept
    if speed is not None:
        rows, frames = at_steady_speed(rows, speed), frames.at_steady_speed(speed)
    values = rows.values[0]
    length, seconds = values.shape[1], rows.revolutions / shaft_hz
    ramp = np.minimum(np.minimum(np.arange(length), np.arange(length)[::-1]) / (0.15 * length), 1)
    tapers = np.sin(np.pi / 2 * ramp) ** 2, np.hanning(length)
    # The plain spectrum's tones are far taller than an envelope's peaks, and need a taper that leaks less.
    envelope_taper, plain_taper = ((2 * taper / taper.sum()).astype(np.float32) for taper in tapers)
    tapered = values * envelope_taper
    tapered[PLAIN] = values[PLAIN] * plain_taper
    bins = int(PADDING * orders.top * rows.revolutions)
    power = np.abs(fft.rfft(tapered, PADDING * length)[:, :bins]) ** 2
    width = PADDING * max(FLOOR_BINS, round(rows.revolutions))
    # The median of noise's power is log(2) times its mean.
    floor = noise_floor(power, width) / np.float32(math.log(2))
    bin_hz = 1 / (PADDING * seconds)
    lowest_hz = LOWEST_ORDER * shaft_hz
    return Spectra(rows.bands_hz, rows.kurtosis[0], seconds, bin_hz, power, floor, lowest_hz, frames)
