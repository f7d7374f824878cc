"""Confidence intervals and tests for a mean, such as a mean of paired differences."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit


class Estimate(NamedTuple):
    """The 95 % interval and the two-sided p-value against zero are NaN where there is too little to say."""

    mean: float
    low: float
    high: float
    p: float


def mean_interval(values: "pd.Series[float]") -> Estimate:
    """Student's t, for independent values."""
    return _estimate(values.mean(), _variance(values, np.arange(len(values))), len(values) - 1)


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


def holm(p_values: "pd.Series[float]") -> "pd.Series[float]":
    """Adjusted so that the chance of any false finding among them is as stated."""
    ordered = p_values.dropna().sort_values()
    return (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1).reindex(p_values.index)


def _variance(values: "pd.Series[float]", clusters: np.typing.NDArray[np.int64]) -> float:
    """Of the mean, from the sums of residuals in each cluster."""
    sums = (values - values.mean()).groupby(clusters).sum()
    return float((sums**2).sum() / len(values) ** 2 * len(sums) / max(len(sums) - 1, 1))


def _estimate(mean: float, variance: float, freedom: int) -> Estimate:
    if freedom < 1:
        return Estimate(mean, np.nan, np.nan, np.nan)
    error = variance**0.5
    half = float(stdtrit(freedom, 0.975)) * error
    p = 2 * float(stdtr(freedom, -abs(mean) / error)) if error else float(mean == 0)
    return Estimate(mean, mean - half, mean + half, p)
