"""The forms of a sweep, and the shipped twins under the overrides that users write."""

import pytest

from bearingtwin.errors import BearingtwinError
from bearingtwin.simulation.sweep import Sweep
from bearingtwin.workflow.config import load_config

FORMS = {
    "light": {"ranges": {"load_n": {"choice": [1]}}},
    "heavy": {"faults": ["outer"], "ranges": {"load_n": {"choice": [2]}}},
}


def sweep(**changes):
    return Sweep.checked({"faults": ["inner", "outer"], "samples": 3, "forms": FORMS} | changes)


def cwru_twin(**changes):
    rigs = {"cwru_twin": {"samples": 2} | changes}
    return load_config(overrides={"simulated_rigs": rigs}).settings.simulated_rigs["cwru_twin"]


def test_a_faults_samples_take_its_forms_in_turn_and_more_samples_keep_them():
    assert [each.load_n for each in sweep().points()] == [1, 1, 1, 1, 2, 1]
    assert set(sweep().points()) < set(sweep(samples=4).points())


@pytest.mark.parametrize("own", [{"grid": {"load_n": [7]}}, {"ranges": {"load_n": {"choice": [7]}}}])
def test_the_sweeps_own_settings_win(own):
    assert {each.load_n for each in sweep(**own).points()} == {7}


@pytest.mark.parametrize(
    ("forms", "words"),
    [
        ({"a": {"ranges": {"defect.location": {"choice": ["ball"]}}}}, "cannot be swept with faults"),
        ({"a": {}, "b": {"ranges": {"load_n": {"uniform": [-1, 9]}}}}, "load_n"),
    ],
)
def test_a_bad_form_is_refused_before_it_is_drawn(forms, words):
    with pytest.raises(BearingtwinError, match=words):
        sweep(forms=forms, samples=1).points()


@pytest.mark.parametrize(
    ("own", "value", "expected"),
    [
        ({"base": {"dynamics": {"clearance_um": 3}}}, lambda each: each.dynamics.clearance_um, 3),
        ({"grid": {"dynamics.clearance_um": [3]}}, lambda each: each.dynamics.clearance_um, 3),
        ({"ranges": {"load_n": None}}, lambda each: each.load_n, 1000),
        (
            {"ranges": {"measurement.shaft_tones_g": {"choice": [1]}}},
            lambda e: e.measurement.shaft_tones_g,
            1,
        ),
        ({"faults": None, "grid": {"defect.width_mm": None}}, lambda each: each.label, "healthy"),
    ],
)
def test_an_override_holds_for_every_form_of_cwru_twin(own, value, expected):
    assert {value(each) for each in cwru_twin(**own).points()} == {expected}


def test_cwru_twin_keeps_its_sizes_and_its_stored_settings_give_the_same_points():
    twin = cwru_twin()
    assert {each.fault_size_mm for each in twin.points()} == {None, 0.36, 0.53}
    assert Sweep.checked(twin.model_dump(mode="json")).points() == twin.points()
