"""One trial: train with some hyperparameters, and score on validation data cut from the training side."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import torch
from torch.nn.functional import cross_entropy

from bearingtwin.errors import BearingtwinError
from bearingtwin.segments.validation import split_in_time
from bearingtwin.studies.sim_to_real.settings import Mix
from bearingtwin.studies.sim_to_real.training import fit_lenet
from bearingtwin.studies.tune.settings import Hyperparameters
from bearingtwin.tables.results import PROPOSALS, TRIALS
from bearingtwin.training.device import use_device
from bearingtwin.training.domains import Domain, kind_of
from bearingtwin.training.engine.loop import Labelled
from bearingtwin.training.settings import Device

# The cross-entropy only decides between trials of about equal error.
TIE_BREAK = 1e-3


def run_trial(
    path: Path,
    proposals: Path,
    generation: int,
    particle: int,
    data_sets: Sequence[Mapping[str, Path]],
    samples: Mapping[str, int],
    variation: float | None,
    validation_share: float,
    classes: Sequence[str],
    input_name: str,
    seed: int,
    device: Device,
) -> None:
    """Each data set gives its "real" training table, and its "simulated" one if samples are drawn from it."""
    chosen = Hyperparameters.model_validate_json(
        PROPOSALS.read(proposals)["hyperparameters"][particle].as_py()
    )
    where, errors, losses = use_device(device), [], []
    domains = [{role: Domain(path, input_name, classes) for role, path in each.items()} for each in data_sets]
    for tables, data_set in zip(data_sets, domains, strict=True):
        real = data_set["real"].labelled
        early, late = (
            Labelled(*(each[torch.from_numpy(side)] for each in real))
            for side in split_in_time(tables["real"], validation_share)
        )
        available = {role: early if role == "real" else data_set[role].labelled for role in samples}
        lacks_a_class = any(len(side.labels.unique()) < len(classes) for side in (early, late))
        if lacks_a_class or any(len(available[role].labels) < count for role, count in samples.items()):
            raise BearingtwinError(
                "tune: validation_share leaves too few windows to validate on, or for samples"
            )
        fitted = fit_lenet(
            available, Mix(samples, variation), len(classes), chosen.training, chosen.lenet, seed, where
        )
        logits = fitted.method.model.layers(late.inputs).logits
        errors.append((logits.argmax(1) != late.labels).double().mean().item())
        losses.append(cross_entropy(logits, late.labels).item())
    row = {
        "generation": generation,
        "particle": particle,
        "score": np.mean(errors) + TIE_BREAK * np.mean(losses),
        "validation_error": np.mean(errors),
        "validation_data": kind_of(data_set["real"].trace for data_set in domains),
        **chosen.flat(),
    }
    TRIALS.write(path, pa.Table.from_pylist([row]))
