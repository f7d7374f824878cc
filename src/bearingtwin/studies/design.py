"""Which windows a study trains and tests on, in terms that every study shares."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from bearingtwin.recordings import Recording
from bearingtwin.segments.leaks import refuse_leaks
from bearingtwin.segments.settings import Cut
from bearingtwin.segments.split import describe_split

# Gives all recordings of the rig with that name.
Rigs = Callable[[str], Sequence[Recording]]
ADAPTED = "target"  # the one role that is trained on without its labels


@dataclass(frozen=True)
class Task:
    name: str
    block: str  # the tasks of a block train in one job
    train: Mapping[str, str]  # the cut that plays each role, such as source and target
    test: str
    facts: Mapping[str, str | int]  # further columns of runs.parquet


@dataclass(frozen=True)
class Design:
    """The cuts and tasks of a study. None can be made in which a task leaks."""

    cuts: Mapping[str, Cut]
    tasks: Sequence[Task]
    drawn: Sequence[Task]  # those that get a t-SNE plot unasked

    def __post_init__(self) -> None:
        refuse_leaks(self.cuts, self.apart())
        for test, *trained in dict.fromkeys((task.test, *task.train.values()) for task in self.tasks):
            describe_split(
                self.cuts[test], [self.cuts[name] for name in trained]
            )  # refuses a held-out bearing

    def apart(self) -> list[tuple[str, str]]:
        """Return the pairs of cuts that must share no instant, since they play different roles in a task."""
        pairs = []
        for task in self.tasks:
            pairs += [(name, task.test) for name in task.train.values()]
            if adapted := task.train.get(ADAPTED):
                pairs += [(name, adapted) for role, name in task.train.items() if role != ADAPTED]
        return list(dict.fromkeys(pairs))
