"""Envelope spectra on an axis of orders, and the search for a comb of lines in them."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import scipy
from numpy.typing import NDArray

from bearingtwin.signals.spectra import Floats

# Spectra of blocks this long are averaged. In longer ones, slip and drift would smear the lines anyway.
BLOCK_REVOLUTIONS = 24
PADDING = 3
LINE_WIDTH = 0.004  # a line's power is gathered from this share of its order on either side
# Lines fainter than this count for little, however clean the recording: every machine has them.
FAINT = 0.04
FLOOR_BINS = 12  # the fewest independent values behind one median


@dataclass(frozen=True)
class OrderSpectrum:
    """A sine of amplitude A in the envelope gives a `power` of about A². Orders run along the last axis."""

    power: Floats
    floor: Floats  # what `power` is between the lines
    step: float  # in orders
    blocks: float  # the number of independent spectra that were averaged

    @property
    def orders(self) -> Floats:
        """The order of each bin."""
        return self.step * np.arange(self.power.shape[-1])

    def bins(self, orders: Floats) -> NDArray[np.intp]:
        """Return the bin nearest to each of `orders`."""
        nearest: NDArray[np.intp] = np.rint(np.abs(orders) / self.step).astype(np.intp)
        return nearest.clip(max=self.power.shape[-1] - 1)

    def of_bands(self, bands: NDArray[np.intp]) -> Self:
        """One band of each row."""
        chosen = np.arange(len(bands)), bands
        return type(self)(self.power[chosen], self.floor[chosen], self.step, self.blocks)


class Comb(NamedTuple):
    """A family of harmonics. Its score is a weighted mean of their log power over the noise floor."""

    score: Floats
    order: Floats  # of its first line


def order_spectrum(envelopes: Floats, revolutions: float, top_order: float, spacing: float) -> OrderSpectrum:
    """Return the power spectrum of envelopes by Welch's method, on an axis of orders, and its noise floor.

    Args:
        envelopes: Mean-free, with time along the last axis.
        revolutions: How many turns of the shaft they last.
        top_order: Where the spectrum ends.
        spacing: The distance in orders of the peaks between which the floor is found.
    """
    total = envelopes.shape[-1]
    length = min(total, round(total * BLOCK_REVOLUTIONS / revolutions))
    # The blocks reach from end to end, which the fixed hop of `scipy.signal.welch` would not.
    starts = np.linspace(0, total - length, math.ceil(2 * total / length - 1)).astype(int)
    blocks = np.lib.stride_tricks.sliding_window_view(envelopes, length, -1)[..., starts, :]
    # A window of a few revolutions cannot spare its ends. Every second point of a finer one has no zeros.
    taper = scipy.signal.windows.tukey(2 * length + 1, revolutions / BLOCK_REVOLUTIONS)[1::2].astype(
        np.float32
    )
    points = scipy.fft.next_fast_len(PADDING * length, real=True)
    step = total / (revolutions * points)
    spectra = scipy.signal.periodogram(blocks, window=taper, nfft=points, detrend=False, scaling="spectrum")[
        1
    ]
    power = 2 * spectra[..., : int(top_order / step)].mean(-2)
    power[..., 0] *= 2  # as the one-sided spectrum has done with every other bin
    power = _gathered(power)
    floor = noise_floor(power, max(round(spacing / step), FLOOR_BINS * PADDING))
    return OrderSpectrum(power, floor, step, total / length)


def best_comb(spectrum: OrderSpectrum, low: float, high: float, harmonics: int) -> Comb:
    """Return the comb from between orders `low` and `high` whose harmonics stand furthest above the floor.

    Logarithms add up, so several fair lines count for more than a single tall one, which any two tones give.
    """
    firsts = np.linspace(low, high, 2 + int((high - low) * harmonics / spectrum.step / 1.5))
    multiples = np.arange(1, harmonics + 1)
    bins = spectrum.bins(firsts[:, None] * multiples)
    weights = (multiples**-0.5 / np.sum(multiples**-0.5)).astype(np.float32)
    scores = np.log1p(spectrum.power[..., bins] / (spectrum.floor[..., bins] + FAINT**2)) @ weights
    return Comb(scores.max(-1), firsts[scores.argmax(-1)])


def _gathered(power: Floats) -> Floats:
    """Real lines widen with their order, so each bin takes in the neighbours within `LINE_WIDTH` of it."""
    bins = np.arange(power.shape[-1])
    half = (LINE_WIDTH * bins).astype(int)
    sums = np.concatenate([np.zeros_like(power[..., :1]), np.cumsum(power, -1, np.float64)], -1)
    low, high = bins - half, np.minimum(bins + half + 1, len(bins))
    counted = np.minimum(high - low, 1.5 * PADDING)  # the width of a steady line
    gathered: Floats = ((sums[..., high] - sums[..., low]) / counted).astype(np.float32)
    return gathered


def noise_floor(power: Floats, width: int) -> Floats:
    """Straight lines between the medians of stretches `width` bins long."""
    count = power.shape[-1]
    pieces = max(2, count // width)
    width = count // pieces
    medians = np.median(power[..., : pieces * width].reshape(*power.shape[:-1], pieces, width), axis=-1)
    place = np.clip((np.arange(count) + 0.5) / width - 0.5, 0, pieces - 1)
    before = np.minimum(place.astype(int), pieces - 2)
    share = (place - before).astype(np.float32)
    floor: Floats = medians[..., before] * (1 - share) + medians[..., before + 1] * share + np.float32(1e-12)
    return floor
