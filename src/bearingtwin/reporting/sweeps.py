"""The axes of a sweep, in tables and figures."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from bearingtwin.reporting.formats import NO_VALUE
from bearingtwin.reporting.names import spaced
from bearingtwin.tables.results import RUNS


def axes_of(folder: Path, runs: pd.DataFrame) -> list[str]:
    """Return the columns of the study's sweep in which `runs` differ."""
    stored = RUNS.details(folder / "runs.parquet").get("axes", [])
    axes = [name for name in stored if runs[name].nunique(dropna=False) > 1]
    others = [name for name in axes if name != "variant"]
    # Variants that only choose a network or an input say nothing that those columns do not.
    return (
        others
        if others
        and len(runs.value_counts(others, dropna=False)) == len(runs.value_counts(axes, dropna=False))
        else axes
    )


def shown(value: Any) -> str:
    """Return a value of an axis as text."""
    return NO_VALUE if pd.isna(value) else f"{value:g}" if isinstance(value, float) else str(value)


def with_entrants(table: pd.DataFrame, axes: Sequence[str]) -> pd.DataFrame:
    """Name each method with its values, as `dann (wdcnn, steps 400)`, to tell the points apart."""
    if not axes:
        return table

    def name(method: str, *values: Any) -> str:
        given = [(axis, shown(value)) for axis, value in zip(axes, values, strict=True) if pd.notna(value)]
        parts = [
            text if axis in ("variant", "network", "input") else f"{spaced(axis)} {text}"
            for axis, text in given
        ]
        return f"{method} ({', '.join(dict.fromkeys(parts))})" if parts else method

    keys = ["method", *axes]
    names = table[keys].drop_duplicates()
    names["entrant"] = [name(*row) for row in names.itertuples(index=False)]
    return table.assign(method=table[keys].merge(names, how="left", on=keys)["entrant"].to_numpy())
