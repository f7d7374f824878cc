"""Chooses the solver's fixed step: the longest that follows every mode and resolves every defect.

The constants come from comparing runs with converged ones (`benchmarks/simulation.py accuracy`).
"""

import math
from typing import NamedTuple

from bearingtwin.errors import BearingtwinError
from bearingtwin.signals import STANDARD_GRAVITY
from bearingtwin.simulation.contact import contact_law, loaded_bearing
from bearingtwin.simulation.overrides import RAD_PER_S_PER_RPM
from bearingtwin.simulation.parameters import Defect, Simulation
from bearingtwin.simulation.profiles import extremes

MAX_STEPS = 20_000_000

# Simulated past the recording's end, for the anti-aliasing filter to read.
TAIL_SAMPLES = 64

# The most loaded ball carries this many times the mean load (Stribeck).
PEAK_SHARE = 4.37

STEPS_PER_WIDTH, STEPS_PER_EDGE = 4.5, 1.5
STEPS_PER_SPALL_END, STEPS_PER_GRAIN, STEPS_PER_WAVE = 3, 3, 10

# A Runge-Kutta step h errs in phase by (ωh)⁴/120 a radian, and a mode rings for about 1/ζ radians.
# So the waveform error depends on (ωh)⁴/ζ, and is about 1 % at this value.
PHASE_BUDGET = 1.6
DAMPING_RATIOS = (0.002, 0.1)  # outside these, the nearer one stands in

# The method is unstable from ωh = 2.8, and a contact can then chatter without ever diverging.
STABLE_RAD_PER_STEP = 2.5

# A mode this far above the recording's band need not keep its phase, and gets a longer step.
UNHEARD_ABOVE, UNHEARD_RAD_PER_STEP = 1.25, 1.5


class Oscillation(NamedTuple):
    """One mode of the bench, as far as it limits the solver's step."""

    rad_per_s: float
    damping_ratio: float

    @property
    def stable_rate_hz(self) -> float:
        """The fewest steps a second that do not diverge. An overdamped mode's faster root is near 2ζω."""
        return self.rad_per_s * max(1, 2 * self.damping_ratio) / STABLE_RAD_PER_STEP

    def accurate_rate_hz(self, heard_rad_per_s: float) -> float:
        """Return the steps a second that follow it, in a recording with nothing above `heard_rad_per_s`."""
        low, high = DAMPING_RATIOS
        rad_per_step = math.pow(PHASE_BUDGET * min(high, max(low, self.damping_ratio)), 1 / 4)
        if self.rad_per_s > UNHEARD_ABOVE * heard_rad_per_s:
            rad_per_step = UNHEARD_RAD_PER_STEP
        return self.stable_rate_hz * STABLE_RAD_PER_STEP / rad_per_step


def time_grid(simulation: Simulation) -> tuple[float, int]:
    """Return the step in seconds, and the number of steps from the start of settling to the end."""
    solver, stride = simulation.solver, steps_per_sample(simulation)
    settling = math.ceil(solver.settle_s * simulation.sample_rate_hz)
    steps = (settling + simulation.samples + TAIL_SAMPLES) * stride
    step_s = 1 / (stride * simulation.sample_rate_hz)
    if steps > MAX_STEPS:
        raise BearingtwinError(
            f"seconds: {simulation.seconds:g} s at {1 / step_s:,.0f} solver steps a second is past the "
            f"limit of {MAX_STEPS:,} steps; shorten the run, or check rpm, edge_mm and the dynamics"
        )
    return step_s, steps


def steps_per_sample(simulation: Simulation) -> int:
    """Return the number of solver steps for each sample of the recording."""
    solver, modes = simulation.solver, _modes(simulation)
    # The paper's bearing keeps the steps, and so the signals, that its stored configs have given.
    heard_rad_per_s = math.pi * simulation.sample_rate_hz if simulation.is_general else math.inf
    rate_hz = solver.rate_hz or max(
        *(mode.accurate_rate_hz(heard_rad_per_s) for mode in modes),
        *(_defect_rate_hz(simulation, defect) for defect in simulation.defects),
        _surfaces_rate_hz(simulation),
    )
    steps = math.ceil(rate_hz / simulation.sample_rate_hz - 1e-9)
    stable_hz = max(mode.stable_rate_hz for mode in modes)
    if solver.method == "rungekutta" and steps * simulation.sample_rate_hz < stable_hz:
        raise BearingtwinError(
            f"solver.rate_hz: the run would diverge at {rate_hz:g}; "
            f"leave it unset, or give more than {math.ceil(stable_hz)}"
        )
    return steps


def _modes(simulation: Simulation) -> list[Oscillation]:
    """Estimates for the resonator, the shaft on the elements, the housing and the twist of the drive."""
    body = simulation.dynamics
    shaft_kg, housing_kg = body.shaft_mass_kg, body.housing_mass_kg
    radial, axial = _stiffnesses_n_per_m(simulation)
    per_kg = 1 / shaft_kg + 1 / housing_kg + sum(1 / mode.mass_kg for mode in simulation.modes)
    contact = math.sqrt(max(radial * per_kg + body.shaft_stiffness_n_per_m / shaft_kg, axial / shaft_kg))
    housing = math.sqrt(body.housing_stiffness_n_per_m / housing_kg)
    modes = [
        Oscillation(2 * math.pi * body.resonance_hz, body.damping_ratio),
        Oscillation(contact, body.shaft_damping_ns_per_m / (2 * shaft_kg * contact)),
        Oscillation(housing, body.housing_damping_ns_per_m / (2 * housing_kg * housing)),
    ]
    for mode in simulation.modes:
        stiffened = math.hypot(2 * math.pi * mode.frequency_hz, math.sqrt(radial / mode.mass_kg))
        modes.append(Oscillation(stiffened, mode.damping_ratio))
    if bench := simulation.bench:
        per_inertia = 1 / bench.motor_inertia_kg_m2 + 1 / bench.shaft_inertia_kg_m2
        twist = math.sqrt(bench.shaft_stiffness_nm_per_rad * per_inertia)
        modes.append(Oscillation(twist, bench.shaft_damping_nms_per_rad * per_inertia / (2 * twist)))
    return modes


