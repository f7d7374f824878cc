"""Tones and trains of impacts as they arrive through a source's path, with the source's r.m.s."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator
from scipy import fft

from bearingtwin.signals.resampling import PASSBAND
from bearingtwin.signals.spectra import Floats
from bearingtwin.simulation.machine.settings import Source
from bearingtwin.simulation.measurement import Response, second_order

POINTS_A_CYCLE = 128  # of the highest harmonic, in the table that a periodic wave is read from
SINC_REACH = 16  # samples on either side of an impact


@dataclass(frozen=True)
class Clock:
    """The instants at which the machine is simulated."""

    rate_hz: float
    turns: Floats  # of the shaft, at each instant
    mains_hz: float

    @cached_property
    def seconds(self) -> Floats:
        """The time of each instant, from 0."""
        return np.arange(len(self.turns)) / self.rate_hz

    @cached_property
    def hertz(self) -> Floats:
        """The frequencies of a spectrum over all instants."""
        return np.asarray(fft.rfftfreq(len(self.turns), 1 / self.rate_hz))

    def mean_hz(self, cycles: Floats) -> float:
        """Return the mean frequency of something that has gone through `cycles` at each instant."""
        return float((cycles[-1] - cycles[0]) / self.seconds[-1])


def harmonics(cycles: Floats, amplitudes: Floats, random: Generator) -> Floats:
    """Return the sum of harmonics 1, 2, ... of `cycles` in random phases, less those that would alias."""
    phasors = amplitudes * np.exp(2j * np.pi * random.random(len(amplitudes)))
    held = phasors[np.arange(1, len(phasors) + 1) * np.diff(cycles).max() < PASSBAND / 2]
    points = POINTS_A_CYCLE * max(1, len(held))
    period = fft.irfft(np.pad(held, (1, 0)), points) * (points / 2)
    place = (cycles - np.floor(cycles)) * points
    before = place.astype(int)
    wave: Floats = period.take(before, mode="wrap")
    wave += (place - before) * (period.take(before + 1, mode="wrap") - wave)
    return wave


def tones(
    source: Source,
    clock: Clock,
    cycles: Floats,
    amplitudes: Floats,
    random: Generator,
    gain: Floats | None = None,
) -> Response:
    """Return the spectrum of harmonics of `cycles` at the sensor, modulated by `gain`.

    `amplitudes` gives their proportions. The source's level holds at their mean frequency.
    """
    arriving = amplitudes * np.abs(_path(source, clock.mean_hz(cycles) * np.arange(1, len(amplitudes) + 1)))
    wave = harmonics(cycles, amplitudes, random)
    if gain is not None:
        wave *= gain / np.sqrt(np.mean(gain**2))
    return _arrived(source, clock, wave, float(arriving @ arriving) / 2)


def impacts(source: Source, clock: Clock, at_s: Floats, strengths: Floats, rate_hz: float) -> Response:
    """Return the spectrum of impacts at the times `at_s`, which come `rate_hz` times a second on average.

    The level holds for `strengths` with a mean square of one, and for ringing that does not add up in phase.
    """
    # Each is a windowed sinc, so that an impact between two samples is as strong as one on a sample.
    places, blows = at_s * clock.rate_hz, np.zeros(len(clock.turns))
    for shift in range(1 - SINC_REACH, SINC_REACH + 1):
        samples = places.astype(int) + shift
        weights = np.sinc(samples - places) * np.cos(np.pi / 2 * (samples - places) / SINC_REACH) ** 2
        np.add.at(blows, samples % len(blows), strengths * weights * clock.rate_hz)
    # The square of a mode's response to a unit impulse has the integral ω / 4ζ.
    power = rate_hz * 2 * np.pi * source.resonance_hz / (4 * source.damping_ratio)
    return _arrived(source, clock, blows, power)


def _path(source: Source, hertz: Floats) -> Response:
    return second_order(hertz / source.resonance_hz, source.damping_ratio)


def _arrived(source: Source, clock: Clock, force: Floats, power: float) -> Response:
    """`power` is the mean square that `force` has behind the path, over all frequencies."""
    spectrum: Response = fft.rfft(force) * _path(source, clock.hertz) * (source.level_g / np.sqrt(power))
    return spectrum
