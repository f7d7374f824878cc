"""Joins the results of a study's jobs."""

from collections.abc import Sequence
from pathlib import Path

from bearingtwin.errors import BearingtwinError
from bearingtwin.tables.results import CURVES, PREDICTIONS, RUN, RUNS


def collect(
    folder: Path, runs: Sequence[Path], predictions: Sequence[Path], models: Sequence[Path], expected: int
) -> None:
    table = RUNS.gather(runs)
    found = len(table.group_by(list(RUN)).aggregate([]))
    if not found == len(table) == expected:
        raise BearingtwinError(f"{folder} should have {expected} runs, but has {found} in {len(table)} rows")
    RUNS.write(folder / "runs.parquet", table)
    PREDICTIONS.join(folder / "predictions.parquet", predictions)
    CURVES.join(folder / "curves.parquet", [path / "curves.parquet" for path in models])
