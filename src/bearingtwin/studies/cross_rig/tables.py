"""The summary, the paper's Table 5, and the ranking of methods."""

import itertools
from pathlib import Path

import pandas as pd

from bearingtwin.evaluation.intervals import Estimate, clustered_interval, holm
from bearingtwin.reporting.formats import counted, latex, markdown, mean_sd, wide, write_csv, write_text
from bearingtwin.reporting.notes import write_notes
from bearingtwin.reporting.results import read_runs, summarise, test_data

AVERAGE = "average"


def cross_rig_tables(folder: Path, tables: Path) -> None:
    runs = read_runs(folder)
    _summary(folder, tables, runs)
    _table5(tables, runs)
    if runs["accuracy"].notna().any():
        _ranks(tables, runs.dropna(subset="accuracy"))


def _summary(folder: Path, tables: Path, runs: pd.DataFrame) -> None:
    summary = summarise(runs, ["method"])
    write_csv(folder / "summary.csv", summary)
    shown = {
        "method": summary["method"],
        "accuracy": summary["accuracy"].combine(summary["accuracy_sd"], mean_sd),
        "balanced": summary["balanced_accuracy"].combine(summary["balanced_accuracy_sd"], mean_sd),
        "classes matched": summary["matched_accuracy"].map(mean_sd),
        "tested on": summary["test_data"],
    }
    write_text(
        folder / "summary.md",
        f"## Cross-rig adaptation, tested on {test_data(runs)} data",
        f"Per cent, mean ± sd over {counted(runs['task'].nunique(), 'task')} × "
        f"{counted(runs['seed'].nunique(), 'seed')}. "
        '"Classes matched" is the accuracy if swapped classes were put right.',
        markdown(pd.DataFrame(shown)),
        *write_notes(folder, tables, runs),
    )


def _table5(folder: Path, runs: pd.DataFrame) -> None:
    """As in the paper, the last rows average the tasks' means and their standard deviations."""
    values = ["accuracy", "accuracy_sd", "train_seconds", "test_seconds"]
    tasks = summarise(runs, ["task_number", "task", "method"]).sort_values("task_number", kind="stable")
    average = tasks.groupby(["method", "test_data"], sort=False)[values].mean().reset_index()
    table = pd.concat([tasks.astype({"task_number": str}), average.assign(task_number=AVERAGE, task=AVERAGE)])
    table = table[["task_number", "task", "method", "test_data", *values]].reset_index(drop=True)
    write_csv(folder / "table5.csv", table)

    def by_method(cells: "pd.Series[str]") -> pd.DataFrame:
        return wide(cells, table["task_number"].rename("task"), table["method"]).reset_index()

    parts = {
        "Accuracy in per cent, mean ± sd over seeds": by_method(
            table["accuracy"].combine(table["accuracy_sd"], mean_sd)
        ),
        "Training time in seconds": by_method(table["train_seconds"].map("{:.2f}".format)),
        "Test time in milliseconds": by_method((1000 * table["test_seconds"]).map("{:.1f}".format)),
    }
    names = tasks[["task_number", "task"]].drop_duplicates().set_axis(["task", "name"], axis=1)
    write_text(
        folder / "table5.md",
        *(
            f"## {title}, tested on {test_data(runs)} data\n\n{markdown(part)}"
            for title, part in parts.items()
        ),
        f"## Tasks\n\n{markdown(names)}",
    )
    write_text(
        folder / "table5.tex",
        *(latex(part, f"{title}, tested on {test_data(runs)} data") for title, part in parts.items()),
    )


def _ranks(folder: Path, runs: pd.DataFrame) -> None:
    by_task = runs.groupby(["task", "source_bearing", "target", "method"], sort=False)["accuracy"].mean()
    accuracy = by_task.unstack(sort=False)
    clusters = accuracy.index.to_frame()

    def estimate(values: "pd.Series[float]") -> Estimate:
        return clustered_interval(values, clusters["source_bearing"], clusters["target"])

    rank = accuracy.round(9).rank(axis=1, ascending=False).mean().sort_values(kind="stable")
    ranks = pd.DataFrame(
        [(method, value, *estimate(accuracy[method])[:3]) for method, value in rank.items()],
        columns=["method", "mean_rank", "accuracy", "low", "high"],
    )
    ranks[["low", "high"]] = ranks[["low", "high"]].clip(0, 1)
    pairs = pd.DataFrame(
        [(a, b, *estimate(accuracy[a] - accuracy[b])) for a, b in itertools.combinations(rank.index, 2)],
        columns=["method", "minus", "difference", "low", "high", "p"],
    )
    pairs["p_holm"] = holm(pairs["p"].astype(float))
    for name, table in {"ranks": ranks, "pairs": pairs}.items():
        write_csv(folder / f"{name}.csv", table.assign(test_data=test_data(runs)))
        for column in table.columns.intersection(["accuracy", "difference", "low", "high"]):
            table[column] = table[column].map(lambda share: f"{100 * share:.1f}")
    write_text(
        folder / "ranks.md",
        f"## Ranks of the methods, tested on {test_data(runs)} data",
        "Accuracies are in per cent. Each task counts once, with its mean over seeds. The 95 % intervals and "
        f"the paired tests are clustered by source bearing ({clusters['source_bearing'].nunique()}) and by "
        f"target ({clusters['target'].nunique()}), and need at least two of each.",
        markdown(ranks.round(2)),
        markdown(pairs.round(3)),
    )
