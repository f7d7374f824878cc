"""From a sheet to windows, through the jobs that the workflow would run."""

import os
from pathlib import Path

import numpy as np
import pytest
from data.writers import RATE, frame, vibration
from hypothesis import given
from hypothesis import strategies as st
from toy import read_inputs

from bearingtwin.data import hashes
from bearingtwin.data.health import Health
from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import Recording
from bearingtwin.segments import cutting
from bearingtwin.segments.check import stop_on_faults
from bearingtwin.segments.settings import Cut, Windowing
from bearingtwin.segments.split import describe_split, sides
from bearingtwin.tables import signals
from bearingtwin.tables.recordings import DATA_CHECK
from bearingtwin.tables.windows import SEGMENTS
from bearingtwin.workflow.config import load_config
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.rigs import Rigs
from bearingtwin.workflow.signals import data_check, ingest_own
from bearingtwin.workflow.training import evaluate
from bearingtwin.workflow.windows import segments

WINDOWS = Windowing(samples=256, sample_rate_hz=RATE, train_share=0.5)
STUDY = "sim_to_real"
CHECK = Path("results", STUDY, "full", "data_check.parquet")


@pytest.fixture(autouse=True)
def work_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plan_of(rows, header="file,label,bearing_id,sample_rate_hz,series"):
    """Of a study on the rig `pump`. A file that is not there yet gets noise of its own."""
    for seed, file in enumerate(row.split(",")[0] for row in rows):
        if not Path(file).exists():
            np.save(file, vibration(seed=seed))
    lines = [f"rig,rpm,bearing,{header}", *(f"pump,900,6203,{row}" for row in rows)]
    Path("sheet.csv").write_text("\n".join(lines))
    study = {
        "data_sets": [{"real": {"rig": "pump"}, "simulated": {"rig": "pump_twin"}}],
        "windows": WINDOWS.model_dump(),
        "samples_per_class": {"healthy": 10, "inner": 10, "outer": None, "ball": None},
        "cases": dict.fromkeys(["noise", "c", "d", "across_sizes"])
        | {"a": {"real": 4}, "b": {"simulated": 4}},
    }
    settings = {
        "recordings": "sheet.csv",
        "sim_to_real": study,
        "simulated_rigs": {"cwru_twin": {"samples": 1}},
    }
    return Plan(load_config([], settings))


def ingest_job(plan, signal):
    return ingest_own(plan, signal.parent.name, signal.stem)


def checked(plan):
    """The problems of each file."""
    job = data_check(plan.study(STUDY))
    for signal in job.inputs:
        ingest_job(plan, signal).run()
    job.run()
    return {(row["file"], row["problem"]): row["stops"] for row in DATA_CHECK.read(CHECK).to_pylist()}


def windows(plan, use):
    segments(plan.study(STUDY), f"pump_{use}").run()
    return SEGMENTS.read(plan.study(STUDY).segments_path(f"pump_{use}")).to_pandas()


def test_every_fault_is_reported_by_file_and_the_grave_ones_stop_the_run():
    x = vibration(6000, seed=99)
    np.save("good.npy", x)
    np.savetxt("copy.txt", 9.81 * x[:5000], "%.4f")
    np.save("nan.npy", np.where(np.arange(3000) == 70, np.nan, vibration(seed=98)))
    frame(vibration(seed=97)).drop(range(1000, 1010)).to_csv("gap.csv", index=False)
    np.save("constant.npy", np.full(3000, 2.5))
    np.save("short.npy", vibration(400, seed=96))
    np.save("clipped.npy", vibration(seed=95).clip(-2, 2))
    np.save("dropout.npy", np.r_[vibration(seed=94), np.zeros(2500), vibration(seed=93)])
    faulty = ["copy.txt", "nan.npy", "gap.csv", "constant.npy", "short.npy", "clipped.npy", "dropout.npy"]
    rows = ["good.npy,ok,,12000", *(f"{file},IR,,12000" for file in faulty), "typo.npy,iner,,12000"]
    assert checked(plan_of(rows)) == {
        ("copy.txt", "duplicate"): True,
        ("nan.npy", "NaN"): True,
        ("gap.csv", "gap"): True,
        ("constant.npy", "constant"): True,
        ("short.npy", "too short"): True,
        ("clipped.npy", "clipping"): False,
        ("dropout.npy", "dropout"): False,
        ("typo.npy", "left out"): False,
    }
    with pytest.raises(BearingtwinError, match=r"(?s)constant\.npy.*same recording as good\.npy.*short\.npy"):
        stop_on_faults(CHECK)


