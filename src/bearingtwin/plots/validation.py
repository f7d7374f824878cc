"""The Modelica paper's Figure 5: each state's signal and envelope spectrum, simulated beside measured."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from bearingtwin.bearings import Bearing
from bearingtwin.errors import BearingtwinError
from bearingtwin.files import whole_file
from bearingtwin.signals.spectra import Floats, envelope_spectrum

STATES = {"healthy": "Healthy", "inner": "Inner race", "outer": "Outer race", "ball": "Ball"}

# Okabe and Ito's colours, and a dash pattern each so that colour is never the only cue.
LINES = {
    "inner": ("BPFI", "#D55E00", (0, (5, 2))),
    "outer": ("BPFO", "#009E73", (0, (1, 1.5))),
    "ball": ("2×BSF", "#CC79A7", (0, (5, 1.5, 1, 1.5))),
}
HARMONICS = 3
SHOWN_REVOLUTIONS = 5


class Trace(NamedTuple):
    """One recording, in g, of a bearing in one of `STATES`."""

    label: str
    signal: Floats
    sample_rate_hz: float
    rpm: float
    bearing: Bearing


def plot_validation(
    simulated: Sequence[Trace], measured: Sequence[Trace], path: Path, measured_name: str = "CWRU"
) -> None:
    """Save the figure in the format of the path's suffix."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FigureCanvasBase.get_supported_filetypes():
        raise BearingtwinError(f"{path}: a figure needs a suffix such as .png, .pdf or .svg")
    figure = validation_figure(simulated, measured, measured_name)
    with whole_file(path) as partial:
        figure.savefig(partial, format=kind, dpi=130)


def validation_figure(simulated: Sequence[Trace], measured: Sequence[Trace], measured_name: str) -> Figure:
    """One row a state: the two signals, then the two envelope spectra."""
    figure = Figure(figsize=(14, 9), layout="constrained")
    grid = figure.subplots(len(STATES), 4, squeeze=False)
    for row, (state, title) in zip(grid, STATES.items(), strict=True):
        pair = [
            ("simulated", _find(simulated, state, "simulated")),
            (measured_name, _find(measured, state, "measured")),
        ]
        # Equal lengths give equal bins, so that the heights of lines and of noise compare.
        seconds = min(len(trace.signal) / trace.sample_rate_hz for _, trace in pair)
        for column, (source, trace) in enumerate(pair):
            _draw_signal(row[column], trace)
            _draw_envelope_spectrum(row[2 + column], trace, seconds)
            for axes in row[column::2]:
                axes.set_title(f"{title}, {source}, {trace.rpm:.0f} r/min", fontsize=10, parse_math=False)
                axes.spines[["top", "right"]].set_visible(False)
    handles = [
        Line2D([], [], color=colour, linestyle=dashes, label=name) for name, colour, dashes in LINES.values()
    ]
    title = "Theoretical fault frequencies and their harmonics"
    figure.legend(handles=handles, loc="outside lower center", ncols=len(LINES), title=title, frameon=False)
    return figure


def _find(traces: Sequence[Trace], state: str, side: str) -> Trace:
    for trace in traces:
        if trace.label == state:
            return trace
    raise BearingtwinError(f"validation: no {side} recording has the label {state!r}")


def _draw_signal(axes: Axes, trace: Trace) -> None:
    shown = trace.signal[: round(SHOWN_REVOLUTIONS * 60 / trace.rpm * trace.sample_rate_hz)]
    axes.plot(np.arange(len(shown)) / trace.sample_rate_hz, shown, color="0.15", linewidth=0.5)
    axes.set(xlabel="Time (s)", ylabel="Acceleration (g)")
    axes.margins(x=0)


def _draw_envelope_spectrum(axes: Axes, trace: Trace, seconds: float) -> None:
    bearing, shaft_hz = trace.bearing, trace.rpm / 60
    orders = {"inner": bearing.bpfi, "outer": bearing.bpfo, "ball": 2 * bearing.bsf}
    top_hz = (HARMONICS + 0.3) * max(orders.values()) * shaft_hz
    signal = trace.signal[: round(seconds * trace.sample_rate_hz)]
    hertz = np.fft.rfftfreq(len(signal), 1 / trace.sample_rate_hz)
    amplitudes = envelope_spectrum(signal)[hertz <= top_hz]
    axes.plot(hertz[: len(amplitudes)], amplitudes, color="0.15", linewidth=0.7, zorder=3)
    for state, (_, colour, dashes) in LINES.items():
        if trace.label in (state, "healthy"):
            for harmonic in range(1, HARMONICS + 1):
                axes.axvline(
                    harmonic * orders[state] * shaft_hz, color=colour, linestyle=dashes, linewidth=1.2
                )
    axes.set(xlabel="Frequency (Hz)", ylabel="Envelope amplitude (g)", xlim=(0, top_hz))
    axes.set_ylim(0, 1.3 * amplitudes.max() or 1)
