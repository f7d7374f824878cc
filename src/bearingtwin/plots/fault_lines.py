"""Marks a bearing's fault frequencies on a spectrum."""

from collections.abc import Iterable

from matplotlib.axes import Axes

from bearingtwin.bearings import Bearing

# Okabe and Ito's colours, and a dash pattern each so that colour is never the only cue.
LINES = {
    "inner": ("BPFI", "#D55E00", (0, (5, 2))),
    "outer": ("BPFO", "#009E73", (0, (1, 1.5))),
    "ball": ("2×BSF", "#CC79A7", (0, (5, 1.5, 1, 1.5))),
}
HARMONICS = 3


def lines_hz(bearing: Bearing, rpm: float) -> dict[str, float]:
    orders = {"inner": bearing.bpfi, "outer": bearing.bpfo, "ball": 2 * bearing.bsf}
    return {fault: order * rpm / 60 for fault, order in orders.items()}


def highest_hz(bearing: Bearing, rpm: float) -> float:
    """An axis that ends here shows every marked line."""
    return (HARMONICS + 0.3) * max(lines_hz(bearing, rpm).values())


def mark_lines(axes: Axes, bearing: Bearing, rpm: float, faults: Iterable[str] = LINES) -> None:
    for fault in faults:
        name, colour, dashes = LINES[fault]
        for harmonic in range(1, HARMONICS + 1):
            hertz, label = harmonic * lines_hz(bearing, rpm)[fault], name if harmonic == 1 else None
            axes.axvline(hertz, color=colour, linestyle=dashes, linewidth=1.2, label=label)
