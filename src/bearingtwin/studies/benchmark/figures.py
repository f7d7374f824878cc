"""For each suite, the accuracies beside the published ones, and two confusion matrices."""

from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
from matplotlib.figure import Figure

from bearingtwin.plots.confusion import confusion_figure
from bearingtwin.plots.figure import PALETTE, Simulated, new_figure, save
from bearingtwin.plots.settings import Plots
from bearingtwin.reporting.formats import percent
from bearingtwin.reporting.names import spaced
from bearingtwin.reporting.results import is_simulated, read_runs
from bearingtwin.reporting.sweeps import axes_of, with_entrants
from bearingtwin.studies.benchmark.tables import suite_summary

MOST_ROWS = 48  # that a page holds. The tables have every method.


def benchmark_figures(folder: Path, figures_folder: Path, style: Plots) -> None:
    """Write two figures for each suite of the study in `folder` that has labels."""
    figures_folder.mkdir(parents=True, exist_ok=True)
    for suite, runs in read_runs(folder).dropna(subset="accuracy").groupby("suite", sort=False):
        axes, simulated, title = axes_of(folder, runs), is_simulated(runs), f"Suite “{spaced(str(suite))}”"
        entrants = with_entrants(runs, axes)
        summary = with_entrants(suite_summary(str(suite), runs, axes), axes)
        published = summary.groupby("method")["published_accuracy"].first()
        means = entrants.groupby("method", sort=False)["accuracy"].mean()
        means = means.sort_values(ascending=False, kind="stable")
        save(_accuracy(title, means, published, entrants, simulated), figures_folder / f"{suite}.png", style)

        unadapted = means.index[means.index.isin(entrants["method"][runs["method"] == "source_only"])]
        panels = {}
        for entrant in dict.fromkeys([means.index[0], *unadapted[:1]]):
            run = runs[entrants["method"] == entrant].iloc[0]
            rows = [(name, "=", run[name]) for name in ("setup", "method")]
            table = pq.read_table(
                folder / "predictions.parquet", columns=["label", "predicted"], filters=rows
            )
            panels[str(entrant)] = table.to_pandas()
        figure = confusion_figure(panels, f"{title}: per cent of each true class", simulated)
        save(figure, figures_folder / f"{suite}_confusion.png", style)


def _accuracy(
    title: str,
    means: "pd.Series[float]",
    published: "pd.Series[float]",
    runs: pd.DataFrame,
    simulated: Simulated,
) -> Figure:
    if len(means) > MOST_ROWS:
        title, means = f"{title}: the best {MOST_ROWS} of {len(means)}", means[:MOST_ROWS]
    figure = new_figure(title, simulated, 8, 1.4 + 0.2 * len(means))
    axes = figure.add_subplot(xlabel="accuracy (%)", ylim=(len(means) - 0.5, -0.5))
    tasks = (
        runs[runs["method"].isin(means.index)].groupby(["method", "task"])["accuracy"].mean().reset_index()
    )
    places, rows = means.index.get_indexer(pd.Index(tasks["method"])), range(len(means))
    axes.plot(100 * tasks["accuracy"], places, "|", color=PALETTE[-1], label="one task")
    axes.plot(100 * means, rows, "o", color=PALETTE[0], label="mean")
    if (published := published[means.index]).notna().any():
        axes.plot(100 * published, rows, "D", color=PALETTE[1], mfc="none", label="published")
    axes.set_yticks(rows, means.index)
    axes.grid(axis="y", linewidth=0.3)
    values = axes.secondary_yaxis("right")
    values.set_ticks(rows, means.map(percent).tolist())
    values.tick_params(length=0, pad=8, labelcolor=PALETTE[0])
    values.spines["right"].set_visible(False)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure
