"""A t-SNE plot in the style of Liao et al.: colour is the class, and marker the domain."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from bearingtwin.data.labels import UNLABELLED
from bearingtwin.plots.figure import MARKERS, PALETTE, class_colours, new_figure, save
from bearingtwin.plots.settings import Plots
from bearingtwin.tables.results import EMBEDDING

LEGEND_ROWS = 20


def plot_tsne(path: Path, embedding: Path, style: Plots) -> None:
    details = EMBEDDING.details(embedding)
    points = {name: np.array(values) for name, values in EMBEDDING.read(embedding).to_pydict().items()}
    points["label"] = np.array([label or UNLABELLED for label in points["label"]])
    title = "{task}\n{method}, seed {seed}, {layer} layer".format(**details)
    figure = new_figure(title, bool(points["simulated"].all()), 6.4, 4.8)
    axes = figure.add_subplot(xlabel="t-SNE 1", ylabel="t-SNE 2", xticks=[], yticks=[])
    *trained, tested = dict.fromkeys(points["domain"])
    markers = dict(zip(trained, cycle(MARKERS[:1] + MARKERS[2:]), strict=False)) | {tested: MARKERS[1]}
    colours = _colours(np.unique(points["label"]).tolist(), style)
    for domain, marker in markers.items():
        for label, colour in colours.items():
            chosen = (points["domain"] == domain) & (points["label"] == label)
            if not chosen.any():
                continue
            axes.scatter(
                points["x"][chosen],
                points["y"][chosen],
                s=18,
                marker=marker,
                facecolors=colour if domain == tested else "none",
                edgecolors="white" if domain == tested else colour,
                linewidths=0.3 if domain == tested else 0.7,
                zorder=1 + 1 / (points["domain"] == domain).sum(),  # a few samples are not hidden by many
            )
    names = {label: label for label in colours}
    if len(colours) > len(PALETTE):  # so many colours are hard to tell apart, so each class gets a number too
        for number, label in enumerate(colours, start=1):
            names[label] = f"{number}: {label}"
            places = np.column_stack([points[axis][points["label"] == label] for axis in "xy"])
            central = places[np.linalg.norm(places - np.median(places, axis=0), axis=1).argmin()]
            axes.annotate(str(number), central, (7, 7), textcoords="offset points", weight="bold", zorder=3)
    keys: list[Patch | Line2D] = [Patch(color=colours[label], label=name) for label, name in names.items()]
    for domain, marker in markers.items():
        fill = "k" if domain == tested else "none"
        keys.append(
            Line2D([], [], color="k", marker=marker, markerfacecolor=fill, linestyle="", label=domain)
        )
    figure.legend(handles=keys, loc="outside right center", frameon=False, ncols=-(-len(keys) // LEGEND_ROWS))
    save(figure, path, style)


def _colours(labels: Sequence[str], style: Plots) -> dict[str, str]:
    if len(labels) <= len(PALETTE):
        return class_colours(labels, style)
    shades = [to_hex(colormaps["tab20"](number)) for number in (*range(0, 20, 2), *range(1, 20, 2))]
    return dict(zip(labels, cycle(shades)))
