"""The Python API without Snakemake."""

import inspect
import re
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
import toy
from projects import ROOT
from torch import nn

import bearingtwin
from bearingtwin import BearingtwinError, Model, Scores, load_windows, train

MINE = runpy.run_path(str(ROOT / "docs" / "examples" / "mine.py"))


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("notebook"), ["file,rig,label,rpm,bearing,sample_rate_hz"]
    for seed, (rpm, label) in enumerate((rpm, label) for rpm in (1200, 1500) for label in toy.CLASSES):
        np.save(folder / f"{seed}.npy", toy.vibration(label, rpm, seed=seed))
        rows.append(f"{seed}.npy,pump,{label},{rpm},6205,12000")
    (folder / "sheet.csv").write_text("\n".join(rows))
    (folder / "config.yaml").write_text("recordings: sheet.csv\ncross_rig: {source_windows_per_class: 12}")
    return folder / "config.yaml"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def windows(config):
    speeds = {"source": 1200, "target": 1500, "test": 1500}
    return [load_windows("pump", role, rpm=rpm, config=config) for role, rpm in speeds.items()]


def test_windows_are_a_data_set_of_the_files_own_samples(config, windows):
    _, target, test = windows
    inputs, labels = next(iter(torch.utils.data.DataLoader(test, batch_size=len(test))))
    assert (inputs.shape, labels.bincount().tolist()) == ((150, 1, 2048), [50] * 3)
    last = test.trace.to_pylist()[-1]
    raw = np.load(config.parent / last["file"])[last["start"] : last["stop"]]
    np.testing.assert_allclose(inputs[-1, 0], (raw - raw.mean()) / raw.std(), atol=1e-4)
    assert set(target.labels.tolist()) == {-1}
    assert max(target.trace["stop"].to_pylist()) <= min(test.trace["start"].to_pylist())
    assert load_windows("pump", "test", input="orders", per_class=2, config=config).inputs.shape == (
        6,
        3,
        256,
    )
    assert {path.name for path in Path().iterdir()} <= {".snakemake"}  # which remembers the files' hashes


def test_the_docs_example_learns_and_every_parameter_moves(windows):
    source, target, test = windows
    made = []

    class DANN(MINE["DANN"]):
        def __init__(self, model):
            super().__init__(model)
            made.append((self, [each.detach().clone() for each in self.parameters()]))

    threads = torch.get_num_threads()
    model = train(
        source, target, method=DANN, network=MINE["CNN"], steps=60, batch_size=16, learning_rate=0.005
    )
    method, before = made[-1]
    assert not any(torch.equal(old, new) for old, new in zip(before, method.parameters(), strict=True))
    assert Scores().add(model, source, test) > 0.9
    assert torch.get_num_threads() == threads
    model.save("mine.safetensors")
    assert Scores().add(Model.load("mine.safetensors", MINE["CNN"]), source, test) > 0.9


def test_predictions_of_any_kind_go_into_the_studys_tables(windows):
    (source, _, test), scores = windows, Scores()
    guesses = test.labels.clamp(max=1)
    kinds = {
        "indices": guesses,
        "names": [test.classes[i] for i in guesses],
        "logits": 3 * torch.eye(3)[guesses] - 1,
    }
    for method, predictions in kinds.items():
        assert scores.add(predictions, source, test, method) == pytest.approx(2 / 3)
    assert re.search(r"names +\| \*\*66.7", scores.write("mine"))
    table = pd.read_csv("mine/tables/table5.csv")
    assert set(table["task"]) == {"pump_1200rpm_to_pump_1500rpm", "average"}
    assert Scores("mine").runs["method"].tolist() == list(kinds)
    for cause, call in {
        "already": lambda: scores.add(guesses, source, test, "names"),
        "each of the 150 windows": lambda: scores.add(guesses + 5, source, test, "other"),
    }.items():
        with pytest.raises(BearingtwinError, match=cause):
            call()


def test_leaks_and_mismatches_are_refused(config, windows):
    source, target, test = windows
    pooled = load_windows("pump", "source", config=config)
    for cause, call in {
        "would share a stretch": lambda: train(pooled, target, method="ddc"),
        "share a stretch": lambda: Scores().add(test.labels, test, test, "mine"),
        "adapts to a target": lambda: train(source, method="ddatn"),
        "a label for each window": lambda: train(target),
        "did you mean 'ddatn'": lambda: train(source, target, method="ddatm"),
        "did you mean 'steps'": lambda: train(source, step=3),
        "a subclass of Method": lambda: train(source, method=nn.Linear),
        "holds spectrum": lambda: train(
            source, load_windows("pump", "target", input="spectrum", config=config)
        ),
    }.items():
        with pytest.raises(BearingtwinError, match=cause):
            call()


@pytest.mark.parametrize("name", bearingtwin.__all__)
def test_each_common_name_imports_and_is_in_the_manual(name):
    assert inspect.getdoc(getattr(bearingtwin, name))
    assert re.search(rf"`{name}\b", (ROOT / "docs" / "python.md").read_text())
