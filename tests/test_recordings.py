"""Channels, units, times, speeds and a sheet's own columns, from the sheet to the tables."""

import ast
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import toy
from scipy.io import savemat
from sheets import RATE, findings, plan_of, rows, tables
from toy import read_inputs

from bearingtwin.data import ingest, speeds
from bearingtwin.data.ingest import OwnFile
from bearingtwin.data.sheet import read_sheet
from bearingtwin.data.speeds import SpeedChannel
from bearingtwin.datasets.ingest import ingest_own
from bearingtwin.errors import BearingtwinError
from bearingtwin.features.extraction import extract
from bearingtwin.files import PACKAGE
from bearingtwin.recordings import Recording, Selection
from bearingtwin.segments.split import describe_split
from bearingtwin.tables.signals import SIGNAL, write_signal
from bearingtwin.tables.windows import read_speeds, read_windows
from bearingtwin.training.inputs.computing import compute, write_inputs
from bearingtwin.workflow.signals import recordings_table
from bearingtwin.workflow.windows import segments

SECONDS = 4
TIME = np.arange(SECONDS * RATE) / RATE
FILES = [("a", "healthy"), ("a", "inner"), ("b", "healthy"), ("b", "inner")]


@pytest.fixture(autouse=True)
def work_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_up(time):
    """From 600 to 1,800 r/min."""
    return 600 + 300 * time


def recorded(seed):
    noise = np.random.default_rng(seed).standard_normal((3, len(TIME))).astype(np.float32)
    turns = (600 * TIME + 150 * TIME**2) / 60
    return {
        "X": noise[0],
        "Y": noise[1],
        "Z": noise[2],
        "key": np.tanh(5 * np.sin(4 * np.pi * turns)),
        "speed": run_up(TIME) + noise[0],
    }


def sheet_of(titles, *cells):
    """Four files. The last of `cells` fills all further rows."""
    lines = [f"file;rig;label;sample_rate_hz;{titles}"]
    for seed, (rig, label) in enumerate(FILES):
        if not Path(f"{seed}.mat").exists():  # the header holds the time, so saving again changes the hash
            savemat(f"{seed}.mat", recorded(seed))
        lines.append(f"{seed}.mat;{rig};{label};{RATE};{cells[min(seed, len(cells) - 1)]}")
    return lines


@pytest.mark.parametrize("channels", ["Z, X", "z+x", "2|0"])
def test_each_window_holds_the_same_instants_of_all_its_channels(monkeypatch, channels):
    monkeypatch.setattr(ingest, "GROUP_ROWS", 3000)
    plan = plan_of(sheet_of("rpm;channel", f"900;{channels}"))
    assert findings(plan) == []
    table = tables(plan)["test"]
    assert read_windows(table).shape == (24, 2, 256)
    for row, window in zip(rows(table), read_windows(table), strict=True):
        signals = recorded(int(row["file"][0]))
        assert row["channel"] == "Z, X"
        assert np.array_equal(window, [signals[name][row["start"] : row["stop"]] for name in "ZX"])
    assert read_speeds(table).tolist() == [900] * 24
    with pytest.raises(BearingtwinError, match="reads one channel a recording, not 2"):
        compute("envelope_features", read_windows(table), RATE, 900, toy.BEARING)


def test_a_name_that_holds_a_plus_sign_is_one_channel():
    pd.DataFrame({"DE": recorded(0)["X"], "Z": recorded(0)["Y"], "DE+Z": recorded(0)["Z"]}).to_parquet("a")
    ingest_own(Path("signal"), OwnFile("a", Path("a"), "DE+Z", RATE), Path("hashes"))
    assert [each["name"] for each in SIGNAL.details(Path("signal"))["channels"]] == ["DE+Z"]


@pytest.mark.parametrize(
    ("channels", "speed", "cause"),
    [
        ("X, short", None, "X, short differ in length"),
        ("X, x", None, "names a channel twice"),
        ("X, W", None, "has no channel 'W'"),
        ("X", SpeedChannel("short", None), "lasts 4 s, but the speed in short lasts 1 s"),
        ("X", SpeedChannel("W", 1), "Name one in the sheet's column tacho"),
        ("X", SpeedChannel("Y", 1), "channel Y: the tacho channel holds no train"),
    ],
)
def test_channels_that_do_not_go_together_are_refused(channels, speed, cause):
    savemat("a.mat", recorded(0) | {"short": recorded(1)["X"][:RATE]})
    with pytest.raises(BearingtwinError, match=cause):
        ingest_own(
            Path("signal"), OwnFile("a.mat", Path("a.mat"), channels, RATE, speed=speed), Path("hashes")
        )
    assert not Path("signal").exists()


