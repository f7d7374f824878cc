"""A t-SNE plot in the style of Liao et al.: colour is the class, and marker the domain."""

from pathlib import Path

import numpy as np

from bearingtwin.data.labels import UNLABELLED
from bearingtwin.plots.figure import MARKERS, class_colours, new_figure, save
from bearingtwin.plots.settings import Plots
from bearingtwin.tables.results import EMBEDDING


def plot_tsne(path: Path, embedding: Path, style: Plots) -> None:
    details = EMBEDDING.details(embedding)
    points = {name: np.array(values) for name, values in EMBEDDING.read(embedding).to_pydict().items()}
    points["label"] = np.array([label or UNLABELLED for label in points["label"]])
    title = "{task}\n{method}, seed {seed}, {layer} layer".format(**details)
    figure = new_figure(title, bool(points["simulated"].all()), 6.4, 4.8)
    axes = figure.add_subplot(xlabel="t-SNE 1", ylabel="t-SNE 2", xticks=[], yticks=[])
    *trained, tested = dict.fromkeys(points["domain"])
    markers = dict(zip(trained, MARKERS[:1] + MARKERS[2:], strict=False)) | {tested: MARKERS[1]}
    for domain, marker in markers.items():
        for label, colour in class_colours(np.unique(points["label"]), style).items():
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
                label=f"{label} ({domain})",
                zorder=1 + 1 / (points["domain"] == domain).sum(),  # a few samples are not hidden by many
            )
    figure.legend(loc="outside right center", frameon=False)
    save(figure, path, style)
