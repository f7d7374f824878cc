"""The paper's Figures 9 to 12, and confusion matrices."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import cycle
from pathlib import Path

import pandas as pd
import pyarrow.compute as pc
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec

from bearingtwin.plots.confusion import confusion_figure
from bearingtwin.plots.figure import MARKERS, PALETTE, new_figure, panel_title, save
from bearingtwin.plots.settings import Plots
from bearingtwin.reporting.formats import rounded
from bearingtwin.reporting.names import condition_title, mix_title, task_title
from bearingtwin.reporting.results import is_simulated, read_runs
from bearingtwin.studies.sim_to_real.accuracies import Accuracies
from bearingtwin.studies.sim_to_real.settings import Case, CaseName
from bearingtwin.studies.sim_to_real.tables import in_case
from bearingtwin.tables.results import PREDICTIONS

# A curve's name, its runs, and the column on the horizontal axis.
Curve = tuple[str, pd.DataFrame, str]
INTERVAL = ["mean", "low", "high"]  # of a run's task, over all seeds and test windows
FAR_ABOVE_MAJORITY = 20  # points
FIGURES: dict[CaseName, tuple[str, str, str]] = {
    "a": ("figure9", "Case A: samples of the rig alone", "samples of the rig"),
    "b": ("figure10", "Case B: no sample of the rig", "training samples"),
    "c": ("figure11", "Case C: a fixed number of twin samples", "samples of the rig"),
    "d": ("figure12", "Case D: a fixed number of rig samples", "samples of the twin"),
}


def sim_to_real_figures(
    folder: Path,
    figures_folder: Path,
    style: Plots,
    cases: Mapping[CaseName, Case],
    shown: Mapping[str, list[str]],
) -> None:
    """`shown` names the tasks of each data set that get a confusion matrix."""
    runs = read_runs(folder)
    scored = runs.dropna(subset="accuracy")
    accuracies = Accuracies(folder)
    estimates = {task: accuracies.of(task)[:3] for task in scored["task"].unique()}
    scored = scored.join(pd.DataFrame([*scored["task"].map(estimates)], scored.index, INTERVAL))
    for case in [name for name in FIGURES if name in cases and len(in_case(scored, cases[name]))]:
        name, title, xlabel = FIGURES[case]
        figure = _learning_curves(scored, partial(_curves, case, cases), title, xlabel)
        save(figure, figures_folder / f"{name}.png", style)
    if {"calibrated", "direct"} <= set(scored["mixing"]):
        title = "The fewest rig samples, with the controls of calibration"
        figure = _learning_curves(scored, _control_curves, title, "added samples")
        save(figure, figures_folder / "calibration.png", style)
    save(_confusion(folder, shown, runs), figures_folder / "confusion.png", style)


def _curves(case: CaseName, cases: Mapping[CaseName, Case], runs: pd.DataFrame) -> Iterator[Curve]:
    own = in_case(runs, cases[case])
    if case in "ac" and "a" in cases:
        yield "rig alone", in_case(runs, cases["a"]), "real_samples"
    if case == "b":
        yield "twin", own, "simulated_samples"
        if "noise" in cases:
            yield "noise", in_case(runs, cases["noise"]), "noise_samples"
    if case == "c":
        for count, points in own.groupby("simulated_samples"):
            yield f"rig + {count} twin", points, "real_samples"
    if case == "d":
        for count, points in own.groupby("real_samples"):
            alone = in_case(runs, Case.checked({"real": count}))
            yield f"twin + {count} rig", pd.concat([alone, points]).drop_duplicates(), "simulated_samples"


def _control_curves(runs: pd.DataFrame) -> Iterator[Curve]:
    fewest = runs.loc[runs["mixing"] == "direct", "real_samples"].min()
    own = runs[(runs["real_samples"] == fewest) & (runs["other_samples"] == 0)]
    for added, mixing in (("simulated", "calibrated"), ("simulated", "direct"), ("noise", "calibrated")):
        column = f"{added}_samples"
        chosen = (own["mixing"] == "") | ((own["mixing"] == mixing) & (own[column] > 0))
        words = "calibrated" if mixing == "calibrated" else "not calibrated"
        yield f"{'noise' if added == 'noise' else 'twin'}, {words}", own[chosen], column


def _learning_curves(
    runs: pd.DataFrame, curves_of: Callable[[pd.DataFrame], Iterator[Curve]], title: str, xlabel: str
) -> Figure:
    data_sets = runs.groupby("data_set", sort=False)
    rows, columns = -(-len(data_sets) // 2), min(len(data_sets), 2)
    figure = new_figure(title, is_simulated(runs), 2.6 * columns + 3.8, 3.1 * rows + 0.4)
    grid = figure.add_gridspec(rows, columns)
    for at, (name, own) in enumerate(data_sets):
        curves = [
            (label, _intervals(points, column)) for label, points, column in curves_of(own) if len(points)
        ]
        sizes = sorted({size for _, line in curves for size in line.index})
        majority = 100 * own["majority_accuracy"].mean()
        lowest = min((line["mean"].min() for _, line in curves), default=majority)
        axes, foot = _axes(figure, grid[at], majority, broken=lowest > majority + FAR_ABOVE_MAJORITY)
        for (label, line), colour, marker in zip(curves, cycle(PALETTE), cycle(MARKERS)):
            places = [sizes.index(size) for size in line.index]
            axes.plot(places, line["mean"], color=colour, marker=marker, markersize=4, label=label)
            axes.fill_between(places, line["low"], line["high"], color=colour, alpha=0.15, linewidth=0)
        baseline = foot.axhline(majority, color="grey", linestyle=":", label="commonest class")
        axes.set(title=panel_title(condition_title(str(name))), ylabel="accuracy (%)")
        foot.set_xticks(range(len(sizes)), [str(size) for size in sizes])
        foot.set_xlabel(xlabel)
    figure.legend(handles=[*axes.lines[: len(curves)], baseline], loc="outside right center", frameon=False)
    return figure


def _intervals(runs: pd.DataFrame, column: str) -> pd.DataFrame:
    """In per cent, for each value of `column`."""
    return (100 * runs.groupby(column)[INTERVAL].mean()).clip(0, 100)


def _axes(figure: Figure, place: SubplotSpec, majority: float, broken: bool) -> tuple[Axes, Axes]:
    """For the curves, and for the majority class. On one scale, curves far above it would run together."""
    if not broken:
        return (axes := figure.add_subplot(place)), axes
    rows = place.subgridspec(2, 1, height_ratios=(10, 1))
    axes = figure.add_subplot(rows[0])
    foot = figure.add_subplot(rows[1], sharex=axes, ylim=(majority - 1, majority + 1))
    foot.set_yticks([majority], [rounded(majority)])
    axes.spines["bottom"].set_visible(False)
    axes.tick_params(bottom=False, labelbottom=False)
    return axes, foot


def _confusion(folder: Path, shown: Mapping[str, list[str]], runs: pd.DataFrame) -> Figure:
    predictions = PREDICTIONS.read(folder / "predictions.parquet", ["task", "label", "predicted"])
    facts = runs.drop_duplicates("task").set_index("task").to_dict("index")
    title = task_title if len(shown) > 1 else mix_title
    panels = {
        title(facts[task]): predictions.filter(pc.field("task") == task).to_pandas()
        for tasks in shown.values()
        for task in tasks
    }
    return confusion_figure(panels, "Per cent of each true class, over all seeds", is_simulated(runs))
