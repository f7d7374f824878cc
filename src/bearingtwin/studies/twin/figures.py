"""The accuracy of each method on each suite, and the confusion matrices."""

from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bearingtwin.plots.confusion import draw_confusion
from bearingtwin.plots.figure import MARKERS, PALETTE, new_figure, save
from bearingtwin.plots.settings import Plots
from bearingtwin.reporting.names import spaced
from bearingtwin.reporting.results import is_simulated, read_runs
from bearingtwin.studies.twin.tables import caveats_of, read_windows


def twin_figures(folder: Path, figures_folder: Path, style: Plots) -> None:
    runs = read_runs(folder).sort_values("task_number", kind="stable")
    windows = read_windows(folder, runs)
    figures_folder.mkdir(parents=True, exist_ok=True)
    if (scored := runs.dropna(subset="accuracy")).empty:
        return
    figures = {"accuracy": _accuracy(scored), "confusion": _confusion(scored, windows.dropna(subset="label"))}
    for name, figure in figures.items():
        figure.supxlabel(" ".join(caveats_of(windows)), fontsize=8)
        save(figure, figures_folder / f"{name}.png", style)


def _accuracy(runs: pd.DataFrame) -> Figure:
    suites, methods = list(runs["suite"].unique()), list(runs["method"].unique())
    figure = new_figure("Each task's mean over seeds, and each suite's mean", is_simulated(runs), 9, 4)
    axes = figure.add_subplot(ylabel="balanced accuracy (%)")
    offsets = 0.7 * (np.arange(len(methods)) - (len(methods) - 1) / 2) / len(methods)
    for method, offset, colour, marker in zip(methods, offsets, cycle(PALETTE), cycle(MARKERS), strict=False):
        means = 100 * runs[runs["method"] == method].groupby(["suite", "task"])["balanced_accuracy"].mean()
        places = [suites.index(suite) + offset for suite in means.index.get_level_values("suite")]
        axes.scatter(places, means, s=16, color=colour, marker=marker, alpha=0.6, label=method)
        for suite, mean in means.groupby("suite").mean().items():
            axes.hlines(
                mean, suites.index(suite) + offset - 0.07, suites.index(suite) + offset + 0.07, colour
            )
    axes.set_xticks(range(len(suites)), [*map(spaced, suites)])
    figure.legend(loc="outside right center", frameon=False)
    return figure


def _confusion(runs: pd.DataFrame, windows: pd.DataFrame) -> Figure:
    suites, methods = list(runs["suite"].unique()), list(runs["method"].unique())
    title = "Per cent of each true class, over all tasks and seeds"
    figure = new_figure(title, is_simulated(runs), 2.3 * max(len(methods), 3), 2.0 * len(suites) + 0.6)
    panels = figure.subplots(len(suites), len(methods), squeeze=False)
    for (suite, method), own in windows.groupby(["suite", "method"]):
        axes = panels[suites.index(suite), methods.index(method)]
        draw_confusion(axes, own)
        axes.set_title(f"{spaced(str(suite))}: {method}", fontsize=9)
    return figure
