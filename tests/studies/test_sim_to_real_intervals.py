"""Intervals over seeds and overlapping test windows, against closed forms and simulated coverage."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import stats

from bearingtwin.evaluation.intervals import crossed_interval, mean_interval, window_blocks
from bearingtwin.studies.sim_to_real.accuracies import Accuracies
from bearingtwin.studies.sim_to_real.design import COUNTS
from bearingtwin.studies.sim_to_real.figures import sim_to_real_figures
from bearingtwin.studies.sim_to_real.tables import _gains
from bearingtwin.tables.results import PREDICTIONS, RUNS
from bearingtwin.workflow.config import load_config


def windows(files, count, step, length=6):
    starts = np.tile(np.arange(count) * step, len(files))
    names = np.repeat(files, count)
    labels = [name[0] for name in names]
    return pd.DataFrame({"label": labels, "file": names, "start": starts, "stop": starts + length})


def interval(values, labels, blocks):
    groups = pd.DataFrame(values).T.groupby([labels, blocks])
    return crossed_interval(groups.sum().T, groups.size())


@pytest.mark.parametrize(
    ("count", "step", "blocks"), [(91, 1, 4), (8, 1, 2), (5, 1, 1), (20, 6, 5), (1, 1, 1)]
)
def test_a_block_is_four_windows_long_and_stays_within_its_file(count, step, blocks):
    table = windows(["a1", "a2"], count, step)
    table["block"] = window_blocks(table)
    assert table["block"].nunique() == 2 * blocks
    assert table["block"].is_monotonic_increasing
    assert (table.groupby("block")["file"].nunique() == 1).all()


def test_it_is_students_where_only_the_seeds_or_only_the_blocks_differ():
    values = np.random.default_rng(0).normal(size=6)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    for table in (np.tile(values, (6, 1)), np.tile(values, (6, 1)).T):
        assert interval(table, np.zeros(6), np.arange(6))[1:3] == pytest.approx(expected)


def test_a_class_that_is_always_wrong_adds_no_doubt_and_one_block_gives_no_interval():
    right, labels = np.tile([1, 1, 0, 0], (3, 1)), np.array([0, 0, 1, 1])
    assert interval(right, labels, np.arange(4))[:3] == (0.5, 0.5, 0.5)
    assert np.isnan(interval(right, labels, np.array([0, 0, 1, 2]))[1:]).all()


def test_it_covers_the_truth_where_seeds_alone_or_single_windows_do_not():
    random, table = np.random.default_rng(0), windows(["a1", "a2", "b1", "b2"], 91, 1)
    labels, blocks, covered = table["label"].to_numpy(), window_blocks(table).to_numpy(), []
    for _ in range(200):
        instants = random.normal(size=(4, 96))
        shared = np.lib.stride_tricks.sliding_window_view(instants, 6, axis=1).mean(2).ravel()
        values = shared + random.normal(0, 0.03, (8, 1)) + random.normal(0, 0.3, (8, len(shared)))
        estimates = (
            interval(values, labels, blocks),
            interval(values, labels, np.arange(len(shared))),
            mean_interval(pd.Series(values.mean(1))),
        )
        covered.append([each.low < 0 < each.high for each in estimates])
    by_block, by_window, by_seed = np.mean(covered, axis=0)
    print(f"coverage: {by_block} by block, {by_window} by window, {by_seed} by seed")
    assert max(by_window, by_seed) < 0.8 < 0.91 < by_block < 0.99


def test_a_gain_that_every_seed_owes_to_one_stretch_is_not_significant(tmp_path):
    table, predictions, runs = windows(["a1", "b1"], 91, 1), [], []
    for fold, wrong in (("x", 10), ("y", 20), ("z", 0)):
        for added, seed in np.ndindex(2, 3):
            predicted = table["label"].mask(table.index < wrong * (1 - added), "b")
            run = {"task": f"{fold}_{added}", "seed": seed}
            predictions.append(table.assign(**run, predicted=predicted))
            mix = dict.fromkeys(COUNTS, 0) | {"real_samples": 25, "simulated_samples": added}
            facts = {"data_set": fold, "other_data_set": "", "mixing": "calibrated" * added}
            runs.append(run | mix | facts | {"accuracy": (predicted == table["label"]).mean()})
    rest = {"method": "lenet", "recording": "r", "simulated": False, "confidence": 1.0}
    PREDICTIONS.write(tmp_path / "predictions.parquet", pd.concat(predictions).assign(**rest).to_dict("list"))
    _gains(tmp_path, pd.DataFrame(runs).assign(test_data="real"), Accuracies(tmp_path), "xyz")
    gains = pd.read_csv(tmp_path / "gains.csv", index_col="task")
    assert gains.loc["x_1", "low"] < 0 < gains.loc["x_1", "gain"] == pytest.approx(10 / 182, rel=1e-5)
    expected = stats.ttest_1samp(np.array([10, 20, 0]) / 182, 0).confidence_interval()
    assert gains.loc["all_folds_1", ["low", "high"]].tolist() == pytest.approx(expected, rel=1e-5)


def test_a_rig_without_labels_gets_no_learning_curve(tmp_path):
    known = {"task": "x_25", "seed": 0, "file": "a", "start": 0, "stop": 6, "predicted": "inner"}
    facts = {"data_set": "x", "other_data_set": "y", "mixing": "", **dict.fromkeys(COUNTS, 25)}
    for table in (RUNS, PREDICTIONS):
        columns = {name: pa.array([known.get(name)], kind) for name, kind in table.columns.items()}
        further = {name: [value] for name, value in facts.items() if table is RUNS}
        table.write(tmp_path / f"{table.kind}.parquet", pa.table(columns | further))
    settings = load_config(overrides={"plots": {"dpi": 50}}).settings
    sim_to_real_figures(tmp_path, tmp_path, settings.plots, settings.sim_to_real.cases, {"x": ["x_25"]})
    assert [path.name for path in tmp_path.glob("*.png")] == ["confusion.png"]
