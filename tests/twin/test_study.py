"""The study's tasks and jobs, and one small run on a user's rig through the command line."""

import subprocess
import sys

import numpy as np
import pyarrow.parquet as pq
import pytest
from scipy.io import wavfile
from twin.machines import Machine, scenes

from bearingtwin.bearings import Bearing
from bearingtwin.errors import BearingtwinError
from bearingtwin.evaluation.prediction import predict
from bearingtwin.studies.cross_rig.design import design as cross_rig_design
from bearingtwin.studies.twin.design import design
from bearingtwin.training.model import Model
from bearingtwin.workflow.config import load_config
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.rigs import Rigs
from bearingtwin.workflow.training import train
from bearingtwin.workflow.windows import features

STATES = ("healthy", "inner", "outer")
CONFIG = """\
recordings: sheet.csv
cross_rig:
  tasks: [{source: {rig: lab}, target: {rig: plant}}]
  source_windows_per_class: 10
  target_windows_per_class: 15
  seeds: 1
twin:
  methods: [twin, envelope_rule]
  suites: null
  per_class: {simulations: 4, recordings: 50}
  training: {steps: 200}
  adaptation: {steps: 30}
"""


@pytest.fixture(scope="module")
def settings():
    return load_config().settings


def test_the_first_tasks_are_those_of_cross_rig_with_the_same_windows(settings):
    rigs = Rigs({}).recordings
    theirs, ours = cross_rig_design(settings.cross_rig, rigs), design(settings.twin, settings.cross_rig, rigs)
    assert len(theirs.tasks) == 36
    for their, our in zip(theirs.tasks, ours.tasks, strict=False):
        assert (their.name, theirs.cuts[their.test]) == (our.name, ours.cuts[our.test])
        assert theirs.cuts[their.train["target"]] == ours.cuts[our.train["target"]]
    mixes = {task.facts["suite"]: ours.cuts[task.train["target"]].counts for task in ours.tasks}
    assert mixes["mostly_healthy"] == {"healthy": 136, "inner": 7, "outer": 7}
    assert mixes["all_healthy"] == {"healthy": 150}


@pytest.mark.parametrize(
    ("method", "uses"),
    [("twin", {"unlabelled"}), ("twin_source", {"source"}), ("twin_alone", set()), ("envelope_rule", set())],
)
def test_training_reads_no_test_window_and_no_label_of_a_target(method, uses):
    study = Plan(load_config()).study("twin")
    tables = [path.stem for path in train(study, method, "0", "part1").inputs if path.parent.name != "twins"]
    assert {table.rpartition("_")[2] for table in tables} == uses
    assert all(features(study, table).calls[0].arguments[-1] == table.endswith("source") for table in tables)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"classes": ["healthy", "misaligned"]}, "'misaligned'"),
        ({"windows": {"samples": 256}}, "0.28 revolutions"),
    ],
)
def test_tasks_that_no_twin_can_serve_are_refused(change, words):
    plan = Plan(load_config(overrides={"cross_rig": change}))
    with pytest.raises(BearingtwinError, match=f"config: twin: .*{words}"):
        plan.study("twin")


def test_a_users_unlabelled_rig_gets_the_right_predictions(tmp_path):
    rows = ["file,rig,label,rpm,bearing"]
    for seed, rig in enumerate(("lab", "plant")):
        for state in STATES:
            signal = scenes(Machine(1500, seconds=4, seed=seed + 2 * len(rows)))[state][1]()
            wavfile.write(tmp_path / f"{rig}_{state}.wav", 12_000, signal.astype(np.float32))
            rows.append(f"{rig}_{state}.wav,{rig},{state if rig == 'lab' else ''},1470,6205")
    (tmp_path / "sheet.csv").write_text("\n".join(rows))
    (tmp_path / "config.yaml").write_text(CONFIG)
    command = [sys.executable, "-m", "bearingtwin", "run", "twin"]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert finished.returncode == 0, finished.stdout + finished.stderr

    results = tmp_path / "results" / "twin"
    assert pq.read_table(results / "runs.parquet")["accuracy"].to_pylist() == [None, None]
    windows = pq.read_table(results / "full" / "predictions.parquet").to_pandas()
    windows["right"] = windows["file"] == "plant_" + windows["predicted"] + ".wav"
    accuracy = windows.groupby("method")["right"].mean()
    assert accuracy["twin"] > 0.95
    assert accuracy["envelope_rule"] > 0.6
    model = Model.load(next(results.glob("full/models/twin/*/*/*.safetensors")))
    new = scenes(Machine(1500, seed=99))["outer"][1]()
    assert predict(model, new, 12_000, 1470, Bearing.checked("6205")).predicted == "outer"
