"""`test_bearings` holds whole bearings out, as benchmarks/paderborn.yaml does."""

from pathlib import Path

import pytest

from bearingtwin.bearings import Bearing
from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import Recording
from bearingtwin.segments.split import describe_split, spans
from bearingtwin.studies.sim_to_real.design import design, folds
from bearingtwin.workflow.config import load_config
from bearingtwin.workflow.rigs import Rigs

CONFIG = load_config([Path(__file__).parents[2] / "benchmarks/paderborn.yaml"]).settings
STUDY = CONFIG.sim_to_real
LABELS = {"K0": "healthy", "KA": "outer", "KI": "inner"}
NINE = STUDY.data_sets[0].real.among["bearing_id"]
RIG = [Recording("paderborn", n, LABELS[n[:2]], 1500, Bearing.checked("6203"), bearing_id=n) for n in NINE]
SIMULATED = Rigs({"bench": CONFIG.simulated_rigs["paderborn_bench"]}).recordings("bench")


def laid_out(study):
    return design(study, lambda rig: RIG if rig == "paderborn" else SIMULATED)


def test_each_bearing_is_tested_once_by_models_that_never_saw_it():
    cuts, tested = laid_out(STUDY).cuts, []
    for name in folds(STUDY.data_sets):
        test, train = cuts[f"{name}_test"], cuts[f"{name}_real"]
        assert sorted(each.name for each in [*spans(test), *spans(train)]) == sorted(NINE)
        assert {*spans(test).values(), *spans(train).values()} == {(0, 1)}
        assert describe_split(test, [train]) == "by bearing"
        tested += [each.name for each in spans(test)]
    assert sorted(tested) == sorted(NINE)


def test_data_sets_that_share_a_test_bearing_are_not_folds():
    other = STUDY.data_sets[0].model_copy(update={"test_bearings": ("K001", "KA15", "KI14")})
    assert folds([STUDY.data_sets[0], other]) == []


@pytest.mark.parametrize(
    ("bearings", "words"),
    [
        (("K001", "KA04", "KI41"), "test_bearings: .*KI41"),
        (("K001", "KA04"), "no inner bearing is left to test on"),
        (("K001", "K002", "K003", "KA04", "KI04"), "no healthy bearing is left to train on"),
    ],
)
def test_a_fold_that_cannot_be_made_is_named(bearings, words):
    data_set = STUDY.data_sets[0].model_copy(update={"test_bearings": bearings})
    with pytest.raises(BearingtwinError, match=words):
        laid_out(STUDY.model_copy(update={"data_sets": (data_set,)}))
