"""A measuring point over time: its levels, the waterfall of its envelope spectra, and the latest of those."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bearingtwin.monitoring.advice import when
from bearingtwin.monitoring.records import PARTS, PLACES
from bearingtwin.monitoring.trends import Step, Trend
from bearingtwin.plots.fault_lines import mark_lines
from bearingtwin.plots.figure import PALETTE
from bearingtwin.signals.spectra import Floats
from bearingtwin.twin.answers import ENVELOPE_LEVELS
from bearingtwin.twin.verdicts import LINES

STATE_COLOURS = {"watch": "#fdf0d5", "alarm": "#f9d9cc"}
PART_COLOURS = dict(zip(PARTS, PALETTE[1:5], strict=True))  # as in the evidence of a diagnosis
# In inches. Three trends or two spectra fill a page's width, and one of either a phone's.
TREND_SIZE, SPECTRUM_SIZE = (3.7, 2.2), (5.0, 2.6)
MOST_MARKED, MOST_ROWS = 80, 150  # measurements that get a dot each; spectra in the waterfall
RANGE_DB = 40


def trend_figures(trend: Trend) -> dict[str, Figure]:
    """Draw the levels of a point's worst channel, as far as it has them. Each figure's key is its caption."""
    if not (steps := _shown(trend)):
        return {}
    chart, unit = _Chart(trend, steps), _unit(steps)
    peaks = {LINES[part]: name for part, name in ENVELOPE_LEVELS.items()}
    figures = {
        "R.m.s. levels": chart.levels(unit, {"overall": "rms", "high-frequency": "high_rms"}, based=True),
        "Envelope at the defect frequencies": chart.levels(unit, peaks, colours=[*PART_COLOURS.values()]),
        "Shaft harmonics": chart.levels(unit, {"2×": "shaft_2x", "1×": "shaft_1x"}, based=True),
        "Impulsiveness": chart.levels("", {"crest factor": "crest_factor", "kurtosis": "kurtosis"}),
        "Velocity, 10 to 1,000 Hz": chart.levels("mm/s", {"r.m.s.": "velocity_mm_s"}),
    }
    speeds = [step.measurement.rpm for step in steps]
    if max(speeds) > 1.03 * min(speeds):
        figures["Speed"], axes = chart.new("r/min")
        axes.plot(chart.moments, speeds, ".", color="black", markersize=3)
    return {caption: figure for caption, figure in figures.items() if figure}


def spectrum_figures(trend: Trend) -> dict[str, Figure]:
    """Draw the envelope spectra of a point's worst channel, if they were kept, as `trend_figures` does."""
    steps = [step for step in _shown(trend) if step.measurement.envelope is not None]
    steps = [step for step in steps if step.measurement.top_order == steps[-1].measurement.top_order]
    if not steps or not _envelopes(steps[-1:]).any():
        return {}
    return {
        "Waterfall of envelope spectra": _waterfall(steps, trend),
        "Latest envelope spectrum": _spectrum(steps),
    }


def _shown(trend: Trend) -> list[Step]:
    steps = [step for step in trend.channels.get(trend.channel, []) if not step.status.skipped]
    return [step for step in steps if step.measurement.unit == steps[-1].measurement.unit]


def _unit(steps: Sequence[Step]) -> str:
    return steps[-1].measurement.unit or "the file's unit"


def _numbers(trend: Trend) -> dict[str, int]:
    return {step.measurement.visit.file: number for number, step in enumerate(trend.history, start=1)}


def _new(size: tuple[float, float]) -> tuple[Figure, Axes]:
    figure = Figure(figsize=size, layout="constrained")
    axes = figure.add_subplot()
    axes.tick_params(labelsize=8)
    return figure, axes


def _legend(figure: Figure) -> None:
    figure.legend(
        loc="outside upper center", ncols=6, frameon=False, fontsize=8, columnspacing=0.9, handlelength=1.3
    )


