"""A simulated recording in the making, and the kinds of wave that its sources are made of."""

import math

import numpy as np
from numpy.random import Generator
from scipy import fft
from scipy.ndimage import uniform_filter1d

from bearingtwin.signals.spectra import Floats
from bearingtwin.simulation.measurement import Response, second_order

RATES_HZ = (5120, 8000, 10_000, 12_000, 12_000, 12_800, 16_000, 20_000, 25_600, 25_600, 48_000, 64_000)
REVOLUTIONS = (10, 16, 24, 33, 45, 60, 75, 90, 100, 110, 128)
MOST_SAMPLES = 60_000
NOISE_G = 0.06


def log_uniform_value(random: Generator, low: float, high: float) -> float:
    """Draw a value whose every order of magnitude between the limits is as likely."""
    return math.exp(random.uniform(math.log(low), math.log(high)))


class Canvas:
    """Noise, at a random rate, speed and length. Sources add to its spectrum, each by its own path."""

    def __init__(self, bpfi: float, random: Generator) -> None:
        self.random = random
        self.rate_hz = float(random.choice(RATES_HZ))
        fastest_hz = min(100, self.rate_hz / (22 * bpfi))
        self.shaft_hz = log_uniform_value(
            random, min(max(6, self.rate_hz / 2500), fastest_hz / 2), fastest_hz
        )
        samples = random.choice(REVOLUTIONS) / self.shaft_hz * self.rate_hz
        self.samples = fft.prev_fast_len(int(min(max(samples, 2048), MOST_SAMPLES)), real=True)
        self.hertz = fft.rfftfreq(self.samples, 1 / self.rate_hz).astype(np.float32)
        speed = 1 + log_uniform_value(random, 0.00005, 0.005) * self._wander(
            random.uniform(10, 100), centred=True
        )
        self.turns = np.cumsum(speed) * self.shaft_hz / self.rate_hz
        colour = np.abs(self._path(0.1, 0.6)) + log_uniform_value(random, 0.05, 1)
        colour *= NOISE_G / np.sqrt(np.mean(colour**2))
        self.noise_power = colour**2 * self.samples
        self.spectrum = colour * fft.rfft(self._white() * np.exp(self._unsteadiness()))
        self.unrung: list[tuple[Floats, float]] = []  # waves that skip the machine, with their levels in dB

    def _repeating(self, cycles: Floats) -> Floats:
        """A noise that repeats in each of `cycles`, as a rough surface gives: many tones, and no impacts."""
        points = max(8, int(self.samples / (cycles[-1] - cycles[0])))
        return np.interp(cycles * points % points, np.arange(points), self.random.standard_normal(points))

    def _train(self, cycles: Floats, loading: Floats, most_jitter: float = 0.04) -> Floats:
        """An impact in each of `cycles`: a blow, or a burst of noise that lasts a part of the cycle."""
        random = self.random
        at = np.arange(cycles[0] + random.random(), cycles[-1])
        at += random.uniform(0, most_jitter) * random.standard_normal(len(at))
        samples = np.interp(at, cycles, np.arange(self.samples)).astype(int)
        blows = np.zeros(self.samples)
        blows[samples] = loading[samples] * random.lognormal(0, log_uniform_value(random, 0.05, 0.8), len(at))
        if random.random() < 0.55:
            return blows
        period = min(self.samples / (cycles[-1] - cycles[0]), self.rate_hz / self.shaft_hz / 5)
        length = 1 + int(log_uniform_value(random, 0.02, 0.45) * period)
        return np.asarray(uniform_filter1d(uniform_filter1d(blows, length), length) * self._white())

    def _add(self, force: Floats, level_db: float) -> None:
        spectrum = fft.rfft(force.astype(np.float32)) * self._path(0.015, 0.25)
        edges = (0.45 * self.samples / 2 ** np.arange(0, 5, 0.5)).astype(int)
        edges = edges[self.hertz[edges] > min(400, 0.1 * self.rate_hz)]
        own, noise = (
            np.cumsum(each, dtype=float)[edges] for each in (np.abs(spectrum) ** 2, self.noise_power)
        )
        clearest = ((own[:-2] - own[2:]) / (noise[:-2] - noise[2:])).max()
        self.spectrum += spectrum * math.sqrt(10 ** (level_db / 10) / (clearest + 1e-30))

    def _with_unrung(self, signal: Floats) -> Floats:
        """Add `unrung` to a recorded signal. Their levels are over its own, in the upper half of the band."""
        upper = slice(self.samples // 4, int(0.45 * self.samples))
        noise = np.median(np.abs(fft.rfft(signal)[upper]) ** 2) if self.unrung else 0
        for wave, level_db in self.unrung:
            spectrum = fft.rfft(wave) / (
                1 + self.hertz / log_uniform_value(self.random, 0.3, 30) / self.rate_hz
            )
            gain = noise * 10 ** (level_db / 10) / (np.mean(np.abs(spectrum[upper]) ** 2) + 1e-30)
            signal = signal + fft.irfft(spectrum * math.sqrt(gain), self.samples)
        return signal

    def _add_tones(self, cycles: Floats, count: int, prominence_db: float, gaps: float = 0) -> None:
        random, wave = self.random, np.zeros(self.samples, np.float32)
        first, falloff = (cycles[-1] - cycles[0]), random.uniform(0.3, 1.1) + 3 * gaps
        angle = (2 * np.pi * (cycles % 1)).astype(np.float32)
        for number in range(1, min(count, int(0.4 * self.samples / first)) + 1):
            phase = np.float32(random.uniform(0, 2 * np.pi))
            size = random.uniform(0.5, 1) * (0.03 if random.random() < gaps else 1)
            wave += size * number**-falloff * np.cos(number * angle + phase)
        amplitude = 2 * math.sqrt(self.noise_power[round(first)] * 10 ** (prominence_db / 10)) / self.samples
        self.spectrum += amplitude * fft.rfft(wave)

    def _path(self, least_damping: float, most_damping: float) -> Response:
        """The accelerance of one to three modes within the recorded band, which peaks near one."""
        path = np.zeros(len(self.hertz), np.complex64)
        for _ in range(self.random.integers(1, 4)):
            ratio = self.hertz / log_uniform_value(
                self.random, max(600, self.rate_hz / 25), 0.42 * self.rate_hz
            )
            damping = log_uniform_value(self.random, least_damping, most_damping)
            path += self.random.uniform(0.3, 1) * 2 * damping * ratio * second_order(ratio, damping)
        return path

    def _unsteadiness(self) -> Floats | float:
        """The logarithm of the gain by which a machine's noise comes and goes."""
        if self.random.random() < 0.6:
            return 0.0
        spread = log_uniform_value(self.random, 0.03, 0.35)
        return np.asarray(spread * self._wander(log_uniform_value(self.random, 0.05, 10)))

    def _wander(self, turns: float, centred: bool = False) -> Floats:
        """A random curve with an s.d. near one, which takes a new value every so many `turns`."""
        knots = self.random.standard_normal(2 + int(self.samples / self.rate_hz * self.shaft_hz / turns))
        curve = np.interp(np.linspace(0, len(knots) - 1, self.samples), np.arange(len(knots)), knots)
        return np.asarray(curve - centred * curve.mean())

    def _white(self) -> Floats:
        return np.asarray(self.random.standard_normal(self.samples, np.float32))