@pytest.mark.parametrize(
    ("titles", "cells", "tolerance"),
    [("rpm", "600-1800", 1e-3), ("speed_channel", "speed", 1e-3), ("tacho;pulses per turn", "key;2", 0.02)],
)
def test_each_window_has_the_speed_of_its_own_instants(monkeypatch, titles, cells, tolerance):
    monkeypatch.setattr(speeds, "PIECE_SAMPLES", 5000)
    plan = plan_of(sheet_of(f"channel;{titles}", f"X;{cells}"))
    assert findings(plan) == []
    assert plan.rigs.recordings("a")[0].rpm == pytest.approx(1200, abs=2)
    for table in tables(plan).values():
        middles = np.array([(row["start"] + row["stop"]) / 2 / RATE for row in rows(table)])
        turned = middles > 0.1  # a tacho tells the speed only once the shaft has made a turn
        np.testing.assert_allclose(read_speeds(table)[turned], run_up(middles[turned]), rtol=tolerance)


def test_beside_a_tacho_the_only_other_channel_is_the_signal():
    savemat("a.mat", {name: recorded(0)[name] for name in ("key", "X")})
    Path("sheet.csv").write_text(f"file,tacho,ppr,rate\na.mat,key,2,{RATE}")
    (row,) = read_sheet(Path("sheet.csv"))
    ingest_own(Path("signal"), OwnFile(row.file, row.path, None, RATE, speed=row.speed), Path("hashes"))
    assert SIGNAL.details(Path("signal"))["channel"] == "X"


def test_features_are_read_at_each_windows_speed():
    recording = Recording("a", "1", "outer", 1500, toy.BEARING, rpm_range=(1000, 2000))
    write_signal(Path("signal"), toy.vibration("outer"), 12000, file="1")
    table = toy.segments(Path("segments"), (recording,), [Path("signal")], "whole", 3)
    write_inputs(Path("features"), table, [recording], "envelope_features", labelled=True)
    assert read_speeds(table) == pytest.approx([1028, 1500, 1972], abs=1)
    for window, rpm, found in zip(
        read_inputs(table), read_speeds(table), read_inputs(Path("features")), strict=True
    ):
        np.testing.assert_allclose(
            found, extract(window[None], 12000, rpm, toy.BEARING, "envelope")[0], rtol=1e-6
        )


@pytest.mark.parametrize(
    ("titles", "cells", "stopped"),
    [
        ("rpm;channel", ["900;X,Y", "900;X"], [("0.mat", "channels")]),
        ("rpm;channel", ["900;X", "900;X", "900;X,Y"], [("2.mat", "channels")]),
        ("rpm;channel;tacho;ppr", ["600;X;key;1", "1800;X;key;2"], [("0.mat", "speed")]),
    ],
)
def test_the_data_check_stops_what_cannot_train_together(titles, cells, stopped):
    assert [(row["file"], row["problem"]) for row in findings(plan_of(sheet_of(titles, *cells)))] == stopped


def test_units_must_agree_only_where_the_level_counts():
    section = {
        "data_sets": [{"real": {"rig": "a"}, "simulated": {"rig": "a_twin"}}],
        "samples_per_class": {"healthy": 500, "inner": 500, "outer": None, "ball": None},
    }
    plan = plan_of(
        sheet_of("rpm;channel;bearing;unit", "900;X;6205;g", "900;X;6205;m/s²"), sim_to_real=section
    )
    assert findings(plan) == []
    assert [(row["file"], row["problem"]) for row in findings(plan, "sim_to_real")] == [("1.mat", "unit")]


def test_the_recordings_table_holds_all_that_the_sheet_says_and_a_note_cuts_nothing_again():
    def jobs(note):
        sheet = sheet_of("rpm;channel;Unit;time;Site", f"600-1800;X,Y;g;13.05.2024 14:30;{note}")
        findings(plan := plan_of(sheet))
        return recordings_table(plan.study("cross_rig")), segments(plan.study("cross_rig"), "b_test")

    (listed, cut), (listed_again, cut_again) = jobs("Hall 1"), jobs("Hall 2")
    assert (repr(listed) == repr(listed_again), repr(cut) == repr(cut_again)) == (False, True)
    listed_again.run()
    first = pd.read_parquet("results/cross_rig/full/recordings.parquet").iloc[0]
    expected = {"channel": "X, Y", "channels": 2, "unit": "g", "time": datetime(2024, 5, 13, 14, 30)}
    expected |= {"rpm": 1200, "lowest_rpm": 600, "highest_rpm": 1800, "Site": "Hall 2"}
    assert first[list(expected)].to_dict() == expected


