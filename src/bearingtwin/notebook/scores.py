"""Scores anyone's predictions into the tables of the `cross_rig` study."""

import math
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import torch
from numpy.typing import ArrayLike

from bearingtwin.data.labels import UNKNOWN_CLASS
from bearingtwin.errors import BearingtwinError
from bearingtwin.evaluation.scoring import scored
from bearingtwin.notebook.training import refuse_mismatch, task_name
from bearingtwin.notebook.windows import Windows
from bearingtwin.recordings import Selection
from bearingtwin.segments.split import describe_split
from bearingtwin.signals.spectra import Floats
from bearingtwin.studies.cross_rig.tables import cross_rig_tables
from bearingtwin.tables.results import PREDICTIONS, RUN, RUNS, table_of
from bearingtwin.training.model import Model
from bearingtwin.workflow.publishing import publish


class Scores:
    """A growing table of runs, which can be written as the pipeline's own tables.

    Args:
        study: a finished study's folder, such as results/cross_rig/full, whose runs the table starts with.
    """

    def __init__(self, study: str | Path | None = None) -> None:
        self._runs = RUNS.read(Path(study, "runs.parquet")).to_pylist() if study else []
        self._axes = RUNS.details(Path(study, "runs.parquet")).get("axes", []) if study else []
        self._predictions = [PREDICTIONS.read(Path(study, "predictions.parquet"))] if study else []

    @property
    def runs(self) -> pd.DataFrame:
        """One row a run, with the columns of runs.parquet."""
        return pd.DataFrame(self._runs)

    def add(
        self,
        predictions: Model | ArrayLike,
        source: Windows,
        test: Windows,
        method: str | None = None,
        seed: int | None = None,
    ) -> float | None:
        """Score one run, and return its accuracy, or None if no test window has a label.

        Args:
            predictions: a model, or for each test window its class's index or name, or a row with the
                probability or the logit of each class.
            source: the labelled windows that the run trained on. They must share no instant with `test`.
            test: the windows that it is scored on.
            method: the run's name in the tables. A model has its own.
            seed: likewise; 0 if there is none.
        """
        refuse_mismatch(source, test)
        names_classes, classes = True, test.classes
        if isinstance(predictions, Model):
            card = predictions.card
            classes = card.classes
            if classes not in (test.classes, (*test.classes, UNKNOWN_CLASS)) or card.input != test.input:
                raise BearingtwinError(f"the model has other classes or another input than {test!r}")
            method, seed, names_classes = (
                method or card.method,
                card.seed if seed is None else seed,
                card.names_classes,
            )
            predictions = predictions.classifier.layers(test.inputs).logits.softmax(-1)
        if not method:
            raise BearingtwinError("give the predictions a name with method=")
        run = {"task": task_name(source, test), "method": method, "seed": seed or 0}
        if any(all(row[name] == run[name] for name in RUN) for row in self._runs):
            raise BearingtwinError("{method} has a run of {task} with seed {seed} already".format(**run))
        row, table = scored(
            run, test.trace, _probabilities(predictions, test, classes), classes, names_classes
        )
        numbers = {each["task"]: each["task_number"] for each in self._runs}
        self._runs.append(
            {
                **row,
                **{"train_seconds": math.nan, "test_seconds": math.nan, "device": None},
                "task_number": numbers.get(run["task"], len(numbers) + 1),
                "source": source.selection.name,
                "target": test.selection.name,
                "source_bearing": Selection(
                    rig=source.selection.rig, fault_size=source.selection.fault_size
                ).name,
                "split": describe_split(test.cut, [source.cut]),
            }
        )
        self._predictions.append(table.cast(pa.schema(PREDICTIONS.columns.items())))
        accuracy: float | None = self._runs[-1]["accuracy"]
        return accuracy

    def write(self, folder: str | Path) -> str:
        """Write runs.parquet, predictions.parquet, summary.md and tables/ to `folder`. Return the summary.

        The folder must not be a study's own, since the pipeline would take these files for its results.
        """
        folder = Path(folder)
        if not self._runs:
            raise BearingtwinError("there is no run to write; add one first")
        if (folder / "provenance.json").exists() or (folder / "curves.parquet").exists():
            raise BearingtwinError(f"{folder} belongs to the pipeline; write to a folder of your own")
        with tempfile.TemporaryDirectory() as scratch:
            RUNS.write(Path(scratch, "runs.parquet"), table_of(self._runs), axes=self._axes)
            windows = pa.concat_tables(self._predictions, promote_options="permissive")
            PREDICTIONS.write(Path(scratch, "predictions.parquet"), windows)
            cross_rig_tables(Path(scratch), Path(scratch, ".tables"))
            publish(folder, {"": Path(scratch), "tables": Path(scratch, ".tables")})
        return (folder / "summary.md").read_text(encoding="utf-8")


def _probabilities(predictions: ArrayLike, test: Windows, classes: tuple[str, ...]) -> Floats:
    given = np.asarray(predictions.detach().cpu() if isinstance(predictions, torch.Tensor) else predictions)
    if given.shape == (len(test), len(classes)) and given.dtype.kind in "fiu" and np.isfinite(given).all():
        is_probability = (given >= 0).all() and np.allclose(given.sum(1), 1, atol=1e-3)
        return given.astype(float) if is_probability else torch.tensor(given).double().softmax(1).numpy()
    choices = np.arange(len(test.classes)) if given.dtype.kind in "fiu" else np.array(test.classes, object)
    if given.shape == (len(test),) and (chosen := given[:, None] == choices).any(1).all():
        return np.asarray(chosen, float)
    raise BearingtwinError(
        f"predictions must give each of the {len(test)} windows one of {', '.join(test.classes)}, by name or "
        f"index, or a row of {len(test.classes)} finite numbers, "
        f"but they are {given.dtype} of shape {given.shape}"
    )
