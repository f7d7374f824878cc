"""By how much one set of runs beats another, and whether chance could explain it."""

import pandas as pd
import pyarrow.compute as pc
import pyarrow.parquet as pq

from bearingtwin.data.labels import UNKNOWN_CLASS
from bearingtwin.evaluation.intervals import Estimate, crossed_interval, window_blocks
from bearingtwin.reporting.facts import StudyFacts

_WINDOW = ["label", "file", "start", "stop"]


def paired_lead(study: StudyFacts, first: pd.DataFrame, second: pd.DataFrame) -> Estimate:
    """Return the first runs' mean accuracy minus the second's, paired by seed and by test window.

    Both are rows of runs.parquet with the same seeds and the same test windows. Each task counts alike. The
    interval covers the seeds and the test windows, and a window that several tasks test on counts once.
    """
    sides = [_right(study, runs) for runs in (first, second)]
    windows = pd.concat([side[_WINDOW] for side in sides]).drop_duplicates(ignore_index=True)
    windows["block"] = window_blocks(windows)
    one, other = (
        side.merge(windows, on=_WINDOW).groupby(["seed", "label", "block"])[["right", "weight"]].sum()
        for side in sides
    )
    sums = one["right"].sub(other["right"], fill_value=0).unstack(["label", "block"], fill_value=0)
    return crossed_interval(sums, one["weight"].loc[first["seed"].iloc[0]])


def _right(study: StudyFacts, runs: pd.DataFrame) -> pd.DataFrame:
    """Each labelled window's weight in a seed's mean over tasks, and how much of that was right."""
    path, setup = study.results / "predictions.parquet", runs["setup"].iloc[0] if "setup" in runs else ""
    chosen = pc.field("label").is_valid()
    for name in {"task", "method", "seed", "setup"} & set(pq.read_schema(path).names):
        chosen &= pc.field(name).isin(runs[name].unique().tolist())
    columns = ["task", "seed", "predicted", *_WINDOW]
    rows: pd.DataFrame = pq.read_table(path, columns=columns, filters=chosen).to_pandas()
    right = rows["predicted"] == rows["label"]
    for task, own in rows[rows["predicted"] == UNKNOWN_CLASS].groupby("task"):
        right[own.index] = ~own["label"].isin(study.tasks[setup, str(task)].classes)
    weight = 1 / rows.groupby(["task", "seed"])["label"].transform("size")
    rows = rows.assign(weight=weight, right=weight * right)
    return rows.groupby(["seed", *_WINDOW], sort=False)[["right", "weight"]].sum().reset_index()
