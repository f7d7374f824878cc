"""Confusion matrices."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bearingtwin.data.labels import UNLABELLED
from bearingtwin.plots.figure import PAGE_INCHES, Simulated, new_figure, panel_title
from bearingtwin.reporting.formats import percent

FEW_CLASSES = 5


def confusion_figure(panels: Mapping[str, pd.DataFrame], title: str, simulated: Simulated) -> Figure:
    """Return a figure with a panel for each table of predictions. It grows with the number of classes."""
    classes = max(pd.concat([each["label"], each["predicted"]]).nunique() for each in panels.values())
    side = 3 if classes <= FEW_CLASSES else 1.8 + 0.27 * classes
    columns = min(len(panels), max(2, round(PAGE_INCHES / side)))
    rows = -(-len(panels) // columns)
    figure = new_figure(title, simulated, max(side * columns, 6), (side - 0.3) * rows + 0.3)
    for number, (name, predictions) in enumerate(panels.items(), start=1):
        draw_confusion(figure.add_subplot(rows, columns, number, title=panel_title(name, side)), predictions)
    return figure


def draw_confusion(axes: Axes, predictions: pd.DataFrame) -> None:
    """Draw the percentage of each true class's windows that got each prediction."""
    if (predictions := predictions.dropna(subset="predicted")).empty:
        axes.text(0.5, 0.5, "It names no class.", ha="center", transform=axes.transAxes)
        axes.set_axis_off()
        return
    named = pd.concat([predictions["label"], predictions["predicted"]]).dropna()
    predictions = predictions.fillna({"label": UNLABELLED})
    labels, classes = list(predictions["label"].unique()), list(named.unique())
    counts = predictions.groupby(["label", "predicted"]).size().unstack(fill_value=0)
    counts = counts.reindex(index=labels, columns=classes, fill_value=0)
    shares, crowded = counts.div(counts.sum(axis=1), axis=0).to_numpy(), len(classes) > FEW_CLASSES
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for row, values in enumerate(shares):
        for column, share in enumerate(values):
            if (text := percent(share, 0)) != "0" or not crowded:
                colour, size = "w" if share > 0.55 else "k", 7 if crowded else None
                axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=size)
    axes.set_xticks(range(len(classes)), classes)
    if crowded or sum(map(len, classes)) > 30:
        axes.set_xticks(range(len(classes)), classes, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlabel="predicted", ylabel="true")
