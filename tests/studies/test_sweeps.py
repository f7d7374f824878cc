"""Sweeps, the kinds of task, and the benchmark, run through the jobs that the workflow would run."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from bearingtwin.errors import BearingtwinError
from bearingtwin.evaluation.rankings import ranking
from bearingtwin.evaluation.scoring import scores
from bearingtwin.reporting.formats import percent
from bearingtwin.segments.cutting import with_noise
from bearingtwin.workflow import results, signals, training, windows
from bearingtwin.workflow.config import load_config
from bearingtwin.workflow.plan import Plan

LOADS = {"rig": "cwru", "fault_size": "0.007 in", "load": [0, 1, 2]}
NO_SWEEPS = dict.fromkeys(["cwru_twin", "demo_source", "demo_target", "demo_twin", "four_states"])


@pytest.fixture(autouse=True)
def empty_machine(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BEARINGTWIN_DATA", raising=False)
    monkeypatch.setenv("BEARING_DATASETS_ROOT", str(tmp_path))


def study_of(name="cross_rig", recordings=None, **section):
    return Plan(
        load_config([], {name: section, "simulated_rigs": NO_SWEEPS, "recordings": recordings})
    ).study(name)


def jobs(name="cross_rig", **section):
    """The folder of each training job, and all that Snakemake knows it by."""
    study = study_of(name, **section)
    return {
        study.models(*each): repr(training.train(study, each[0], str(each[1]), each[2]))
        for each in study.grid()
    }


SMALL = {"tasks": [{"source": LOADS, "target": LOADS}], "methods": ["source_only", "dann"], "seeds": 1}


@pytest.mark.parametrize(
    ("before", "after", "added"),
    [
        ({}, {"training": {"learning_rate": [0.001, 0.01]}}, 2),
        ({"snr_db": [None, 0]}, {"snr_db": [None, 6, 0]}, 2),
        ({}, {"windows": {"samples": [2048, 1024]}, "training": {"input": ["time", "orders"]}}, 6),
        ({}, {"adaptation": {"trade_off": [1, 0.1]}}, 1),
        ({}, {"variants": {"plain": None, "short": {"training": {"steps": [5, 10]}}}}, 4),
        (
            {"method_settings": {"dann": {"trade_off": 2}}},
            {"method_settings": {"dann": {"trade_off": [2, 3]}}},
            1,
        ),
        ({}, {"sweep": {"adaptation.bandwidths": [[0.25, 0.5, 1, 2, 4], [1]]}}, 1),
    ],
)
def test_a_further_value_trains_only_that_value(before, after, added):
    old, new = jobs(**SMALL, **before), jobs(**SMALL, **after)
    assert old.items() < new.items()
    assert len(new) == len(old) + added
    assert Path("work/cross_rig/full/models/dann/seed_0/group1_part1") in new


def test_the_benchmarks_values_may_come_in_any_order():
    only = {"suites": {"cross_rig": None, "paderborn": None}, "variants": None, **SMALL}
    only["classes"] = list(toy.CLASSES)
    old, new = (jobs("benchmark", **only, training={"steps": steps}) for steps in (20, [10, 20]))
    assert old.items() < new.items()


@pytest.mark.parametrize(
    ("section", "cause"),
    [
        ({"training": {"steps": [5, 0]}}, "training.steps: Input should be greater"),
        ({"training": {"steps": [5, 5]}}, "none twice"),
        ({"training": {"steps": []}}, "one value or more"),
        ({"variants": {"a": {"trainig": {}}}}, "did you mean 'training'"),
        ({"variants": ["a"]}, "give each a name"),
        ({"sweep": {"training.stepz": [1]}}, "did you mean 'steps'"),
        ({"training": {"steps": [*range(1, 99)], "batch_size": [*range(2, 99)]}}, "limit of 200"),
    ],
)
def test_a_faulty_sweep_is_named(section, cause):
    with pytest.raises(BearingtwinError, match=cause):
        study_of(**section)


@pytest.mark.parametrize(("grid", "runs"), [("standard", (12 * 27 + 36 * 6) * 3), ("full", None)])
def test_the_benchmark_holds_its_suites_and_skips_one_without_data(grid, runs):
    study = study_of("benchmark", grid=grid)
    assert {study.columns(method, block)["suite"] for method, _, block in study.grid()} == {
        "cwru_loads",
        "cross_rig",
    }
    total = sum(len(study.blocks[block]) for _, _, block in study.grid())
    assert total == runs if runs else total > 50_000
    assert "paderborn was skipped" in study.tables(Path()).arguments[-1][0]
    test = study.design.cuts[study.design.tasks[0].test]
    assert [each.name for each in test.recordings if each.label == "ball 0.014 in"] == ["186"]


@pytest.mark.parametrize(
    ("sources", "name", "loads"),
    [
        ("pooled", "cwru_0.007in_load1+load2_to_cwru_0.007in_load0", [{1, 2}]),
        ("multiple", "cwru_0.007in_load1_and_load2_to_cwru_0.007in_load0", [{1}, {2}]),
    ],
)
def test_sources_train_together_without_the_target(sources, name, loads):
    design = study_of(tasks=[{"source": LOADS, "target": LOADS, "sources": sources}]).design
    cuts = [design.cuts[cut] for role, cut in design.tasks[0].train.items() if role != "target"]
    assert (len(design.tasks), design.tasks[0].name) == (3, name)
    assert [{each.load for each in cut.recordings} for cut in cuts] == loads
    assert sum(cut.counts["inner"] for cut in cuts) == 200


def test_a_suite_runs_from_files_to_a_papers_tables():
    rows = ["file,rig,label,rpm,sample_rate_hz"]
    for seed, (rpm, label) in enumerate((rpm, label) for rpm in (1200, 1500, 1800) for label in toy.CLASSES):
        np.save(f"{seed}.npy", toy.vibration(label, rpm, seconds=0.5, seed=seed))
        rows.append(f"{seed}.npy,lab,{label},{rpm},12000")
    Path("sheet.csv").write_text("\n".join(rows))
    lab = {"rig": "lab", "rpm": [1200, 1500, 1800]}
    suite = {
        "classes": ["healthy", "inner"],
        "target_classes": list(toy.CLASSES),
        "tasks": [{"source": lab, "target": lab, "sources": "multiple"}],
        "methods": ["group_dro", "osbp"],
        "adaptation": {"trade_off": [1, 0.5]},
        "training": {"steps": 12, "batch_size": 8, "network": "cnn", "network_settings": {"filters": 2}},
        "windows": {"samples": 256},
        "snr_db": 10,
    }
    suites = {"cwru_loads": None, "cross_rig": None, "paderborn": None, "open": suite}
    counts = {"source_windows_per_class": 8, "target_windows_per_class": 8}
    plan = Plan(
        load_config([], {"recordings": "sheet.csv", "benchmark": {"suites": suites, "seeds": 1, **counts}})
    )
    study = plan.study("benchmark")
    for signal in signals.data_check(study).inputs:
        signals.ingest_own(plan, signal.parent.name, signal.stem).run()
    for cut in study.design.cuts:
        windows.segments(study, study.segments_path(cut).stem).run()
    for method, seed, block in study.grid():
        for step in (training.train, training.evaluate):
            step(study, method, str(seed), block).run()
    for step in (
        signals.data_check,
        signals.recordings_table,
        results.collect,
        results.tables,
        results.provenance,
    ):
        step(study).run()

    runs = pd.read_parquet(study.results / "runs.parquet")
    assert runs.groupby(["method", "adaptation_trade_off"], dropna=False).size().tolist() == [3, 3, 3]
    assert set(runs[["suite", "network", "input"]].itertuples(index=False, name=None)) == {
        ("open", "cnn", "time")
    }
    assert (runs.loc[runs["method"] == "group_dro", "h_score"] == 0).all()
    predictions = pd.read_parquet(study.results / "predictions.parquet")
    right = predictions["predicted"] == predictions["label"].replace("outer", "unknown")
    keys = ["setup", "method", "task"]
    assert (
        right.groupby([predictions[key] for key in keys]).mean().to_dict()
        == runs.set_index(keys)["accuracy"].to_dict()
    )
    assert re.search(r"\| 0.5 +\| osbp", (study.results / "summary.md").read_text())
    latex = (study.results / "tables" / "open_tasks.tex").read_text()
    assert all(
        each in latex for each in (r"\toprule", r"\textbf{", r"lab\_1500rpm\_and\_1800rpm\_to\_lab\_1200rpm")
    )
    assert pd.read_csv(study.results / "tables" / "open_pairs.csv")["p"].notna().all()


@given(st.lists(st.tuples(st.sampled_from("abcx"), st.sampled_from(["a", "b", "c", "unknown"])), min_size=1))
def test_macro_f1_is_scikit_learns(pairs):
    labels, predicted = zip(*pairs, strict=True)
    meant = [label.replace("x", "unknown") for label in labels]
    expected = f1_score(meant, predicted, labels=sorted(set(meant)), average="macro")
    assert scores(labels, predicted, "abc")["macro_f1"] == pytest.approx(expected)


def test_open_set_scores():
    found = scores("aabxxyy", ["a", "b", "b", "unknown", "a", "a", "b"], "ab")
    assert (found["known_accuracy"], found["unknown_accuracy"], found["h_score"]) == (0.75, 0.25, 0.375)


def test_noise_has_its_ratio_at_any_level():
    clean = np.sin(np.arange(50_000) / 7) * np.array([[1e-3], [50]]) + 3
    noise = with_noise(clean, -4, np.random.default_rng(0)) - clean
    assert 10 * np.log10(clean.var(1) / noise.var(1)) == pytest.approx(-4, abs=0.1)


def test_halves_go_up_and_zero_has_no_sign():
    assert [percent(each) for each in (0.5625, 0.0115, 0.9995, -0.0001)] == ["56.3", "1.2", "100.0", "0.0"]


def test_tests_within_one_rig_find_a_real_gain_and_seldom_a_false_one():
    random, tasks = np.random.default_rng(0), [(a, b) for a in "0123" for b in "0123" if a != b]

    def p_value(gain):
        luck = dict(zip("0123", random.normal(0, 0.02, 4), strict=True))
        rows = [
            (a + b, a, b, "rig", method, 0.8 + (method == "new") * (gain + luck[b] + random.normal(0, 0.01)))
            for a, b in tasks
            for method in ("old", "new")
        ]
        runs = pd.DataFrame(
            rows, columns=["task", "source", "target", "source_bearing", "method", "accuracy"]
        )
        return ranking(runs, {"old": [0], "new": [1]}).pairs["p"][0]

    assert p_value(0.1) < 0.05
    assert sum(p_value(0) < 0.05 for _ in range(20)) <= 3
