import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io.wavfile
import yaml
from data.writers import RATE, WRITERS, times, vibration, workbook
from matplotlib.image import imread

from bearingtwin.cli.main import main
from bearingtwin.workflow.config import load_config
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.results import collect
from bearingtwin.workflow.signals import data_check

LABELS = ("healthy", "inner", "outer")


@pytest.fixture(autouse=True)
def work_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_init_needs_only_rows_to_plan_both_studies():
    assert main(["init", "new/folder"]) == 0
    config, sheet = Path("new/folder/config.yaml"), Path("new/folder/recordings.csv")
    assert collect(Plan(load_config([config])).study("cross_rig", "demo")).inputs
    with sheet.open("a") as file:
        file.writelines(f"{label}.wav,my_rig,{label},1500,6205\n" for label in LABELS)
    plan = Plan(load_config([config]))
    for study in ("cross_rig", "sim_to_real"):
        signals = data_check(plan.study(study)).inputs
        assert [signal.name for signal in signals] == [f"{label}.wav.parquet" for label in LABELS]


def test_init_never_overwrites(capsys):
    Path("config.yaml").write_text("mine")
    assert main(["init", "."]) == 0
    Path("recordings.csv").write_text("mine too")
    assert main(["init", "."]) == 1
    assert main(["init", "config.yaml"]) == 1
    assert [Path(name).read_text() for name in ("config.yaml", "recordings.csv")] == ["mine", "mine too"]
    assert "never overwrites" in capsys.readouterr().err


def test_inspect_shows_each_channel_and_goes_on_after_a_bad_file(capsys):
    noise = vibration(6000)
    sine = 2 * np.sin(2 * np.pi * 99.7 * times(noise))
    scipy.io.wavfile.write("a.wav", RATE, np.column_stack([sine, noise.clip(-1, 1)]))
    np.save("b.npy", noise)
    assert main(["inspect", "missing.csv", "a.wav", "b.npy"]) == 1
    out, err = capsys.readouterr()
    left = next(line.split() for line in out.splitlines() if "left" in line)
    assert left[:5] == ["0", "left", "12000", "6,000", "0.5"]
    assert float(left[6]) == pytest.approx(2**0.5, rel=0.01)
    assert "right: it is clipped" in out
    assert "not stated" in out
    assert "missing.csv" in err


def test_inspect_draws_a_picture():
    WRITERS["german.csv"](Path("$a$.csv"), vibration())
    assert main(["inspect", "$a$.csv", "--plot", "pictures"]) == 0
    assert imread("pictures/$a$.csv.png").std() > 0.05


def test_odd_names_own_classes_and_an_unlabelled_target_go_through_the_workflow():
    folder, source, target = Path("my {work} #1"), "Стенд {1} #a/b", "<script>"
    (folder / "da ta").mkdir(parents=True)
    files = {"da ta/正常 #1.csv": "Normal", "da ta/{n}.csv": "Cage $x$", "#new [1].csv": None}
    for seed, file in enumerate(files):
        WRITERS["german.csv"](folder / file, vibration(6000, seed))
    rows = [[file, source if label else target, label, 900] for file, label in files.items()]
    workbook(folder / "my sheet.xlsx", [["File", "Rig", "Label", "Speed"], *rows])
    study = {
        "classes": ["OK", "cage $X$"],
        "tasks": [{"source": {"rig": source}, "target": {"rig": target}}],
        "methods": ["ddatn"],
        "target_has_every_class": True,
        "seeds": 1,
        "source_windows_per_class": 6,
        "target_windows_per_class": 6,
        "training": {"steps": 2, "batch_size": 4},
        "adaptation": {"warm_up_steps": 1},
    }
    config = yaml.safe_dump({"recordings": "my sheet.xlsx", "cross_rig": study}, allow_unicode=True)
    (folder / "config.yaml").write_text(config, encoding="utf-8-sig", newline="\r\n")
    given = {path: path.read_bytes() for path in folder.rglob("*.*")}

    command = [sys.executable, "-m", "bearingtwin", "run", "cross_rig", "--directory", folder, "--cores", "1"]
    result = subprocess.run(command, capture_output=True, text=True)

    assert result.returncode == 0, result.stderr
    results = folder / "results" / "cross_rig" / "full"
    (run,) = pd.read_parquet(results / "runs.parquet").itertuples()
    assert (run.task, run.split, pd.isna(run.accuracy)) == (f"{source}_to_{target}", "in time", True)
    (verdict,) = pd.read_csv(results / "tables" / "predictions.csv").itertuples()
    assert verdict.file == "#new [1].csv"
    assert verdict.predicted in ("healthy", "cage $x$")
    assert list(results.glob("tsne/*/ddatn_seed_0.png"))
    assert all(path.read_bytes() == content for path, content in given.items())
