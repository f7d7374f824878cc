"""The Modelica paper's Figure 5: each state's signal and envelope spectrum, simulated beside measured."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bearingtwin.bearings import Bearing
from bearingtwin.plots.fault_lines import highest_hz, lines_hz, mark_lines
from bearingtwin.plots.figure import new_figure, save
from bearingtwin.plots.settings import Plots
from bearingtwin.recordings import Recording
from bearingtwin.signals.spectra import Floats, envelope_spectrum
from bearingtwin.tables.signals import SIGNAL, read_samples

SHOWN_REVOLUTIONS = 5


class Trace(NamedTuple):
    """One recording, in g."""

    label: str
    signal: Floats
    sample_rate_hz: float
    rpm: float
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
    figure = new_figure("Signal and envelope spectrum of each state", False, 3 + 5.5 * len(sides), 9)
    grid = figure.subplots(len(next(iter(sides.values()))), 2 * len(sides), squeeze=False)
    for row, traces in zip(grid, zip(*sides.values(), strict=True), strict=True):
        # Equal lengths give equal bins, so that the heights of lines and of noise compare.
        seconds = min(len(trace.signal) / trace.sample_rate_hz for trace in traces)
        for column, (name, trace) in enumerate(zip(sides, traces, strict=True)):
            _draw_signal(row[column], trace)
            _draw_envelope_spectrum(row[len(sides) + column], trace, seconds)
            for axes in row[column :: len(sides)]:
                axes.set_title(f"{trace.label}, {name}, {trace.rpm:.0f} r/min", fontsize=10)
    title = "Theoretical fault frequencies and their harmonics"
    handles, names = grid[0, -1].get_legend_handles_labels()
    figure.legend(handles, names, loc="outside lower center", ncols=len(names), title=title, frameon=False)
    return figure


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
    axes.set(xlabel="Frequency (Hz)", ylabel="Envelope amplitude (g)", xlim=(0, top_hz))
    axes.set_ylim(0, 1.3 * amplitudes.max() or 1)
