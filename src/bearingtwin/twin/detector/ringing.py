"""Whether a family's impacts make the machine ring.

Impacts reach the sensor through the machine's resonances, so their own spectrum has peaks and valleys of
10 dB and more. Electrical interference enters the cable, and is as strong at one frequency as at the next.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

from bearingtwin.signals.spectra import Floats

FRAME, HOP = 32, 24  # samples
BINS = np.arange(1, 15)  # up to where a recorder's anti-aliasing filter begins
UPPER = 5  # the first of the bins in which a machine's own vibration seldom outweighs interference
FLAT = 0.35  # the spread of the logarithm of interference's power over those bins, at the most: 1.5 dB


@dataclass(frozen=True)
class Frames:
    """The power spectra of very short pieces of a recording."""

    power: Floats  # (frames, BINS), less its mean
    mean: Floats  # (BINS,)
    times_s: Floats

    @classmethod
    def of(cls, signal: Floats, sample_rate_hz: float) -> Self:
        """Return the frames of `signal`."""
        # Differencing keeps strong low tones from leaking into every bin, and its gain is divided out again.
        pieces = sliding_window_view(np.diff(signal), FRAME)[::HOP] * np.hanning(FRAME).astype(np.float32)
        gain = 2 * np.sin(np.pi * BINS / FRAME, dtype=np.float32)
        power = (np.abs(fft.rfft(pieces)[:, BINS]) / gain) ** 2
        return cls(power - power.mean(0), power.mean(0), HOP / sample_rate_hz * np.arange(len(power)))

    def at_steady_speed(self, speed: Floats) -> Self:
        """Return the frames at the times of a steady run. `speed` is that at evenly spaced times."""
        pace = np.interp(self.times_s, np.linspace(0, self.times_s[-1], len(speed)), speed)
        return replace(self, times_s=np.cumsum(pace / pace.mean()) * self.times_s[1])

    def own_spectra(self, hertz: Floats) -> Floats:
        """Return, for each frequency and bin, the amplitude with which the power swings at that frequency."""
        cycles = hertz[:, None] * self.times_s
        angle = (2 * np.pi * (cycles - np.rint(cycles))).astype(np.float32)
        return np.asarray(np.hypot(np.cos(angle) @ self.power, np.sin(angle) @ self.power) / len(self.power))

    def flat(self, hertz: Floats) -> NDArray[np.bool_]:
        """Return whether each family's own spectrum is as even as that of interference."""
        return np.asarray(np.log(self.own_spectra(hertz)[:, UPPER:] + 1e-30).std(1) < FLAT)

    def described(self, hertz: Floats) -> list[Floats]:
        """Return how uneven each family's own spectrum is, how high it reaches, and its deepest swing."""
        own = self.own_spectra(hertz)
        levels = np.log(own / (own.max(1, keepdims=True) + 1e-30) + 1e-5)
        upper = levels[:, UPPER:]
        steps = np.abs(np.diff(upper))
        return [
            np.log(np.column_stack([upper.std(1), np.median(steps, axis=1)]) + 0.03) / 2 + 1,
            np.column_stack([upper.min(1), levels.mean(1)]) / 4 + 1,
            np.log((own / (self.mean + 1e-30)).max(1) + 0.02) / 2 + 1,
        ]
