"""The reports of the targets that run no study."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from bearingtwin.reporting.chapters import Chapter, Outcome
from bearingtwin.reporting.formats import counted, percent, rounded
from bearingtwin.reporting.held_out import caveats
from bearingtwin.reporting.markup import blocks
from bearingtwin.reporting.names import listed, rig_title
from bearingtwin.reporting.notes import public_credits
from bearingtwin.reporting.wording import ABOUT


class Found(NamedTuple):
    """What the files of one target say."""

    what_ran: str
    outcome: Outcome
    rigs: Sequence[str] = ()  # that it was scored on


def other_chapter(target: str, folder: Path, rigs: Sequence[str]) -> Chapter:
    """Say what the files in `folder` hold. `rigs` are those of a search, whose files do not name them."""
    what_ran, outcome, tested = _READERS[target](folder, rigs)
    found = caveats(target, tested)
    return Chapter(
        target,
        ABOUT[target],
        what_ran,
        [outcome._replace(warning=_warning(target, tested))],
        blocks((folder / "summary.md").read_text(encoding="utf-8"), {rig: rig_title(rig) for rig in tested}),
        caveats=[f"{each.verdict.capitalize()}: {each.reason}" for each in found],
        data=blocks("\n\n".join(f"Data: {each}" for each in public_credits(tested))) if tested else (),
    )


def _warning(target: str, tested: Sequence[str]) -> str:
    shaped = [rig_title(rig) for rig in tested if caveats(target, [rig])]
    return f"not held out: {listed(shaped, 6)}" if shaped else ""


def _validation(folder: Path, rigs: Sequence[str]) -> Found:
    table = pd.read_csv(folder / "comparison.csv", dtype={"rig": str})
    names, counts = list(table["rig"].unique()), table["side"].value_counts()
    medians = table.groupby(["side", "rig", "state"])[["rms", "peak_db"]].median()
    ratios = (medians["rms"]["twin"] / medians["rms"]["rig"]).dropna()
    gap = (medians["peak_db"]["twin"] - medians["peak_db"]["rig"]).abs().max()
    what_ran = (
        f"{counted(counts['rig'], 'recording')} of {listed(map(rig_title, names), 6)}, beside "
        f"{counted(counts['twin'], 'simulation')}. Nothing was trained."
    )
    headline = f"The twin's r.m.s. level is {ratios.min():.2g} to {ratios.max():.2g} times the rig's."
    detail = f"Its defect peaks differ by up to {rounded(gap, 0)} dB. Both compare each state's medians."
    return Found(what_ran, Outcome("", headline, detail), names)


def _search(folder: Path, rigs: Sequence[str]) -> Found:
    trials = pd.read_csv(folder / "trials.csv")
    first, best = trials["validation_error"].iloc[[0, int(trials["score"].argmin())]]
    what_ran = (
        f"{counted(len(trials), 'trial')} in {counted(trials['generation'].nunique(), 'generation')}, "
        f"validated on {trials['validation_data'][0]} recordings of {listed(map(rig_title, rigs))}."
    )
    if best < first:
        headline = f"The best trial lowers the validation error from {percent(first)} to {percent(best)} %."
    else:
        headline = f"No trial is better than the first, whose validation error is {percent(first)} %."
    detail = (
        "Each trial had one seed, which cannot tell a better setting from chance, and the best of many "
        "flatters itself. Only a study on test windows can confirm it."
    )
    return Found(what_ran, Outcome("", headline, detail), rigs)


def _detector(folder: Path, rigs: Sequence[str]) -> Found:
    paragraphs = (folder / "summary.md").read_text(encoding="utf-8").split("\n\n")
    what_ran = (
        next(each for each in paragraphs if not each.startswith("#")).split(". ")[0].rstrip(".\n") + "."
    )
    detail = "It compares no methods, and says nothing of how this detector does on a machine."
    return Found(what_ran, Outcome("", "This run only builds the detector.", detail))


def _diagnosis(folder: Path, rigs: Sequence[str]) -> Found:
    """The first variant in the table is the diagnosis as it is shipped."""
    table = pd.read_csv(folder / "verdicts.csv", dtype=str, keep_default_na=False)
    shipped = table[table["variant"] == table["variant"][0]]
    names, counts = list(shipped["rig"].unique()), shipped["outcome"].value_counts()
    what_ran = f"{counted(len(shipped), 'labelled recording')} of {listed(map(rig_title, names), 6)}."
    others = ", ".join(f"{count} “{outcome}”" for outcome, count in counts.items() if outcome != "right")
    detail = (
        f"The others: {others}. " * bool(others)
        + "The diagnosis draws no random numbers, so it has no seeds."
    )
    headline = f"The verdict is right on {counts.get('right', 0)} of {len(shipped)}."
    return Found(what_ran, Outcome("", headline, detail), names)


_READERS: dict[str, Callable[[Path, Sequence[str]], Found]] = {
    "validate": _validation,
    "tune": _search,
    "detector": _detector,
    "diagnosis": _diagnosis,
}
