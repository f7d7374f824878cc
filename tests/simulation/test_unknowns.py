"""`unknowns: true` draws the shared ranges, and never overrules what a sweep says itself."""

import pytest

from bearingtwin.errors import BearingtwinError
from bearingtwin.simulation.sweep import Sweep
from bearingtwin.simulation.unknowns import with_unknowns


def points(ranges=None, **sweep):
    given = {"faults": ["outer"], "samples": 12, "ranges": {"unknowns": True} | (ranges or {})} | sweep
    return Sweep.checked(with_unknowns(given)).points()


def test_what_the_sweep_leaves_open_is_drawn_with_a_resonance_that_the_rate_holds():
    drawn = points(base={"sample_rate_hz": 4000})
    assert len({(each.load_n, each.defects[0].position_deg) for each in drawn}) == 12
    assert {each.machine.random for each in drawn} == {"quiet"}
    assert max(each.dynamics.resonance_hz for each in drawn) < 2000


@pytest.mark.parametrize(
    ("sweep", "value", "expected"),
    [
        ({"ranges": {"load_n": {"choice": [7]}}}, lambda each: each.load_n, 7),
        ({"ranges": {"load_n": None}}, lambda each: each.load_n, 1000),
        ({"ranges": {"unknowns": False}}, lambda each: each.load_n, 1000),
        ({"grid": {"dynamics.clearance_um": [3]}}, lambda each: each.dynamics.clearance_um, 3),
        ({"grid": {"slip": [{"jitter_rad": 0}]}}, lambda each: each.slip.jitter_rad, 0),
        ({"base": {"slip": {"jitter_rad": 0.02}}}, lambda each: each.slip.jitter_rad, 0.02),
        ({"base": {"defects": [{"position_deg": 90}]}}, lambda each: each.defects[0].position_deg, 90),
        ({"base": {"machine": {"gear": {}}}}, lambda each: each.machine.random, None),
        ({"faults": None}, lambda each: each.defects, ()),
    ],
)
def test_what_the_sweep_names_is_left_to_it(sweep, value, expected):
    assert {value(each) for each in points(**sweep)} == {expected}


@pytest.mark.parametrize(
    ("sweep", "words"),
    [({"ranges": {"unknowns": "yes"}}, "ranges.unknowns"), ({"base": {"defects": [5]}}, "base.defects.0")],
)
def test_bad_settings_are_still_named(sweep, words):
    with pytest.raises(BearingtwinError, match=words):
        points(**sweep)
