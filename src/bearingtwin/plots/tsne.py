"""A t-SNE plot in the style of Liao et al.: colour is the class, and marker the domain."""

import textwrap
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from matplotlib import colormaps
from matplotlib.colors import to_hex
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import NDArray

from bearingtwin.data.labels import UNLABELLED
from bearingtwin.plots.figure import MARKERS, PALETTE, class_colours, new_figure, save
from bearingtwin.plots.settings import Plots
from bearingtwin.reporting.names import domain_title
from bearingtwin.tables.results import EMBEDDING

LEGEND_ROWS = 22
LAYERS = {"features": "network's features", "hidden": "hidden layer", "logits": "output layer"}
# In inches. A fixed layout takes half the time of a fitted one, which counts when every run is plotted.
SIDE, MARGIN, TITLE, KEY, LETTER = 4.2, 0.3, 0.8, 0.6, 0.075


class Group(NamedTuple):
    """The points of one class in one domain."""

    domain: str  # in words
    label: str
    colour: str
    marker: str  # matplotlib's
    filled: bool  # the test windows are
    points: NDArray[np.float32]  # a row of x and y for each


def groups_of(embedding: pa.Table, style: Plots) -> list[Group]:
    """Return an embedding's points in the order of drawing, in which a few are not hidden by many."""
    labels = np.array([label or UNLABELLED for label in embedding["label"].to_pylist()])
    domains = np.array(embedding["domain"].to_pylist())
    points = np.column_stack([embedding[axis].to_numpy() for axis in "xy"])
    *trained, tested = dict.fromkeys(domains.tolist())
    markers = dict(zip(trained, cycle(MARKERS[:1] + MARKERS[2:]), strict=False)) | {tested: MARKERS[1]}
    colours = _colours(np.unique(labels).tolist(), style)
    return [
        Group(domain_title(domain), label, colour, markers[domain], domain == tested, points[chosen])
        for domain in sorted(markers, key=lambda domain: -(domains == domain).sum())
        for label, colour in colours.items()
        if (chosen := (domains == domain) & (labels == label)).any()
    ]


def plot_tsne(path: Path, embedding: Path, task: str, style: Plots) -> None:
    """Write `path` and a PDF beside it. `task` is the task's name in words."""
    details, table = EMBEDDING.details(embedding), EMBEDDING.read(embedding)
    groups = groups_of(table, style)
    colours = dict(sorted((each.label, each.colour) for each in groups))
    numbered = len(colours) > len(PALETTE)  # so many colours are hard to tell apart
    keys: list[Patch | Line2D] = [
        Patch(color=colour, label=f"{number}: {label}" if numbered else label)
        for number, (label, colour) in enumerate(colours.items(), start=1)
    ]
    for each in {each.domain: each for each in groups}.values():
        fill = "k" if each.filled else "none"
        keys.append(Line2D([], [], color="k", marker=each.marker, mfc=fill, linestyle="", label=each.domain))

    columns = -(-len(keys) // LEGEND_ROWS)
    width = MARGIN + SIDE + columns * (KEY + LETTER * max(len(str(key.get_label())) for key in keys))
    height = MARGIN + SIDE + TITLE
    run = f"{details['method']}, seed {details['seed']}, {LAYERS[details['layer']]}"
    title = f"{textwrap.fill(task, 70, max_lines=2)}\n{run}"
    figure = new_figure(title, all(table["simulated"].to_pylist()), width, height)
    figure.set_layout_engine(None)
    axes = figure.add_axes((MARGIN / width, MARGIN / height, SIDE / width, SIDE / height))
    axes.set(xlabel="t-SNE 1", ylabel="t-SNE 2", xticks=[], yticks=[])
    for each in groups:
        fill, edge, line = (each.colour, "white", 0.3) if each.filled else ("none", each.colour, 0.7)
        axes.plot(*each.points.T, each.marker, markersize=4.5, mfc=fill, mec=edge, mew=line)
    for number, label in enumerate(colours if numbered else (), start=1):
        places = np.concatenate([each.points for each in groups if each.label == label])
        central = places[np.linalg.norm(places - np.median(places, axis=0), axis=1).argmin()]
        axes.annotate(str(number), central, (7, 7), textcoords="offset points", weight="bold", zorder=3)
    figure.legend(handles=keys, loc="center right", frameon=False, ncols=columns)
    save(figure, path, style)


def _colours(labels: Sequence[str], style: Plots) -> dict[str, str]:
    if len(labels) <= len(PALETTE):
        return class_colours(labels, style)
    shades = [to_hex(colormaps["tab20"](number)) for number in (*range(0, 20, 2), *range(1, 20, 2))]
    return dict(zip(labels, cycle(shades)))
