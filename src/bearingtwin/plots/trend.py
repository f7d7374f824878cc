"""A measuring point over time: its levels, the waterfall of its envelope spectra, and the latest of those."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bearingtwin.monitoring.advice import when
from bearingtwin.monitoring.charts import (
    BASELINE,
    MAIN,
    SECOND,
    Chart,
    Waterfall,
    level_charts,
    shown_places,
    unit_label,
    waterfall_of,
)
from bearingtwin.monitoring.records import PARTS
from bearingtwin.monitoring.trends import Step, Trend
from bearingtwin.plots.fault_lines import mark_lines
from bearingtwin.plots.figure import PALETTE
from bearingtwin.twin.verdicts import LINES

STATE_COLOURS = {"watch": "#fdf0d5", "alarm": "#f9d9cc"}
PART_COLOURS = dict(zip(PARTS, PALETTE[1:5], strict=True))  # as in the evidence of a diagnosis
LINE_COLOURS = PART_COLOURS | {MAIN: "black", SECOND: PALETTE[7]}
# In inches. Three trends or two spectra fill a page's width, and one of either a phone's.
TREND_SIZE, SPECTRUM_SIZE = (3.7, 2.2), (5.0, 2.6)
MOST_MARKED = 80  # measurements that get a dot each
ORDER_LABEL = "order (multiple of the shaft speed)"


def trend_figures(trend: Trend) -> dict[str, Figure]:
    """Draw the levels of a point's worst channel, as far as it has them. Each figure's key is its caption."""
    if not (steps := [trend.steps[place] for place in shown_places(trend.steps)]):
        return {}
    timeline = _Timeline(trend, steps)
    figures = {chart.title: timeline.levels(chart) for chart in level_charts(steps)}
    speeds = [step.measurement.rpm for step in steps]
    if max(speeds) > 1.03 * min(speeds):
        figures["Speed"], axes = timeline.new("r/min")
        axes.plot(timeline.moments, speeds, ".", color="black", markersize=3)
    return figures


def spectrum_figures(trend: Trend) -> dict[str, Figure]:
    """Draw the envelope spectra of a point's worst channel, if they were kept, as `trend_figures` does."""
    if not (waterfall := waterfall_of(trend.steps)):
        return {}
    return {
        "Waterfall of envelope spectra": _waterfall(waterfall, trend),
        "Latest envelope spectrum": _spectrum(waterfall, trend),
    }


def _new(size: tuple[float, float]) -> tuple[Figure, Axes]:
    figure = Figure(figsize=size, layout="constrained")
    axes = figure.add_subplot()
    axes.tick_params(labelsize=8)
    return figure, axes


def _legend(figure: Figure) -> None:
    figure.legend(
        loc="outside upper center", ncols=6, frameon=False, fontsize=8, columnspacing=0.9, handlelength=1.3
    )


