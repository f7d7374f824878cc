"""Runs one simulation, from its settings to the recording that an accelerometer would give."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bearingtwin.errors import BearingtwinError
from bearingtwin.signals import STANDARD_GRAVITY
from bearingtwin.signals.spectra import Floats
from bearingtwin.simulation.compiler import MODEL, compiled
from bearingtwin.simulation.executable import SolverError, Trajectories, execute
from bearingtwin.simulation.machine.recording import record
from bearingtwin.simulation.overrides import RAD_PER_S_PER_RPM, overrides
from bearingtwin.simulation.parameters import Simulation
from bearingtwin.simulation.stepping import steps_per_sample, time_grid
from bearingtwin.simulation.tacho import tacho_v
from bearingtwin.simulation.toolchain import openmodelica

# The settings to name when a component of the model reports that it has diverged.
SUSPECTS = {
    "bearing": "load_n, axial_load_n, rotor, dynamics.hertz_stiffness_n_per_m1_5 and solver.rate_hz",
    "drive.controller": "bench.speed_gain_v_s_per_rad and bench.speed_integral_time_s",
    "loader.controller": "bench.force_gain_per_n and bench.force_integral_time_s",
}


@dataclass(frozen=True)
class Signals:
    """The channels of one run, each with `Simulation.samples` values."""

    time: Floats  # s, from 0
    acceleration: Floats  # g, vertical: the resonator and any modes
    horizontal_acceleration: Floats  # g: the housing and any modes
    rpm: Floats
    load_n: Floats
    tacho: Floats  # V, a square wave that rises `Simulation.tacho_pulses_per_turn` times a turn


def simulate(simulation: Simulation, omc: str | None = None) -> Signals:
    """Simulate a bearing, and return what its sensors record.

    The first call installs OpenModelica and compiles the model, both into the per-user cache.

    Args:
        simulation: the bearing, its defects, the speed and load, and the recording's length and rate.
        omc: the path or command of your own OpenModelica compiler, to use in place of an installed one.

    Raises:
        BearingtwinError: if the run is too long or diverges, or OpenModelica cannot be installed.
    """
    rate_hz, stride = simulation.sample_rate_hz, steps_per_sample(simulation)
    raw = integrate(simulation, ["acceleration", "horizontalAcceleration", "speed", "load"], omc)
    first = round(simulation.solver.settle_s * rate_hz)
    recording = slice(first, first + simulation.samples)
    speed = raw["speed"][::stride]
    shaft_rad = np.cumsum(speed) / rate_hz

    def recorded(channel: str) -> Floats:
        vibration_g = raw[channel] / STANDARD_GRAVITY
        settings = simulation.measurement, simulation.dynamics, simulation.seed
        whole = record(vibration_g, shaft_rad, rate_hz, *settings, channel, simulation.machine, stride)
        return whole[recording]

    return Signals(
        time=np.arange(simulation.samples) / rate_hz,
        acceleration=recorded("acceleration"),
        horizontal_acceleration=recorded("horizontalAcceleration"),
        rpm=speed[recording] / RAD_PER_S_PER_RPM,
        load_n=raw["load"][::stride][recording].copy(),
        tacho=tacho_v(speed / RAD_PER_S_PER_RPM, rate_hz, simulation.tacho_pulses_per_turn)[recording],
    )


def integrate(simulation: Simulation, variables: Sequence[str], omc: str | None = None) -> Trajectories:
    """Return any variables of the Modelica model, in SI units, at each step from the start of settling."""
    solver, (step_s, steps) = simulation.solver, time_grid(simulation)
    options = {"solver": solver.method, "tolerance": repr(solver.tolerance)}
    flags = {"maxStepSize": repr(step_s)} if solver.method == "dassl" else {}
    executable, version = compiled(simulation.structure, omc), openmodelica(omc).version
    try:
        return execute(executable, version, overrides(simulation), variables, step_s, steps, options, flags)
    except SolverError as error:
        component, _, reason = str(error).removeprefix(f"{MODEL}.").partition(": ")
        if component in SUSPECTS:
            raise BearingtwinError(f"the run diverged: {reason}; check {SUSPECTS[component]}") from None
        raise BearingtwinError(
            f"the solver failed: {error}; check solver.method and solver.rate_hz"
        ) from None
