"""Within a task, each instant of a raw file plays one role, under whatever name, path or channel."""

import hashlib
import itertools
import random
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.io import savemat
from sheets import RATE, WINDOWS, findings, plan_of, rows, tables

from bearingtwin.datasets.catalogue import catalogue
from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import Recording
from bearingtwin.segments.cutting import write_segments
from bearingtwin.segments.settings import Cut, Windowing
from bearingtwin.segments.split import spans
from bearingtwin.segments.validation import split_in_time
from bearingtwin.studies.design import Design, Task
from bearingtwin.tables.signals import write_signal
from bearingtwin.training.inputs.computing import write_inputs
from bearingtwin.workflow.config import load_config
from bearingtwin.workflow.plan import Plan

HEADER = "file,rig,label,rpm,channel,series,bearing_id,bearing,sample_rate_hz"
RATES = {"X": RATE, "Y": RATE, "Z": 3 * RATE // 2}
CWRU = {"rig": "cwru", "fault_size": "0.021 in"}


@pytest.fixture(autouse=True)
def work_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BEARINGTWIN_DATA", raising=False)


def row(file, rig, label, channel="X", series="", bearing_id="", rpm=1800, seconds=(1, 1, 1)):
    """A row of the sheet. A file that is not there yet gets three channels of its own noise."""
    if not Path(file).exists():
        noise = np.random.default_rng(list(file.encode())).standard_normal
        savemat(
            file, {name: noise(int(RATES[name] * each)) for name, each in zip(RATES, seconds, strict=True)}
        )
    return f"{file},{rig},{label},{rpm},{channel},{series},{bearing_id},6205,{RATES[channel]}"


def instants(windows):
    """The reference: each window's file by the first letter of its name, and its first and last second."""
    return [
        (each["file"][0], each["start"] / RATES[each["channel"]], (each["stop"] - 1) / RATES[each["channel"]])
        for each in windows
    ]


def overlap(these, those):
    return any(
        a == b and first <= end and begin <= last for a, first, last in these for b, begin, end in those
    )


def assert_apart(plan, study="cross_rig", task=0):
    assert findings(plan, study) == []
    windows = {role: rows(table) for role, table in tables(plan, study, task).items()}
    for first, second in itertools.combinations(windows.values(), 2):
        assert not overlap(instants(first), instants(second))
    return windows


def public_task(source, target, study="cross_rig"):
    settings = {"cross_rig": {"tasks": [{"source": source, "target": target}]}}
    design = Plan(load_config([], settings)).study(study).design
    names = {**design.tasks[0].train, "test": design.tasks[0].test}
    return {
        role: {r.name: span for r, span in spans(design.cuts[name]).items()} for role, name in names.items()
    }


@pytest.mark.parametrize("study", ["cross_rig", "twin"])
def test_a_pooled_source_leaves_out_the_targets_recordings(study):
    used = public_task(CWRU, CWRU | {"load": 3}, study)
    assert set(used["source"]) == {"97", "98", "99", "209", "210", "211", "234", "235", "236"}
    assert used["target"] == dict.fromkeys(["100", "212", "237"], (0, 0.5))


def test_a_shared_healthy_recording_gives_each_role_a_stretch():
    used = public_task({"rig": "cwru", "fault_size": "0.007 in", "load": 3}, CWRU | {"load": 3})
    assert [each["100"] for each in used.values()] == [(0, 0.25), (0.25, 0.5), (0.5, 1)]
    assert (used["source"]["108"], used["target"]["212"]) == ((0, 0.5), (0, 0.5))


@pytest.mark.parametrize("target", [CWRU, CWRU | {"rpm": 1730}])
def test_a_source_that_lies_within_its_target_is_refused(target):
    with pytest.raises(BearingtwinError, match=r"the class inner would be trained on .* both use cwru/212"):
        public_task(CWRU | {"load": 3}, target)


@pytest.mark.parametrize("study", ["cross_rig", "sim_to_real", "twin"])
def test_the_default_studies_need_no_change(study):
    cuts = Plan(load_config()).study(study).design.cuts
    assert [name for name, cut in cuts.items() if cut.spans or "beside" in name] == []


def test_no_design_can_hold_a_leak():
    cut = Cut((Recording("a", "1", "inner", 900, None),), Windowing(**WINDOWS), "train", 10)
    cuts = {"early": cut, "late": replace(cut, side="test"), "all": replace(cut, side="whole")}
    Design(cuts, [Task("sound", "", {"real": "early", "other": "early"}, "late", {})], [])
    for train in ({"source": "all"}, {"source": "early", "target": "early"}, {"target": "late"}):
        with pytest.raises(BearingtwinError, match="both use a/1"):
            Design(cuts, [Task("leaks", "", train, "late", {})], [])


def test_a_copy_under_another_rig_is_the_same_file():
    sheet = [HEADER, row("h.mat", "a", "healthy"), row("i.mat", "a", "inner")]
    for name in "hi":
        shutil.copy(f"{name}.mat", f"{name} copy.mat")
    sheet += [row("h copy.mat", "b", "healthy")]
    assert_apart(plan_of([*sheet, row("j.mat", "b", "inner")]))
    with pytest.raises(BearingtwinError, match=r"a/i\.mat.* holds the same instants as b/i_copy"):
        plan_of([*sheet, row("i copy.mat", "b", "")]).study("cross_rig")


@pytest.mark.parametrize("resaved", [False, True])
def test_a_public_file_is_known_in_a_sheet(monkeypatch, tmp_path, resaved):
    Path("cwru").mkdir()
    sheet = [HEADER, row("h.mat", "b", "healthy"), row("cwru/212.mat", "b", "inner", channel="Y")]
    if resaved:
        monkeypatch.setenv("BEARINGTWIN_DATA", str(tmp_path))
    else:
        published = hashlib.sha256(Path("cwru/212.mat").read_bytes()).hexdigest()
        files = {replace(r, raw=published) if r.name == "212" else r: f for r, f in catalogue("cwru").items()}
        monkeypatch.setattr("bearingtwin.workflow.rigs.catalogue", lambda rig: files)
    design = plan_of(sheet, source=CWRU).study("cross_rig").design
    trained = design.cuts[design.tasks[0].train["source"]].recordings
    assert {each.name for each in trained if each.label == "inner"} == {"209", "210", "211"}


@pytest.mark.parametrize("files", [["i.mat", "i.mat"], ["i x.mat", "i z.mat"]])
def test_two_channels_under_one_series_are_split_at_one_instant(files):
    sheet = [HEADER, row("g.mat", "a", "healthy"), row("j.mat", "a", "inner"), row("h.mat", "b", "healthy")]
    sheet += [row(file, "b", "inner", channel, "run") for file, channel in zip(files, "XZ", strict=True)]
    for windows in list(assert_apart(plan_of(sheet)).values())[1:]:
        assert {each["channel"] for each in windows if each["file"][0] == "i"} == {"X", "Z"}


@pytest.mark.parametrize("series", ["", "run"])
def test_from_one_sensor_to_another_each_role_has_its_own_time(series):
    sheet = [HEADER]
    for label, channel in itertools.product(["healthy", "inner"], "XZ"):
        file = f"{label} {channel}.mat" if series else f"{label}.mat"
        sheet.append(row(file, "a", label, channel, series and label))
    source, target = ({"rig": "a", "where": {"channel": channel}} for channel in "XZ")
    windows = assert_apart(plan_of(sheet, source, target))
    assert [{each["channel"] for each in role} for role in windows.values()] == [{"X"}, {"Z"}, {"Z"}]


def test_channels_of_unequal_length_that_would_meet_stop_the_run():
    sheet = [HEADER, row("h.mat", "a", "healthy"), row("g.mat", "b", "healthy")]
    sheet += [row("i.mat", "a", "inner", "X", seconds=(4, 1, 1)), row("i.mat", "b", "inner", "Y")]
    assert [(each["file"], each["problem"]) for each in findings(plan_of(sheet))] == [("i.mat", "leak")]


def test_bearings_on_one_shaft_are_split_in_time_too():
    sheet = [HEADER, row("g.mat", "a", "healthy"), row("j.mat", "a", "inner"), row("h.mat", "b", "healthy")]
    sheet += [row("i.mat", "b", "inner", channel, bearing_id=channel) for channel in "XY"]
    windows = assert_apart(plan_of(sheet))
    assert {each["channel"] for each in windows["test"] if each["label"] == "inner"} == {"Y"}


def test_each_piece_of_a_series_keeps_its_own_label():
    labels = ["healthy", "inner", "healthy", "inner"]
    pieces = tuple(Recording("a", str(n), label, 900, None, series="run") for n, label in enumerate(labels))
    paths = [Path(f"{n}.parquet") for n in range(4)]
    for n, path in enumerate(paths):
        write_signal(path, np.arange(2000.0), RATE, file=str(n))
    write_segments(Path("cut"), Cut(pieces, Windowing(**WINDOWS), "test", {"healthy": 3, "inner": 4}), paths)
    assert Counter((each["file"], each["label"]) for each in rows(Path("cut"))) == {
        ("2", "healthy"): 3,
        ("3", "inner"): 4,
    }


def sim_to_real(*data_sets, **cases):
    cases = dict.fromkeys(["a", "b", "noise", "c", "d", "across_sizes"]) | cases
    counts = {"healthy": 10, "inner": 10, "outer": None, "ball": None}
    pairs = [{"real": {"rig": real}, "simulated": {"rig": simulated}} for real, simulated in data_sets]
    return {"data_sets": pairs, "windows": WINDOWS, "samples_per_class": counts, "cases": cases}


def test_a_measured_rig_that_stands_in_for_simulations_is_kept_from_the_real_one():
    sheet = [HEADER, *(row(f"{label}.mat", rig, label) for label in ("healthy", "inner") for rig in "ab")]
    section = sim_to_real(("a", "b"), b={"simulated": 4})
    with pytest.raises(BearingtwinError, match="data_sets: a: simulated: the class healthy"):
        plan_of(sheet, sim_to_real=section).study("sim_to_real")
    sheet += [row("g.mat", "b", "healthy"), row("j.mat", "b", "inner")]
    windows = assert_apart(plan_of(sheet, sim_to_real=section), "sim_to_real")
    assert {each["file"] for each in windows["simulated"]} == {"g.mat", "j.mat"}


def test_another_data_set_does_not_train_on_a_bearing_that_this_one_holds_out():
    sheet = [HEADER, row("h.mat", "a", "healthy"), row("h.mat", "b", "healthy"), row("k.mat", "b", "inner")]
    sheet += [row(f"{name}.mat", "a", "inner", bearing_id=name) for name in "ij"] + [
        row("j.mat", "b", "inner")
    ]
    section = sim_to_real(("a", "a_twin"), ("b", "b_twin"), across_sizes={"other": 4, "simulated": 0})
    plan = plan_of(sheet, sim_to_real=section)
    assert {each["file"] for each in assert_apart(plan, "sim_to_real")["other"]} == {"h.mat", "k.mat"}
    with pytest.raises(BearingtwinError, match="b_real and a_test would share a stretch"):
        plan.study("sim_to_real").design.refuse_search_leaks()
    Plan(load_config()).study("sim_to_real").design.refuse_search_leaks()


def test_a_search_validates_after_one_instant_in_all_channels():
    sheet = [HEADER, row("g.mat", "b", "healthy"), row("j.mat", "b", "inner"), row("h.mat", "a", "healthy")]
    sheet += [row("i.mat", "a", "inner", "X", seconds=(4, 4, 4)), row("i.mat", "a", "inner", "Z")]
    findings(plan := plan_of(sheet))
    table = tables(plan)["source"]
    write_inputs(Path("features"), table, plan.rigs.recordings("a"), "envelope_features", labelled=True)
    early, late = (
        list(itertools.compress(instants(rows(table)), side)) for side in split_in_time(Path("features"), 0.4)
    )
    assert not overlap(early, late)
    assert max(last for file, _, last in early if file == "i") < 1.2 <= min(t for f, t, _ in late if f == "i")


def random_sheet(chance):
    """Two rigs that draw on the same few files and their copies, in any channels, series and bearings."""
    sheet = {}
    for rig, (label, names) in itertools.product("ab", {"healthy": "fgh", "inner": "ijkl"}.items()):
        series, named = chance.choice(["", "", label]), chance.random() < 0.4
        for name in chance.sample(names, chance.randint(1, 3)):
            file = f"{name}{chance.choice(['', ' copy'])}.mat"
            for channel in chance.sample("XYZ", chance.choice([1, 1, 2])):
                bearing = label + (channel if series else chance.choice("12")) if named else ""
                sheet[rig, file, channel] = label, row(file, rig, label, channel, series, bearing)
    return sheet


def test_random_sheets_never_leak():
    for number, name in enumerate("fghijkl"):
        row(f"{name}.mat", "", "", seconds=(2 + number / 7, 2 + number / 7 - (name == "k"), 2 + number / 7))
        shutil.copy(f"{name}.mat", f"{name} copy.mat")
    outcomes = Counter()
    for seed in range(60):
        chance = random.Random(seed)
        sheet = random_sheet(chance)
        windows = {"train_share": chance.uniform(0.3, 0.7)}
        plan = plan_of([HEADER, *(line for _, line in sheet.values())], windows=windows)
        try:
            cuts = plan.study("cross_rig").design.cuts
        except BearingtwinError:
            files = [{file[0] for own, file, _ in sheet if own == rig} for rig in "ab"]
            assert files[0] & files[1], "rigs that share no file were refused"
            outcomes["refused"] += 1
            continue
        if problems := {each["problem"] for each in findings(plan)}:
            assert problems <= {"leak", "too short"}
            outcomes.update(problems)
            continue
        for each in assert_apart(plan)["source"]:
            assert each["label"] == sheet["a", each["file"], each["channel"]][0]
        outcomes["changed" if any("beside" in name for name in cuts) else "plain"] += 1
    assert outcomes["changed"] >= 15, outcomes
    assert outcomes["refused"], outcomes
