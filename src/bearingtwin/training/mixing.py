"""Draws a run's training set from the real, simulated and noise samples."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from bearingtwin.features.calibration import calibrate
from bearingtwin.seeding import stream
from bearingtwin.training.engine.loop import Labelled

Rows = NDArray[np.int64]


class Drawn(NamedTuple):
    """Samples that were drawn for training, and their places among those that were available."""

    samples: Labelled
    rows: Rows  # of those that were available


def draw(
    available: Mapping[str, Labelled], counts: Mapping[str, int], variation: float | None, seed: int
) -> dict[str, Drawn]:
    """Draw `counts[role]` of `available[role]`, for each role: real, simulated or noise.

    With `variation`, the simulated and noise samples are calibrated to the real ones.

    No task is part of a seed, so cases share their subsets and comparisons are paired.
    """
    drawn = {}
    for role, count in counts.items():
        labels = available[role].labels.numpy()
        if role == "noise":  # or all seeds would learn the same chance differences between the classes
            labels = stream(seed, "noise labels").permutation(labels)
        rows = subset(labels, count, stream(seed, "subset", role))
        drawn[role] = Drawn(Labelled(available[role].inputs[rows], torch.from_numpy(labels[rows])), rows)
    if variation is not None:
        real = drawn["real"].samples
        for added in (drawn[role].samples for role in drawn.keys() & {"simulated", "noise"}):
            for label in added.labels.unique():
                own, like = (each.inputs[each.labels == label, 0].numpy() for each in (added, real))
                added.inputs[added.labels == label, 0] = torch.from_numpy(calibrate(own, like, variation))
    return drawn


def subset(labels: NDArray[np.int64], count: int, random: np.random.Generator) -> Rows:
    """Pick `count` rows, with every class in proportion. A larger count keeps the rows of a smaller one."""
    shuffled = random.permutation(len(labels))
    share = np.empty(len(labels))
    for label in np.unique(labels):
        members = labels[shuffled] == label
        share[members] = np.arange(members.sum()) / members.sum()
    return shuffled[np.argsort(share, kind="stable")[:count]]
