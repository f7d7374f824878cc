"""The summary, the paper's Table 5, and the ranking of methods."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from bearingtwin.evaluation.rankings import ranking
from bearingtwin.reporting.formats import (
    Bold,
    best_in_bold,
    counted,
    interval,
    latex,
    markdown,
    markdown_text,
    mean_sd,
    p_value,
    percent,
    rounded,
    wide,
    write_csv,
    write_text,
)
from bearingtwin.reporting.names import spaced
from bearingtwin.reporting.notes import write_notes
from bearingtwin.reporting.results import read_runs, summarise, test_data
from bearingtwin.reporting.sweeps import axes_of, shown, with_entrants

AVERAGE = "average"
TESTED_ON = "tested on"
PAIRS_SHOWN = 50
_TITLES = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced",
    "macro_f1": "macro F1",
    "matched_accuracy": "classes matched",
    "known_accuracy": "known classes",
    "unknown_accuracy": "unknown class",
    "h_score": "H-score",
}


def cross_rig_tables(folder: Path, tables: Path) -> None:
    runs = read_runs(folder)
    axes = axes_of(folder, runs)
    write_csv(folder / "summary.csv", summary := summarise(runs, [*axes, "method"]))
    table = scores_table(summary, axes).assign(**{TESTED_ON: summary["test_data"]})
    title = f"Cross-rig adaptation, tested on {test_data(runs)} data"
    write_text(tables / "summary.tex", latex(table, f"{title}. {spread(runs)}"))
    write_text(
        folder / "summary.md",
        f"## {title}",
        f"{spread(runs)} {legend(table)}".strip(),
        markdown(table),
        *write_notes(folder, tables, runs, axes),
    )
    write_by_task(tables / "table5", with_entrants(runs, axes))
    write_ranks(tables, "", runs, axes)


def spread(runs: pd.DataFrame) -> str:
    """Say what a summary's numbers are. Tasks without labels have no part in them."""
    if (scored := runs.dropna(subset="accuracy")).empty:
        return "No target has labels, so there are no scores."
    counts, seeds = scored.groupby("test_data")["task"].nunique(), scored["seed"].nunique()
    tasks = " or ".join(
        counted(count, f"{kind} task" if len(counts) > 1 else "task") for kind, count in counts.items()
    )
    numbers = "mean ± standard deviation over" if counts.max() * seeds > 1 else "of"
    return f"Per cent, {numbers} {tasks} × {counted(seeds, 'seed')}."


def legend(table: pd.DataFrame) -> str:
    """Say what needs saying of a `scores_table`."""
    remarks = {
        "Bold is the best of the rows that can be compared.": any(
            isinstance(each, Bold) for each in table["accuracy"]
        ),
        "“Classes matched” is the accuracy if swapped classes were put right.": "classes matched" in table,
    }
    return " ".join(remark for remark, holds in remarks.items() if holds)


def scores_table(summary: pd.DataFrame, axes: Sequence[str]) -> pd.DataFrame:
    """Return a row for each method and point, with real targets apart from simulated ones.

    The best of each point, or of a lone method, is bold.
    """
    table = summary[[*axes, "method"]].map(shown)
    shared = [axis for axis in axes if summary[axis].notna().all() and summary["method"].nunique() > 1]
    points = [summary["test_data"], *(table[axis] for axis in shared)]
    for score, title in _TITLES.items():
        if score == "accuracy" or (score in summary and summary[score].notna().any()):
            deviations = summary.get(f"{score}_sd", pd.Series(index=summary.index, dtype=float))
            cells = summary[score].combine(deviations, mean_sd)
            table[title] = best_in_bold(cells, summary[score], points)
    if summary["test_data"].nunique() > 1:
        table.insert(0, TESTED_ON, summary["test_data"])
        table = table.sort_values(TESTED_ON, kind="stable")
    return table.rename(columns=spaced)


