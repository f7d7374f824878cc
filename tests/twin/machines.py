"""Recordings made from textbook signal models, which share nothing with the simulator."""

import copy

import numpy as np
from scipy.signal import fftconvolve, lfilter


def orders(balls, ratio):
    """BPFI, BPFO, twice the ball spin, and the cage, from the ratio of the ball's and the pitch diameter."""
    return {
        "inner": balls / 2 * (1 + ratio),
        "outer": balls / 2 * (1 - ratio),
        "ball": (1 - ratio**2) / ratio,
        "cage": (1 - ratio) / 2,
    }


class Machine:
    """Parts to add up."""

    def __init__(self, rpm=1750, rate=12_000, seconds=3.0, seed=0, balls=9, ratio=7.94 / 39.04):
        self.rpm, self.rate, self.orders = rpm, rate, orders(balls, ratio)
        self.random = np.random.default_rng(seed)
        self.time = np.arange(int(seconds * rate)) / rate
        self.turns = rpm / 60 * self.time

    def speeding_up(self, ramp):
        """`ramp` is the change of speed over the recording, as a share of its mean."""
        other = copy.copy(self)
        other.turns = self.turns * (1 + ramp * (self.time / self.time[-1] - 1) / 2)
        return other

    def sound(self):
        """Of a healthy machine."""
        return self.noise() + self.shaft()

    def noise(self, pole=0.5):
        coloured = lfilter([1], [1, -pole], self.random.standard_normal(len(self.time)))
        return coloured / coloured.std()

    def tones(self, cycles, amplitudes):
        """Harmonics of something that has gone through `cycles` at each sample."""
        nyquist = 0.5 / np.diff(cycles).max()
        return sum(
            amplitude * np.cos(2 * np.pi * (number * cycles + self.random.random()))
            for number, amplitude in enumerate(amplitudes, start=1)
            if number < nyquist
        )

    def shaft(self, count=6):
        return self.tones(self.turns, 1 / np.arange(1, count + 1))

    def gear(self, teeth=29):
        return self.tones(teeth * self.turns, [1, 0.6, 0.3]) * (1 + self.tones(self.turns, [0.4, 0.2]))

    def hum(self, hertz=50, count=9):
        return self.tones(hertz * self.time, 1 / np.arange(1, count + 1))

    def ring(self, at, strengths, resonance_hz=None, damping=0.05):
        """Decaying sines that start at the times `at`, with unit r.m.s."""
        phase = 2 * np.pi * (resonance_hz or min(0.27 * self.rate, 5000)) * self.time[:2000]
        blows = np.zeros(len(self.time))
        np.add.at(blows, np.minimum((at * self.rate).astype(int), len(blows) - 1), strengths)
        rung = fftconvolve(blows, np.sin(phase) * np.exp(-damping * phase))[: len(blows)]
        return rung / rung.std()

    def impacts(self, order, modulator=0.0, depth=0.8, jitter=0.01, **ringing):
        """A train at `order`, whose strength follows a load zone that is passed at the order `modulator`."""
        turns = np.cumsum(1 + jitter * self.random.standard_normal(int(order * self.turns[-1]))) / order
        strengths = (
            1 + depth * np.cos(2 * np.pi * modulator * turns) + 0.1 * self.random.standard_normal(len(turns))
        )
        return self.ring(np.interp(turns, self.turns, self.time), strengths, **ringing)

    def fault(self, name, slip=0.0, **options):
        modulator = {"inner": 1, "outer": 0, "cage": 0, "ball": self.orders["cage"]}[name]
        return self.impacts(self.orders[name] * (1 - slip), modulator, **options)


def scenes(machine):
    """For each kind of recording, the right verdict and a function that makes one."""
    m, slow, fast = machine, machine.speeding_up(0.1), machine.speeding_up(0.6)
    swelling = 1 + 0.5 * np.cos(2 * np.pi * round(m.orders["outer"]) * m.turns)
    faults = ("inner", "outer", "ball", "cage")
    return {
        "healthy": ("healthy", m.sound),
        "healthy, with gear tones": ("healthy", lambda: m.sound() + 5 * m.gear()),
        "healthy, with hum": ("healthy", lambda: m.sound() + 5 * m.hum(60, 20)),
        "healthy, with 60 shaft harmonics": ("healthy", lambda: m.noise() + 5 * m.shaft(60)),
        "healthy, with noise that swells near BPFO": ("healthy", lambda: m.noise() * swelling + m.shaft()),
        **{name: (name, lambda name=name: m.sound() + m.fault(name, slip=0.01)) for name in faults},
        **{
            f"{name}, under gear tones and hum": (
                name,
                lambda name=name: m.sound() + m.fault(name) + 4 * (m.gear() + m.hum()),
            )
            for name in faults[:2]
        },
        "outer, 10 dB below the noise": ("outer", lambda: m.sound() + 0.3 * m.fault("outer")),
        "inner, speed rising by 10 %": ("inner", lambda: slow.sound() + slow.fault("inner")),
        "outer, speed rising by 60 %": ("outer", lambda: fast.sound() + fast.fault("outer")),
        "healthy, speed rising by 60 %": ("healthy", lambda: fast.sound() + fast.gear(17)),
        "outer, at half the given speed": (
            "inconclusive",
            lambda: m.sound() + 2 * m.impacts(m.orders["outer"] / 2),
        ),
        "a knock once a turn": ("inconclusive", lambda: m.sound() + m.impacts(1)),
        "knocks at random": ("inconclusive", lambda: m.sound() + m.ring(m.random.random(40) * m.time[-1], 1)),
        "stopped, with hum": ("inconclusive", lambda: 0.1 * m.noise() + m.hum()),
        "stopped, with sensor noise": ("inconclusive", lambda: m.noise(0)),
    }