def _stiffnesses_n_per_m(simulation: Simulation) -> tuple[float, float]:
    """Of the whole bearing under its highest load: radial, and axial where the shaft can move that way."""
    rotor, (constant, exponent) = simulation.rotor, contact_law(simulation)
    unbalance_n = rotor.unbalance_g_mm / 1e6 * (simulation.top_rpm * RAD_PER_S_PER_RPM) ** 2
    load_n = max(extremes(simulation.load_n)) + unbalance_n + rotor.turning_load_n + rotor.misalignment_n
    loaded, preloaded = (math.pow(each, exponent - 1) for each in _deformations_m(simulation, load_n))
    elements = simulation.bearing.balls * simulation.construction.rows
    radial = exponent * constant * elements * max(loaded / PEAK_SHARE, preloaded / 2)
    slides = simulation.axial_load_n > 0 or simulation.construction.rows > 1
    angle_rad = math.radians(loaded_bearing(simulation).contact_angle_deg)
    return radial, slides * 2 * radial * math.sin(angle_rad) ** 2


def _passing_rad_per_s(simulation: Simulation, location: str) -> float:
    """How fast the contacts pass over a surface at the top speed, or the cage turns."""
    bearing, rolling = simulation.bearing, 1 - simulation.slip.cage_percent / 100
    turning = simulation.construction.turning_ring
    cage = rolling * (bearing.ftf if turning == "inner" else 1 - bearing.ftf)
    order = {turning: abs(1 - cage), "ball": rolling * bearing.bsf}.get(location, cage)
    return order * simulation.top_rpm * RAD_PER_S_PER_RPM


def _defect_rate_hz(simulation: Simulation, defect: Defect) -> float:
    rad_per_s = _passing_rad_per_s(simulation, defect.location)
    if defect.location == "ball":  # A skid's steepest slope is under five times its r.m.s. in each knot.
        rad_per_s *= 1 + 5 * defect.skid_deg / 360 / defect.skid_turns
    mm_per_s = rad_per_s * simulation.surface_mm(defect) / 2
    if defect.extent == "cage":
        return STEPS_PER_WIDTH * mm_per_s / defect.width_mm
    rough_hz = STEPS_PER_GRAIN * mm_per_s / defect.grain_mm if defect.roughness_um else 0
    if defect.extent == "wear":
        return rough_hz
    # A ball that drops further than it was squeezed comes free within a part of the edge.
    ball_mm = simulation.bearing.ball_diameter_mm
    squeeze_mm = 1e3 * max(_deformations_m(simulation, min(extremes(simulation.load_n))))
    drop_mm = min(defect.depth_mm, defect.width_mm**2 / (4 * ball_mm))
    felt = min(1, math.sqrt(squeeze_mm / drop_mm))
    if defect.extent == "spall":
        end_mm = max(felt * defect.edge_mm, felt * math.sqrt(drop_mm * ball_mm))
        return max(rough_hz, mm_per_s * max(STEPS_PER_WIDTH / defect.width_mm, STEPS_PER_SPALL_END / end_mm))
    edges_per_width = max(1, defect.width_mm / defect.edge_mm) / felt
    return rad_per_s / simulation.span_rad(defect) * max(STEPS_PER_WIDTH, STEPS_PER_EDGE * edges_per_width)


def _surfaces_rate_hz(simulation: Simulation) -> float:
    surfaces = simulation.surfaces
    waves = {
        "inner": surfaces.inner_waves * bool(surfaces.inner_waviness_um),
        "outer": surfaces.outer_waves * bool(surfaces.outer_waviness_um),
        "ball": surfaces.ball_waves * bool(surfaces.ball_waviness_um),
    }
    wave_hz = (
        max(count * _passing_rad_per_s(simulation, location) for location, count in waves.items()) / math.tau
    )
    mm_per_s = _passing_rad_per_s(simulation, "ball") * simulation.bearing.ball_diameter_mm / 2
    return max(
        STEPS_PER_WAVE * wave_hz, STEPS_PER_GRAIN * mm_per_s / surfaces.grain_mm * bool(surfaces.roughness_um)
    )


def _deformations_m(simulation: Simulation, load_n: float) -> tuple[float, float]:
    """Of the most loaded element: under the radial load alone, and under the preload or the axial load."""
    body, bearing = simulation.dynamics, loaded_bearing(simulation)
    constant, exponent = contact_law(simulation)
    angle_rad = math.radians(bearing.contact_angle_deg)
    elements = bearing.balls * simulation.construction.rows
    radial_n = PEAK_SHARE * (load_n + body.shaft_mass_kg * STANDARD_GRAVITY) / elements / math.cos(angle_rad)
    axial_n = simulation.axial_load_n and simulation.axial_load_n / bearing.balls / math.sin(angle_rad)
    radial_m, axial_m = (math.pow(normal_n / constant, 1 / exponent) for normal_n in (radial_n, axial_n))
    return radial_m, max(axial_m, -body.clearance_um / 1e6)
