"""Scores saved models on their test windows."""

import time
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.optimize import linear_sum_assignment

from bearingtwin.tables.results import CURVES, PREDICTIONS, RUNS
from bearingtwin.tables.windows import read_inputs, read_trace
from bearingtwin.training.device import use_device
from bearingtwin.training.model import Model
from bearingtwin.training.records import model_path

SCORES = ("accuracy", "balanced_accuracy", "matched_accuracy", "majority_accuracy")


def evaluate(
    runs: Path, predictions: Path, models: Path, tasks: Mapping[str, tuple[Path, Mapping[str, Any]]]
) -> None:
    """`tasks` gives the test table of each model in the folder `models`, and further columns for its row."""
    use_device("cpu")
    training = CURVES.details(models / "curves.parquet")
    read = cache(lambda test: (read_inputs(test), read_trace(test)))
    rows, tables = [], []
    for task, (test, facts) in tasks.items():
        model = Model.load(model_path(models, task))
        inputs, trace = read(test)
        started = time.perf_counter()
        probabilities = model.probabilities(inputs)
        seconds = time.perf_counter() - started
        predicted = [model.card.classes[index] for index in probabilities.argmax(1)]
        run = {"task": task, "method": model.card.method, "seed": model.card.seed}
        rows.append(
            {
                **run,
                **scores(trace["label"].to_pylist(), predicted, model.card.classes),
                "test_data": "simulated" if any(trace["simulated"].to_pylist()) else "real",
                "train_seconds": training["train_seconds"][task],
                "test_seconds": seconds,
                "device": training["device"],
                **facts,
            }
        )
        columns = {name: pa.repeat(value, len(trace)) for name, value in run.items()}
        columns |= {name: trace[name] for name in trace.column_names}
        tables.append(pa.table(columns | {"predicted": predicted, "confidence": probabilities.max(1)}))
    RUNS.write(runs, pa.Table.from_pylist(rows))
    PREDICTIONS.write(predictions, pa.concat_tables(tables))


def scores(
    labels: Sequence[str | None], predicted: Sequence[str], classes: Sequence[str]
) -> dict[str, float | None]:
    """`matched_accuracy` is the accuracy after the best renaming of the predicted classes.

    Only labelled windows count, and without any there are no scores.
    """
    if not (pairs := [(label, guess) for label, guess in zip(labels, predicted, strict=True) if label]):
        return dict.fromkeys(SCORES)
    labels, predicted = zip(*pairs, strict=True)
    confusion = np.zeros((len(classes), len(classes)))
    np.add.at(confusion, ([*map(classes.index, labels)], [*map(classes.index, predicted)]), 1)
    support, right = confusion.sum(1), confusion.diagonal()
    values = (
        right.sum() / len(labels),
        np.mean(right[support > 0] / support[support > 0]),
        confusion[linear_sum_assignment(confusion, maximize=True)].sum() / len(labels),
        support.max() / len(labels),
    )
    return dict(zip(SCORES, map(float, values), strict=True))
