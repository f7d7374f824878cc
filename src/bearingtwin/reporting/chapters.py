"""A study's part of the report, built from the facts of its run."""

import base64
import io
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from PIL import Image

from bearingtwin.datasets.catalogue import DATA_SETS
from bearingtwin.files import PACKAGE
from bearingtwin.plots.settings import Plots
from bearingtwin.reporting import notes
from bearingtwin.reporting.facts import StudyFacts, TaskFacts
from bearingtwin.reporting.findings import findings
from bearingtwin.reporting.formats import counted, percent
from bearingtwin.reporting.held_out import caveats
from bearingtwin.reporting.maps import Maps, maps_of
from bearingtwin.reporting.markup import Block, blocks, table_of, titled_parts
from bearingtwin.reporting.names import listed, rig_title, spaced, task_title
from bearingtwin.reporting.provenance import NAME, read_provenance
from bearingtwin.reporting.results import read_runs
from bearingtwin.reporting.sweeps import axes_of, with_entrants
from bearingtwin.reporting.wording import ABOUT, CAPTIONS, About, caption
from bearingtwin.studies.sim_to_real.design import NOISE_RIG
from bearingtwin.tables.recordings import RECORDINGS

MOST_DPI = 150


class Outcome(NamedTuple):
    """One line of the report's first screen."""

    subject: str
    headline: str
    detail: str = ""
    further: str = ""
    warning: str = ""  # such as `not held out`


class Picture(NamedTuple):
    """A figure that lies within the page."""

    source: str  # a data URL
    inches: float  # of width, at which its text has its intended size
    caption: str


@dataclass
class Chapter:
    """All that the page shows of one study, or of a target that runs none."""

    name: str
    about: About
    what_ran: str
    outcomes: Sequence[Outcome]
    summary: Sequence[Block]
    badge: str = ""
    caveats: Sequence[str] = ()
    paper: Sequence[Block] = ()
    pictures: Sequence[Picture] = ()
    maps: Maps | None = None
    runs: int = 0
    tables: Sequence[tuple[str, Sequence[Block]]] = ()
    explained: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    data: Sequence[Block] = ()
    provenance: Mapping[str, Any] | None = None


def study_chapter(study: StudyFacts, style: Plots) -> Chapter:
    """Read a finished study, and say what it found."""
    runs, provenance = read_runs(study.results), read_provenance(study.results / NAME)
    recordings = RECORDINGS.read(study.results / "recordings.parquet").to_pandas()
    recordings = recordings[recordings["rig"] != NOISE_RIG]
    named = _with_titles(study, runs)
    titles = {row["task"]: task_title(row) for row in runs.drop_duplicates("task").to_dict("records")}
    suites = list(runs["suite"].unique()) if "suite" in runs else []
    if study.name == "twin":  # its one table of tasks covers all suites
        titles = dict(zip(named["task"], named["task_title"], strict=True))
    titles |= {suite: spaced(suite) for suite in suites}

    outcomes, reasons = [], list[str]()
    for finding in findings(study, runs):
        found = caveats(
            study.name, _tested_rigs(study, finding.runs), _healthy_share(finding.runs, provenance) == 1
        )
        reasons += [f"{each.verdict.capitalize()}: {each.reason}" for each in found]
        outcomes.append(Outcome(finding.subject, *finding[2:], found[0].verdict if found else ""))
    if verdicts := notes.verdict_counts(study.work / "tables"):
        outcomes.append(Outcome("", "Unlabelled recordings have no accuracy.", verdicts))
    if study.name in ("twin", "sim_to_real") or "orders" in study.explained.get("input", {}):
        reasons += [
            each.caveat for rig, each in DATA_SETS.items() if each.caveat and rig in {*recordings["rig"]}
        ]

    simulated = runs["test_data"] == "simulated"
    paper = PACKAGE / "studies" / study.name / "paper.md"
    order = list(CAPTIONS.get(study.name, {})) or [
        each for suite in suites for each in (suite, f"{suite}_confusion")
    ]
    figures = sorted(
        study.work.glob("figures/*.png"), key=lambda each: ([*order, each.stem].index(each.stem), each.stem)
    )
    summary = (study.results / "summary.md").read_text(encoding="utf-8").partition(notes.HEADING)[0]
    return Chapter(
        study.name,
        ABOUT[study.name],
        _what_ran(study, named, recordings),
        outcomes,
        blocks(summary, titles),
        badge=f"tested {'partly ' * (not simulated.all())}on simulated data" if simulated.any() else "",
        caveats=list(dict.fromkeys(reasons)),
        paper=blocks(paper.read_text(encoding="utf-8")) if paper.is_file() else (),
        pictures=[picture(path, caption(study.name, path.stem, suites)) for path in figures],
        maps=maps_of(study, named, style) if study.plotted else None,
        runs=len(runs),
        tables=[
            part
            for path in sorted(study.work.glob("tables/*.md"), key=lambda each: _table_order(each, suites))
            for part in titled_parts(path.read_text(encoding="utf-8"), titles)
        ],
        explained={"suite": _suites(study, named, provenance) if suites else {}, **study.explained},
        data=[_rigs_table(recordings), *blocks("\n\n".join(notes.about_the_data(study.results, runs)))],
        provenance=provenance,
    )


