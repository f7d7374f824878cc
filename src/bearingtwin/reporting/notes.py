"""What every summary says besides its scores: predictions for unlabelled files, the split, the data check."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import pyarrow.compute as pc

from bearingtwin.datasets.catalogue import DATA_SETS
from bearingtwin.reporting.formats import counted, markdown, markdown_text, percent, write_csv
from bearingtwin.reporting.sweeps import with_entrants
from bearingtwin.tables.recordings import DATA_CHECK, RECORDINGS
from bearingtwin.tables.results import PREDICTIONS

ROWS_SHOWN = 30
NOT_NAMED = "(not named)"


def write_notes(folder: Path, tables: Path, runs: pd.DataFrame, axes: Sequence[str] = ()) -> list[str]:
    """Write their tables, and return the paragraphs for the summary."""
    splits = runs.groupby("split", sort=False)["task"].nunique()
    parts = [
        split + (f" ({counted(count, 'task')})" if len(splits) > 1 else "")
        for split, count in splits.items()
        if isinstance(split, str)
    ]
    caution = " In time means that the first part of a recording trains, and the rest tests the same bearing."
    split = f"The test data is split off {markdown_text('; '.join(parts))}."
    sources = [markdown_text(f"Data: {each}") for each in credits(folder)]
    split += caution * ("in time" in split)
    return [*_verdicts(folder, tables, axes), split, *_data_check(folder, tables), *sources]


def credits(folder: Path) -> list[str]:
    """Return the citation and the terms of each public data set that a study has used."""
    if not (path := folder / "recordings.parquet").exists():
        return []
    rows = RECORDINGS.read(path).to_pylist()
    rigs = {row["rig"] for row in rows}
    found = [(data.credit, data.terms) for rig, data in DATA_SETS.items() if rig in rigs]
    found += [(row["citation"], row["terms"]) for row in rows if row.get("citation") and row.get("terms")]
    return [f"{citation.rstrip('.')}. Terms: {terms}." for citation, terms in dict.fromkeys(found)]


def _verdicts(folder: Path, tables: Path, axes: Sequence[str]) -> list[str]:
    """The class that most windows of each unlabelled recording got, over all seeds."""
    keys = ["task", "method", "recording", "file"]
    if not PREDICTIONS.read(path := folder / "predictions.parquet", ["label"])["label"].null_count:
        return []
    table = PREDICTIONS.read(path, [*keys, *axes, "label", "predicted"])
    windows = with_entrants(table.filter(pc.field("label").is_null()).to_pandas(), axes)
    silent = ", ".join(windows.loc[windows["predicted"].isna(), "method"].unique())
    windows["predicted"] = windows["predicted"].fillna(NOT_NAMED)
    shares = windows.groupby(keys, sort=False)["predicted"].value_counts(normalize=True).rename("share")
    verdicts = shares.reset_index().sort_values("share", ascending=False, kind="stable").drop_duplicates(keys)
    verdicts = verdicts.sort_values(keys)
    verdicts["share"] = verdicts["share"].where(verdicts["predicted"] != NOT_NAMED)
    write_csv(tables / "predictions.csv", verdicts)
    shown = verdicts.drop(columns="recording").assign(
        share=verdicts["share"].map(lambda share: percent(share, 0))
    )
    why_silent = (
        f"No class is named by {markdown_text(silent)}. Such methods take the target to hold every class, "
        "and would find faults in a sound machine. If your target does hold them all, in about equal shares, "
        "set cross_rig.target_has_every_class. Otherwise use the twin study or bearingtwin diagnose."
    )
    return [
        "Unlabelled recordings have no accuracy. tables/predictions.csv gives the class that most of their "
        "windows got, and its share" + (" (here in per cent):" if len(shown) <= ROWS_SHOWN else "."),
        *([markdown(shown)] if len(shown) <= ROWS_SHOWN else []),
        *([why_silent] if silent else []),
    ]


def _data_check(folder: Path, tables: Path) -> list[str]:
    path = folder / "data_check.parquet"
    if not path.exists() or not (checked := DATA_CHECK.details(path)["recordings"]):
        return []
    findings = DATA_CHECK.read(path).to_pandas()
    write_csv(tables / "data_check.csv", findings)
    counts = ", ".join(
        f"{problem} ({count})" for problem, count in findings["problem"].value_counts().items()
    )
    found = f"reports {counts}: see tables/data_check.csv" if counts else "found nothing wrong"
    return [f"The data check of {counted(checked, 'recording')} {found}."]
