"""The tasks of the cross-rig study."""

import itertools
from collections.abc import Iterator

from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import Selection
from bearingtwin.segments.leaks import keep_apart
from bearingtwin.segments.settings import Counts, Cut
from bearingtwin.studies.cross_rig.settings import CrossRig, TaskGroup
from bearingtwin.studies.design import ADAPTED, Design, Rigs, Task

TASKS_A_JOB = 36
MAX_TASKS = 10_000


def design(settings: CrossRig, rigs: Rigs) -> Design:
    """Lay out a task from each condition of a source to each of its target."""
    picked: dict[str, Cut] = {}
    cuts: dict[str, Cut] = {}

    def cut(domain: Selection, use: str, side: str, counts: Counts) -> Cut:
        if (name := f"{domain.name}_{use}") not in picked:
            recordings = domain.pick(rigs(domain.rig), settings.classes, tested=use != "source")
            picked[name] = Cut(recordings, settings.windows, side, counts)
        return picked[name]

    def entered(chosen: Cut, domain: Selection, use: str, other: Selection) -> str:
        """A cut that had to make way for the task's other domain is named after both."""
        name = f"{domain.name}_{use}"
        name = name if chosen is picked[name] else f"{domain.name}_beside_{other.name}_{use}"
        cuts[name] = chosen
        return name

    source_counts = dict.fromkeys(settings.classes, settings.source_windows_per_class)
    test_counts = dict.fromkeys(settings.classes, settings.target_windows_per_class)
    tasks: dict[str, Task] = {}
    for group_number, group in enumerate(settings.tasks, start=1):
        for index, (source, target) in enumerate(_pairs(group)):
            if (name := f"{source.name}_to_{target.name}") in tasks:
                raise BearingtwinError(f"tasks: {name} is listed twice")
            if len(tasks) == MAX_TASKS:
                raise BearingtwinError(f"tasks: there are more than the limit of {MAX_TASKS:,}")
            labelled = cut(source, "source", "train", source_counts)
            adapted = cut(target, "unlabelled", "train", sum(test_counts.values()))
            tested = cut(target, "test", "test", test_counts)
            try:
                labelled, adapted = keep_apart(labelled, tested, adapted)
            except BearingtwinError as error:
                raise BearingtwinError(f"tasks: {name}: {error}") from None
            tasks[name] = Task(
                name,
                block=f"group{group_number}_part{index // TASKS_A_JOB + 1}",
                train={
                    "source": entered(labelled, source, "source", target),
                    ADAPTED: entered(adapted, target, "unlabelled", source),
                },
                test=entered(tested, target, "test", source),
                facts={
                    "task_number": len(tasks) + 1,
                    "source": source.name,
                    "target": target.name,
                    "source_bearing": Selection(rig=source.rig, fault_size=source.fault_size).name,
                },
            )
    if not tasks:
        raise BearingtwinError("tasks: the source and the target are the same")
    ordered = list(tasks.values())
    numbers = range(1, len(tasks) + 1) if settings.tsne_tasks == "all" else settings.tsne_tasks
    return Design(cuts, ordered, drawn=[ordered[min(number, len(ordered)) - 1] for number in numbers])


def _pairs(group: TaskGroup) -> Iterator[tuple[Selection, Selection]]:
    pairs = itertools.product(group.source.conditions(), group.target.conditions())
    return ((source, target) for source, target in pairs if source != target)