def write_by_task(stem: Path, runs: pd.DataFrame, heading: str = "") -> None:
    """Write the paper's Table 5, with `heading` before each title.

    Its last rows average the tasks' means and their standard deviations. Where some targets are real and
    some simulated, each kind has an average of its own too.
    """
    values = ["accuracy", "accuracy_sd", "train_seconds", "test_seconds", "macro_f1"]
    tasks = summarise(runs, ["task_number", "task", "method"]).sort_values("task_number", kind="stable")
    kinds = list(tasks.groupby("test_data")) if tasks["test_data"].nunique() > 1 else []
    averaged = {f"{AVERAGE} of {kind} targets": own for kind, own in kinds} | {AVERAGE: tasks}
    averages = (
        own.groupby("method", sort=False)[values]
        .mean()
        .reset_index()
        .assign(task_number=AVERAGE, task=name, test_data=test_data(own))
        for name, own in averaged.items()
    )
    table = pd.concat([tasks.astype({"task_number": str}), *averages])
    table = table[["task_number", "task", "method", "test_data", *values]].reset_index(drop=True)
    write_csv(stem.with_suffix(".csv"), table)

    def laid_out(cells: "pd.Series[str]") -> pd.DataFrame:
        """The longer of tasks and methods runs down the page."""
        if table["method"].nunique() > max(table["task"].nunique(), 8):
            return wide(cells, table["method"], table["task"]).reset_index()
        numbers = table.drop_duplicates("task")["task_number"].replace(AVERAGE, "").to_numpy()
        rows = wide(cells, table["task"], table["method"]).reset_index()
        return pd.concat([pd.Series(numbers, name="number"), rows], axis=1)

    accuracies = table["accuracy"].combine(table["accuracy_sd"], mean_sd)
    over_seeds = ", mean ± standard deviation over seeds" * (runs["seed"].nunique() > 1)
    parts = {
        f"Accuracy by task in per cent{over_seeds}": best_in_bold(
            accuracies, table["accuracy"], [table["task"]]
        ),
        "Macro F1 by task in per cent": best_in_bold(
            table["macro_f1"].map(mean_sd), table["macro_f1"], [table["task"]]
        ),
        "Training time in seconds": table["train_seconds"].map(lambda seconds: rounded(seconds, 2)),
        "Test time in milliseconds": (1000 * table["test_seconds"]).map(rounded),
    }
    titled = {
        f"{heading}{title}, tested on {test_data(runs)} data": laid_out(cells)
        for title, cells in parts.items()
    }
    write_text(
        stem.with_suffix(".md"),
        *(f"## {markdown_text(title)}\n\n{markdown(part)}" for title, part in titled.items()),
    )
    write_text(stem.with_suffix(".tex"), *(latex(part, title) for title, part in titled.items()))


def write_ranks(
    folder: Path, prefix: str, runs: pd.DataFrame, axes: Sequence[str], heading: str = ""
) -> None:
    """Write `ranks` and `pairs`, unless no run has an accuracy."""
    if (runs := runs.dropna(subset="accuracy")).empty:
        return
    entrants = with_entrants(runs, axes)
    traits = runs[["method", *axes]].astype(object).where(runs.notna(), None).to_numpy().tolist()
    ranks, pairs, basis = ranking(entrants, dict(zip(entrants["method"], traits, strict=True)))
    for name, table in {"ranks": ranks, "pairs": pairs}.items():
        write_csv(folder / f"{prefix}{name}.csv", table.assign(test_data=test_data(runs)))
    shown_ranks = {
        "method": ranks["method"],
        "mean rank": ranks["mean_rank"].apply(rounded, args=(2,)),
        "accuracy": ranks["accuracy"].map(percent),
        "95 % interval": ranks["low"].combine(ranks["high"], interval),
    }
    paragraphs = [
        "## " + markdown_text(f"{heading}Ranks of the methods, tested on {test_data(runs)} data"),
        f"Rank 1 is the best, and accuracies are in per cent. {basis}",
        markdown(pd.DataFrame(shown_ranks)),
    ]
    if len(first := pairs[:PAIRS_SHOWN]):
        shown_pairs = {
            "method": first["method"],
            "compared with": first["minus"],
            "difference": first["difference"].map(percent),
            "95 % interval": first["low"].combine(first["high"], interval),
            "p-value": first["p"].map(p_value),
            "corrected p-value": first["p_holm"].map(p_value),
        }
        part = f" These are the first {PAIRS_SHOWN} of {len(pairs)} pairs." * (len(pairs) > PAIRS_SHOWN)
        paragraphs += [
            f"Differences in points of accuracy. Holm's correction allows for the number of pairs.{part}",
            markdown(pd.DataFrame(shown_pairs)),
        ]
    write_text(folder / f"{prefix}ranks.md", *paragraphs)
