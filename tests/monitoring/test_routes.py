"""What a route's sheet may leave to the options, and how it may write its speeds and times."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.io import wavfile

from bearingtwin.cli.main import main
from bearingtwin.data.sheet import read_sheet
from bearingtwin.data.speeds import SpeedChannel
from bearingtwin.errors import BearingtwinError
from bearingtwin.monitoring.routes import files_in_sheet
from bearingtwin.twin.requests import Request


@pytest.fixture
def sheet(tmp_path):
    def written(text):
        (tmp_path / "route.csv").write_text(text, "utf-8")
        return tmp_path / "route.csv"

    return written


def speeds(path, **options):
    listed, bad = files_in_sheet(path, Request(Path(), **options))
    return [(each.request.rpm, each.request.speed) for each in listed], [each.problem for each in bad]


def test_the_options_give_the_speed_of_the_rows_that_have_none(sheet):
    path = sheet("file,rpm,tacho,ppr\na,900,,\nb,,,\nc,,key,\nd,,,8\n")
    key = SpeedChannel("key", 1)
    assert speeds(path) == ([(900, None), (None, key)], ["rpm is empty"] * 2)
    assert speeds(path, rpm=1500) == ([(900, None), (1500, None), (None, key), (1500, None)], [])
    tachos = [speed for _, speed in speeds(path, speed=SpeedChannel("2", 4))[0]]
    assert tachos == [None, SpeedChannel("2", 4), SpeedChannel("key", 4), SpeedChannel("2", 8)]


@pytest.mark.parametrize(
    "text", ["file\na\n", "Recording\n\nasset;point;file\nfan;DE;a\n", "Recording,May\nfile,rig\na,fan\n"]
)
def test_a_route_needs_no_column_of_speeds_but_a_study_does(sheet, text):
    assert speeds(sheet(text), rpm=1500) == ([(1500, None)], [])
    for read in (read_sheet, speeds):
        with pytest.raises(BearingtwinError, match="no column `rpm`"):
            read(sheet(text))


def test_a_speed_of_zero_is_a_stopped_machine_but_not_in_a_study(sheet, tmp_path, capsys):
    for name in "abc":
        wavfile.write(tmp_path / name, 8000, np.random.default_rng(0).normal(size=800).astype(np.float32))
    path = sheet("file;rpm\na;\nb;0,0 rpm\nc;0\n")
    assert main(["trend", "--sheet", str(path), "--rpm", "1500", "--json"]) == 0
    history = json.loads(capsys.readouterr().out)[0]["history"]
    assert ["stopped" in (each["skipped"] or "") for each in history] == [False, True, True]
    assert main(["diagnose", "--sheet", str(path), "--rpm", "1500"]) == 0
    first, *others = capsys.readouterr().out.splitlines()
    assert "at 1500 r/min" in first
    assert others == [
        f"{name}: inconclusive: The machine is stopped: its speed is given as 0" for name in "bc"
    ]
    with pytest.raises(BearingtwinError, match=r"(?s)row 2: rpm is empty.*row 4: rpm: '0' is not between"):
        read_sheet(path)


@pytest.mark.parametrize(
    ("cells", "times"),
    [
        ("45425.354 45426", ["2024-05-13 08:29:46", "2024-05-14 00:00:00"]),
        ("45425,375 45426,5", ["2024-05-13 09:00:00", "2024-05-14 12:00:00"]),
        ("45425 2024-05-14", ["2024-05-13 00:00:00", "2024-05-14 00:00:00"]),
        ("45425.5 45593.250", [45425.5, 45593.25]),
        ("12.125 45425.354", [12.125, 45425.354]),
    ],
)
def test_a_spreadsheets_dates_are_told_from_running_hours(sheet, cells, times):
    path = sheet("file;rpm;time\n" + "".join(f"{n}.wav;900;{cell}\n" for n, cell in enumerate(cells.split())))
    visits = [each.visit for each in files_in_sheet(path, Request(Path()))[0]]
    assert [str(each.time) if each.time else each.age for each in visits] == times


def test_a_name_with_accents_is_found_in_an_ascii_locale(sheet, tmp_path):
    (tmp_path / os.fsdecode("größe.wav".encode())).touch()
    code = "import sys, bearingtwin.data.sheet as s; assert s.read_sheet(sys.argv[1])[0].path.exists()"
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"}
    subprocess.run(
        [sys.executable, "-c", code, sheet("file,rpm\ngröße.wav,900\n")], env=ascii_only, check=True
    )
    command = [
        sys.executable,
        "-m",
        "bearingtwin",
        "trend",
        "--csv",
        "--sheet",
        sheet("file,rpm\ngröße.wav,900\n"),
    ]
    assert "größe.wav" in subprocess.run(command, env=ascii_only, capture_output=True).stdout.decode()
