"""Simulations beside measurements: the Modelica paper's Figure 5, and whole rigs beside their twins."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from bearingtwin.bearings import Bearing
from bearingtwin.plots.fault_lines import highest_hz, lines_hz, mark_lines
from bearingtwin.plots.figure import PAGE_INCHES, PALETTE, new_figure, save
from bearingtwin.plots.settings import Plots
from bearingtwin.recordings import STATES, Recording
from bearingtwin.reporting.names import rig_title
from bearingtwin.signals.spectra import Floats, envelope_spectrum
from bearingtwin.tables.signals import SIGNAL, read_samples

SHOWN_REVOLUTIONS = 5
FIGURES_OF_MERIT = {"rms": "r.m.s.", "kurtosis": "kurtosis", "peak_db": "peak (dB)"}
_SIDES = {"rig": ("0.15", "o", -0.15), "twin": (PALETTE[5], "^", 0.15)}  # colour, marker and offset


class Trace(NamedTuple):
    """One recording, in g."""

    label: str
    signal: Floats
    sample_rate_hz: float
    rpm: float
    bearing: Bearing


class Description(NamedTuple):
    """What is compared of one recording, which is on the `side` of the `rig` or of its `twin`."""

    name: str
    side: str
    label: str
    figures: Mapping[str, float]  # those of `FIGURES_OF_MERIT`
    orders: Floats
    envelope_db: Floats  # at each order, over the noise floor
    bearing: Bearing


def plot_validation(path: Path, sides: Mapping[str, Mapping[Recording, Path]], style: Plots) -> None:
    """Each named side gives the signal table of one recording of each state, all in one order."""
    traces = {
        name: [
            Trace(
                str(each.label),
                read_samples(table),
                SIGNAL.details(table)["sample_rate_hz"],
                each.rpm,
                each.geometry(),
            )
            for each, table in signals.items()
        ]
        for name, signals in sides.items()
    }
    save(validation_figure(traces), path, style)


def validation_figure(sides: Mapping[str, Sequence[Trace]]) -> Figure:
    """One row a state: the signal of each side, then their envelope spectra."""
    figure = new_figure("Signal and envelope spectrum of each state", False, 6.5 + 1.5 * len(sides), 8)
    grid = figure.subplots(len(next(iter(sides.values()))), 2 * len(sides), squeeze=False)
    gap = "\n" if len(sides) > 1 else ", "
    for row, traces in zip(grid, zip(*sides.values(), strict=True), strict=True):
        # Equal lengths give equal bins, so that the heights of lines and of noise compare.
        seconds = min(len(trace.signal) / trace.sample_rate_hz for trace in traces)
        for column, (name, trace) in enumerate(zip(sides, traces, strict=True)):
            _draw_signal(row[column], trace)
            _draw_envelope_spectrum(row[len(sides) + column], trace, seconds)
            for axes in row[column :: len(sides)]:
                axes.set_title(f"{trace.label}, {name}{gap}{trace.rpm:.0f} r/min", fontsize=9)
    title = "Theoretical fault frequencies and their harmonics"
    handles, names = grid[0, -1].get_legend_handles_labels()
    figure.legend(handles, names, loc="outside lower center", ncols=len(names), title=title, frameon=False)
    return figure


def comparison_figure(rigs: Mapping[str, Sequence[Description]]) -> Figure:
    """Two rows a rig: a mark for each recording's figures, and a typical envelope spectrum of each state."""
    title = "Rigs beside their simulated twins; in each spectrum, the rig points up and the twin down"
    figure = new_figure(title, False, PAGE_INCHES, 0.7 + 3.9 * len(rigs))
    grid = figure.add_gridspec(2 * len(rigs), 1)
    for number, (rig, described) in enumerate(rigs.items()):
        upper = grid[2 * number].subgridspec(1, len(FIGURES_OF_MERIT))
        for place, name in enumerate(FIGURES_OF_MERIT):
            _draw_figures(figure.add_subplot(upper[place], title=rig_title(rig)), described, name)
        lower = grid[2 * number + 1].subgridspec(1, len(STATES))
        for place, state in enumerate(STATES):
            if own := [each for each in described if each.label == state]:
                _draw_typical_spectra(
                    figure.add_subplot(lower[place], title=f"{rig_title(rig)}, {state}"), own
                )
    keys = figure.axes[0].get_legend_handles_labels()
    figure.legend(*keys, loc="outside lower center", ncols=2, frameon=False)
    return figure


def _draw_figures(axes: Axes, described: Sequence[Description], name: str) -> None:
    for side, (colour, marker, offset) in _SIDES.items():
        own = [each for each in described if each.side == side]
        places, values = (
            [STATES.index(each.label) + offset for each in own],
            [each.figures[name] for each in own],
        )
        axes.plot(places, values, marker, color=colour, markersize=4, alpha=0.7, label=side)
    axes.set_xticks(range(len(STATES)), STATES, fontsize=8)
    axes.set(ylabel=FIGURES_OF_MERIT[name], xlim=(-0.5, len(STATES) - 0.5))
    if name != "peak_db":
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)))
        axes.yaxis.set_minor_formatter("")


def _draw_typical_spectra(axes: Axes, described: Sequence[Description]) -> None:
    """Of each side's recording with the median peak. At 60 r/min, a frequency in Hz is an order."""
    bearing, label = described[0].bearing, described[0].label
    top, lines = highest_hz(bearing, 60), lines_hz(bearing, 60)
    for (side, (colour, *_)), sign in zip(_SIDES.items(), (1, -1), strict=True):
        ranked = sorted((each for each in described if each.side == side), key=lambda e: e.figures["peak_db"])
        typical = ranked[len(ranked) // 2]
        shown = typical.orders <= top
        heights = sign * typical.envelope_db[shown].clip(0)
        axes.plot(typical.orders[shown], heights, color=colour, linewidth=0.7, zorder=3)
    mark_lines(axes, {label: lines[label]} if label in lines else {}, top)
    axes.set(xlabel="Order", ylabel="Over the noise floor (dB)", xlim=(0, top), ylim=(-55, 55))
    axes.yaxis.set_major_formatter(lambda value, _: f"{abs(value):g}")


def _draw_signal(axes: Axes, trace: Trace) -> None:
    shown = trace.signal[: round(SHOWN_REVOLUTIONS * 60 / trace.rpm * trace.sample_rate_hz)]
    axes.plot(np.arange(len(shown)) / trace.sample_rate_hz, shown, color="0.15", linewidth=0.5)
    axes.set(xlabel="Time (s)", ylabel="Acceleration (g)")
    axes.margins(x=0)


def _draw_envelope_spectrum(axes: Axes, trace: Trace, seconds: float) -> None:
    top_hz = highest_hz(trace.bearing, trace.rpm)
    signal = trace.signal[: round(seconds * trace.sample_rate_hz)]
    hertz = np.fft.rfftfreq(len(signal), 1 / trace.sample_rate_hz)
    amplitudes = envelope_spectrum(signal)[hertz <= top_hz]
    axes.plot(hertz[: len(amplitudes)], amplitudes, color="0.15", linewidth=0.7, zorder=3)
    lines = lines_hz(trace.bearing, trace.rpm)
    mark_lines(axes, {trace.label: lines[trace.label]} if trace.label in lines else lines, top_hz)
    axes.set(xlabel="Frequency (Hz)", ylabel="Envelope (g)", xlim=(0, top_hz))
    axes.set_ylim(0, 1.3 * amplitudes.max() or 1)
