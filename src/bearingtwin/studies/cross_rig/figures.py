"""The paper's Figure 5, confusion matrices, and the curves of the losses and μ."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from bearingtwin.plots.confusion import confusion_figure
from bearingtwin.plots.figure import MARKERS, PALETTE, Simulated, class_colours, new_figure, panel_title, save
from bearingtwin.plots.settings import Plots
from bearingtwin.reporting.names import spaced
from bearingtwin.reporting.results import is_simulated, read_runs
from bearingtwin.reporting.sweeps import axes_of, with_entrants
from bearingtwin.tables.results import CURVES, PREDICTIONS

COLUMNS = 3
MOST_PANELS = 24


def cross_rig_figures(folder: Path, figures_folder: Path, style: Plots) -> None:
    runs = read_runs(folder)
    simulated = is_simulated(runs)
    axes = axes_of(folder, runs)
    windows = PREDICTIONS.read(folder / "predictions.parquet", ["method", *axes, "label", "predicted"])
    points = CURVES.read(folder / "curves.parquet", ["method", *axes, "quantity", "step", "value"])
    runs, predictions, curves = (
        with_entrants(each, axes) for each in (runs, windows.to_pandas(), points.to_pandas())
    )
    # More panels would make pictures too large to open. The tables hold every run.
    drawn = runs["method"].unique()[:MOST_PANELS]
    panels = {method: predictions[predictions["method"] == method] for method in drawn}
    figures = {
        "confusion": confusion_figure(
            panels, "Per cent of each true class, over all tasks and seeds", simulated
        ),
        "curves": _curves(curves[curves["method"].isin(drawn)], simulated, style),
    }
    if runs["accuracy"].notna().any():
        figures["figure5"] = _accuracy(runs.dropna(subset="accuracy"), simulated)
    for name, figure in figures.items():
        save(figure, figures_folder / f"{name}.png", style)


def _accuracy(runs: pd.DataFrame, simulated: Simulated) -> Figure:
    height = max(4, 0.2 * runs["method"].nunique())
    figure = new_figure("Accuracy on each task, mean over seeds", simulated, 9, height)
    axes = figure.add_subplot(xlabel="task number", ylabel="accuracy (%)", ylim=(0, 100))
    for number, (method, own) in enumerate(runs.groupby("method", sort=False)):
        turn, place = divmod(number, len(PALETTE))
        colour, marker = PALETTE[place], MARKERS[(place + turn) % len(MARKERS)]
        means = 100 * own.groupby("task_number")["accuracy"].mean()
        axes.plot(means, color=colour, marker=marker, markersize=4, linewidth=1, label=method)
    axes.axhline(100 * runs["majority_accuracy"].mean(), color="grey", linestyle=":", label="commonest class")
    axes.xaxis.set_major_locator(MaxNLocator(18, integer=True, min_n_ticks=1))
    figure.legend(loc="outside right center", frameon=False)
    return figure


def _panels(titles: Sequence[str], title: str, simulated: Simulated) -> tuple[Figure, Iterator[Axes]]:
    rows, columns = -(-len(titles) // COLUMNS), min(COLUMNS, len(titles))
    figure = new_figure(title, simulated, 3 * max(columns, 2), 2.3 * rows + 0.3)
    return figure, (
        figure.add_subplot(rows, columns, at + 1, title=panel_title(name)) for at, name in enumerate(titles)
    )


def _curves(curves: pd.DataFrame, simulated: Simulated, style: Plots) -> Figure:
    means = curves.groupby(["method", "quantity", "step"], sort=False)["value"].mean().reset_index()
    means = means[(means["quantity"] != "total") & ~means["quantity"].str.startswith("gamma_")]
    is_mu = means["quantity"].str.startswith("mu_")
    means["panel"] = means["method"].where(~is_mu, means["method"] + ": μ")
    means["line"] = means["quantity"].str.removeprefix("mu_")
    colours = dict(zip(means["line"][~is_mu].unique(), cycle(PALETTE[::-1][1:])))
    colours |= class_colours(means["line"][is_mu], style)
    titles = list(means["panel"].unique())
    figure, panels = _panels(titles, "Training curves, mean over tasks and seeds", simulated)
    for title, axes in zip(titles, panels, strict=True):
        for line, points in means[means["panel"] == title].groupby("line", sort=False):
            axes.plot(points["step"], points["value"], color=colours[line], label=spaced(str(line)))
        axes.set(xlabel="step", ylabel="μ" if title.endswith("μ") else "loss", ylim=(0, None))
        axes.legend(frameon=False)
    return figure
