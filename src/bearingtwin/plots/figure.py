"""The look that figures share, and how they are saved."""

from collections.abc import Iterable
from itertools import cycle
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from bearingtwin.files import whole_file
from bearingtwin.plots.settings import Plots

# The palette of Okabe and Ito, which readers with any common colour blindness can tell apart.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "*")

# Names of rigs and classes are plain text, even with a dollar sign in them.
matplotlib.rcParams.update(
    {"text.parse_math": False, "font.size": 9, "axes.spines.top": False, "axes.spines.right": False}
)


def new_figure(title: str, simulated: bool, width: float, height: float) -> Figure:
    figure = Figure(figsize=(width, height), layout="constrained")
    figure.suptitle(f"{title} (simulated data)" if simulated else title, wrap=True)
    return figure


def class_colours(labels: Iterable[str], style: Plots) -> dict[str, str]:
    spare = cycle([colour for colour in PALETTE if colour not in style.class_colours.values()] or PALETTE)
    return {label: style.class_colours.get(label) or next(spare) for label in dict.fromkeys(labels)}


def save(figure: Figure, path: Path, style: Plots) -> None:
    """Write `path`, a PNG file, and a PDF beside it."""
    with whole_file(path) as partial:
        figure.savefig(partial, dpi=style.dpi)
    figure.set_layout_engine("none")
    with whole_file(path.with_suffix(".pdf")) as partial:
        figure.savefig(partial, metadata={"CreationDate": None})
