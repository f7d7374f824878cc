"""Accuracies and gains, with intervals that cover both the seeds and the test windows."""

from pathlib import Path

import pandas as pd
import pyarrow.compute as pc

from bearingtwin.evaluation.intervals import Estimate, crossed_interval, window_blocks
from bearingtwin.tables.results import PREDICTIONS

_WINDOW = ["label", "file", "start", "stop"]


class Accuracies:
    """How many windows each run got right in each block of its test set."""

    def __init__(self, folder: Path) -> None:
        """Read the predictions of the study in `folder`. Only labelled windows count."""
        table = PREDICTIONS.read(folder / "predictions.parquet", ["task", "seed", "predicted", *_WINDOW])
        table = table.filter(pc.field("label").is_valid())
        table = table.append_column("right", pc.equal(table["label"], table["predicted"]))
        rows = table.drop_columns("predicted").to_pandas(strings_to_categorical=True)
        self._right: dict[str, pd.DataFrame] = {}
        self._sizes: dict[str, pd.Series[int]] = {}
        for task, own in rows.groupby("task", observed=True):
            blocks = own.assign(block=window_blocks(own)).groupby(["seed", "label", "block"], observed=True)
            self._right[str(task)] = blocks["right"].sum().unstack(["label", "block"])
            self._sizes[str(task)] = blocks.size().loc[own["seed"].iloc[0]]

    def of(self, task: str) -> Estimate:
        """Return a task's accuracy, as a share."""
        return crossed_interval(self._right[task], self._sizes[task])

    def gain(self, task: str, against: str) -> Estimate:
        """Return the difference between two tasks of one data set, paired by seed and by window."""
        return crossed_interval(self._right[task] - self._right[against], self._sizes[task])
