"""The look that figures share, and how they are saved."""

import textwrap
import warnings
from collections.abc import Iterable
from itertools import cycle
from pathlib import Path
from typing import Any, Literal

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from bearingtwin.errors import BearingtwinError
from bearingtwin.files import whole_file
from bearingtwin.outputs import output_file
from bearingtwin.plots.settings import Plots

# The palette of Okabe and Ito, which readers with any common colour blindness can tell apart.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "*")
DPI = 130
PAGE_INCHES = 9  # a wider figure is hard to read once it is printed
Simulated = bool | Literal["partly"]

# Names of rigs and classes are plain text, even with a dollar sign in them.
matplotlib.rcParams.update(
    {"text.parse_math": False, "font.size": 9, "axes.spines.top": False, "axes.spines.right": False}
)
# Matplotlib's own font has no Chinese, Japanese or Korean. Such names need one of the others installed.
matplotlib.rcParams["font.family"] = [
    "DejaVu Sans",
    *sorted(
        {"Noto Sans CJK JP", "WenQuanYi Zen Hei", "Droid Sans Fallback"} & set(fontManager.get_font_names())
    ),
]


def new_figure(title: str, simulated: Simulated, width: float, height: float) -> Figure:
    """Return an empty figure of that size in inches, whose title says whether its data is simulated."""
    figure = Figure(figsize=(width, height), layout="constrained")
    remark = {False: "", True: " (simulated data)", "partly": " (partly simulated data)"}[simulated]
    figure.suptitle(title + remark, wrap=True)
    return figure


def panel_title(name: str, inches: float = 3) -> str:
    """Return a name on as many lines as a panel of that width needs."""
    return textwrap.fill(name, int(10 * inches), break_long_words=False)


def class_colours(labels: Iterable[str], style: Plots) -> dict[str, str]:
    """Return each class's colour: that of the config, or else one that the config gives to no class."""
    spare = cycle([colour for colour in PALETTE if colour not in style.class_colours.values()] or PALETTE)
    return {label: style.class_colours.get(label) or next(spare) for label in dict.fromkeys(labels)}


def save(figure: Figure, path: Path, style: Plots) -> None:
    """Write `path`, a PNG file, and a PDF beside it."""
    for axes in figure.axes:
        _keep_to_percent(axes)
    save_picture(figure, path, dpi=style.dpi)
    figure.set_layout_engine("none")
    save_picture(figure, path.with_suffix(".pdf"), dpi="figure", metadata={"CreationDate": None})


def save_picture(figure: Figure, path: Path, dpi: float | str = DPI, **options: Any) -> None:
    """Write one of the workflow's pictures, whole or not at all, in the format that its suffix names."""
    try:
        with whole_file(path) as partial:
            _render(figure, partial, dpi=dpi, **options)
    except OSError as error:
        raise BearingtwinError(f"cannot write {path}: {error.strerror}") from None


def save_for_user(figure: Figure, path: Path, force: bool = False) -> None:
    """Write a picture where the user asks for it. A file of the user's is replaced only with `force`."""
    with output_file(path, force) as partial:
        _render(figure, partial, dpi=DPI)


def _keep_to_percent(axes: Axes) -> None:
    """An axis of accuracy ends at 0 and 100 at the most, and a mark on that edge is drawn whole."""
    for axis in (each for each in (axes.xaxis, axes.yaxis) if each.get_label_text().endswith("accuracy (%)")):
        low, high = axis.get_view_interval()
        (axes.set_xlim if axis is axes.xaxis else axes.set_ylim)(max(low, 0), min(high, 100))
        for artist in (*axes.lines, *axes.collections):
            artist.set(clip_on=False, in_layout=False, zorder=artist.get_zorder() + 2)


def _render(figure: Figure, path: Path, **options: Any) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name may be in any script
        figure.savefig(path, **options)
