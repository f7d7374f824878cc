"""The contact of one rolling element, as far as it must be known before a run: its law and its angle."""

import math

from bearingtwin.bearings import Bearing
from bearingtwin.simulation.consistency import TOTAL_CURVATURE
from bearingtwin.simulation.parameters import Simulation


def roller_length_mm(simulation: Simulation) -> float:
    """Return the length of a roller's line of contact, or 0 for balls."""
    if simulation.construction.element == "ball":
        return 0.0
    return simulation.construction.roller_length_mm or simulation.bearing.ball_diameter_mm


def contact_law(simulation: Simulation) -> tuple[float, float]:
    """Return K and n of an element's force K δⁿ in SI units, as `TestBearings.General` has them."""
    if length_mm := roller_length_mm(simulation):
        return math.pow(math.pow(length_mm, 0.8) / (2 * 3.84e-8), 10 / 9), 10 / 9
    return simulation.dynamics.hertz_stiffness_n_per_m1_5, 3 / 2


def loaded_bearing(simulation: Simulation) -> Bearing:
    """Return the bearing with the contact angle that it runs at, and so the fault orders that it shows.

    That is `simulation.bearing`, except for a deep-groove bearing (an angle of 0) under an axial load. Its
    balls climb their grooves until they carry that load (Harris, Rolling Bearing Analysis, thrust load).
    """
    bearing, body = simulation.bearing, simulation.dynamics
    if bearing.contact_angle_deg or not simulation.axial_load_n:
        return bearing
    from scipy.optimize import brentq  # here, since it is slow to import and seldom needed

    centres_m = TOTAL_CURVATURE * bearing.ball_diameter_mm / 1e3

    def excess_n(angle_rad: float) -> float:
        squeeze_m = max(0, (centres_m - body.clearance_um / 1e6) / math.cos(angle_rad) - centres_m)
        ball_n = body.hertz_stiffness_n_per_m1_5 * math.pow(squeeze_m, 1.5)
        return bearing.balls * ball_n * math.sin(angle_rad) - simulation.axial_load_n

    angle_rad = max(1e-6, brentq(excess_n, 0, math.pi / 2))
    return bearing.model_copy(update={"contact_angle_deg": math.degrees(angle_rad)})
