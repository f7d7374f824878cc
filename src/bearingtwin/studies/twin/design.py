"""The tasks of the twin study, and the twins that they need."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bearingtwin.bearings import FAULTS, Bearing
from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import HEALTHY, STATES, Recording
from bearingtwin.seeding import digest
from bearingtwin.segments.settings import Cut, Windowing
from bearingtwin.segments.split import narrowed
from bearingtwin.studies.cross_rig import design as cross_rig_design
from bearingtwin.studies.cross_rig.settings import CrossRig
from bearingtwin.studies.design import Design, Rigs, Task
from bearingtwin.studies.twin.settings import Amount, Twin
from bearingtwin.twin.families import similar_bearing

FIRST_SUITE = "cross_rig"
TASKS_A_JOB = 72
TWINS_AN_OCTAVE = 3
MOST_TWINS = 60


@dataclass(frozen=True)
class TwinRig:
    """The twin of one bearing over a narrow range of speed."""

    bearing: Bearing
    rpm: tuple[float, float]
    windowing: Windowing
    amount: Amount

    @property
    def name(self) -> str:
        return f"{self.bearing.balls}balls_{self.rpm[0]:g}rpm_{digest(self.bearing.model_dump())[:6]}"


@dataclass(frozen=True)
class TwinDesign(Design):
    twins: Mapping[str, Sequence[TwinRig]]  # of each task's target
    classes: Mapping[str, tuple[str, ...]]  # of each task


def design(settings: Twin, cross_rig: CrossRig, rigs: Rigs) -> TwinDesign:
    if FIRST_SUITE in settings.suites:
        raise BearingtwinError(f"suites: the name {FIRST_SUITE} is taken by that section's tasks")
    suites: dict[str, tuple[CrossRig, float | None]] = {FIRST_SUITE: (cross_rig, None)}
    for name, suite in settings.suites.items():
        own = cross_rig.model_copy(update={"classes": suite.classes, "tasks": suite.tasks})
        suites[name] = own, suite.healthy_share
    cuts: dict[str, Cut] = {}
    tasks, twins, classes = list[Task](), {}, {}
    for name, (section, healthy_share) in suites.items():
        _check_classes(name, section.classes)
        plain = cross_rig_design.design(section, rigs)
        for task in plain.tasks:
            chosen = {role: plain.cuts[cut] for role, cut in {**task.train, "test": task.test}.items()}
            if healthy_share is not None:
                chosen["target"] = _mixed(chosen["target"], section.classes, healthy_share)
            names = {
                role: _shared(cuts, cut, name, chosen[role])
                for role, cut in {**task.train, "test": task.test}.items()
            }
            title = task.name if name == FIRST_SUITE else f"{name}-{task.name}"
            facts = {**task.facts, "task_number": len(tasks) + 1, "suite": name}
            block, test = f"part{len(tasks) // TASKS_A_JOB + 1}", names.pop("test")
            tasks.append(Task(title, block, names, test, facts))
            classes[title] = section.classes
            targets = (
                _twin_of(each, cross_rig.windows, settings.per_class) for each in chosen["test"].recordings
            )
            twins[title] = list(dict.fromkeys(targets))
    if len({twin for each in twins.values() for twin in each}) > MOST_TWINS:
        raise BearingtwinError(
            f"the targets' bearings and speeds need more than the limit of {MOST_TWINS} twins"
        )
    return TwinDesign(cuts, tasks, drawn=[], twins=twins, classes=classes)


def _check_classes(suite: str, classes: Sequence[str]) -> None:
    for label in classes:
        if label not in STATES:
            raise BearingtwinError(
                f"the classes of {suite} hold {label!r}, but a twin can only be {HEALTHY} or have "
                f"a fault at {', '.join(FAULTS)}"
            )


def _mixed(cut: Cut, classes: Sequence[str], healthy_share: float) -> Cut:
    """The labels only lay this scenario out. They are dropped before any method sees the windows."""
    assert isinstance(cut.counts, int)
    if HEALTHY not in classes or any(recording.label is None for recording in cut.recordings):
        raise BearingtwinError(
            f"healthy_share needs the class {HEALTHY}, and a target whose labels are known"
        )
    each_fault = round((1 - healthy_share) * cut.counts / (len(classes) - 1))
    counts = dict.fromkeys(classes, each_fault) | {
        HEALTHY: max(0, cut.counts - each_fault * (len(classes) - 1))
    }
    counts = {label: count for label, count in counts.items() if count}
    return replace(narrowed(cut, (each for each in cut.recordings if each.label in counts)), counts=counts)


def _shared(cuts: dict[str, Cut], name: str, suite: str, cut: Cut) -> str:
    """Enter the cut, under its suite's name if another suite has a different one of that name."""
    name = name if cuts.get(name, cut) == cut else f"{suite}-{name}"
    cuts[name] = cut
    return name


def _twin_of(recording: Recording, windowing: Windowing, amount: Amount) -> TwinRig:
    if (revolutions := windowing.samples / windowing.sample_rate_hz * recording.rpm / 60) < 1:
        raise BearingtwinError(
            f"at {recording.rpm:g} r/min a window of {recording.rig} holds {revolutions:.2f} revolutions, "
            "and needs at least one; raise cross_rig.windows.samples"
        )
    step = round(TWINS_AN_OCTAVE * math.log2(recording.rpm))
    low, high = (round(2 ** ((step + side) / TWINS_AN_OCTAVE)) for side in (-0.5, 0.5))
    return TwinRig(similar_bearing(recording.geometry()), (low, high), windowing, amount)