def picture(path: Path, words: str) -> Picture:
    """Return a PNG file as a part of the page, at a resolution that keeps the page small."""
    with Image.open(path) as image:
        dpi, data = image.info["dpi"][0], path.read_bytes()
        inches = image.width / dpi
        if round(dpi) > MOST_DPI:
            image.thumbnail((round(inches * MOST_DPI), image.height), Image.Resampling.LANCZOS)
            image.save(buffer := io.BytesIO(), "PNG")
            data = buffer.getvalue()
    return Picture(f"data:image/png;base64,{base64.b64encode(data).decode()}", round(inches, 2), words)


def _with_titles(study: StudyFacts, runs: pd.DataFrame) -> pd.DataFrame:
    """The runs in the order of their tasks, with each task and each method of a sweep in words."""
    parts = []
    runs = runs.assign(setup=runs.get("setup", ""), suite=runs.get("suite", ""))
    for suite, own in runs.groupby("suite", sort=False):
        start = f"{spaced(str(suite))}: " * (runs["suite"].nunique() > 1)
        titles = {
            row["task"]: start + task_title(row) for row in own.drop_duplicates("task").to_dict("records")
        }
        entrants = with_entrants(own, axes_of(study.results, own))["method"]
        parts.append(own.assign(task_title=own["task"].map(titles), entrant=entrants))
    return pd.concat(parts)


def _tasks_of(study: StudyFacts, runs: pd.DataFrame) -> list[TaskFacts]:
    keys = runs.assign(setup=runs.get("setup", ""))[["setup", "task"]].drop_duplicates()
    return [study.tasks[setup, task] for setup, task in keys.to_numpy()]


def _tested_rigs(study: StudyFacts, runs: pd.DataFrame) -> list[str]:
    return list(dict.fromkeys(task.tested for task in _tasks_of(study, runs)))


def _healthy_share(runs: pd.DataFrame, provenance: Mapping[str, Any]) -> float | None:
    """Of the windows to adapt to, where the runs' suite of the twin study sets one."""
    suites = provenance["settings"].get("twin", {}).get("suites", {})
    share: float | None = suites.get(runs["suite"].iloc[0], {}).get("healthy_share") if suites else None
    return share


def _suites(study: StudyFacts, runs: pd.DataFrame, provenance: Mapping[str, Any]) -> dict[str, str]:
    described = {}
    for suite, own in runs.groupby("suite", sort=False):
        rigs = listed(map(rig_title, _tested_rigs(study, own)))
        classes = listed((label for task in _tasks_of(study, own) for label in task.classes), 12)
        words = f"{counted(own['task'].nunique(), 'task')}, tested on {rigs}. The classes are {classes}."
        if (share := _healthy_share(own, provenance)) is not None:
            words += f" Of the windows to adapt to, {percent(share, 0)} % are healthy."
        described[spaced(str(suite))] = words
    return described


def _what_ran(study: StudyFacts, runs: pd.DataFrame, recordings: pd.DataFrame) -> str:
    simulated = dict(zip(recordings["rig"], recordings["simulated"], strict=True))

    def rigs(names: Iterable[str]) -> str:
        known = [name for name in dict.fromkeys(names) if name in simulated]
        kinds = {
            "real": [n for n in known if not simulated[n]],
            "simulated": [n for n in known if simulated[n]],
        }
        parts = (f"{kind} recordings of {listed(map(rig_title, own))}" for kind, own in kinds.items() if own)
        return " and ".join(parts) or "noise"

    tasks, seeds = runs["task_title"].nunique(), counted(runs["seed"].nunique(), "seed")
    trained = rigs(rig for task in study.tasks.values() for rig in task.trained)
    if study.name == "twin":
        trained = "simulations" + f" (twin_source also on {trained})" * ("twin_source" in {*runs["method"]})
    if study.name == "sim_to_real":
        counts = f"{counted(tasks, 'training set')} and {seeds}"
    else:
        counts = f"{counted(runs['method'].nunique(), 'method')}, {counted(tasks, 'task')} and {seeds}"
    tested = rigs(_tested_rigs(study, runs))
    return f"{counted(len(runs), 'run')} of {counts}. Trained on {trained}; tested on {tested}."


def _table_order(path: Path, suites: Sequence[str]) -> tuple[bool, bool, int, bool, str]:
    suite = path.stem.rpartition("_")[0]
    place = suites.index(suite) if suite in suites else 0
    name = path.stem
    return name != "predictions", name == "data_check", place, name.endswith("ranks"), name


def _rigs_table(recordings: pd.DataFrame) -> Block:
    rows = []
    for rig, own in recordings.groupby("rig", sort=False):
        labels = Counter(own["label"].fillna("unlabelled"))
        speeds = " to ".join(dict.fromkeys(f"{rpm:.0f}" for rpm in (own["rpm"].min(), own["rpm"].max())))
        kind = "simulated" if own["simulated"].any() else "real"
        counts = ", ".join(f"{count} {label}" for label, count in labels.items())
        rows.append([rig_title(str(rig)), kind, counts, speeds])
    return table_of(["rig", "kind", "recordings", "speed (r/min)"], rows)
