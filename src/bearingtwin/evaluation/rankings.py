"""Ranks of methods, and paired tests between them, for tasks that share sources and targets."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from bearingtwin.evaluation.intervals import Estimate, clustered_interval, holm, mean_interval

Estimator = Callable[["pd.Series[float]"], Estimate]


class Ranking(NamedTuple):
    ranks: pd.DataFrame
    pairs: pd.DataFrame
    basis: str  # a sentence on what the intervals take to be independent


def ranking(runs: pd.DataFrame, traits: Mapping[str, Sequence[object]]) -> Ranking:
    """Rank each `method` of `runs`, and test each pair that differs in just one of its `traits`."""
    units, estimate, basis = _units(runs)
    accuracy = runs.groupby([*units, "method"], sort=False)["accuracy"].mean().unstack(sort=False)
    rank = accuracy.round(9).rank(axis=1, ascending=False).mean().sort_values(kind="stable")
    ranks = pd.DataFrame(
        [(method, value, *estimate(accuracy[method].dropna())[:3]) for method, value in rank.items()],
        columns=["method", "mean_rank", "accuracy", "low", "high"],
    )
    ranks[["low", "high"]] = ranks[["low", "high"]].clip(0, 1)
    rows = []
    for one, other in itertools.combinations(rank.index, 2):
        differing = sum(a != b for a, b in zip(traits[one], traits[other], strict=True) if None not in (a, b))
        if differing <= 1 and len(differences := (accuracy[one] - accuracy[other]).dropna()):
            rows.append((one, other, *estimate(differences)))
    pairs = pd.DataFrame(rows, columns=["method", "minus", "difference", "low", "high", "p"])
    pairs["p_holm"] = holm(pairs["p"].astype(float))
    return Ranking(ranks, pairs, basis)


def _units(runs: pd.DataFrame) -> tuple[list[str], Estimator, str]:
    """Tasks that share a source or a target are dependent. Within one rig, its conditions are the sources."""
    if runs["task"].nunique() == 1:
        basis = (
            "With one task, the 95 % intervals and the paired tests cover the seeds alone, "
            "and need two whose results differ."
        )
        return ["seed"], mean_interval, basis
    source = "source_bearing" if runs["source_bearing"].nunique() > 1 else "source"
    clusters = [name for name in (source, "target") if runs[name].nunique() > 1] or ["task"]

    def estimate(values: "pd.Series[float]") -> Estimate:
        labels = values.index.to_frame()
        return clustered_interval(values, labels[clusters[0]], labels[clusters[-1]])

    by = " and by ".join(f"{name.replace('_', ' ')} ({runs[name].nunique()})" for name in clusters)
    basis = (
        "Each task counts once, with its mean over seeds. "
        f"The 95 % intervals and the paired tests are clustered by {by}."
    )
    return list(dict.fromkeys(["task", *clusters])), estimate, basis
