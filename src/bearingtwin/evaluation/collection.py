"""Joins the results of a study's jobs."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from bearingtwin.errors import BearingtwinError
from bearingtwin.tables.results import CURVES, PREDICTIONS, RUN, RUNS, table_of


def collect(
    folder: Path,
    runs: Sequence[Path],
    predictions: Sequence[Path],
    models: Sequence[Path],
    expected: int,
    columns: Sequence[Mapping[str, object]] = (),
) -> None:
    """`columns` gives the values of a sweep for each job."""
    marks = table_of(columns)
    table = RUNS.gather(runs, marks)
    found = len(table.group_by([*RUN, *({"setup"} & set(marks.column_names))]).aggregate([]))
    if not found == len(table) == expected:
        raise BearingtwinError(f"{folder} should have {expected} runs, but has {found} in {len(table)} rows")
    RUNS.write(folder / "runs.parquet", table, axes=[name for name in marks.column_names if name != "setup"])
    PREDICTIONS.join(folder / "predictions.parquet", predictions, marks)
    CURVES.join(folder / "curves.parquet", [path / "curves.parquet" for path in models], marks)
