"""Chooses the solver's fixed step: the longest that follows every mode and resolves every defect.

The constants come from comparing runs with converged ones (`benchmarks/simulation.py accuracy`).
"""

import math

from bearingtwin.simulation.overrides import RAD_PER_S_PER_RPM
from bearingtwin.simulation.parameters import Defect, Simulation
from bearingtwin.simulation.profiles import extremes

STANDARD_GRAVITY = 9.80665

# The most loaded ball carries this many times the mean load (Stribeck).
PEAK_SHARE = 4.37

STEPS_PER_WIDTH, STEPS_PER_EDGE = 4.5, 1.5

# A Runge-Kutta step h errs in phase by (ωh)⁴/120 a radian, and a mode rings for about 1/ζ radians.
# So the waveform error depends on (ωh)⁴/ζ, and is about 1 % at this value.
PHASE_BUDGET = 1.6
LEAST_DAMPING_RATIO = 0.002


def steps_per_sample(simulation: Simulation) -> int:
    """Solver steps for each sample of the recording."""
    rate_hz = simulation.solver.rate_hz or max(
        *_mode_rates_hz(simulation), *(_defect_rate_hz(simulation, defect) for defect in simulation.defects)
    )
    return math.ceil(rate_hz / simulation.sample_rate_hz - 1e-9)


def _mode_rates_hz(simulation: Simulation) -> list[float]:
    """The step rates that the resonator, the shaft on the balls, the housing and the drive each need."""
    body, balls = simulation.dynamics, simulation.bearing.balls
    shaft_kg, housing_kg = body.shaft_mass_kg, body.housing_mass_kg
    preload_m = max(0, -body.clearance_um / 1e6)
    loaded_m = _deformation_m(simulation, max(extremes(simulation.load_n)))
    ball_stiffness = 1.5 * body.hertz_stiffness_n_per_m1_5 * math.sqrt(loaded_m)
    stiffness = ball_stiffness * balls / (2 if preload_m else PEAK_SHARE)
    contact = math.sqrt(stiffness * (1 / shaft_kg + 1 / housing_kg) + body.shaft_stiffness_n_per_m / shaft_kg)
    housing = math.sqrt(body.housing_stiffness_n_per_m / housing_kg)
    shaft_decay, housing_decay = (
        body.shaft_damping_ns_per_m / shaft_kg,
        body.housing_damping_ns_per_m / housing_kg,
    )
    rates_hz = [
        _ringing_rate_hz(2 * math.pi * body.resonance_hz, body.damping_ratio),
        _ringing_rate_hz(contact, shaft_decay / (2 * contact) * housing_kg / (shaft_kg + housing_kg)),
        _ringing_rate_hz(housing, housing_decay / (2 * housing)),
        2 * (shaft_decay + housing_decay),
    ]
    if simulation.bench is not None:
        inertia = min(simulation.bench.motor_inertia_kg_m2, 2e-3)  # the latter is DrivingSystem.Shaft's
        rates_hz.append(2 * math.sqrt(simulation.bench.shaft_stiffness_nm_per_rad / inertia))
    return rates_hz


def _ringing_rate_hz(rad_per_s: float, damping_ratio: float) -> float:
    return float(rad_per_s / (PHASE_BUDGET * min(0.1, max(damping_ratio, LEAST_DAMPING_RATIO))) ** 0.25)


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
    felt = min(1, math.sqrt(_deformation_m(simulation, min(extremes(simulation.load_n))) / drop_m))
    edges_per_width = max(1, defect.width_mm / defect.edge_mm) / felt
    return widths_per_s * max(STEPS_PER_WIDTH, STEPS_PER_EDGE * edges_per_width)


def _deformation_m(simulation: Simulation, load_n: float) -> float:
    """Roughly that of the most loaded ball."""
    body, bearing = simulation.dynamics, simulation.bearing
    radial_n = PEAK_SHARE * (load_n + body.shaft_mass_kg * STANDARD_GRAVITY) / bearing.balls
    normal_n = radial_n / math.cos(math.radians(bearing.contact_angle_deg))
    return float((normal_n / body.hertz_stiffness_n_per_m1_5) ** (2 / 3) + max(0, -body.clearance_um / 1e6))
