"""Random machines for the detector to learn from: a bearing in any state, among other sources."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy import fft
from scipy.ndimage import uniform_filter1d

from bearingtwin.bearings import Bearing
from bearingtwin.signals.spectra import Floats
from bearingtwin.simulation.machine.drawing import draw_machine
from bearingtwin.simulation.machine.recording import record
from bearingtwin.simulation.machine.settings import Machine
from bearingtwin.simulation.parameters import Dynamics, Measurement
from bearingtwin.simulation.ranges import Part, choice, log_uniform, machine_ranges
from bearingtwin.twin.detector.canvas import Canvas, log_uniform_value
from bearingtwin.twin.detector.pool import DAMAGE, ELEMENT_COUNTS, SAMPLES_PER_TURN, BenchRuns, draw_bearing

STATES = {
    (): 0.36,
    ("outer",): 0.18,
    ("inner",): 0.18,
    ("ball",): 0.15,
    ("cage",): 0.04,
    ("inner", "outer"): 0.06,
    ("outer", "ball"): 0.015,
    ("inner", "ball"): 0.015,
}
# The power of a source over that of the noise, in the octave where it is clearest. Sound bearings have faint
# families too, from waviness and roughness. A defect is said to begin between the two ranges.
DEFECT_DB, BLEMISH_DB = (1, 6, 38), (-17, -2)  # the first is triangular, with its mode in the middle
BLEMISH_SHARES = {"outer": 0.55, "inner": 0.4, "ball": 0.2, "cage": 0.3}
BENCH_SHARE = 0.75  # of the defects that a run of the bench fits; the rest are freer trains of impacts
# Many machines get a geometry of their own, so that the detector cannot learn the bench's few by heart.
OWN_GEOMETRY_SHARE = 0.5
RARE_ELEMENT_COUNTS = (6, 15, 16, 17, 18, 19, 20, 24)
UNRUNG_SHARE = 0.04  # of trains of impacts, for a sensor whose band holds no resonance
MOST_LAG = 0.06  # of a damaged outer race's impacts, behind BPFO
CONFUSABLE = 0.04  # no analyst could tell a source this near a defect frequency from the defect
TONAL_SHARE = 0.06  # of race defects, which give harmonics in the plain spectrum and no ringing


class Source(NamedTuple):
    """A periodic source in a recording: its kind, the order of its first peak, and whether it is a defect."""

    kind: str
    order: float
    defect: bool = False


@dataclass
class Example:
    """A simulated recording, and the truth about it."""

    bearing: Bearing
    sample_rate_hz: float
    shaft_hz: float
    signal: Floats
    sources: list[Source] = field(default_factory=list)


def random_machine(runs: BenchRuns, random: Generator) -> Example:
    """Return a recording of a bearing in a random state and a random machine, made with `runs`."""
    scene = _Scene(runs, random)
    defects = list(STATES)[random.choice(len(STATES), p=list(STATES.values()))]
    levels_db = {part: random.triangular(*DEFECT_DB) for part in defects}
    # A defect's impacts shake the other parts too.
    shaken_db = 0.25 * max(levels_db.values(), default=0)
    for part, share in BLEMISH_SHARES.items():
        if part in defects:
            scene.add_damage(part, levels_db[part], True)
        elif random.random() < share:
            scene.add_damage(part, random.uniform(*BLEMISH_DB) + shaken_db, False)
    scene.add_neighbours()
    scene.add_interference()
    return scene.recorded()


def _orders(bearing: Bearing, slip: float) -> dict[str, float]:
    return {
        "inner": bearing.balls - bearing.bpfo * (1 - slip),
        "outer": bearing.bpfo * (1 - slip),
        "ball": 2 * bearing.bsf * (1 - slip),
        "cage": bearing.ftf * (1 - slip),
    }


class _Scene(Canvas):
    """The sources of one machine, and the truth about each."""

    def __init__(self, runs: BenchRuns, random: Generator) -> None:
        self.runs, self.sources = runs, list[Source]()
        self.bearing, slip = runs.bearing, runs.slip
        if random.random() < OWN_GEOMETRY_SHARE:
            counts = RARE_ELEMENT_COUNTS if random.random() < 0.25 else ELEMENT_COUNTS
            self.bearing, slip = draw_bearing(int(random.choice(counts)), random)
        super().__init__(self.bearing.bpfi, random)
        self.orders, self.bench_outer = _orders(self.bearing, slip), _orders(runs.bearing, runs.slip)["outer"]

    def add_damage(self, part: str, level_db: float, defect: bool) -> None:
        """Add the vibration of a damaged or blemished part of the bearing."""
        random, race = self.random, part in ("inner", "outer")
        pace = 1 - random.uniform(0, MOST_LAG) if defect and part == "outer" and random.random() < 0.25 else 1
        turns, order = self._slipping(pace), self.orders[part]
        self.sources.append(Source(part, order * pace, defect))
        if race and defect and random.random() < TONAL_SHARE:
            self._add_tones(order * turns, int(random.integers(5, 11)), random.uniform(40, 75))
            return
        if race and random.random() < 0.35:
            self._add_tones(order * turns, int(random.integers(1, 7)), random.uniform(8, 45), gaps=0.35)
        if race and not defect and random.random() < 0.35:
            self._add(self._repeating(order * turns), level_db + random.uniform(0, 10))
        if part == "cage" and not defect:
            self._add(self._white() * (1 + np.cos(2 * np.pi * order * turns)), level_db + 2)
        elif part == "ball" and random.random() < 0.5:
            self._add(self._train(order * turns, self._loading(part, turns) * self._bursts(), 0.5), level_db)
        elif self.bearing is self.runs.bearing and random.random() < BENCH_SHARE:
            self._add(self._from_bench(part, turns) * self._loading(part, turns, 0.6), level_db)
        elif part != "cage" and order < self.bench_outer and random.random() < BENCH_SHARE:
            self._add(self._like_outer(order, turns) * self._loading(part, turns), level_db)
        elif defect and random.random() < UNRUNG_SHARE:
            self.unrung.append((self._train(order * turns, self._loading(part, turns)), level_db))
        else:
            self._add(self._train(order * turns, self._loading(part, turns)), level_db)

    def add_neighbours(self) -> None:
        """Add the sources that the machine stage lacks, or has only one of."""
        random, steady = self.random, np.ones(self.samples)
        if random.random() < 0.08:
            # A drive pulses at twice its output frequency, which a motor's slip puts just above an order.
            order = random.choice([2, 4, 4, 6]) * (1 + random.uniform(0.003, 0.05))
            cycles = order * self.shaft_hz * np.arange(self.samples) / self.rate_hz
            self._add(self._train(cycles, steady, 0.002), random.uniform(-10, 22))
            self.sources.append(Source("electrical", order))
        if random.random() < 0.2:
            order = float(random.choice([1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 5, 5, 6, 7]))
            uneven = 1 + random.uniform(0, 0.4) ** 2 * np.cos(2 * np.pi * self.turns)
            self._add(self._train(order * self.turns, uneven, 0.015), random.uniform(-10, 25))
            self.sources.append(Source("shaft", order))
        if random.random() < 0.25:
            self._add(self._repeating(self.turns), random.uniform(-12, 10))
        for _ in range(random.choice([0, 0, 1, 2, 4])):  # tones of belts and other shafts
            self._add_tones(
                log_uniform_value(random, 0.4, 2.5) * self.turns,
                int(random.integers(1, 4)),
                random.uniform(8, 35),
            )
        lagging = self.orders["outer"] * (1 - MOST_LAG / 2)
        for lowest, highest, share in ((0.55, 2.4, 0.15), (2.4, 14, 0.3)):
            order = log_uniform_value(random, lowest, highest)  # of a belt, another shaft or another bearing
            if random.random() < share and all(
                abs(order / own - 1) > CONFUSABLE for own in (lagging, *self.orders.values())
            ):
                self._add_stranger(order)

    def add_interference(self) -> None:
        """Add the spikes that drives and power supplies induce in a sensor's cable, in bursts or singly."""
        random, gain = self.random, np.ones(self.samples)
        for _ in range(random.choice(3, p=[0.82, 0.08, 0.1])):
            hertz = random.choice([50, 60]) * random.choice([1, 2, 2, 6]) * random.uniform(0.999, 1.001)
            if random.random() < 0.5:
                hertz = log_uniform_value(random, 0.7 * self.shaft_hz, 12 * self.shaft_hz)
            cycles = hertz * np.arange(self.samples) / self.rate_hz
            if random.random() < 0.5:
                wave = self._train(cycles, np.ones(self.samples), 0.002)
            else:
                bursts = np.exp(log_uniform_value(random, 0.7, 15) * (np.cos(2 * np.pi * cycles) - 1))
                wave = bursts * self._white() ** random.choice([1, 3])
            self.unrung.append((gain * wave, random.uniform(-5, 25)))
            # Two of them often share a supply, so that one swells with the other.
            gain = 1 + max(0, random.uniform(-1, 1)) * np.cos(2 * np.pi * cycles)
            self.sources.append(Source("electrical", hertz / self.shaft_hz))

    def _add_stranger(self, order: float) -> None:
        random = self.random
        turns = self._slipping(1) if random.random() < 0.6 else self.turns
        if order < self.bench_outer and random.random() < 0.3:
            force = self._like_outer(order, turns)
        else:
            force = self._train(order * turns, self._loading("outer", turns, 0.5))
        self._add(force, random.uniform(-10, 25))
        self.sources.append(Source("unexplained", order))

    def recorded(self) -> Example:
        """Put the machine and the sensor around all that was added."""
        random = self.random
        machine = draw_machine(seed := int(random.integers(2**62)), self._machine_parts())
        # A rotor that strikes, or that carries vanes, nearly always shows its own speed too.
        driven = machine.vanes or machine.looseness or any(each.kind == "shaft" for each in self.sources)
        tones_g = log_uniform_value(random, 0.01 if driven else 0.002, 0.3)
        measurement = Measurement(
            transmission=1,
            sensor_noise_g=0,
            machine_noise_g=0,
            shaft_tones_g=tones_g * (random.random() < (0.97 if driven else 0.6)),
        )
        vibration, shaft_rad = fft.irfft(self.spectrum, self.samples), 2 * np.pi * self.turns
        signal = record(vibration, shaft_rad, self.rate_hz, measurement, Dynamics(), seed, "x", machine)
        sources = [*self.sources, *self._sources_of(machine)]
        return Example(self.bearing, self.rate_hz, self.shaft_hz, self._with_unrung(signal), sources)

    def _machine_parts(self) -> dict[str, Part]:
        parts = machine_ranges("loud" if self.random.random() < 0.65 else "quiet", self.rate_hz)
        sensor = {"anti_aliasing": choice(True), "noise_ug_per_sqrt_hz": log_uniform(5, 100)}
        sensor |= {"range_g": choice(8, 16, 50, 50), "bits": choice(16, 24)}
        return parts | {
            "sensor": Part(1, parts["sensor"].ranges | sensor),
            "second_bearing": Part(0, {}),
            "looseness": Part(parts["looseness"].share / 2, parts["looseness"].ranges),
        }

    def _sources_of(self, machine: Machine) -> list[Source]:
        sources = [Source("shaft", 1.0)]
        if machine.looseness:
            sources.append(Source("shaft", machine.looseness.per_turn))
        if machine.mains_hz and (machine.hum or machine.mains_pulses):
            sources.append(Source("electrical", machine.mains_hz / self.shaft_hz))
        return sources

    def _from_bench(self, part: str, turns: Floats) -> Floats:
        """A run of the bench at this machine's speed: as it is, or as the envelope of a noise."""
        random = self.random
        run = self.runs.vibration[random.choice([at for at, each in enumerate(DAMAGE) if each[0] == part])]
        places = (turns + random.uniform(0, 7)) * SAMPLES_PER_TURN
        if random.random() < 0.5 and self.rate_hz / self.shaft_hz < 3 * SAMPLES_PER_TURN:
            wave = np.interp(places, np.arange(len(run)), run)
        else:
            wave = np.interp(places, np.arange(len(run)), uniform_filter1d(np.abs(run), 3)) * self._white()
        return np.asarray(wave)

    def _like_outer(self, order: float, turns: Floats) -> Floats:
        """The impacts of one of the bench's outer-race defects, slowed down to `order`."""
        return self._from_bench("outer", turns * order / self.bench_outer)

    def _slipping(self, pace: float) -> Floats:
        """The shaft's turns as the rolling elements follow them: at `pace`, and with a wandering lag."""
        lag = log_uniform_value(self.random, 0.00005, 0.003) * self._wander(
            self.random.uniform(3, 40), centred=True
        )
        return np.asarray(pace * self.turns + np.cumsum(lag) * self.shaft_hz / self.rate_hz)

    def _loading(self, part: str, turns: Floats, most: float = math.inf) -> Floats:
        """How a part's impacts vary with the load on it. No modulation is deeper than `most`."""
        random = self.random
        loading = np.exp(
            log_uniform_value(random, 0.02, 0.4) * self._wander(log_uniform_value(random, 0.3, 5))
        )
        # The depths at the shaft's and at the cage's rate. Values below zero stand for none.
        depths = {
            "inner": (random.uniform(0.3, 2.5), random.uniform(-0.5, 0.5)),
            "outer": (random.uniform(-0.8, 1.1), random.uniform(-0.5, 0.6)),
            "ball": (random.uniform(-1, 0.4), random.uniform(0.1, 2)),
            "cage": (0.0, 0.0),
        }[part]
        sharpness = random.uniform(1, 3) if part in ("inner", "ball") and most > 1 else 1
        if part in ("inner", "outer") and random.random() < 0.4:
            # Balls of unequal size, or of two rows, strike in turn.
            sizes = random.lognormal(
                0, random.uniform(0.05, 0.4), random.choice([2, *[self.bearing.balls] * 2])
            )
            loading *= sizes[(self.orders[part] * turns).astype(int) % len(sizes)]
        for depth, cycles in zip(depths, (self.turns, self.orders["cage"] * turns), strict=True):
            if depth > 0:
                wave = np.cos((2 * np.pi * (cycles + random.random())).astype(np.float32))
                loading *= np.maximum(1 + min(depth, most) * wave, 0) ** sharpness
        return np.asarray(loading)

    def _bursts(self) -> Floats:
        """A ball's defect strikes only while its spin keeps it on the rolling track."""
        spread = self.random.uniform(0.5, 1.6)
        return np.asarray(np.exp(spread * self._wander(log_uniform_value(self.random, 0.5, 8))))
