"""What a training job leaves in its folder: a model for each task, and one table of curves and times."""

import math
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa

from bearingtwin.files import slug
from bearingtwin.software import software
from bearingtwin.tables.results import CURVES
from bearingtwin.training.engine.loop import Fitted
from bearingtwin.training.model import Model


def model_path(folder: Path, task: str) -> Path:
    """Return the file of a task's model in a training job's folder."""
    return folder / f"{slug(task)}.safetensors"


def save_runs(folder: Path, runs: Iterable[tuple[Model, Fitted]], device: str) -> None:
    """Write each run's model into `folder`, and one table of all their curves and training times."""
    rows, seconds = [], {}
    for model, fitted in runs:
        card = model.card
        model.save(model_path(folder, card.task))
        seconds[card.task] = fitted.seconds
        for name, curve in fitted.curves.items():
            names = [name] if curve[0].numel() == 1 else [f"{name}_{label}" for label in card.classes]
            for quantity, values in zip(names, curve.reshape(len(curve), -1).T.tolist(), strict=True):
                run = (card.task, card.method, card.seed)
                points = zip(fitted.steps, values, strict=False)
                rows += [(*run, step, quantity, value) for step, value in points if not math.isnan(value)]
    table = pa.table(dict(zip(CURVES.columns, zip(*rows, strict=True), strict=True)))
    CURVES.write(folder / "curves.parquet", table, train_seconds=seconds, device=device, software=software())
