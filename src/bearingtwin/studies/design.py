"""Which windows a study trains and tests on, in terms that every study shares."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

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
    facts: Mapping[str, str | int]  # further columns of runs.parquet


@dataclass(frozen=True)
class Design:
    cuts: Mapping[str, Cut]
    tasks: Sequence[Task]
    drawn: Sequence[Task]  # those that get a t-SNE plot unasked