def test_a_rate_or_level_that_gives_away_the_class_is_only_reported():
    np.save("quiet.npy", vibration(12_000, seed=50) / 10)
    found = checked(plan_of(["quiet.npy,healthy,,48000", "a.npy,inner,,12000", "b.npy,inner,,12000"]))
    assert found == {
        (f"{name}.npy", problem): False for name in ("quiet", "a", "b") for problem in ("rate", "level")
    }
    stop_on_faults(CHECK)


def test_sound_recordings_give_no_finding():
    assert checked(plan_of(["a.npy,healthy,,12000", "b.npy,inner,,12000", "c.npy,inner,,12000"])) == {}


def test_bearings_stay_on_one_side_and_a_lone_one_is_split_in_time():
    rows = ["h.npy,healthy,H", "a1.npy,inner,A", "b1.npy,inner,B", "a2.npy,inner,A", "b2.npy,inner,b"]
    checked(plan := plan_of([f"{row},12000" for row in rows]))
    train, test = windows(plan, "real"), windows(plan, "test")
    assert set(train["file"]) == {"h.npy", "a1.npy", "a2.npy"}
    assert set(test["file"]) == {"h.npy", "b1.npy", "b2.npy"}
    assert train.query("file == 'h.npy'")["stop"].max() <= test.query("file == 'h.npy'")["start"].min()
    assert test.query("file == 'b1.npy'")["start"].min() == 0
    job = evaluate(plan.study(STUDY), "lenet", "0", "pump_a")
    assert "'split': 'by bearing, but in time for healthy'" in repr(job.calls)


def cut_of(specimens, side):
    recordings = [
        Recording("pump", str(n), label, 900, None, bearing_id=name)
        for n, (label, name) in enumerate(specimens)
    ]
    return Cut(tuple(recordings), WINDOWS, side, 10)


@given(
    st.lists(st.tuples(st.sampled_from(["healthy", "inner", "outer"]), st.sampled_from("ABCDE")), min_size=1)
)
def test_the_split_is_called_by_bearing_only_where_it_is(specimens):
    train, test = cut_of(specimens, "train"), cut_of(specimens, "test")
    whole, said = sides(test), describe_split(test, [train])
    trained = {each.bearing_id for each in test.recordings if whole.get(each) != "test"}
    for label in {label for label, _ in specimens}:
        members = [each for each in test.recordings if each.label == label]
        assert {whole.get(each) for each in members} in ({None}, {"train", "test"})
        leaks = any(each.bearing_id in trained for each in members if whole.get(each) != "train")
        assert not leaks or said == "in time" or label in said


def test_a_held_out_bearing_that_another_selection_trains_on_is_refused():
    with pytest.raises(BearingtwinError, match="bearing B of pump would be both trained and tested on"):
        describe_split(cut_of([("inner", "A"), ("inner", "B")], "test"), [cut_of([("inner", "B")], "train")])


def test_each_unlabelled_recording_is_predicted_and_nothing_real_trains():
    checked(plan := plan_of(["h.npy,healthy,,12000", *(f"{n}.npy,,,12000" for n in range(3))]))
    test = windows(plan, "test")
    assert test[test["label"].isna()]["file"].value_counts().to_dict() == {f"{n}.npy": 10 for n in range(3)}
    assert set(test["label"].dropna()) == {"healthy"}
    assert list(plan.study(STUDY).tasks) == ["pump_4simulated"]


