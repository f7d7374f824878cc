"""What a real machine adds to a bearing's vibration. Every class gets the same, so none is a clue."""

import numpy as np
from numpy.random import Generator
from scipy import fft

from bearingtwin.signals.spectra import Floats
from bearingtwin.signals.tones import MAINS_HZ

PERIOD_POINTS = 2**14


def log_uniform(random: Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** random.random())


def wander(random: Generator, turns: Floats, per_turn: float) -> Floats:
    """A random curve of about unit spread that takes a new value `per_turn` times a revolution."""
    knots = np.arange(turns[0] - random.random() / per_turn, turns[-1] + 1 / per_turn, 1 / per_turn)
    return np.interp(turns, knots, 1.2 * random.standard_normal(len(knots)))


def harmonics(random: Generator, cycles: Floats, amplitudes: Floats) -> Floats:
    """Harmonics 1, 2, ... of random phase, less those that the sample rate cannot hold."""
    held = amplitudes[: int(0.45 * (len(cycles) - 1) / (cycles[-1] - cycles[0]))]
    spectrum = np.pad(held * np.exp(2j * np.pi * random.random(len(held))), (1, 0))
    period = fft.irfft(spectrum, PERIOD_POINTS) * (PERIOD_POINTS / 2)
    wave: Floats = period[(cycles * PERIOD_POINTS).astype(int) % PERIOD_POINTS]
    return wave


def gear(random: Generator, turns: Floats) -> Floats:
    """Mesh harmonics of about unit amplitude, with sidebands at the shaft's orders."""
    mesh = harmonics(random, random.integers(11, 70) * turns, random.random(4))
    return mesh * (1 + harmonics(random, turns, random.uniform(0, 0.6) * random.random(4)))


def buzz(random: Generator, cycles: Floats) -> Floats:
    """Many harmonics of a shaft or of the mains, which fall off at a random rate."""
    multiples = np.arange(1.0, log_uniform(random, 5, 150))
    amplitudes = random.random(len(multiples)) * multiples ** -random.uniform(0.2, 1.5)
    amplitudes[1::2] *= random.choice([0.1, 1])
    return harmonics(random, cycles, amplitudes)


def swell(random: Generator, turns: Floats, shaft_hz: float) -> Floats:
    """A gain that rises and falls without impacts, as blades, couplings and a motor's field make noise do."""
    kind = random.integers(4)
    if kind == 0:  # one strong order
        order, depths = float(random.integers(1, 13)), random.random(2) * [0.7, 0.12]
    elif kind == 1:  # many faint ones
        order, depths = 1, random.uniform(0.03, 0.2) * random.random(16) ** 2
    else:
        order = 2 * random.choice(MAINS_HZ) / shaft_hz if kind == 2 else random.uniform(1, 12)
        depths = random.random(4) * [0.3, 0.12, 0.12, 0.08]
    return np.exp(harmonics(random, order * turns, depths))


def knocks(random: Generator, turns: Floats, order: float | None = None) -> Floats:
    """Impacts with unit r.m.s.: at `order`, or else at random, as from dirt, cavitation or a loose part."""
    if order:
        (places,) = np.nonzero(np.diff(np.floor(order * turns)))
    else:
        places = random.integers(len(turns), size=2 + int(log_uniform(random, 0.1, 5) * turns[-1]))
    blows = np.zeros(len(turns))
    blows[places] = random.lognormal(0, 0.2 if order else 0.5, len(places))
    phase = 2 * np.pi * random.uniform(0.1, 0.4) * np.arange(150)
    rung: Floats = np.convolve(blows, np.sin(phase) * np.exp(-random.uniform(0.03, 0.15) * phase), "same")
    return rung / float(rung.std())
