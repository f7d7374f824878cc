"""Refuses settings that are each in range, but cannot go together."""

import math
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bearingtwin.simulation.parameters import Defect, Simulation

# In ball diameters, between the centres of two grooves with the usual radii of 0.52 and 0.53.
TOTAL_CURVATURE = 0.05


def check(simulation: "Simulation") -> None:
    """Raise a `ValueError` that starts with the setting's dotted name."""
    _check_contact(simulation)
    for index, defect in enumerate(simulation.defects):
        if problem := _misfit(simulation, defect):
            raise ValueError(f"defects.{index}.{problem}")
    if sum(defect.location == "cage" for defect in simulation.defects) > 1:
        raise ValueError("defects: only one may be on the cage")
    pulses = simulation.tacho_pulses_per_turn
    if pulses > 1 and 4 * pulses * simulation.top_rpm / 60 > simulation.sample_rate_hz:
        raise ValueError(
            f"tacho_pulses_per_turn: {pulses} would leave fewer than four samples for each pulse"
        )


def _check_contact(simulation: "Simulation") -> None:
    element, angled = simulation.construction.element, simulation.bearing.contact_angle_deg > 0
    if element == "cylindrical" and angled:
        raise ValueError("bearing.contact_angle_deg: cylindrical rollers have none; are they tapered?")
    if element == "tapered" and not angled:
        raise ValueError("bearing.contact_angle_deg: tapered rollers need one, such as 14")
    if not simulation.axial_load_n or angled:
        return
    if element == "cylindrical":
        raise ValueError("axial_load_n: cylindrical rollers carry none")
    if element != "ball" or simulation.construction.rows > 1:
        raise ValueError("axial_load_n: rollers and two rows need a bearing.contact_angle_deg to carry it")
    if simulation.dynamics.clearance_um / 1e3 > TOTAL_CURVATURE * simulation.bearing.ball_diameter_mm / 2:
        raise ValueError(
            "axial_load_n: it would push the balls out of their grooves at this dynamics.clearance_um"
        )


def _misfit(simulation: "Simulation", defect: "Defect") -> str | None:
    bearing = simulation.bearing
    if defect.ball > bearing.balls:
        return f"ball: the bearing has only {bearing.balls} balls"
    if defect.row > simulation.construction.rows:
        return "row: the bearing has one row; set construction.rows to 2"
    if defect.location == "cage" and defect.row > 1:
        return "row: a damaged cage holds the first row"
    if defect.extent == "wear":
        return None
    if defect.extent != "local":
        round_mm = math.pi * simulation.surface_mm(defect)
        too_long = f"width_mm: {defect.width_mm:g} is more than the {round_mm:.4g} mm round its surface"
        return too_long if defect.width_mm > round_mm else None
    if defect.width_mm > 0.7 * bearing.ball_diameter_mm:
        return (
            f"width_mm: {defect.width_mm:g} is more than 0.7 times "
            f"the ball_diameter_mm of {bearing.ball_diameter_mm:g}; a wider defect needs kind: spall"
        )
    reach = simulation.span_rad(defect) * (1 + min(1, defect.edge_mm / defect.width_mm))
    if defect.location != "ball" and reach + simulation.slip.jitter_rad >= 2 * math.pi / bearing.balls:
        return (
            f"width_mm: {defect.width_mm:g}, with its edge_mm and the slip, "
            "reaches from one ball to the next; such a defect needs kind: spall"
        )
    return None
