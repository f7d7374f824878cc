"""The tasks of the cross-rig study."""

import itertools
from collections.abc import Iterator, Sequence

from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import Selection
from bearingtwin.segments.leaks import keep_apart
from bearingtwin.segments.settings import Counts, Cut
from bearingtwin.studies.cross_rig.settings import Experiment, TaskGroup
from bearingtwin.studies.design import ADAPTED, Design, Rigs, Task

TASKS_A_JOB = 36
MAX_TASKS = 10_000

Domain = Sequence[Selection]  # several are pooled


def design(settings: Experiment, rigs: Rigs) -> Design:
    """Lay out a task from each condition of a source, or from all at once, to each of its target."""
    picked: dict[str, Cut] = {}
    cuts: dict[str, Cut] = {}
    target_classes = settings.target_classes or settings.classes

    def cut(domain: Domain, use: str, side: str, counts: Counts) -> Cut:
        if (name := f"{_name(domain)}_{use}") not in picked:
            tested = use != "source"
            classes = target_classes if tested else settings.classes
            found = (each for part in domain for each in part.pick(rigs(part.rig), classes, tested))
            noise = settings.snr_db if tested else settings.source_snr_db
            picked[name] = Cut(tuple(dict.fromkeys(found)), settings.windows, side, counts, snr_db=noise)
        return picked[name]

    def entered(chosen: Cut, domain: Domain, use: str, other: str) -> str:
        """A cut that had to make way for the task's other domain is named after both."""
        name = f"{_name(domain)}_{use}"
        name = name if chosen is picked[name] else f"{_name(domain)}_beside_{other}_{use}"
        cuts[name] = chosen
        return name

    test_counts = dict.fromkeys(target_classes, settings.target_windows_per_class)
    tasks: dict[str, Task] = {}
    for group_number, group in enumerate(settings.tasks, start=1):
        for index, (sources, target) in enumerate(_pairs(group)):
            source_name = _joined([_name(each) for each in sources], "_and_")
            if (name := f"{source_name}_to_{target.name}") in tasks:
                raise BearingtwinError(f"tasks: {name} is listed twice")
            if len(tasks) == MAX_TASKS:
                raise BearingtwinError(f"tasks: there are more than the limit of {MAX_TASKS:,}")
            counts = dict.fromkeys(settings.classes, settings.source_windows_per_class * len(sources[0]))
            labelled = [cut(source, "source", "train", counts) for source in sources]
            adapted = cut([target], "unlabelled", "train", sum(test_counts.values()))
            tested = cut([target], "test", "test", test_counts)
            whole, train = adapted, {}
            for number, (source, own) in enumerate(zip(sources, labelled, strict=True), start=1):
                try:
                    kept = keep_apart(own, tested, whole)[0]
                    adapted = keep_apart(own, tested, adapted)[1]
                except BearingtwinError as error:
                    raise BearingtwinError(f"tasks: {name}: {error}") from None
                train["source" if number == 1 else f"source_{number}"] = entered(
                    kept, source, "source", target.name
                )
            bearings = (
                Selection(rig=each.rig, fault_size=each.fault_size) for part in sources for each in part
            )
            tasks[name] = Task(
                name,
                block=f"group{group_number}_part{index // TASKS_A_JOB + 1}",
                train={**train, ADAPTED: entered(adapted, [target], "unlabelled", source_name)},
                test=entered(tested, [target], "test", source_name),
                facts={
                    "task_number": len(tasks) + 1,
                    "source": source_name,
                    "target": target.name,
                    "source_bearing": _name(list(bearings)),
                },
            )
    if not tasks:
        raise BearingtwinError("tasks: the source and the target are the same")
    ordered = list(tasks.values())
    numbers = range(1, len(tasks) + 1) if settings.tsne_tasks == "all" else settings.tsne_tasks
    return Design(cuts, ordered, drawn=[ordered[min(number, len(ordered)) - 1] for number in numbers])


def _pairs(group: TaskGroup) -> Iterator[tuple[Sequence[Domain], Selection]]:
    """The sources and the target of each task. A target is never among its own sources."""
    sources = [each for listed in (group.source, *group.further_sources) for each in listed.conditions()]
    if group.sources == "each":
        pairs = itertools.product(sources, group.target.conditions())
        yield from (([[source]], target) for source, target in pairs if source != target)
        return
    for target in group.target.conditions():
        if others := [source for source in sources if source != target]:
            yield [others] if group.sources == "pooled" else [[each] for each in others], target


def _name(domain: Domain) -> str:
    return _joined([each.name for each in domain], "+")


def _joined(names: Sequence[str], joint: str) -> str:
    """Such as `cwru_load1+load2`, where the start that all share stands once."""
    first, *others = dict.fromkeys(names)
    starts = (end for end in range(len(first)) if all(name.startswith(f"{first[:end]}_") for name in names))
    shared = max(starts, default=-1) + 1
    return joint.join([first, *(name[shared:] for name in others)])
