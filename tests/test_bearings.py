import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bearingtwin.bearings import Bearing
from bearingtwin.errors import BearingtwinError


@pytest.mark.parametrize(
    ("number", "bpfi", "bpfo", "twice_bsf", "ftf"),
    [(6205, 5.4152, 3.5848, 4.7135, 0.39828), ("6203", 4.9469, 3.0530, 3.9874, 0.3817)],
)
def test_catalogue_gives_the_orders_that_cwru_publishes(number, bpfi, bpfo, twice_bsf, ftf):
    bearing = Bearing.checked(number)
    found = (bearing.bpfi, bearing.bpfo, 2 * bearing.bsf, bearing.ftf)
    assert found == pytest.approx((bpfi, bpfo, twice_bsf, ftf), rel=2e-4)


@pytest.mark.parametrize(("number", "bpfi", "bpfo"), [("er16k", 5.43, 3.57), ("UER204", 4.92, 3.08)])
def test_other_entries_in_either_case(number, bpfi, bpfo):
    bearing = Bearing.checked(number)
    assert (bearing.bpfi, bearing.bpfo) == pytest.approx((bpfi, bpfo), abs=0.005)


@given(balls=st.integers(3, 60), fill=st.floats(0.1, 0.99), angle_deg=st.floats(0, 80))
def test_balls_roll_on_both_races_without_slipping(balls, fill, angle_deg):
    ball_mm = fill * 100 * math.sin(math.pi / balls)
    bearing = Bearing(
        balls=balls, ball_diameter_mm=ball_mm, pitch_diameter_mm=100, contact_angle_deg=angle_deg
    )
    across_mm = ball_mm * math.cos(math.radians(angle_deg))
    assert bearing.bsf * ball_mm == pytest.approx(bearing.bpfo / balls * (100 + across_mm))
    assert bearing.bsf * ball_mm == pytest.approx(bearing.bpfi / balls * (100 - across_mm))
    assert bearing.bpfo + bearing.bpfi == pytest.approx(balls)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("6305", "^unknown bearing '6305'; the catalogue holds only 6205, .* give its number of balls[^?]*$"),
        (
            {"balls": 16, "ball_diameter_mm": 8, "pitch_diameter_mm": 39},
            "16 balls with ball_diameter_mm 8 do not fit",
        ),
        ({"balls": 2, "ball_diameter_mm": 8, "pitch_diameter_mm": 39}, "balls: "),
        (
            {"balls": 9, "ball_diameter_mm": 8, "pitch_diameter_mm": 39, "contact_angle_deg": 90},
            "contact_angle_deg: ",
        ),
        ({"balls": 9, "ball_diameter_mm": 8}, "pitch_diameter_mm: this setting is required"),
    ],
)
def test_impossible_geometry_is_named(given, message):
    with pytest.raises(BearingtwinError, match=message):
        Bearing.checked(given)


def test_seals_shields_and_clearance_do_not_change_the_geometry():
    for typed in ("6205-2RS", "6205 zz", "6205-2RS1/C3", "6205-2RS JEM", " 6205 "):
        assert Bearing.checked(typed) == Bearing.checked("6205")
    for other in ("62052", "6205 ETN9", "2RS"):
        with pytest.raises(BearingtwinError, match="unknown bearing"):
            Bearing.checked(other)
