"""The tasks of the cross-rig study."""

import itertools
from collections.abc import Iterator

from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import Selection
from bearingtwin.segments.settings import Counts, Cut
from bearingtwin.studies.cross_rig.settings import CrossRig, TaskGroup
from bearingtwin.studies.design import Design, Rigs, Task

TASKS_A_JOB = 36
MAX_TASKS = 10_000


def design(settings: CrossRig, rigs: Rigs) -> Design:
    cuts: dict[str, Cut] = {}

    def cut(domain: Selection, use: str, side: str, counts: Counts) -> str:
        if (name := f"{domain.name}_{use}") not in cuts:
            recordings = domain.pick(rigs(domain.rig), settings.classes, tested=use != "source")
            cuts[name] = Cut(recordings, settings.windows, side, counts)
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
            tasks[name] = Task(
                name,
                block=f"group{group_number}_part{index // TASKS_A_JOB + 1}",
                train={
                    "source": cut(source, "source", "train", source_counts),
                    "target": cut(target, "unlabelled", "train", sum(test_counts.values())),
                },
                test=cut(target, "test", "test", test_counts),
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
