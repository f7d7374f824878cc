"""Training examples: the twin's runs as unknown machines and sensors would record them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy import fft
from scipy.ndimage import uniform_filter1d

from bearingtwin.bearings import FAULTS
from bearingtwin.recordings import HEALTHY
from bearingtwin.signals.envelopes import candidate_bands
from bearingtwin.signals.resampling import resample
from bearingtwin.signals.spectra import Floats
from bearingtwin.signals.tones import MAINS_HZ
from bearingtwin.simulation.measurement import measure
from bearingtwin.simulation.parameters import Measurement
from bearingtwin.twin.disturbances import buzz, gear, harmonics, knocks, log_uniform, swell, wander
from bearingtwin.twin.families import REACH
from bearingtwin.twin.runs import Run

# The power of the impacts over that of the noise, in dB. Sound bearings have faint lines at the fault orders
# too, from waviness and roughness. The gap between the two ranges is where a fault is said to begin.
FAULT_DB = (0.0, 32.0)
BLEMISH_DB = (-20.0, -7.0)
NEIGHBOUR_DB = (-15.0, -6.0)
SPEED_ERROR = 0.08
DRIFT = 0.005


@dataclass(frozen=True)
class Example:
    signal: Floats
    sample_rate_hz: float
    rpm: float  # as the user would give it


def draw_example(
    runs: Sequence[Run], label: str, random: Generator, decimation: int = 1, drift: float = DRIFT
) -> Example:
    """A recording of the class `label`, whose speed wanders by up to about `drift` of itself."""
    run = _pick(runs, label, random)
    simulation = run.simulation
    rate_hz, shaft_hz = simulation.sample_rate_hz / decimation, simulation.nominal_rpm / 60
    steady = np.arange(len(run.acceleration[::decimation])) * (shaft_hz / rate_hz)
    speed = np.exp(drift * random.uniform(0.2, 1) * wander(random, steady, 0.1))
    turns = np.cumsum(speed) * (shaft_hz / rate_hz)

    def at_level(signal: Floats, level_db: tuple[float, float]) -> Floats:
        scaled: Floats = signal * (10 ** (random.uniform(*level_db) / 20) / _ringing(signal, rate_hz))
        return scaled

    if label == HEALTHY:
        vibration = at_level(_retimed(run, decimation, turns), BLEMISH_DB)
    else:
        vibration = at_level(_irregular(run, decimation, turns, random), FAULT_DB)
    if random.random() < 0.6:
        blemish = _pick(runs, ("inner", "outer")[random.integers(2)], random)
        vibration += at_level(
            _evened(blemish, _retimed(blemish, decimation, turns), turns, random), BLEMISH_DB
        )
    if random.random() < 0.4:  # an inverter, a rectifier or another bearing nearby
        order = (
            2 * random.choice(MAINS_HZ) / shaft_hz if random.random() < 0.5 else log_uniform(random, 1, 15)
        )
        vibration += at_level(knocks(random, turns, order), NEIGHBOUR_DB)
    if random.random() < 0.4:
        vibration += log_uniform(random, 0.3, 10) * gear(random, turns)
    if random.random() < 0.3:
        vibration += log_uniform(random, 0.5, 10) * buzz(random, turns)
    machine_share = random.random()
    measurement = Measurement(
        transmission=1,
        path_ripple_db=random.uniform(0, 8),
        machine_noise_g=machine_share**0.5,
        sensor_noise_g=(1 - machine_share) ** 0.5,
        shaft_tones_g=log_uniform(random, 0.1, 10),
    )
    seed = int(random.integers(2**62))
    signal = measure(vibration, 2 * np.pi * turns, rate_hz, measurement, simulation.dynamics, seed, "twin")
    for _ in range(random.choice(3, p=[0.35, 0.5, 0.15])):
        signal *= swell(random, turns, shaft_hz)
    if random.random() < 0.3:
        signal += log_uniform(random, 0.3, 10) * buzz(random, steady * random.choice(MAINS_HZ) / shaft_hz)
    if random.random() < 0.1:
        signal = np.clip(signal, *np.quantile(signal, [0.005, 0.995]))
    return Example(signal, rate_hz, 60 * shaft_hz * np.exp(random.uniform(-SPEED_ERROR, SPEED_ERROR)))


def draw_stranger(runs: Sequence[Run], random: Generator, decimation: int = 1) -> Example:
    """A recording with impacts that fit no fault of this bearing at the given speed."""
    kind = random.choice(["wrong speed", "once a turn", "unsteady", "knocks"], p=[0.55, 0.15, 0.1, 0.2])
    label = {"once a turn": "outer", "knocks": HEALTHY}.get(kind) or FAULTS[random.integers(len(FAULTS))]
    example = draw_example(runs, label, random, decimation, 0.25 if kind == "unsteady" else DRIFT)
    if kind == "wrong speed":
        factor = np.exp(random.choice([-1, 1]) * log_uniform(random, REACH + SPEED_ERROR, 1.1))
        # Even impacts at the inner race's order are an inner-race fault under an axial load.
        bearing = runs[0].simulation.bearing
        if label == "outer" and abs(np.log(factor * bearing.bpfi / bearing.bpfo)) < REACH + SPEED_ERROR:
            factor = 1 / factor
        return replace(example, rpm=example.rpm * factor)
    if kind == "once a turn":
        return replace(example, rpm=example.rpm * runs[0].simulation.bearing.bpfo / random.choice([1, 1, 2]))
    if kind == "knocks":
        turns = np.arange(len(example.signal)) * (example.rpm / 60 / example.sample_rate_hz)
        level = 10 ** (random.uniform(*FAULT_DB) / 20) * _ringing(example.signal, example.sample_rate_hz)
        return replace(example, signal=example.signal + level * knocks(random, turns))
    return example


def _pick(runs: Sequence[Run], label: str, random: Generator) -> Run:
    own = [run for run in runs if run.simulation.label == label]
    return own[random.integers(len(own))]


def _retimed(run: Run, decimation: int, turns: Floats) -> Floats:
    """The run at the shaft angles `turns`. It takes whole samples: interpolation would dull the ringing."""
    signal = resample(run.acceleration, decimation, 1)
    last, per_turn = (
        len(signal) - 1,
        run.simulation.sample_rate_hz / decimation * 60 / run.simulation.nominal_rpm,
    )
    places = np.abs(np.rint(turns * per_turn).astype(int)) % (2 * last)
    retimed: Floats = signal[last - np.abs(last - places)]  # mirrored at the run's ends
    return retimed


def _evened(run: Run, signal: Floats, turns: Floats, random: Generator) -> Floats:
    """Half the time, as if an axial load, and a sensor that feels all directions, evened the impacts out."""
    if random.random() < 0.5:
        return signal
    order = run.simulation.bearing.fault_orders[run.simulation.label]
    level = uniform_filter1d(
        np.gradient(signal) ** 2, round(len(turns) / (turns[-1] * order)) | 1, mode="mirror"
    )
    evened: Floats = signal * (level / level.mean() + 0.003) ** -random.uniform(0.25, 0.5)
    return evened


def _irregular(run: Run, decimation: int, turns: Floats, random: Generator) -> Floats:
    """The run with impacts that vary in time and strength as real ones do."""
    bearing, label = run.simulation.bearing, run.simulation.label
    # A real ball also spins about other axes, so its defect meets the races now and then, and out of step.
    tumbling = max(0, random.uniform(-0.6, 1)) if label == "ball" else 0
    lag = random.uniform(0, 0.03) * wander(random, turns, 1) + 0.4 * tumbling * wander(random, turns, 0.7)
    signal = _evened(run, _retimed(run, decimation, turns + lag / bearing.bpfi), turns, random)
    strength = log_uniform(random, 0.05, 0.8) * wander(random, turns, bearing.bpfi)
    strength += (log_uniform(random, 0.03, 0.4) + 1.2 * tumbling) * wander(
        random, turns, log_uniform(random, 0.2, 2)
    )
    if random.random() < 0.3:  # unbalance or looseness: a load that turns with the shaft
        strength += harmonics(random, turns, random.uniform(0, 1.5, 1))
    if random.random() < 0.3:  # balls of unequal size, which pass the load and the defect in turn
        order = 1 - bearing.ftf if label == "inner" and random.random() < 0.7 else bearing.ftf
        strength += harmonics(random, order * turns, random.random(3) * [0.9, 0.5, 0.4])
    varied: Floats = signal * np.exp(strength - strength.max())
    return varied


def _ringing(signal: Floats, sample_rate_hz: float) -> float:
    """The r.m.s. within the range that is demodulated."""
    low_hz, high_hz = candidate_bands(sample_rate_hz, np.inf)[0]
    seconds = len(signal) / sample_rate_hz
    spectrum = fft.rfft(signal)[round(low_hz * seconds) : round(high_hz * seconds)]
    return float(np.sqrt(2 * np.sum(np.abs(spectrum) ** 2)) / len(signal)) + 1e-30
