"""Marks a bearing's fault frequencies on a spectrum."""

from collections.abc import Mapping

from matplotlib.axes import Axes

from bearingtwin.bearings import LINE_NAMES, Bearing
from bearingtwin.plots.figure import PALETTE

# Each has a dash pattern too, so that colour is never the only cue.
_LOOKS = {"inner": (PALETTE[1], "--"), "outer": (PALETTE[2], ":"), "ball": (PALETTE[3], "-.")}


def lines_hz(bearing: Bearing, rpm: float) -> dict[str, float]:
    """Return the defect frequency of each part of a bearing, at a shaft speed."""
    return {fault: order * rpm / 60 for fault, order in bearing.fault_orders.items()}


def highest_hz(bearing: Bearing, rpm: float) -> float:
    """Return where an axis must end to show three harmonics of every defect frequency."""
    return 3.3 * max(lines_hz(bearing, rpm).values())


def mark_lines(
    axes: Axes, firsts_hz: Mapping[str, float], top_hz: float, label: str = "{line}", bold: str = ""
) -> None:
    """Mark every harmonic up to `top_hz`, since an unmarked one may be taken for another fault's.

    `label` may hold the `fault`, its `line` and that line's `hertz`. `bold` names a fault to stress.
    """
    for fault, first_hz in firsts_hz.items():
        colour, dashes = _LOOKS[fault]
        lines = [
            axes.axvline(
                number * first_hz, color=colour, linestyle=dashes, linewidth=1.8 if fault == bold else 1.1
            )
            for number in range(1, max(1, int(top_hz / first_hz)) + 1)
        ]
        lines[0].set_label(label.format(fault=fault, line=LINE_NAMES[fault], hertz=first_hz))
