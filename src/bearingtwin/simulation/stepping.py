"""Chooses the solver's fixed step: the longest that follows every mode and resolves every defect.

The constants come from comparing runs with converged ones (`benchmarks/simulation.py accuracy`).
"""

import math
from typing import NamedTuple

from bearingtwin.errors import BearingtwinError
from bearingtwin.simulation.overrides import RAD_PER_S_PER_RPM
from bearingtwin.simulation.parameters import Defect, Simulation
from bearingtwin.simulation.profiles import extremes

STANDARD_GRAVITY = 9.80665
MAX_STEPS = 20_000_000

# Simulated past the recording's end, for the anti-aliasing filter to read.
TAIL_SAMPLES = 64

# The most loaded ball carries this many times the mean load (Stribeck).
PEAK_SHARE = 4.37

STEPS_PER_WIDTH, STEPS_PER_EDGE = 4.5, 1.5

# A Runge-Kutta step h errs in phase by (ωh)⁴/120 a radian, and a mode rings for about 1/ζ radians.
# So the waveform error depends on (ωh)⁴/ζ, and is about 1 % at this value.
PHASE_BUDGET = 1.6
DAMPING_RATIOS = (0.002, 0.1)  # outside these, the nearer one stands in

# The method is unstable from ωh = 2.8, and a contact can then chatter without ever diverging.
STABLE_RAD_PER_STEP = 2.5


class Mode(NamedTuple):
    rad_per_s: float
    damping_ratio: float

    @property
    def stable_rate_hz(self) -> float:
        """The faster root of an overdamped mode lies near 2ζω."""
        return self.rad_per_s * max(1, 2 * self.damping_ratio) / STABLE_RAD_PER_STEP

    @property
    def accurate_rate_hz(self) -> float:
        low, high = DAMPING_RATIOS
        rad_per_step = math.pow(PHASE_BUDGET * min(high, max(low, self.damping_ratio)), 1 / 4)
        return self.stable_rate_hz * STABLE_RAD_PER_STEP / rad_per_step


def time_grid(simulation: Simulation) -> tuple[float, int]:
    """The step in seconds, and the number of steps from the start of settling to the end of the run."""
    solver, stride = simulation.solver, steps_per_sample(simulation)
    steps = (
        math.ceil(solver.settle_s * simulation.sample_rate_hz) + simulation.samples + TAIL_SAMPLES
    ) * stride
    step_s = 1 / (stride * simulation.sample_rate_hz)
    if steps > MAX_STEPS:
        raise BearingtwinError(
            f"seconds: {simulation.seconds:g} s at {1 / step_s:,.0f} solver steps a second is past the "
            f"limit of {MAX_STEPS:,} steps; shorten the run, or check rpm, edge_mm and the dynamics"
        )
    return step_s, steps


def steps_per_sample(simulation: Simulation) -> int:
    """Solver steps for each sample of the recording."""
    solver, modes = simulation.solver, _modes(simulation)
    rate_hz = solver.rate_hz or max(
        *(mode.accurate_rate_hz for mode in modes),
        *(_defect_rate_hz(simulation, defect) for defect in simulation.defects),
    )
    steps = math.ceil(rate_hz / simulation.sample_rate_hz - 1e-9)
    stable_hz = max(mode.stable_rate_hz for mode in modes)
    if solver.method == "rungekutta" and steps * simulation.sample_rate_hz < stable_hz:
        raise BearingtwinError(
            f"solver.rate_hz: the run would diverge at {rate_hz:g}; "
            f"leave it unset, or give more than {math.ceil(stable_hz)}"
        )
    return steps


def _modes(simulation: Simulation) -> list[Mode]:
    """Estimates for the resonator, the shaft on the balls, the housing and the twist of the drive."""
    body = simulation.dynamics
    shaft_kg, housing_kg = body.shaft_mass_kg, body.housing_mass_kg
    loaded_m, preload_m = _deformations_m(simulation, max(extremes(simulation.load_n)))
    per_ball = max(math.sqrt(loaded_m) / PEAK_SHARE, math.sqrt(preload_m) / 2)
    stiffness = 1.5 * body.hertz_stiffness_n_per_m1_5 * simulation.bearing.balls * per_ball
    contact = math.sqrt(stiffness * (1 / shaft_kg + 1 / housing_kg) + body.shaft_stiffness_n_per_m / shaft_kg)
    housing = math.sqrt(body.housing_stiffness_n_per_m / housing_kg)
    modes = [
        Mode(2 * math.pi * body.resonance_hz, body.damping_ratio),
        Mode(contact, body.shaft_damping_ns_per_m / (2 * shaft_kg * contact)),
        Mode(housing, body.housing_damping_ns_per_m / (2 * housing_kg * housing)),
    ]
    if bench := simulation.bench:
        per_inertia = 1 / bench.motor_inertia_kg_m2 + 1 / bench.shaft_inertia_kg_m2
        twist = math.sqrt(bench.shaft_stiffness_nm_per_rad * per_inertia)
        modes.append(Mode(twist, bench.shaft_damping_nms_per_rad * per_inertia / (2 * twist)))
    return modes


def _defect_rate_hz(simulation: Simulation, defect: Defect) -> float:
    bearing, rolling = simulation.bearing, 1 - simulation.slip.cage_percent / 100
    order = {
        "inner": 1 - rolling * bearing.ftf,
        "outer": rolling * bearing.ftf,
        "ball": rolling * bearing.bsf,
    }
    rad_per_s = order[defect.location] * simulation.top_rpm * RAD_PER_S_PER_RPM
    widths_per_s = rad_per_s / simulation.span_rad(defect)
    # A ball that drops further than it was squeezed comes free within a part of the edge.
    drop_m = min(defect.depth_mm, defect.width_mm**2 / (4 * bearing.ball_diameter_mm)) / 1e3
    felt = min(1, math.sqrt(max(_deformations_m(simulation, min(extremes(simulation.load_n)))) / drop_m))
    edges_per_width = max(1, defect.width_mm / defect.edge_mm) / felt
    return widths_per_s * max(STEPS_PER_WIDTH, STEPS_PER_EDGE * edges_per_width)


def _deformations_m(simulation: Simulation, load_n: float) -> tuple[float, float]:
    """Of the most loaded ball: under the load alone, and under the preload alone."""
    body, bearing = simulation.dynamics, simulation.bearing
    radial_n = PEAK_SHARE * (load_n + body.shaft_mass_kg * STANDARD_GRAVITY) / bearing.balls
    normal_n = radial_n / math.cos(math.radians(bearing.contact_angle_deg))
    return math.pow(normal_n / body.hertz_stiffness_n_per_m1_5, 2 / 3), max(0, -body.clearance_um / 1e6)
