"""Machines over their lives, from textbook signal models, measured as `trend` measures a file."""

from datetime import datetime, timedelta

import numpy as np
from twin.machines import Machine

from bearingtwin.monitoring.measuring import measurement_of
from bearingtwin.monitoring.routes import Visit
from bearingtwin.twin.diagnosis import case_of, examine_channel
from bearingtwin.twin.families import bearing_with_orders

START = datetime(2024, 1, 1)
BEARINGS = ((9, 0.203), (8, 0.229), (13, 0.137), (16, 0.113))


def measured(signal, machine, number, rpm=None, point="point", channel="x", **visit):
    """The measurement of a signal that was recorded `number` hours after the start."""
    bearing = bearing_with_orders(machine.orders["outer"], machine.orders["inner"])
    case = case_of(rpm or machine.rpm, False, bearing)
    examined = examine_channel(channel, [signal.astype(np.float32)], machine.rate, None, case)
    visit = Visit("machine", point, f"{point}/{number}", START + timedelta(hours=number), **visit)
    return measurement_of(visit, examined, case)


class Life:
    """A random machine. Unless it is `steady`, its speed, its load and its neighbours change.

    It also runs in, drifts, steps after a restart, stands still at times, and has one spike in 100
    measurements. Its load is never told, and its speed only roughly or not at all.
    """

    def __init__(self, seed, count, seconds=1.0, steady=False):
        self.seed, self.count, self.seconds = seed, count, seconds
        random = np.random.default_rng([seed, 1])
        self.rpm, self.rate = random.uniform(1200, 2400), int(random.choice([12_000, 25_600]))
        self.balls, self.ratio = BEARINGS[seed % len(BEARINGS)]
        self.resonance_hz, self.neighbour_hz = random.uniform(0.12, 0.35, 2) * self.rate
        self.trace, self.gear = random.uniform(0, 0.2), random.choice([0, 1.0])
        self.power, self.neighbour_rate_hz = random.uniform(0.5, 2.5), random.uniform(20, 300)
        age = np.linspace(0, 1, count)
        self.speeds, self.told = np.ones(count), np.ones(count)
        self.gains_db, self.neighbours = random.normal(0, 0.2, count), np.zeros((3, count))
        self.stopped = self.spikes = np.zeros(count, bool)
        if steady:
            return

        def switching(values):
            """One of `values` at a time, each for about a twentieth of the life."""
            return random.choice(values, 21)[np.searchsorted(np.sort(random.random(20)), age)]

        if (plan := seed // len(BEARINGS) % 3) == 0:
            self.speeds = 1 + 0.07 * np.sin(2 * np.pi * (random.uniform(1, 5) * age + random.random()))
        else:
            late = np.where(age < random.uniform(0.2, 0.8), 1, random.choice([0.6, 1.5]))
            self.speeds = late if plan == 1 else switching([0.55, 0.7, 0.85, 1, 1.2])
            self.told = self.speeds * random.normal(1, 0.01, count)
        self.gains_db = (
            random.normal(0, random.uniform(0.3, 1.5), count)
            + switching(random.uniform(0, 5) * np.array([0, 0, 0.5, 1]))
            + random.uniform(0, 5) * np.exp(-age / 0.05)
            + random.uniform(-2, 2) * age
            + random.uniform(-2, 2) * (age > random.random())
        )
        self.neighbours = np.array(
            [
                switching([0, 0, level]) * (age > random.uniform(-0.5, 0.8))
                for level in random.uniform(0, 1.5, 3)
            ]
        )
        self.stopped, self.spikes = random.random(count) < 0.02, random.random(count) < 0.01

    def measurement(self, number, fault=None, strength=0.0, wear=1.0):
        """`strength` is the r.m.s. of the defect's impacts over the noise's, and `wear` multiplies all."""
        speed = self.speeds[number]
        m = Machine(self.rpm * speed, self.rate, self.seconds, [self.seed, number], self.balls, self.ratio)
        ringing = {"resonance_hz": self.resonance_hz}
        own = m.noise() + self.gear * m.gear(23) + self.trace * m.fault("outer", 0.005, **ringing)
        if fault and strength:
            own += strength * m.fault(fault, 0.005, **ringing)
        # The shaft's tones pass a resonance of the foundation.
        shaft = m.shaft() * speed**2 / abs(1 - (speed / 1.35) ** 2 + 0.3j * speed)
        signal = wear * own * speed**self.power * 10 ** (self.gains_db[number] / 20) + 0.3 * shaft
        hum, impacts, noise = self.neighbours[:, number]
        signal += (
            hum * m.tones(self.neighbour_rate_hz * 0.41 * m.time, [1, 0.5, 0.5, 0.3])
            + 0.7 * noise * m.noise()
        )
        signal += impacts * m.impacts(self.neighbour_rate_hz * 60 / m.rpm, resonance_hz=self.neighbour_hz)
        if self.spikes[number]:
            signal += 6 * signal.std() * m.ring(m.random.random(3) * m.time[-1] / 2, 1, damping=0.3)
        if self.stopped[number]:
            signal = 0.02 * (m.noise(0) + m.hum())
        return measured(signal, m, number, self.rpm * self.told[number])
