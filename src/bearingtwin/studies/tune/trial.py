"""One trial: train with some hyperparameters, and score on validation data cut from the training side."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bearingtwin.errors import BearingtwinError
from bearingtwin.studies.sim_to_real.training import fit_lenet
from bearingtwin.studies.tune.settings import Hyperparameters
from bearingtwin.tables.results import PROPOSALS, TRIALS
from bearingtwin.tables.windows import read_trace
from bearingtwin.training.classification import cross_entropy
from bearingtwin.training.device import CPU, use_device
from bearingtwin.training.mixing import draw
from bearingtwin.training.model import apply
from bearingtwin.training.network import build_network
from bearingtwin.training.pool import Pool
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
    seed: int,
    device: Device,
) -> None:
    """Each data set gives its "real" training table, and its "simulated" one if samples are drawn from it."""
    chosen = Hyperparameters.model_validate_json(
        PROPOSALS.read(proposals)["hyperparameters"][particle].as_py()
    )
    network = build_network("lenet", len(classes), **chosen.lenet.model_dump())
    pool = Pool((path for tables in data_sets for path in tables.values()), classes, network, CPU)
    where, labels = use_device(device), pool.one_hot.argmax(1).numpy()
    errors, losses = [], []
    for tables in data_sets:
        early, late = split_in_time(read_trace(tables["real"]), validation_share)
        real = pool.rows[tables["real"]]
        available = {role: real[early] if role == "real" else pool.rows[tables[role]] for role in samples}
        lacks_a_class = any(len(set(labels[real[side]])) < len(classes) for side in (early, late))
        if lacks_a_class or any(len(available[role]) < count for role, count in samples.items()):
            raise BearingtwinError(
                "tune: validation_share leaves too few windows to validate on, or for samples"
            )
        drawn = draw(pool, available, samples, variation, seed)
        fitted, moments = fit_lenet(network, drawn, chosen.training, chosen.lenet, seed, where)
        logits = apply(network, fitted.weights, pool.prepared[0][real[late]], moments).logits
        errors.append(np.mean(logits.argmax(1).numpy() != labels[real[late]]))
        losses.append(cross_entropy(logits, pool.one_hot[real[late]]).item())
    row = {
        "generation": generation,
        "particle": particle,
        "score": np.mean(errors) + TIE_BREAK * np.mean(losses),
        "validation_error": np.mean(errors),
        "validation_data": pool.kind(tables["real"] for tables in data_sets),
        **chosen.flat(),
    }
    TRIALS.write(path, pa.Table.from_pylist([row]))


def split_in_time(trace: pa.Table, late_share: float) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The windows before and after a moment in each recording. Those that straddle it are in neither."""
    recordings, starts, stops = (np.array(trace[name].to_pylist()) for name in ("recording", "start", "stop"))
    moments = np.empty(len(trace))
    for recording in np.unique(recordings):
        own = recordings == recording
        moments[own] = stops[own].max() - late_share * (stops[own].max() - starts[own].min())
    return stops <= moments, starts >= moments
