"""For each suite, the accuracies beside the published ones, and two confusion matrices."""

from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
from matplotlib.figure import Figure

from bearingtwin.plots.confusion import confusion_figure
from bearingtwin.plots.figure import PALETTE, new_figure, save
from bearingtwin.plots.settings import Plots
from bearingtwin.reporting.results import is_simulated, read_runs
from bearingtwin.reporting.sweeps import axes_of, with_entrants
from bearingtwin.studies.benchmark.tables import suite_summary


def benchmark_figures(folder: Path, figures_folder: Path, style: Plots) -> None:
    figures_folder.mkdir(parents=True, exist_ok=True)
    for suite, runs in read_runs(folder).dropna(subset="accuracy").groupby("suite", sort=False):
        axes, simulated = axes_of(folder, runs), is_simulated(runs)
        summary = with_entrants(suite_summary(str(suite), runs, axes), axes).set_index("method")
        entrants = with_entrants(runs, axes)
        save(_accuracy(str(suite), summary, entrants, simulated), figures_folder / f"{suite}.png", style)
        panels = {}
        for entrant in dict.fromkeys([summary.index[0], summary["accuracy"].idxmax()]):
            run = runs[entrants["method"] == entrant].iloc[0]
            rows = [(name, "=", run[name]) for name in ("setup", "method")]
            table = pq.read_table(
                folder / "predictions.parquet", columns=["label", "predicted"], filters=rows
            )
            panels[str(entrant)] = table.to_pandas()
        figure = confusion_figure(panels, f"{suite}: per cent of each true class", simulated)
        save(figure, figures_folder / f"{suite}_confusion.png", style)


def _accuracy(suite: str, summary: pd.DataFrame, runs: pd.DataFrame, simulated: bool) -> Figure:
    figure = new_figure(suite, simulated, 8, 1.4 + 0.22 * len(summary))
    axes = figure.add_subplot(xlabel="accuracy (%)", ylim=(len(summary) - 0.5, -0.5))
    tasks = runs.groupby(["method", "task"], sort=False)["accuracy"].mean().reset_index()
    places, rows = summary.index.get_indexer(pd.Index(tasks["method"])), range(len(summary))
    axes.plot(100 * tasks["accuracy"], places, "|", color=PALETTE[-1], label="a task")
    axes.plot(100 * summary["accuracy"], rows, "o", color=PALETTE[0], label="mean")
    if summary["published_accuracy"].notna().any():
        axes.plot(
            100 * summary["published_accuracy"], rows, "D", color=PALETTE[1], mfc="none", label="published"
        )
    axes.set_yticks(rows, summary.index)
    axes.grid(axis="y", linewidth=0.3)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure
