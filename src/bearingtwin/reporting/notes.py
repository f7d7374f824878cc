"""What every summary says besides its scores: predictions for unlabelled files, the split, the data check."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd
import pyarrow.compute as pc

from bearingtwin.datasets.catalogue import DATA_SETS
from bearingtwin.folders import folder_remover
from bearingtwin.reporting.formats import counted, markdown, markdown_text, percent, write_csv, write_text
from bearingtwin.reporting.names import listed
from bearingtwin.reporting.sweeps import with_entrants
from bearingtwin.tables.recordings import DATA_CHECK, RECORDINGS
from bearingtwin.tables.results import PREDICTIONS

HEADING = "### Notes"  # the report has its own places for what follows it
ROWS_SHOWN = 30  # in the summary, which is printed at the end of a run
NOT_NAMED = "(not named)"


def write_notes(folder: Path, tables: Path, runs: pd.DataFrame, axes: Sequence[str] = ()) -> list[str]:
    """Write the tables of the predictions and the data check, and return the summary's paragraphs."""
    if (findings := _checked(folder)[1]) is not None:
        write_csv(tables / "data_check.csv", findings)
    if findings is not None and len(findings):
        shown = findings.drop(columns="stops")
        shown[["file", "detail"]] = shown[["file", "detail"]].map(folder_remover(findings["file"]))
        write_text(tables / "data_check.md", "## What the data check found", markdown(shown))
    return [HEADING, *_verdicts(folder, tables, axes), *about_the_data(folder, runs)]


def about_the_data(folder: Path, runs: pd.DataFrame) -> list[str]:
    """Return paragraphs on the split, the data check, and whom the recordings are owed to."""
    splits = runs.groupby("split", sort=False)["task"].nunique()
    parts = [
        split + (f" ({counted(count, 'task')})" if len(splits) > 1 else "")
        for split, count in splits.items()
        if isinstance(split, str)
    ]
    caution = " In time means that the first part of a recording trains, and the rest tests the same bearing."
    split = f"The test data is split off {markdown_text('; '.join(parts))}."
    split += caution * ("in time" in split)
    return [split, *_data_check(folder), *(markdown_text(f"Data: {each}") for each in credits(folder))]


def credits(folder: Path) -> list[str]:
    """Return the citation and the terms of each public data set that a study has used."""
    if not (path := folder / "recordings.parquet").exists():
        return []
    rows = RECORDINGS.read(path).to_pylist()
    own = [(row["citation"], row["terms"]) for row in rows if row.get("citation") and row.get("terms")]
    return public_credits({row["rig"] for row in rows}, own)


def public_credits(rigs: Iterable[str], further: Iterable[tuple[str, str]] = ()) -> list[str]:
    """Return the citation and the terms of those `rigs` that are in the catalogue, and the `further` ones."""
    used = set(rigs)
    found = [*((data.credit, data.terms) for rig, data in DATA_SETS.items() if rig in used), *further]
    return [f"{citation.rstrip('.')}. Terms: {terms}." for citation, terms in dict.fromkeys(found)]


def verdict_counts(tables: Path) -> str:
    """Say how often the methods gave each class to an unlabelled recording. Empty if there is none."""
    if not (path := tables / "predictions.csv").is_file():
        return ""
    verdicts = pd.read_csv(path, dtype=str, keep_default_na=False)
    named = verdicts[verdicts["predicted"] != NOT_NAMED]
    if named.empty:
        return f"No method names a class for the {counted(verdicts['recording'].nunique(), 'recording')}."
    classes = named.groupby("recording")["predicted"].agg(
        lambda own: own.iloc[0] if own.nunique() == 1 else ""
    )
    parts = [f"{count} {label}" for label, count in classes[classes != ""].value_counts().items()]
    parts += [f"{disputed} with differing predictions"] if (disputed := (classes == "").sum()) else []
    return f"Predicted by {listed(named['method'], 3)}: {', '.join(parts)}."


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

    agreement = verdicts["share"].map(lambda share: f" ({percent(share, 0)} %)" if pd.notna(share) else "")
    files = verdicts["file"].map(folder_remover(verdicts["file"]))
    cells = verdicts.assign(file=files, cell=verdicts["predicted"] + agreement)
    shown = cells.pivot(index=["task", "file", "recording"], columns="method", values="cell")
    shown = shown[list(windows["method"].unique())].droplevel("recording").reset_index(allow_duplicates=True)
    meaning = "Each gets the class that most of its windows got over all seeds, with their share in brackets."
    why_silent = [
        f"No class is named by {markdown_text(silent)}. Such methods take the target to hold every class, "
        "and would find faults in a sound machine. If your target does hold them all, in about equal shares, "
        "set `cross_rig.target_has_every_class`. Otherwise use the twin study or `bearingtwin diagnose`."
    ] * bool(silent)
    title = "## Predictions for the unlabelled recordings"
    write_text(tables / "predictions.md", title, meaning, markdown(shown), *why_silent)
    rest = [f"These are the first {ROWS_SHOWN} of {len(shown)} rows. tables/predictions.csv has them all."]
    return [
        f"Unlabelled recordings have no accuracy. {meaning}",
        markdown(shown[:ROWS_SHOWN]),
        *rest * (len(shown) > ROWS_SHOWN),
        *why_silent,
    ]


def _checked(folder: Path) -> tuple[int | None, pd.DataFrame | None]:
    """How many recordings the data check saw (None outside the pipeline), and its findings if any."""
    if not (path := folder / "data_check.parquet").exists():
        return None, None
    count = DATA_CHECK.details(path)["recordings"]
    return count, DATA_CHECK.read(path).to_pandas() if count else None


def _data_check(folder: Path) -> list[str]:
    count, findings = _checked(folder)
    if findings is None:
        return [] if count is None else ["No data check ran, since it leaves out simulated data."]
    counts = ", ".join(f"{problem} ({n})" for problem, n in findings["problem"].value_counts().items())
    found = f"has remarks on {counts}, which its table lists" if counts else "found nothing wrong"
    return [f"The data check of {counted(count or 0, 'real recording')} {found}."]
