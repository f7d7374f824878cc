"""The default studies are those of the papers, and jobs are given only what they may see."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bearingtwin.studies.cross_rig.design import design as cross_rig
from bearingtwin.studies.sim_to_real.design import design as sim_to_real
from bearingtwin.studies.sim_to_real.training import subset
from bearingtwin.workflow.config import load_config
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.rigs import Rigs

CONFIG = load_config()
RIGS = Rigs(CONFIG.settings.simulated_rigs).recordings


def names(design, cut):
    return {recording.name for recording in design.cuts[cut].recordings}


def test_the_36_tasks_are_numbered_as_in_the_paper():
    design = cross_rig(CONFIG.settings.cross_rig, RIGS)
    assert len(design.tasks) * len(design.methods) * design.seeds == 2520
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
    blocks = Counter(
        task.block.removeprefix("cwru_0.014in_") for task in design.tasks[: len(design.tasks) // 2]
    )
    assert blocks == {"a": 8, "b": 8, "noise": 8, "c": 21, "d": 21 - 9, "across_sizes": 2}
    across = design.tasks[-1]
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
    wildcards = {
        "study": "cross_rig",
        "scale": "full",
        "method": method,
        "seed": "0",
        "block": "group1_part1",
    }
    job = Plan(CONFIG).job("train", wildcards)
    assert {path.stem.rpartition("_")[2] for path in job.inputs} == uses
    assert "_test" not in repr(job.arguments)


def test_the_search_is_given_no_test_windows():
    job = Plan(CONFIG).job("trial", {"generation": "0", "particle": "0"})
    assert {path.stem.rpartition("_")[2] for path in job.inputs} == {"proposals", "real", "simulated"}


@given(st.integers(0, 99), st.integers(4, 1000), st.integers(0, 500))
def test_subsets_are_nested_and_keep_the_classes_in_proportion(seed, count, more):
    sizes = np.array([409, 197, 197, 197])
    labels = np.repeat(range(4), sizes)
    small, large = (
        subset(np.arange(1000), labels, n, np.random.default_rng(seed)) for n in (count, count + more)
    )
    assert len(set(small)) == count
    assert set(small) <= set(large)
    assert np.abs(np.bincount(labels[small]) - count * sizes / 1000).max() < 1.5
