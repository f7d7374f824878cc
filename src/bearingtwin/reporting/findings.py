"""What a report opens with: which method won on each set of test windows, and whether the seeds can tell."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from bearingtwin.reporting.facts import StudyFacts
from bearingtwin.reporting.formats import counted, percent
from bearingtwin.reporting.leads import paired_lead
from bearingtwin.reporting.names import condition_title, listed, mix_title, spaced
from bearingtwin.reporting.sweeps import axes_of, shown, with_entrants

# What each study's methods have to beat, and its name in a sentence.
BASELINES = {"source_only": "which does not adapt", "envelope_rule": "the classical rule"}


class Finding(NamedTuple):
    """The outcome among runs that were tested on the same windows."""

    subject: str  # what sets these runs apart from the study's others; empty if there are none
    runs: pd.DataFrame
    winner: str  # a sentence, as are the next two
    certainty: str
    further: str = ""


def findings(study: StudyFacts, runs: pd.DataFrame) -> list[Finding]:
    """Return a finding for each set of test windows that has labels."""
    scored = runs.dropna(subset="accuracy")
    if "data_set" in runs:
        return [
            _of_mixes(study, condition_title(str(name)) * (runs["data_set"].nunique() > 1), own)
            for name, own in scored.groupby("data_set", sort=False)
        ]
    return [_of_methods(study, subject, own) for subject, own in _contests(study, scored)]


def _contests(study: StudyFacts, runs: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Methods compete only within a suite, on real or on simulated data, and on the same test windows."""
    runs = runs.assign(setup=runs.get("setup", ""), suite=runs.get("suite", ""))
    for (suite, kind), own in runs.groupby(["suite", "test_data"], sort=False):
        alike = defaultdict(list)
        for (setup, _), each in own.groupby(["setup", "method"], sort=False):
            alike[frozenset(study.tasks[str(setup), task].test for task in each["task"].unique())].append(
                each
            )
        axes, mixed = axes_of(study.results, own), runs.loc[runs["suite"] == suite, "test_data"].nunique() > 1
        for contest in map(pd.concat, alike.values()):
            fixed = [axis for axis in axes if contest[axis].nunique(dropna=False) == 1]
            parts = [f"Suite “{spaced(str(suite))}”" * bool(suite), f"{kind} targets" * mixed]
            parts += [f"{spaced(axis)} {shown(contest[axis].iloc[0])}" for axis in fixed]
            subject = ", ".join(filter(None, parts))
            yield subject[:1].upper() + subject[1:], contest


def _of_methods(study: StudyFacts, subject: str, runs: pd.DataFrame) -> Finding:
    entrants = _ranked(runs, with_entrants(runs, axes_of(study.results, runs))["method"])
    (best, first), *_ = entrants.items()
    baseline = next((name for name, own in entrants.items() if own["method"].iloc[0] in BASELINES), None)
    further = ""
    if baseline and baseline not in (*list(entrants)[:2], *_tied(entrants)):
        words = BASELINES[entrants[baseline]["method"].iloc[0]]
        further = _lead(study, first, entrants[baseline], f"{best} from {baseline}, {words}")
    return Finding(subject, runs, _winner(entrants, "method"), _against_next(study, entrants), further)


def _of_mixes(study: StudyFacts, subject: str, runs: pd.DataFrame) -> Finding:
    """Besides the best training set, the paper's own question: do simulations help the fewest samples?"""
    titles = {row["task"]: mix_title(row) for row in runs.drop_duplicates("task").to_dict("records")}
    entrants = _ranked(runs, runs["task"].map(lambda task: f"“{titles[task]}”"))
    plain = runs[(runs["real_samples"] > 0) & (runs["other_samples"] + runs["noise_samples"] == 0)]
    alone = plain[plain["simulated_samples"] == 0]
    mixed = plain[(plain["simulated_samples"] > 0) & plain["real_samples"].isin(alone["real_samples"])]
    further = ""
    if len(mixed):
        mix = mixed.sort_values(
            ["real_samples", "simulated_samples", "mixing"], ascending=[True, False, True]
        ).iloc[0]
        after, before = runs[runs["task"] == mix["task"]], alone[alone["real_samples"] == mix["real_samples"]]
        further = (
            f"The fewest samples of the rig, {mix['real_samples']}, give {_accuracy(before)} % alone. "
            f"A mix with {mix['simulated_samples']} of the twin gives {_accuracy(after)} %. "
        ) + _lead(study, after, before, "the mix from the rig's alone")
    return Finding(subject, runs, _winner(entrants, "training set"), _against_next(study, entrants), further)


