"""A summary of each suite with the published figures beside it, and its tables by task and by rank."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from bearingtwin.reporting.formats import (
    latex,
    markdown,
    markdown_text,
    percent,
    rounded,
    write_csv,
    write_text,
)
from bearingtwin.reporting.names import spaced
from bearingtwin.reporting.notes import write_notes
from bearingtwin.reporting.results import read_runs, summarise, test_data
from bearingtwin.reporting.sweeps import axes_of, with_entrants
from bearingtwin.studies.benchmark.published import PUBLISHED
from bearingtwin.studies.cross_rig.tables import legend, scores_table, spread, write_by_task, write_ranks


def benchmark_tables(folder: Path, tables: Path, skipped: Sequence[str]) -> None:
    """`skipped` has a line for each suite that could not run."""
    all_runs, summaries, paragraphs = read_runs(folder), [], []
    for suite, runs in all_runs.groupby("suite", sort=False):
        axes = axes_of(folder, runs)
        summaries.append(summary := suite_summary(str(suite), runs, axes))
        table = scores_table(summary, axes).drop(columns="balanced", errors="ignore")
        table["training (s)"] = summary["train_seconds"].map(rounded)
        notes = f"{spread(runs)} {legend(table)}".strip()
        if summary["published_accuracy"].notna().any():
            table["published"] = summary["published_accuracy"].map(percent)
            notes += f" {PUBLISHED[str(suite)].note}"
        fixed = [f"{name} {runs[name].iloc[0]}" for name in ("network", "input") if name not in axes]
        heading = f"Suite “{spaced(str(suite))}”"
        title = f"{heading}{' (' + ', '.join(fixed) + ')' if fixed else ''}, tested on {test_data(runs)} data"
        paragraphs += [f"## {markdown_text(title)}", markdown_text(notes), markdown(table)]
        write_text(tables / f"{suite}_summary.tex", latex(table, f"{title}. {notes}"))
        write_by_task(tables / f"{suite}_tasks", with_entrants(runs, axes), f"{heading}. ")
        write_ranks(tables, f"{suite}_", runs, axes, f"{heading}. ")
    write_csv(folder / "summary.csv", pd.concat(summaries))
    remarks = write_notes(folder, tables, all_runs, axes_of(folder, all_runs))
    write_text(folder / "summary.md", *paragraphs, *skipped, *remarks)


def suite_summary(suite: str, runs: pd.DataFrame, axes: Sequence[str]) -> pd.DataFrame:
    """Return the scores of each method and point, with `published_accuracy` where there is one."""
    summary = summarise(runs, list(dict.fromkeys(["suite", "network", "input", *axes, "method"])))
    known = PUBLISHED.get(suite)
    sides = zip(("source", "target"), known.rigs, strict=True) if known else ()
    same_rigs = all(runs[side].str.match(f"{rig}(_|$)").all() for side, rig in sides)
    figures = known.percent if known and same_rigs else {}
    rows = zip(summary["input"], summary["method"], strict=True)
    published = pd.Series([figures.get(name, {}).get(method) for name, method in rows], dtype=float)
    return summary.assign(published_accuracy=published / 100)
