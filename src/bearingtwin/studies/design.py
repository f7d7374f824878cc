"""What a study asks of the pipeline, in terms that every study shares."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bearingtwin.recordings import Recording
from bearingtwin.segments.settings import Cut

# Gives all recordings of the rig with that name.
Rigs = Callable[[str], Sequence[Recording]]


@dataclass(frozen=True)
class Task:
    name: str
    block: str  # the tasks of a block train in one job
    train: Mapping[str, str]  # the cut that plays each role, such as source and target
    test: str
    facts: Mapping[str, Any]  # further columns of runs.parquet
    training: Mapping[str, Any] = field(default_factory=dict)  # its entry in further arguments of `train`


@dataclass(frozen=True)
class Method:
    name: str
    modules: tuple[str, ...]  # code that training imports by name
    settings: Mapping[str, Any]  # just those that this method uses
    ignores: tuple[str, ...] = ()  # roles whose data it never sees


@dataclass(frozen=True)
class Design:
    cuts: Mapping[str, Cut]
    spectrum: str | None  # of the features; None where networks read the windows themselves
    tasks: Sequence[Task]
    methods: Sequence[Method]
    seeds: int
    drawn: Sequence[Task]  # those that get a t-SNE plot unasked
    tables: Mapping[str, Any] = field(default_factory=dict)  # further arguments of `write_tables`
    figures: Mapping[str, Any] = field(default_factory=dict)  # and of `write_figures`
