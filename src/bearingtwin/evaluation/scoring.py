"""Scores saved models on their test windows."""

import time
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from statistics import harmonic_mean

import numpy as np
import pyarrow as pa
from scipy.optimize import linear_sum_assignment

from bearingtwin.data.labels import UNKNOWN_CLASS
from bearingtwin.signals.spectra import Floats
from bearingtwin.tables.results import CURVES, PREDICTIONS, RUNS, table_of
from bearingtwin.tables.windows import read_trace
from bearingtwin.training.device import use_device
from bearingtwin.training.inputs.computing import read_rows
from bearingtwin.training.model import Model
from bearingtwin.training.records import model_path

SCORES = ("accuracy", "balanced_accuracy", "matched_accuracy", "majority_accuracy", "macro_f1")
OPEN_SET_SCORES = ("known_accuracy", "unknown_accuracy", "h_score")


def evaluate(
    runs: Path,
    predictions: Path,
    models: Path,
    tasks: Mapping[str, tuple[Path, Mapping[str, str | int]]],
    network: str | None = None,
) -> None:
    """`tasks` gives the test table of each model in the folder `models`, and further columns for its row."""
    use_device("cpu")
    training = CURVES.details(models / "curves.parquet")
    read = cache(lambda test: (read_rows(test), read_trace(test)))
    rows, tables = [], []
    for task, (test, facts) in tasks.items():
        model = Model.load(model_path(models, task), network)
        card, (inputs, trace), started = model.card, read(test), time.perf_counter()
        probabilities = model.probabilities(inputs)
        times = {
            "train_seconds": training["train_seconds"][task],
            "test_seconds": time.perf_counter() - started,
        }
        run = {"task": task, "method": card.method, "seed": card.seed}
        row, table = scored(run, trace, probabilities, card.classes, card.names_classes)
        rows.append({**row, **times, "device": training["device"], **facts})
        tables.append(table)
    RUNS.write(runs, table_of(rows))
    PREDICTIONS.write(predictions, pa.concat_tables(tables))


def scored(
    run: Mapping[str, object],
    trace: pa.Table,
    probabilities: Floats,
    classes: Sequence[str],
    names_classes: bool = True,
) -> tuple[dict[str, object], pa.Table]:
    """A run's scores, and its rows of predictions. Unless `names_classes`, unlabelled windows get none."""
    labels, predicted = trace["label"].to_pylist(), [classes[index] for index in probabilities.argmax(1)]
    withheld = np.array([label is None and not names_classes for label in labels])
    columns = {name: pa.repeat(value, len(trace)) for name, value in run.items()}
    columns |= {name: trace[name] for name in trace.column_names}
    columns["predicted"] = pa.array(predicted, pa.string(), mask=withheld)
    columns["confidence"] = pa.array(probabilities.max(1), pa.float32(), mask=withheld)
    test_data = "simulated" if any(trace["simulated"].to_pylist()) else "real"
    return {**run, **scores(labels, predicted, classes), "test_data": test_data}, pa.table(columns)


def scores(
    labels: Sequence[str | None], predicted: Sequence[str], classes: Sequence[str]
) -> dict[str, float | None]:
    """`matched_accuracy` is the accuracy after the best renaming of the predicted classes.

    Only labelled windows count, and without any there are no scores. `macro_f1` is a mean over the classes
    that they hold. Labels that are not among `classes` are the one class `unknown`, and bring three more
    scores: the mean recall of the known classes (OS*), that of `unknown` (UNK), and their harmonic mean.
    """
    if not (pairs := [(label, guess) for label, guess in zip(labels, predicted, strict=True) if label]):
        return dict.fromkeys(SCORES)
    labels, predicted = zip(*pairs, strict=True)
    classes = list(dict.fromkeys([*classes, UNKNOWN_CLASS]))
    labels = [label if label in classes else UNKNOWN_CLASS for label in labels]
    confusion = np.zeros((len(classes), len(classes)))
    np.add.at(confusion, ([*map(classes.index, labels)], [*map(classes.index, predicted)]), 1)
    support, right = confusion.sum(1), confusion.diagonal()
    held = support > 0
    recalls = right[held] / support[held]
    values = (
        right.sum() / len(labels),
        recalls.mean(),
        confusion[linear_sum_assignment(confusion, maximize=True)].sum() / len(labels),
        support.max() / len(labels),
        np.mean(2 * right[held] / (support + confusion.sum(0))[held]),
    )
    found: dict[str, float | None] = dict(zip(SCORES, map(float, values), strict=True))
    if held[-1] and held[:-1].any():
        known, unknown = float(recalls[:-1].mean()), float(recalls[-1])
        found |= zip(OPEN_SET_SCORES, (known, unknown, harmonic_mean([known, unknown])), strict=True)
    return found
