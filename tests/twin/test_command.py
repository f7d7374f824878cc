"""`bearingtwin diagnose`, on files of textbook signals."""

import csv
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from scipy.io import savemat, wavfile
from twin.machines import Machine, scenes

from bearingtwin.bearings import Bearing
from bearingtwin.cli.main import main

BEARING = Bearing.checked("6205")
OPTIONS = ["--bearing", "6205", "--rpm", "1750"]


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    machine = Machine(seconds=5)
    for name in ("healthy", "inner", "outer"):
        wavfile.write(f"{name}.wav", 12_000, scenes(machine)[name][1]().astype(np.float32))
    (tmp_path / "broken.wav").write_bytes(b"RIFF")


def run(capsys, *arguments):
    status = main(["diagnose", *arguments])
    return status, *capsys.readouterr()


@pytest.mark.usefixtures("files")
def test_a_bad_file_hides_no_verdict_and_company_changes_none(capsys):
    status, out, err = run(capsys, "healthy.wav", "broken.wav", "inner.wav", *OPTIONS, "--json")
    healthy, broken, inner = json.loads(out)
    assert (status, healthy["verdict"], inner["verdict"], broken["error"]) == (1, "healthy", "inner", True)
    assert (inner["file"], inner["samples"], inner["sample_rate"]) == ("inner.wav", 60_000, 12_000)
    assert err.startswith("error: cannot read broken.wav")
    assert json.loads(run(capsys, "inner.wav", *OPTIONS, "--json")[1]) == [inner]


@pytest.mark.usefixtures("files")
def test_a_sheet_gives_each_file_its_speed_and_each_a_picture(capsys, tmp_path):
    (tmp_path / "sheet.csv").write_text("file,rpm,bearing\nouter.wav,1750,6205\nouter.wav,900,\n")
    status, out, _ = run(capsys, "--sheet", "sheet.csv", "--bearing", "6205", "--plot", "new/pictures")
    assert (status, [line.split()[1] for line in out.splitlines()]) == (0, ["outer", "inconclusive"])
    assert [path.read_bytes()[:4] for path in tmp_path.glob("new/pictures/*")] == [b"\x89PNG"] * 2
    assert "Bearing: not given" in run(capsys, "--sheet", "sheet.csv")[1].splitlines()[1]


@pytest.mark.usefixtures("files")
def test_catalogue_orders_need_no_cache_and_no_torch(tmp_path):
    arguments = [
        "diagnose",
        "outer.wav",
        "--bpfo",
        str(BEARING.bpfo),
        "--bpfi",
        str(BEARING.bpfi),
        "--rpm",
        "1750",
    ]
    code = f"import sys; from bearingtwin.cli.main import main; main({arguments}); print(*sys.modules)"
    environment = os.environ | {"BEARINGTWIN_CACHE": str(tmp_path / "cache")}
    verdict, modules = subprocess.check_output(
        [sys.executable, "-c", code], text=True, env=environment
    ).splitlines()
    assert not (tmp_path / "cache").exists()
    assert verdict.startswith("outer.wav: outer")
    assert not {"torch", "pandas", "matplotlib"} & set(modules.split())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (OPTIONS, "name the files"),
        (["a.wav", "--bearing", "6205"], "--rpm"),
        (["a.wav", "--rpm", "1750", "--balls", "9"], "--ball-diameter"),
        (["a.wav", "--rpm", "1750", "--bearing", "big"], "no designation"),
        (["a.wav", *OPTIONS, "--unit", "V"], "sensitivity"),
        (["a.wav", *OPTIONS, "--vanes", "0"], "vanes"),
        (["a.wav", "--rpm", "1750", "--bpfo", "3.6"], "both --bpfo and --bpfi"),
        (["a.wav", "--bearing", "6205", "--rpm", "-5"], "rpm must lie"),
    ],
)
def test_bad_options_give_one_message(arguments, words, capsys):
    status, out, err = run(capsys, *arguments)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert words in err


@pytest.mark.usefixtures("files")
def test_a_folder_gives_a_table_in_which_names_stay_text(capsys, tmp_path):
    for number in range(6):
        (tmp_path / f"={number}.wav").write_bytes((tmp_path / "outer.wav").read_bytes()[:100_000])
    status, out, _ = run(capsys, ".", *OPTIONS, "--csv", "--unit", "m/s2")
    rows = {row["file"]: row for row in csv.DictReader(out.splitlines())}
    assert (status, len(rows), rows["inner.wav"]["faults"]) == (1, 10, "inner")
    assert "'=0.wav" in rows
    assert float(rows["outer.wav"]["rms_g"]) == pytest.approx(
        float(rows["outer.wav"]["rms"]) / 9.80665, rel=1e-3
    )


@pytest.mark.parametrize("speed", [["--tacho", "tacho"], ["--rpm", "1400"]])
def test_every_live_channel_is_judged_at_the_speed_of_the_tacho(speed, capsys, tmp_path):
    machine = Machine(rpm=1610, seconds=3)
    channels = {"X": machine.sound(), "Y": 0 * machine.time, "Z": machine.sound() + machine.fault("outer")}
    savemat(tmp_path / "a.mat", channels | {"tacho": 5.0 * (machine.turns % 1 < 0.1)})
    (row,) = json.loads(
        run(capsys, str(tmp_path / "a.mat"), *OPTIONS[:2], *speed, "--rate", "12000", "--json")[1]
    )
    assert (row["verdict"], row["channels"], row["speed_source"]) == ("outer", ["X", "Z"], "measured")
    assert (row["findings"][0]["channel"], row["rpm"]) == ("Z", pytest.approx(1610, abs=1))
    assert row["note"].startswith("Y is dead")


@pytest.mark.usefixtures("files")
def test_a_rows_own_bearing_wins_over_the_options(capsys, tmp_path):
    rows = ["inner.wav;1750;;3,585;5,415", "inner.wav;1750;SKF 6305-2Z;;", "inner.wav;1750;;104,6;157,9"]
    (tmp_path / "sheet.csv").write_text("\n".join(["file;rpm;bearing;BPFO;BPFI", *rows]))
    status, out, _ = run(capsys, "--sheet", "sheet.csv", "--bearing", "6205", "--json")
    by_orders, by_designation, in_hertz = json.loads(out)
    assert (status, by_orders["verdict"], in_hertz["verdict"]) == (0, "inner", "inner")
    assert by_designation["bearing"].startswith("6305, a deep groove")
    assert json.loads(run(capsys, "--sheet", "sheet.csv", "--bearing", "6203", "--json")[1])[0] == by_orders
