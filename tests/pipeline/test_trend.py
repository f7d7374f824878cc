"""The target `trend`: the command's answer, with only new or changed files measured again."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from scipy.io import wavfile
from twin.machines import Machine

from bearingtwin.cli.main import main
from bearingtwin.errors import BearingtwinError
from bearingtwin.workflow import trend
from bearingtwin.workflow.config import load_config
from bearingtwin.workflow.plan import Plan


def planned(folder, settings):
    (folder / "config.yaml").write_text(f"trend: {json.dumps(settings)}")
    return Plan(load_config([folder / "config.yaml"]))


def test_the_target_gives_the_commands_answer_and_goes_on_past_bad_rows(tmp_path, monkeypatch, capsys):
    rows = ["asset,point,time,file,rpm,inspector"]
    for day in range(1, 13):
        machine = Machine(seconds=1, seed=day)
        signal = machine.sound() + max(0, day - 8) * machine.fault("outer")
        wavfile.write(tmp_path / f"{day}.wav", 12_000, signal.astype(np.float32))
        rows.append(f"pump,DE,2024-05-{day:02},{day}.wav,1750,Ann")
    (tmp_path / "route.csv").write_text("\n".join([*rows, "pump,DE,2024-05-20,lost.wav,1750,Ann"]))
    planned(tmp_path, {"sheet": "route.csv", "bearing": 6205})
    command = [sys.executable, "-m", "bearingtwin", "run", "trend"]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert "alarm 1, watch 0, stable 0" in finished.stdout
    assert "could not be read: 1" in finished.stdout

    monkeypatch.chdir(tmp_path)
    assert main(["trend", "--sheet", "route.csv", "--bearing", "6205", "--json"]) == 1
    (point,) = json.loads((tmp_path / "results/trend/trend.json").read_text())
    assert [point] == json.loads(capsys.readouterr().out)
    assert (point["state"], point["fault"], point["columns"]["inspector"]) == ("alarm", "outer", "Ann")
    assert "lost.wav" in (tmp_path / "results/trend.html").read_text()
    assert len((tmp_path / "results/trend/measurements.csv").read_text().splitlines()) >= 13


def test_new_and_changed_files_leave_the_other_batches_alone(tmp_path, monkeypatch):
    def arrive(day):
        for point in range(20):
            path = tmp_path / "plant" / f"point{point}" / f"{day}.wav"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(b"never read")
            os.utime(path, (day, day))

    def jobs():
        plan = planned(tmp_path, {"folders": ["plant"], "rpm": 1500})
        return {repr(trend.measurements(plan, path.stem)) for path in trend.trends(plan).inputs}

    monkeypatch.setattr(trend, "FILES_A_BATCH", 10)
    for day in range(20):
        arrive(day)
    first = jobs()
    assert len(first) > 15
    assert jobs() == first
    arrive(20)
    second = jobs()
    assert len(first - second) <= 1 <= len(second - first)
    replaced = tmp_path / "plant" / "point7" / "7.wav"
    replaced.write_bytes(b"other text")
    os.utime(replaced, (7, 7))
    assert len(second - jobs()) == 1


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, "set `sheet` or `folders`"),
        ({"folders": ["."]}, "give the speed"),
        ({"folders": ["lost"], "rpm": 1500}, "no folder .*lost"),
        ({"folders": ["."], "rpm": 1500, "unit": "V"}, "the unit 'V'"),
        ({"folders": ["."], "rpm": 1500, "machine": {"machine_class": "big"}}, "class 'big'"),
    ],
)
def test_settings_that_cannot_work_are_refused(tmp_path, settings, words):
    with pytest.raises(BearingtwinError, match=f"config: trend: .*{words}"):
        trend.trends(planned(tmp_path, settings))
