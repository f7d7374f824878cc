"""Reads a study's results for its tables and figures."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import pandas as pd

from bearingtwin.tables.results import RUNS


def read_runs(folder: Path) -> pd.DataFrame:
    """Return the table of runs in a study's folder of results, with one row a run."""
    runs: pd.DataFrame = RUNS.read(folder / "runs.parquet").to_pandas()
    return runs


def is_simulated(runs: pd.DataFrame) -> bool | Literal["partly"]:
    """Return whether the runs were tested on simulated data."""
    simulated = runs["test_data"] == "simulated"
    return "partly" if simulated.nunique() > 1 else bool(simulated.any())


def test_data(runs: pd.DataFrame) -> str:
    """Return what the runs were tested on: `real`, `simulated`, or `real and simulated`."""
    return " and ".join(sorted(set(runs["test_data"])))


def summarise(runs: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Return the mean and standard deviation of the scores, and the mean times, for each group of runs."""
    groups = runs.groupby([*by, "test_data"], sort=False, dropna=False)
    further = runs.columns.intersection(["macro_f1", "known_accuracy", "unknown_accuracy", "h_score"])
    return groups.agg(
        runs=("seed", "size"),
        accuracy=("accuracy", "mean"),
        accuracy_sd=("accuracy", "std"),
        balanced_accuracy=("balanced_accuracy", "mean"),
        balanced_accuracy_sd=("balanced_accuracy", "std"),
        matched_accuracy=("matched_accuracy", "mean"),
        majority_accuracy=("majority_accuracy", "mean"),
        train_seconds=("train_seconds", "mean"),
        test_seconds=("test_seconds", "mean"),
        **{name: (name, "mean") for name in further},
    ).reset_index()
