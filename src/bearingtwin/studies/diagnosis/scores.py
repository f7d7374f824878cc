"""Scores the diagnoser on each labelled rig: as shipped, without the bearing, and without each rule."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import pandas as pd

from bearingtwin.bearings import Bearing
from bearingtwin.data.readers import read_signal
from bearingtwin.datasets.catalogue import DATA_SETS
from bearingtwin.recordings import HEALTHY
from bearingtwin.studies.diagnosis.kurtogram import kurtogram_verdict
from bearingtwin.twin.answers import DAMAGED, INCONCLUSIVE
from bearingtwin.twin.files import examine_file
from bearingtwin.twin.requests import LabelledFile
from bearingtwin.twin.rules import RULES, Rules
from bearingtwin.twin.verdicts import conclude

OUTCOMES = ("right", DAMAGED, INCONCLUSIVE, "missed", "wrong part", "false alarm")
SHIPPED, NO_BEARING, KURTOGRAM = "as shipped", "bearing withheld", "kurtogram rule"
HELD_OUT = "thresholds chosen on the other rigs"
# The thresholds that real recordings were used to choose, and what an error costs in right answers.
THRESHOLDS = {
    "named": (0.7, 0.8, 0.9),
    "depth": (0.25, 0.3, 0.35),
    "damaged": (0.7, 0.8, 0.9),
    "healthy": (0.35, 0.5, 0.7),
}
ERROR_COST = 4
KURTOGRAM_SECONDS = 30


def outcome(label: str, verdict: str, faults: Sequence[str] = ()) -> str:
    """Return one of `OUTCOMES`. A part that is named beside the right one is a wrong part too."""
    if verdict == INCONCLUSIVE:
        return INCONCLUSIVE
    if label == HEALTHY:
        return "right" if verdict == HEALTHY else "false alarm"
    if verdict in (HEALTHY, DAMAGED):
        return "missed" if verdict == HEALTHY else DAMAGED
    return "right" if {verdict, *faults} <= set(label.split("+")) else "wrong part"


def score_rig(path: Path, rig: str, files: Sequence[LabelledFile]) -> None:
    """Write the verdict and outcome of each variant of the diagnoser on each file, as CSV."""
    variants = {SHIPPED: Rules()} | {f"without {rule}": Rules(without=frozenset([rule])) for rule in RULES}
    for named, depth, damaged, healthy in product(*THRESHOLDS.values()):
        variants[f"thresholds {named} {depth} {damaged} {healthy}"] = Rules(named, depth, damaged, healthy)
    rows = []
    for name, label, request in files:
        channels, case, *_ = examine_file(request)
        answers = {
            variant: conclude(channels, case._replace(rules=each)) for variant, each in variants.items()
        }
        answers[NO_BEARING] = conclude(*examine_file(request._replace(bearing=None))[:2])
        if isinstance(request.bearing, Bearing):
            signal = read_signal(request.path, channels[0].name, request.sample_rate_hz, KURTOGRAM_SECONDS)
            verdict = kurtogram_verdict(signal.samples, signal.sample_rate_hz, case.rpm, request.bearing)
            answers[KURTOGRAM] = replace(answers[SHIPPED], verdict=verdict, findings=())
        for variant, answer in answers.items():
            faults = [each.fault for each in answer.findings]
            result = outcome(label, answer.verdict, faults)
            rows.append((rig, name, label, variant, "+".join(faults) or answer.verdict, result))
    pd.DataFrame(rows, columns=["rig", "file", "label", "variant", "verdict", "outcome"]).to_csv(
        path, index=False
    )


def write_scores(folder: Path, rigs: Mapping[str, Path]) -> None:
    """Write `verdicts.csv` and `summary.md` from what `score_rig` wrote of each rig."""
    table = pd.concat([pd.read_csv(path, dtype=str, keep_default_na=False) for path in rigs.values()])
    trials = table["variant"].str.startswith("thresholds")
    table = pd.concat([table[~trials], *_held_out(table[trials])])
    table.to_csv(folder / "verdicts.csv", index=False)
    parts = ["## The diagnoser on labelled rigs"]
    for variant in (SHIPPED, HELD_OUT, NO_BEARING, KURTOGRAM):
        if len(rows := table[table["variant"] == variant]):
            parts += [
                f"### {variant.capitalize()}",
                _counts(pd.concat([rows, rows.assign(rig="all")]), "rig"),
            ]
    shipped = table[table["variant"] == SHIPPED]
    ablated = table[table["variant"].str.startswith("without")]
    parts += ["### As shipped, by label", _counts(shipped, "label")]
    parts += ["### Without each rule", _counts(pd.concat([shipped, ablated]), "variant")]
    parts += [caveat for rig in rigs if rig in DATA_SETS and (caveat := DATA_SETS[rig].caveat)]
    (folder / "summary.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")


def _held_out(trials: pd.DataFrame) -> list[pd.DataFrame]:
    """Each rig's rows under the thresholds that do best on the other rigs, which all count alike."""
    worth = trials["outcome"].map(dict(zip(OUTCOMES, (1, 0.5, 0, *[-ERROR_COST] * 3), strict=True)))
    by_rig = worth.groupby([trials["rig"], trials["variant"]]).mean().unstack()
    if len(by_rig) < 2:
        return []
    best = {rig: by_rig.drop(rig).mean().idxmax() for rig in by_rig.index}
    return [trials[trials["variant"] == trials["rig"].map(best)].assign(variant=HELD_OUT)]


def _counts(rows: pd.DataFrame, by: str) -> str:
    counts = rows.groupby(by, sort=False)["outcome"].value_counts().unstack(fill_value=0)
    counts = counts.reindex(index=rows[by].unique(), columns=OUTCOMES, fill_value=0)
    counts.insert(0, "recordings", counts.sum(axis=1))
    return counts.to_markdown()