class _Chart:
    """Levels against time, or against the number of the measurement, on a background that shows the state."""

    def __init__(self, trend: Trend, steps: Sequence[Step]) -> None:
        self.steps, self.timed = steps, steps[-1].time is not None
        numbers = _numbers(trend)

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

    def levels(
        self,
        unit: str,
        names: dict[str, str],
        based: bool = False,
        colours: Sequence[str] = (PALETTE[7], "black"),
    ) -> Figure | None:
        """With `based`, the last level gets its baseline too."""
        values = {
            label: np.array([step.measurement[name] for step in self.steps]) for label, name in names.items()
        }
        if not any((each > 0).any() for each in values.values()):
            return None
        figure, axes = self.new(unit)
        marker = "." if len(self.steps) <= MOST_MARKED else ""
        for (label, each), colour in zip(values.items(), colours[-len(values) :], strict=True):
            if (known := each > 0).any():
                axes.plot(
                    self.moments[known], each[known], marker=marker, ms=3, lw=0.9, color=colour, label=label
                )
        label, name = list(names.items())[-1]
        rises = [
            step.status.rise[PLACES[name]] if based and step.status.rise is not None else np.nan
            for step in self.steps
        ]
        if np.isfinite(rises).any():
            usual = values[label] / 10 ** (np.array(rises) / 20)
            axes.plot(self.moments, usual, "--", color=PALETTE[0], linewidth=1, label="its baseline")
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


def _envelopes(steps: Sequence[Step]) -> Floats:
    return np.array([step.measurement.envelope for step in steps])


def _orders(step: Step) -> dict[str, float]:
    return dict(zip(PARTS, map(float, step.measurement.orders.split()), strict=False))


def _waterfall(steps: Sequence[Step], trend: Trend) -> Figure:
    (figure, axes), unit = _new(SPECTRUM_SIZE), steps[-1].measurement.unit
    shown = [steps[place] for place in np.linspace(0, len(steps) - 1, min(len(steps), MOST_ROWS)).astype(int)]
    levels_db = 20 * np.log10(np.maximum(_envelopes(shown), 1e-12))
    lowest_db = float(np.median(levels_db[0]))
    highest_db = lowest_db + np.clip(levels_db.max() - lowest_db, RANGE_DB / 2, RANGE_DB)
    extent = 0, steps[-1].measurement.top_order, -0.5, len(shown) - 0.5
    image = axes.imshow(
        levels_db,
        "magma_r",
        aspect="auto",
        origin="lower",
        extent=extent,
        vmin=lowest_db,
        vmax=highest_db,
        interpolation="nearest",
    )
    rows = np.unique(np.linspace(0, len(shown) - 1, 4).round().astype(int)).tolist()
    numbers = _numbers(trend)
    labels = [
        when(shown[row]).replace(" ", "\n")
        if shown[row].time
        else f"no. {numbers[shown[row].measurement.visit.file]}"
        for row in rows
    ]
    axes.set_yticks(rows, labels, fontsize=7)
    axes.set_xlabel("order (multiple of the shaft speed)", fontsize=8)
    for part, order in _orders(steps[-1]).items():
        axes.plot(
            order,
            1.03,
            "v",
            ms=5,
            color=PART_COLOURS[part],
            label=LINES[part],
            transform=axes.get_xaxis_transform(),
            clip_on=False,
        )
    bar = figure.colorbar(image, pad=0.02)
    bar.set_label(f"dB re 1 {unit}" if unit else "dB", fontsize=8)
    bar.ax.tick_params(labelsize=7)
    if _orders(steps[-1]):
        _legend(figure)
    return figure


def _spectrum(steps: Sequence[Step]) -> Figure:
    """The latest spectrum over the median of the first ones, with cursors at the calculated frequencies."""
    figure, axes = _new(SPECTRUM_SIZE)
    latest, top_order = _envelopes(steps[-1:])[0], steps[-1].measurement.top_order
    orders = (np.arange(len(latest)) + 0.5) * top_order / len(latest)
    lines = {part: order for part, order in _orders(steps[-1]).items() if part != "cage"}
    mark_lines(axes, lines, top_order, bold=steps[-1].status.fault or "")
    axes.plot(orders, latest, color="black", linewidth=0.8, label="latest")
    if len(steps) > 1:
        usual = np.median(_envelopes(steps[: min(max(1, len(steps) // 4), 30)]), axis=0)
        axes.fill_between(
            orders, usual, color=PALETTE[5], linewidth=0, label="at the start", zorder=3, alpha=0.8
        )
    axes.set(xlim=(0, top_order), ylim=(0, None))
    axes.set_xlabel("order (multiple of the shaft speed)", fontsize=8)
    axes.set_ylabel(_unit(steps), fontsize=8)
    _legend(figure)
    return figure
