"""Training examples: the twin's runs as unknown machines and sensors would record them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy import fft
from scipy.ndimage import uniform_filter1d

from bearingtwin.recordings import HEALTHY
from bearingtwin.signals.envelopes import candidate_bands
from bearingtwin.signals.resampling import resample
from bearingtwin.signals.spectra import Floats
from bearingtwin.simulation.machine.drawing import draw_machine, drawn
from bearingtwin.simulation.machine.recording import record
from bearingtwin.simulation.machine.waves import harmonics
from bearingtwin.simulation.parameters import Measurement
from bearingtwin.simulation.ranges import (
    IRREGULARITY,
    NOISE_G,
    PATH,
    RECORDING,
    SECOND_BLEMISH_SHARE,
    machine_ranges,
)
from bearingtwin.twin.runs import Run


@dataclass(frozen=True)
class Example:
    signal: Floats
    sample_rate_hz: float
    rpm: float  # as the user would give it


def draw_example(runs: Sequence[Run], label: str, random: Generator, decimation: int = 1) -> Example:
    """Return a recording of the class `label`, on a random quiet machine.

    Args:
        runs: The runs of the bench to pick from.
        label: `healthy` or a fault.
        random: The source of every draw.
        decimation: The runs' sample rate over the recording's.
    """
    run, values = _pick(runs, label, random), drawn(RECORDING, random)
    simulation = run.simulation
    rate_hz, shaft_hz = simulation.sample_rate_hz / decimation, simulation.nominal_rpm / 60
    steady = np.arange(len(run.acceleration[::decimation])) * (shaft_hz / rate_hz)
    speed = np.exp(values["drift"] * _wander(random, steady, 0.1))
    turns = np.cumsum(speed) * (shaft_hz / rate_hz)

    def at_level(signal: Floats, level_db: float) -> Floats:
        scaled: Floats = signal * (NOISE_G * 10 ** (level_db / 20) / _ringing(signal, rate_hz))
        return scaled

    if label == HEALTHY:
        vibration = at_level(_retimed(run, decimation, turns), values["blemish_db"])
    else:
        vibration = at_level(_irregular(run, decimation, turns, random), values["fault_db"])
    if random.random() < SECOND_BLEMISH_SHARE:
        blemish = _pick(runs, ("inner", "outer")[random.integers(2)], random)
        faint = _evened(blemish, _retimed(blemish, decimation, turns), turns, random)
        vibration += at_level(faint, values["second_blemish_db"])
    # The white part of the noise is the machine's too, so it swells with the rest. The sensor adds its own.
    vibration += NOISE_G * values["white_share"] ** 0.5 * random.standard_normal(len(turns))
    measurement = Measurement(
        transmission=1,
        machine_noise_g=NOISE_G * (1 - values["white_share"]) ** 0.5,
        sensor_noise_g=0,
        **drawn(PATH, random),
    )
    parts, seed = machine_ranges("quiet", rate_hz), int(random.integers(2**62))
    machine = draw_machine(seed, parts)
    signal = record(
        vibration, 2 * np.pi * turns, rate_hz, measurement, simulation.dynamics, seed, "twin", machine
    )
    return Example(signal, rate_hz, 60 * shaft_hz * np.exp(values["speed_error"]))


def _wander(random: Generator, turns: Floats, per_turn: float) -> Floats:
    """A random curve of about unit spread that takes a new value `per_turn` times a revolution."""
    knots = np.arange(turns[0] - random.random() / per_turn, turns[-1] + 1 / per_turn, 1 / per_turn)
    return np.interp(turns, knots, 1.2 * random.standard_normal(len(knots)))


def _pick(runs: Sequence[Run], label: str, random: Generator) -> Run:
    own = [run for run in runs if run.label == label]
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
    values = {name: max(0, value) for name, value in drawn(IRREGULARITY, random).items()}
    # A real ball also spins about other axes, so its defect meets the races now and then, and out of step.
    tumbling = values["tumbling"] if label == "ball" else 0
    lag = values["lag"] * _wander(random, turns, 1) + 0.4 * tumbling * _wander(random, turns, 0.7)
    signal = _evened(run, _retimed(run, decimation, turns + lag / bearing.bpfi), turns, random)
    strength = values["impact_spread"] * _wander(random, turns, bearing.bpfi)
    strength += (values["slow_spread"] + 1.2 * tumbling) * _wander(random, turns, values["slow_per_turn"])
    if values["unbalance"]:
        strength += harmonics(turns, np.array([values["unbalance"]]), random)
    if values["unequal_balls"]:  # They pass the load and the defect in turn.
        order = 1 - bearing.ftf if label == "inner" and random.random() < 0.7 else bearing.ftf
        depths = np.array([0.9 * values["unequal_balls"], 0.5 * random.random(), 0.4 * random.random()])
        strength += harmonics(order * turns, depths, random)
    varied: Floats = signal * np.exp(strength - strength.max())
    return varied


def _ringing(signal: Floats, sample_rate_hz: float) -> float:
    """The r.m.s. within the range that is demodulated."""
    low_hz, high_hz = candidate_bands(sample_rate_hz, np.inf)[0]
    seconds = len(signal) / sample_rate_hz
    spectrum = fft.rfft(signal)[round(low_hz * seconds) : round(high_hz * seconds)]
    return float(np.sqrt(2 * np.sum(np.abs(spectrum) ** 2)) / len(signal)) + 1e-30
