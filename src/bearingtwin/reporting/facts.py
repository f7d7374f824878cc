"""What the workflow tells the report, beyond what the stored results say. Quick to import."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class Rerun(NamedTuple):
    """How to make a result again. It names no folder of the machine that made it."""

    command: str
    config: str  # as YAML, with every setting that the result depends on
    needs: tuple[str, ...]  # the user's own files that the config names


class Plotted(NamedTuple):
    """A run that has a t-SNE plot."""

    embedding: Path
    task: str
    method: str
    seed: int
    setup: str  # empty outside sweeps


class TaskFacts(NamedTuple):
    """The data of one task."""

    trained: tuple[str, ...]  # the rigs whose labelled windows it may train on
    classes: tuple[str, ...]  # their labels
    tested: str  # the rig
    test: str  # a hash that tasks share if they are tested on the same windows


class OtherFacts(NamedTuple):
    """The results of a target that runs no study."""

    target: str
    folder: Path
    rigs: Sequence[str]  # that a search validates on


class StudyFacts(NamedTuple):
    """One study of a report."""

    name: str
    results: Path
    work: Path
    tasks: Mapping[tuple[str, str], TaskFacts]  # by setup and name
    explained: Mapping[str, Mapping[str, str]]  # the docstring of each method, network and input, by its kind
    plotted: Sequence[Plotted]
