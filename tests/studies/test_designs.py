"""The default studies are those of the papers, and jobs are given only what they may see."""

from collections import Counter

import pytest

from bearingtwin.studies.cross_rig.design import design as cross_rig
from bearingtwin.studies.sim_to_real.design import design as sim_to_real
from bearingtwin.workflow.config import load_config
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.rigs import Rigs
from bearingtwin.workflow.training import train
from bearingtwin.workflow.tune import trial

CONFIG = load_config()
RIGS = Rigs(CONFIG.settings.simulated_rigs).recordings


def names(design, cut):
    return {recording.name for recording in design.cuts[cut].recordings}


def test_the_36_tasks_are_numbered_as_in_the_paper():
    design = (study := Plan(CONFIG).study("cross_rig")).design
    assert len(design.tasks) * len(study.methods) * study.seeds == 2520
    assert design.tasks[3].name == "cwru_0.007in_load1_to_uestc_1400rpm"
    assert [task.name[:34] for task in design.drawn] == [
        "cwru_0.021in_load3_to_uestc_800rpm",
        "cwru_0.021in_load3_to_uestc_1400rp",
    ]
    last = design.tasks[-1]
    assert names(design, last.train["source"]) == {"100", "212", "237"}
    assert names(design, last.test) == {f"{state}_1400_{part}" for state in "NIO" for part in (1, 2)}
    assert design.cuts[last.train["target"]].counts == 150


def test_load_to_load_tasks_leave_out_a_load_to_itself():
    loads = {"rig": "cwru", "fault_size": "0,007 IN", "load": [0, 1, 2, 3]}
    config = load_config(overrides={"cross_rig": {"tasks": [{"source": loads, "target": loads}]}})
    assert len(cross_rig(config.settings.cross_rig, RIGS).tasks) == 12


def test_cases_share_the_tasks_that_they_have_in_common():
    design = sim_to_real(CONFIG.settings.sim_to_real, RIGS)
    blocks = Counter(task.block.removeprefix("cwru_0.014in_") for task in design.tasks if "14" in task.block)
    assert blocks == {"a": 8, "b": 8, "noise": 8, "c": 21, "d": 21 - 9, "across_sizes": 2, "controls": 2 * 3}
    across = [task for task in design.tasks if "other" in task.train][-1]
    assert names(design, across.train["other"]) & names(design, across.test) == {"98", "99", "100"}
    assert design.cuts[across.train["other"]].side == "train"


def test_the_demo_needs_no_real_recording():
    demo = CONFIG.scales["demo"]
    designs = cross_rig(demo.cross_rig, RIGS), sim_to_real(demo.sim_to_real, RIGS)
    assert all(
        each.simulated for design in designs for cut in design.cuts.values() for each in cut.recordings
    )


@pytest.mark.parametrize(
    ("method", "uses"), [("ddatn", {"source", "unlabelled"}), ("source_only", {"source"})]
)
def test_training_is_given_no_test_windows(method, uses):
    job = train(Plan(CONFIG).study("cross_rig"), method, "0", "group1_part1")
    assert {path.stem.rpartition("_")[2] for path in job.inputs} == uses
    assert "_test" not in repr(job.calls)


def test_the_search_is_given_no_test_windows():
    job = trial(Plan(CONFIG), "0", "0")
    assert {path.stem.rpartition("_")[2] for path in job.inputs} == {"proposals", "real", "simulated"}


def test_controls_repeat_the_mixes_with_the_fewest_real_samples():
    def tasks(calibration):
        cases = dict.fromkeys(["a", "b", "noise", "d", "across_sizes"]) | {
            "c": {"real": [8, 30], "simulated": 50}
        }
        config = load_config(overrides={"sim_to_real": {"cases": cases, "calibration": calibration}})
        mixes = sim_to_real(config.settings.sim_to_real, RIGS).mixes
        return {
            name.removeprefix("cwru_0.014in_"): mix.variation for name, mix in mixes.items() if "14in" in name
        }

    calibrated = {"8real_50simulated": 2.5, "30real_50simulated": 2.5}
    assert tasks({"controls": False}) == calibrated
    assert tasks({}) == calibrated | {"8real_50simulated_direct": None, "8real_50noise": 2.5}
    assert tasks(None) == {"8real_50simulated_direct": None, "30real_50simulated_direct": None}