def _ranked(runs: pd.DataFrame, names: "pd.Series[str]") -> dict[str, pd.DataFrame]:
    entrants = {str(name): own for name, own in runs.groupby(names, sort=False)}
    return dict(sorted(entrants.items(), key=lambda each: -round(each[1]["accuracy"].mean(), 9)))


def _accuracy(runs: pd.DataFrame) -> str:
    return percent(runs["accuracy"].mean())


def _tied(entrants: dict[str, pd.DataFrame]) -> list[str]:
    """The best, and all that look as good once they are rounded, as in the tables."""
    top = _accuracy(next(iter(entrants.values())))
    return [name for name, own in entrants.items() if _accuracy(own) == top]


def _winner(entrants: dict[str, pd.DataFrame], kind: str) -> str:
    best, tied = next(iter(entrants.values())), _tied(entrants)
    if len(entrants) == 1:
        sentence = f"The only {kind}, {tied[0]}, has an accuracy of {_accuracy(best)} %"
    elif len(tied) == 1:
        sentence = f"The best {kind} is {tied[0]}, with an accuracy of {_accuracy(best)} %"
    else:
        sentence = f"No {kind} wins: {listed(tied, 3)} tie at an accuracy of {_accuracy(best)} %"
    guessing = best["accuracy"].mean() <= best["majority_accuracy"].mean() + 1e-9
    return sentence + (", which is no better than always naming the commonest class." if guessing else ".")


def _against_next(study: StudyFacts, entrants: dict[str, pd.DataFrame]) -> str:
    if len(entrants) == 1:
        return ""
    (_, best), (name, second), *_ = entrants.items()
    if (tied := len(_tied(entrants))) > 1:
        return _lead(study, best, second, "the two apart" if tied == 2 else "the first two apart", tied=True)
    return _lead(study, best, second, f"it from {'the next best, ' * (len(entrants) > 2)}{name}")


def _lead(study: StudyFacts, first: pd.DataFrame, second: pd.DataFrame, pair: str, tied: bool = False) -> str:
    """Say whether the seeds can tell the `pair`, and how far the first is ahead unless they are `tied`."""
    seeds = sorted({*first["seed"]} & {*second["seed"]})
    first, second = (runs[runs["seed"].isin(seeds)] for runs in (first, second))
    difference = first["accuracy"].mean() - second["accuracy"].mean()
    points = (
        ""
        if tied
        else f": it is {_points(abs(difference))} points {'ahead' if difference >= 0 else 'behind'}"
    )
    if len(seeds) == 1:
        return f"One seed cannot tell {pair}{points}{', which may be chance' * (not tied)}."
    lead = paired_lead(study, first, second)
    if pd.isna(lead.p):
        return f"The test windows are too few to tell {pair}{points}."
    verdict = f"The {counted(len(seeds), 'seed')} {'can' if lead.p < 0.05 else 'cannot'} tell {pair}"
    if tied or lead.low == lead.high == 0:
        return f"{verdict}."
    low, high = sorted(min(max(end if difference >= 0 else -end, -1), 1) for end in (lead.low, lead.high))
    return f"{verdict}{points} (95 % interval {_points(low)} to {_points(high)})."


def _points(share: float) -> str:
    """A difference that is not zero does not look it."""
    return percent(share, 2 if 1e-9 < abs(share) < 5e-4 else 1).replace("-", "−")
