"""Confusion matrices."""

import pandas as pd
from matplotlib.axes import Axes

from bearingtwin.data.labels import UNLABELLED


def draw_confusion(axes: Axes, predictions: pd.DataFrame) -> None:
    """The percentage of each true class's windows that got each prediction."""
    if (predictions := predictions.dropna(subset="predicted")).empty:
        axes.text(0.5, 0.5, "It names no class.", ha="center", transform=axes.transAxes)
        axes.set_axis_off()
        return
    named = pd.concat([predictions["label"], predictions["predicted"]]).dropna()
    predictions = predictions.fillna({"label": UNLABELLED})
    labels, classes = list(predictions["label"].unique()), list(named.unique())
    counts = predictions.groupby(["label", "predicted"]).size().unstack(fill_value=0)
    counts = counts.reindex(index=labels, columns=classes, fill_value=0)
    percent = 100 * counts.div(counts.sum(axis=1), axis=0).to_numpy()
    axes.imshow(percent, cmap="Blues", vmin=0, vmax=100)
    for row, values in enumerate(percent):
        for column, value in enumerate(values):
            axes.text(column, row, f"{value:.0f}", ha="center", va="center", color="w" if value > 55 else "k")
    axes.set_xticks(range(len(classes)), classes)
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlabel="predicted", ylabel="true")