class _Timeline:
    """Levels against time, or against the number of the measurement, on a background that shows the state."""

    def __init__(self, trend: Trend, steps: Sequence[Step]) -> None:
        self.steps, self.timed = steps, steps[-1].time is not None
        numbers = trend.numbers

        def moment(step: Step) -> float:
            return float(dates.date2num(step.time)) if step.time else numbers[step.measurement.visit.file]  # type: ignore[no-untyped-call]

        self.moments = np.array([moment(step) for step in steps])
        self.onset = moment(trend.onset) if trend.onset else None

    def new(self, label: str) -> tuple[Figure, Axes]:
        figure, axes = _new(TREND_SIZE)
        axes.set_ylabel(label, fontsize=8)
        if self.timed:
            axes.xaxis.set_major_locator(locator := dates.AutoDateLocator(minticks=3, maxticks=6))  # type: ignore[no-untyped-call]
            axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
            axes.xaxis.get_offset_text().set_fontsize(8)
            if not np.ptp(self.moments):
                axes.set_xlim(self.moments[0] - 2, self.moments[0] + 2)
        else:
            axes.xaxis.set_major_locator(ticker.MaxNLocator(6, integer=True))
            axes.set_xlabel("measurement", fontsize=8)
        edges = [self.moments[0], *(self.moments[1:] + self.moments[:-1]) / 2, self.moments[-1]]
        for state, run in groupby(range(len(self.steps)), lambda place: self.steps[place].status.state):
            if state in STATE_COLOURS and (places := list(run)):
                axes.axvspan(edges[places[0]], edges[places[-1] + 1], color=STATE_COLOURS[state], linewidth=0)
        if self.onset is not None:
            axes.axvline(self.onset, color="black", linewidth=0.8, linestyle=":")
        return figure, axes

    def levels(self, chart: Chart) -> Figure:
        figure, axes = self.new(chart.unit)
        marker = "." if len(self.steps) <= MOST_MARKED else ""
        for label, look, values in chart.series:
            points = self.moments[known := ~np.isnan(values)], values[known]
            if look == BASELINE:
                axes.plot(*points, "--", color=PALETTE[0], linewidth=1, label=label)
            else:
                axes.plot(*points, marker=marker, ms=3, lw=0.9, color=LINE_COLOURS[look], label=label)
        axes.set_yscale("log")
        low, high = axes.get_ylim()
        # At least a factor of four, so that a steady level looks steady.
        spare = max(1, np.sqrt(4 * low / high))
        axes.set_ylim(low / spare, high * spare)
        axes.yaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,)))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter(ticker.NullFormatter())
        _legend(figure)
        return figure


def _waterfall(waterfall: Waterfall, trend: Trend) -> Figure:
    figure, axes = _new(SPECTRUM_SIZE)
    shown, numbers = [trend.steps[place] for place in waterfall.places], trend.numbers
    image = axes.imshow(
        waterfall.levels_db,
        "magma_r",
        aspect="auto",
        origin="lower",
        extent=(0, waterfall.latest.top_order, -0.5, len(shown) - 0.5),
        vmin=waterfall.floor_db,
        vmax=waterfall.ceiling_db,
        interpolation="nearest",
    )

    def label(step: Step) -> str:
        return when(step).replace(" ", "\n") if step.time else f"no. {numbers[step.measurement.visit.file]}"

    rows = np.unique(np.linspace(0, len(shown) - 1, 4).round().astype(int)).tolist()
    axes.set_yticks(rows, [label(shown[row]) for row in rows], fontsize=7)
    axes.set_xlabel(ORDER_LABEL, fontsize=8)
    above = axes.get_xaxis_transform()
    for part, order in waterfall.latest.calculated_orders.items():
        axes.plot(
            order,
            1.03,
            "v",
            ms=5,
            color=PART_COLOURS[part],
            label=LINES[part],
            transform=above,
            clip_on=False,
        )
    bar = figure.colorbar(image, pad=0.02)
    bar.set_label(waterfall.unit, fontsize=8)
    bar.ax.tick_params(labelsize=7)
    if waterfall.latest.calculated_orders:
        _legend(figure)
    return figure


def _spectrum(waterfall: Waterfall, trend: Trend) -> Figure:
    """The latest spectrum over the median of the first ones, with cursors at the calculated frequencies."""
    figure, axes = _new(SPECTRUM_SIZE)
    spectra, latest = 10 ** (waterfall.levels_db / 20), waterfall.latest
    orders = (np.arange(spectra.shape[1]) + 0.5) * latest.top_order / spectra.shape[1]
    lines = {part: order for part, order in latest.calculated_orders.items() if part != "cage"}
    mark_lines(axes, lines, latest.top_order, bold=trend.status.fault or "")
    axes.plot(orders, spectra[-1], color="black", linewidth=0.8, label="latest")
    if len(spectra) > 1:
        usual = np.median(spectra[: min(max(1, len(spectra) // 4), 30)], axis=0)
        axes.fill_between(
            orders, usual, color=PALETTE[5], linewidth=0, label="at the start", zorder=3, alpha=0.8
        )
    axes.set(xlim=(0, latest.top_order), ylim=(0, None))
    axes.set_xlabel(ORDER_LABEL, fontsize=8)
    axes.set_ylabel(unit_label(latest), fontsize=8)
    _legend(figure)
    return figure