PLANT = [
    Recording("a", "0", "healthy", 900, None, attributes={"Hall no.": "1", "use": "Yes"}),
    Recording("a", "1", "healthy", 900, None, attributes={"Hall no.": "2"}),
    Recording("a", "2", "inner", 900, None, attributes={"Hall no.": "1", "depth": "0,50", "use": "yes"}),
    Recording("a", "3", "inner", 900, None, attributes={"Hall no.": "2.0", "depth": "1"}),
    Recording("a", "4", "inner", 900, None),
]


@pytest.mark.parametrize(
    ("where", "picked"),
    [
        ({"hall_no": 2}, ["13"]),
        ({"Hall no.": [1, 2]}, ["02", "13"]),
        ({"depth": 0.5}, ["012"]),
        ({"use": True}, ["02"]),
        ({"depth": 1, "hall no": 2}, ["13"]),
    ],
)
def test_a_selection_picks_by_the_sheets_own_columns(where, picked):
    conditions = list(Selection.checked({"rig": "a", "where": where}).conditions())
    assert ["".join(r.name for r in each.pick(PLANT, ["healthy", "inner"])) for each in conditions] == picked
    assert len({each.name for each in conditions} - {"a"}) == len(picked)


@pytest.mark.parametrize(
    ("where", "cause"),
    [({"dept": 1}, "did you mean 'depth'"), ({"depth": 2}, "no recording with depth 2; it has 0.5, 1")],
)
def test_a_column_or_value_that_is_not_there_is_named(where, cause):
    with pytest.raises(BearingtwinError, match=cause):
        Selection.checked({"rig": "a", "where": where}).pick(PLANT, ["healthy", "inner"])


def test_a_label_names_its_faults():
    faults = [Recording("a", "1", label, 900, None).faults for label in ("inner+outer", "healthy", None)]
    assert faults == [("inner", "outer"), (), ()]


def test_a_split_can_be_chosen():
    def split(name, healthy):
        lines = [f"{n}.mat,b,900,{label},{n}" for n, label in enumerate([*["healthy"] * healthy, "IR", "IR"])]
        sheet = ["file,rig,rpm,label,bearing_id", "h.mat,a,900,healthy", "i.mat,a,900,IR", *lines]
        cuts = plan_of(sheet, windows={"split": name} if name else {}).study("cross_rig").design.cuts
        return describe_split(cuts["b_test"], [cuts["b_unlabelled"]])

    assert [split(name, 2) for name in (None, "in time", "By_Bearing")] == [
        "by bearing",
        "in time",
        "by bearing",
    ]
    assert split(None, 1) == "by bearing, but in time for healthy"
    with pytest.raises(BearingtwinError, match="b cannot be split by bearing for healthy"):
        split("by bearing", 1)


@pytest.mark.parametrize(("package", "above"), [("tables", "simulation"), ("data", "datasets")])
def test_a_package_does_not_import_one_above_it(package, above):
    nodes = [
        node for path in (PACKAGE / package).rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))
    ]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert [module for module in modules if module.startswith(f"bearingtwin.{above}")] == []


def test_simulations_have_one_channel():
    plan = plan_of(sheet_of("rpm;bearing;channel", "900;6205;X,Y"), source={"rig": "b_twin"})
    assert "2 channels, but is used with simulations" in findings(plan)[0]["detail"]


def test_the_units_that_a_file_states_are_used():
    signals = recorded(0)
    columns = {"acc (m/s²)": signals["X"], "speed [Hz]": signals["speed"] / 60, "key (V)": signals["key"]}
    pd.DataFrame(columns).to_parquet("a")
    ingest_own(
        Path("signal"), OwnFile("a", Path("a"), "acc", RATE, speed=SpeedChannel("speed", None)), Path()
    )
    footer = SIGNAL.details(Path("signal"))
    assert (footer["channels"][0]["unit"], round(footer["speed"]["highest_rpm"], -1)) == ("m/s2", 1800)
    with pytest.raises(BearingtwinError, match="is in V, not in r/min"):
        ingest_own(
            Path("signal"), OwnFile("a", Path("a"), "acc", RATE, speed=SpeedChannel("key", None)), Path()
        )
