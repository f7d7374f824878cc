"""Draws a run's training set from the real, simulated and noise samples."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bearingtwin.features.calibration import calibrate
from bearingtwin.seeding import stream
from bearingtwin.training.pool import Pool

Rows = NDArray[np.int64]


class TrainingSet(NamedTuple):
    features: Tensor
    one_hot: Tensor
    rows: dict[str, Rows]  # of each role in the pool, in the order of `features`


def draw(
    pool: Pool, available: Mapping[str, Rows], counts: Mapping[str, int], variation: float | None, seed: int
) -> TrainingSet:
    """`counts[role]` of `available[role]`. With `variation`, added samples are calibrated to the real ones.

    No task is part of a seed, so cases share their subsets and comparisons are paired.
    """
    features, labels = pool.prepared[0].numpy(), pool.one_hot.argmax(1).numpy()
    if (noise := available.get("noise")) is not None:
        # Otherwise all seeds would learn the same chance differences between the classes' noise.
        labels[noise] = stream(seed, "noise labels").permutation(labels[noise])
    subsets = {
        role: subset(available[role], labels, count, stream(seed, "subset", role))
        for role, count in counts.items()
    }
    rows, roles = np.concatenate(list(subsets.values())), np.repeat(list(counts), list(counts.values()))
    features, labels = features[rows], labels[rows]
    if variation is not None:
        for role in counts.keys() & {"simulated", "noise"}:
            for label in np.unique(labels):
                added, real = ((labels == label) & (roles == each) for each in (role, "real"))
                features[added] = calibrate(features[added], features[real], variation)
    return TrainingSet(torch.from_numpy(features), torch.eye(pool.one_hot.shape[1])[labels], subsets)


def subset(rows: Rows, labels: NDArray[np.int64], count: int, random: np.random.Generator) -> Rows:
    """`count` of `rows`, with every class in proportion. A larger count keeps the rows of a smaller one."""
    shuffled = random.permutation(rows)
    share = np.empty(len(rows))
    for label in np.unique(labels[rows]):
        members = labels[shuffled] == label
        share[members] = np.arange(members.sum()) / members.sum()
    return shuffled[np.argsort(share, kind="stable")[:count]]
