"""The family of envelope lines that each fault gives, in orders of the shaft speed."""

import math
from typing import NamedTuple

from bearingtwin.bearings import Bearing
from bearingtwin.errors import BearingtwinError

HARMONICS = 4

# Lines are sought this far from their kinematic order, for an error in the given speed and for slip.
REACH = 0.1

# Only the ratios of a bearing's dimensions set its orders, so all twins have balls of one size.
BALL_DIAMETER_MM = 8.0


class Family(NamedTuple):
    order: float  # of its first line
    sideband: float  # the order at which its impacts can come and go
    reach: float  # the natural logarithm of the largest factor by which it is sought off its order


def families(bearing: Bearing) -> dict[str, Family]:
    """No search goes more than half way from one race's line to the other's."""
    reach = min(REACH, math.log(bearing.bpfi / bearing.bpfo) / 2)
    return {
        fault: Family(order, bearing.ftf if fault == "ball" else 1, reach)
        for fault, order in bearing.fault_orders.items()
    }


def top_order(bearing: Bearing) -> float:
    """The highest order that the analysis reads."""
    return (HARMONICS * max(bearing.bpfi, 2 * bearing.bsf) + 3) * math.exp(REACH)


def similar_bearing(bearing: Bearing) -> Bearing:
    """The bearing that the twin simulates. Rounding lets bearings with like orders share one."""
    pitch_mm = math.ceil(10 * BALL_DIAMETER_MM * bearing.pitch_diameter_mm / bearing.ball_diameter_mm) / 10
    return bearing.model_copy(update={"ball_diameter_mm": BALL_DIAMETER_MM, "pitch_diameter_mm": pitch_mm})


def bearing_with_orders(bpfo: float, bpfi: float) -> Bearing:
    """A bearing with a catalogue's two ball-pass orders. They leave the contact angle open, so it is zero."""
    if not 0 < bpfo < bpfi < math.inf:
        raise BearingtwinError(f"--bpfo {bpfo:g} must be above zero and below --bpfi {bpfi:g}")
    balls = round(bpfo + bpfi)
    if abs(bpfo + bpfi - balls) > 0.02 * balls or not 3 <= balls <= 60:
        raise BearingtwinError(
            f"--bpfo and --bpfi must add up to the number of rolling elements, not to {bpfo + bpfi:g}; "
            "give them in orders (multiples of the shaft speed), not in Hz"
        )
    pitch_mm = BALL_DIAMETER_MM * (bpfi + bpfo) / (bpfi - bpfo)
    geometry = {"balls": balls, "ball_diameter_mm": BALL_DIAMETER_MM, "pitch_diameter_mm": pitch_mm}
    return Bearing.checked(geometry, f"no bearing has --bpfo {bpfo:g} and --bpfi {bpfi:g}")