def test_the_twin_has_the_rigs_bearing_and_speeds():
    Path("sheet.csv").write_text("file,rig,rpm,bearing\na,pump,900,6203\nb,pump,1500,6203\nc,fan,900,\n")
    rigs = Rigs({}, Path("sheet.csv"), load_config().settings.rig_twin)
    twins = [rigs.simulation(each.name) for each in rigs.recordings("pump_twin")]
    assert {(twin.bearing.balls, twin.nominal_rpm) for twin in twins} == {(8, 900), (8, 1500)}
    with pytest.raises(BearingtwinError, match="needs the bearing of the rig fan"):
        rigs.recordings("fan_twin")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a,cwru,900", "row 2: the name cwru is taken"),
        ("a,,900", "row 2: rig is empty"),
        ("a,pump,900\n./a,pump,1200", "row 3: ./a is listed twice"),
        ("a,pump,900,IR,s\nb,pump,900,OR,s", "row 3: the pieces of the series s need one label"),
    ],
)
def test_a_sheet_that_makes_no_rig_is_refused(rows, cause):
    Path("sheet.csv").write_text(f"file,rig,rpm,label,series\n{rows}")
    with pytest.raises(BearingtwinError, match=cause):
        Rigs({}, Path("sheet.csv"))


def test_a_file_is_hashed_again_only_once_it_has_changed(monkeypatch):
    monkeypatch.setattr(hashes, "SETTLED_NS", -1)
    hashed = []
    monkeypatch.setattr(hashes, "sha256", lambda path, real=hashes.sha256: hashed.append(path) or real(path))
    rows = ["a.npy,healthy,,12000", "b.npy,inner,,12000"]

    def job(rows):
        plan = plan_of(rows)
        return ingest_job(plan, min(data_check(plan.study(STUDY)).inputs))

    first, status = job(rows), Path("a.npy").stat()
    assert job(rows[::-1]) == first
    assert sorted(path.name for path in hashed) == ["a.npy", "b.npy"]
    np.save("a.npy", vibration(seed=7))  # of the same size, in the same inode, and with the same time stamp
    os.utime("a.npy", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert job(rows).versions != first.versions


@pytest.mark.parametrize("rate", [5000, RATE, 44_100, 51_200])
def test_a_long_recording_gives_the_same_windows_piece_by_piece(monkeypatch, rate):
    monkeypatch.setattr(signals, "GROUP_ROWS", 7000)
    x = vibration(120_000)
    x[:60_000] = np.nan  # the training side, which must not reach a test window
    signals.write_signal(Path("x.parquet"), x, rate, file="x")
    cut, tables = cut_of([("inner", None)], "test"), [Path("whole.parquet"), Path("pieces.parquet")]
    for table, limit in zip(tables, [10**9, 0], strict=True):
        monkeypatch.setattr(cutting, "MAX_WHOLE_SAMPLES", limit)
        cutting.write_segments(table, cut, [Path("x.parquet")])
    whole, pieces = map(read_inputs, tables)
    np.testing.assert_allclose(pieces, whole, atol=0.01 * whole.std(), equal_nan=False)


@given(st.lists(st.lists(st.sampled_from([-2.0, 0.5, 3.0, 1e6, np.nan]), max_size=9), min_size=1))
def test_measuring_in_blocks_equals_measuring_the_whole(blocks):
    health, blocks = Health(), [*blocks, [1.0]]
    whole = np.concatenate(list(health.watch(map(np.float32, blocks)))).astype(float)
    finite = whole[np.isfinite(whole)]
    assert (health.mean, health.rms) == pytest.approx((finite.mean(), finite.std()), abs=1e-6)
    assert (health.at_lowest, health.at_highest) == (sum(finite == finite.min()), sum(finite == finite.max()))
    assert (health.missing, health.first_missing) == (len(whole) - len(finite), np.isnan(whole).argmax())
