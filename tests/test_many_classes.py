"""Plots stay legible with 15 classes."""

import itertools

import numpy as np
import pandas as pd
import pyarrow as pa

from bearingtwin.plots import tsne
from bearingtwin.plots.confusion import confusion_figure
from bearingtwin.plots.settings import Plots
from bearingtwin.tables.results import EMBEDDING

CLASSES = [f"{fault} 0.0{size:02} in" for fault in ("inner", "outer", "ball") for size in (7, 14, 21, 28, 40)]


def boxes(figure, artists):
    figure.draw_without_rendering()
    found = [each.get_window_extent() for each in artists]
    assert all(figure.bbox.contains(*corner) for box in found for corner in box.get_points())
    return found


def test_no_two_numbers_or_names_of_a_confusion_matrix_overlap():
    predictions = pd.DataFrame({"label": CLASSES * 2, "predicted": CLASSES * 2})
    predictions.loc[0, "predicted"] = CLASSES[1]
    figure = confusion_figure({"a": predictions, "b": predictions}, "title", simulated=False)
    axes = figure.axes[0]
    assert sorted(each.get_text() for each in axes.texts) == ["100"] * 14 + ["50"] * 2
    for artists in (axes.texts, axes.get_yticklabels()):
        assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes(figure, artists), 2))
    assert boxes(figure, axes.texts)[-1].width < axes.bbox.width / 15


def test_each_class_of_a_tsne_plot_has_its_own_colour_and_one_line_of_the_legend(tmp_path, monkeypatch):
    labels, random = CLASSES * 20, np.random.default_rng(0)
    x, y = (np.tile(random.normal(0, 20, (15, 2)), (20, 1)) + random.normal(size=(300, 2))).T
    trace = {"recording": "r", "file": "f", "start": 0, "stop": 1, "label": labels, "simulated": False}
    points = pd.DataFrame(trace | {"domain": ["source"] * 150 + ["target"] * 150, "x": x, "y": y})
    EMBEDDING.write(tmp_path / "points", pa.table(points), task="t", method="m", seed=0, layer="hidden")
    figures = []
    monkeypatch.setattr(tsne, "save", lambda figure, *_: figures.append(figure))
    tsne.plot_tsne(tmp_path / "plot.png", tmp_path / "points", "t", Plots(class_colours={}, dpi=50))
    (legend,) = figures[0].legends
    assert len(boxes(figures[0], legend.texts)) == 15 + 2
    assert len({patch.get_facecolor() for patch in legend.get_patches()}) == 15
