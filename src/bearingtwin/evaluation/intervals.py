"""Confidence intervals and tests for a mean, such as a mean of paired differences."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

# Windows overlap across a block's ends too. At this length, that hides at most a twelfth of the variance.
WINDOWS_A_BLOCK = 4


class Estimate(NamedTuple):
    """The 95 % interval and the two-sided p-value against zero are NaN where there is too little to say."""

    mean: float
    low: float
    high: float
    p: float


def mean_interval(values: "pd.Series[float]") -> Estimate:
    """Student's t, for independent values. A few equal ones say nothing of the spread, so they give none."""
    freedom = len(values) - 1 if values.std() > 1e-9 else 0
    return _estimate(values.mean(), _variance(values, np.arange(len(values))), freedom)


def clustered_interval(
    values: "pd.Series[float]", first: "pd.Series[str]", second: "pd.Series[str]"
) -> Estimate:
    """For values that are dependent when they share either cluster (Cameron, Gelbach and Miller, 2011).

    The variance is V(first) + V(second) - V(both), and no less than either alone. The degrees of freedom are
    the smaller number of clusters, less one.
    """
    groups = [pd.factorize(labels)[0] for labels in (first, second)]
    one, other = (_variance(values, group) for group in groups)
    both = _variance(values, groups[0] * len(values) + groups[1])
    return _estimate(values.mean(), max(one + other - both, one, other), min(group.max() for group in groups))


def window_blocks(windows: pd.DataFrame) -> "pd.Series[int]":
    """Number the blocks of neighbouring windows, which are nearly independent even if windows overlap.

    Each `file` is cut into equal blocks about `WINDOWS_A_BLOCK` windows long, by the windows' `start` and
    `stop`. It gives two at least, if it holds two windows that do not overlap.
    """
    files = windows.groupby(["label", "file"], observed=True)
    first, last = files["start"].transform("min"), files["start"].transform("max")
    lengths = (files["stop"].transform("max") - first) / (files["stop"].transform("min") - first)
    count = np.maximum(np.round(lengths / WINDOWS_A_BLOCK), np.minimum(lengths // 1, 2))
    within = (windows["start"] - first) * count // (last - first + 1)
    blocks: pd.Series[int] = within.groupby([files.ngroup(), within]).ngroup()
    return blocks


def crossed_interval(sums: pd.DataFrame, sizes: "pd.Series[int]") -> Estimate:
    """For a mean over seeds and test windows, where every seed meets the same windows.

    The variance is that of drawing anew both the seeds and, within each class, the blocks of windows. It has
    a closed form: V(seeds) + V(blocks) - V(both), and no less than either alone. The degrees of freedom are
    Satterthwaite's.

    Args:
        sums: of the values in each block, with a row for each seed and a column for each entry of `sizes`.
        sizes: the windows in each block, indexed by class and block.
    """
    shares, weights = sums[sizes.index].to_numpy(float) / sizes.sum(), sizes.to_numpy()
    classes = pd.factorize(sizes.index.get_level_values(0))[0]
    seeds, blocks, mean = len(shares), np.bincount(classes), float(shares.sum(1).mean())
    if min(seeds, blocks.min()) < 2:
        return _estimate(mean, np.nan, 0)
    members = np.eye(len(blocks))[classes]
    residuals = shares - (shares @ members / (weights @ members))[:, classes] * weights
    residuals *= np.sqrt(blocks / (blocks - 1))[classes]
    of_seeds = shares.sum(1).var(ddof=1) / seeds
    of_classes = residuals.mean(0) ** 2 @ members
    of_both = residuals.var(0, ddof=1).sum() / seeds
    variance = max(of_seeds + of_classes.sum() - of_both, of_seeds, of_classes.sum())
    doubt = of_seeds**2 / (seeds - 1) + (of_classes**2 / (blocks - 1)).sum()
    return _estimate(mean, variance, max(variance**2 / doubt, 1) if doubt else 1)


def holm(p_values: "pd.Series[float]") -> "pd.Series[float]":
    """Adjusted so that the chance of any false finding among them is as stated."""
    ordered = p_values.dropna().sort_values()
    return (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1).reindex(p_values.index)


def _variance(values: "pd.Series[float]", clusters: np.typing.NDArray[np.int64]) -> float:
    """Of the mean, from the sums of residuals in each cluster."""
    sums = (values - values.mean()).groupby(clusters).sum()
    return float((sums**2).sum() / len(values) ** 2 * len(sums) / max(len(sums) - 1, 1))


def _estimate(mean: float, variance: float, freedom: float) -> Estimate:
    if freedom < 1:
        return Estimate(mean, np.nan, np.nan, np.nan)
    error = variance**0.5
    half = float(stdtrit(freedom, 0.975)) * error
    p = 2 * float(stdtr(freedom, -abs(mean) / error)) if error else float(mean == 0)
    return Estimate(mean, mean - half, mean + half, p)
