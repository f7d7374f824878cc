"""The tasks of the sim-to-real study: one for each data set and mix of training samples."""

import itertools
from collections.abc import Iterator, Sequence

from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import Recording, Selection
from bearingtwin.segments.settings import Cut
from bearingtwin.studies.design import Design, Method, Rigs, Task
from bearingtwin.studies.sim_to_real.settings import Case, DataSet, SimToReal
from bearingtwin.training.registry import network_module

NOISE_RIG = "noise"
ROLES = tuple(Case.model_fields)
COUNTS = tuple(f"{role}_samples" for role in ROLES)  # columns of runs.parquet


def design(settings: SimToReal, rigs: Rigs) -> Design:
    classes = tuple(settings.samples_per_class)
    names = data_set_names(settings.data_sets)
    cuts: dict[str, Cut] = {}
    for name, data_set in zip(names, settings.data_sets, strict=True):
        real = data_set.real.pick(rigs(data_set.real.rig), classes, tested=True)
        for recording in real:
            recording.geometry()  # the features need it
        simulated = data_set.simulated.pick(rigs(data_set.simulated.rig), classes)
        if shared := set(real) & set(simulated):
            raise BearingtwinError(f"data_sets: {shared.pop().id} is both real and simulated")
        uses = {"test": real, "simulated": simulated, "noise": _noise(real[0], classes)}
        labelled = tuple(recording for recording in real if recording.label)
        if {recording.label for recording in labelled} == set(classes):  # or else nothing real can train
            uses["real"] = labelled
        for use, recordings in uses.items():
            side = {"real": "train", "test": "test"}.get(use, "whole")
            cuts[f"{name}_{use}"] = Cut(recordings, settings.windows, side, settings.samples_per_class)

    tasks: dict[str, Task] = {}  # cases that share a mix share its task
    drawn = []
    for name, (case_name, case) in itertools.product(names, settings.cases.items()):
        possible = [
            task for task in _tasks(name, names, case_name, case) if set(task.train.values()) <= set(cuts)
        ]
        members = [tasks.setdefault(task.name, task) for task in possible]
        drawn += sorted(members, key=lambda t: (t.facts["real_samples"], -sum(t.samples.values())))[:1]
    if not tasks:
        raise BearingtwinError("cases: no case has a training sample; real ones need labels of every class")
    arguments = {"classes": classes, "training": settings.training, "shape": settings.lenet}
    return Design(
        cuts=cuts,
        spectrum=settings.spectrum,
        tasks=list(tasks.values()),
        methods=[Method("lenet", (network_module("lenet"),), arguments)],
        seeds=settings.seeds,
        drawn=drawn,
        tables={"cases": settings.cases},
        figures={
            "cases": settings.cases,
            "shown": {
                name: [*dict.fromkeys(task.name for task in drawn if task.facts["data_set"] == name)]
                for name in names
            },
        },
    )


def data_set_names(data_sets: Sequence[DataSet]) -> list[str]:
    """The rig and fault size of each, which must tell them apart."""
    names = [Selection(rig=each.real.rig, fault_size=each.real.fault_size).name for each in data_sets]
    if len(set(names)) < len(names):
        raise BearingtwinError("data_sets: each needs a rig or a fault_size of its own")
    return names


def _tasks(name: str, names: Sequence[str], case_name: str, case: Case) -> Iterator[Task]:
    for counts in itertools.product(*(getattr(case, role) for role in ROLES)):
        samples = {role: count for role, count in zip(ROLES, counts, strict=True) if count}
        others = [other for other in names if other != name] if "other" in samples else [""]
        for other in others if samples else ():
            mix = "_".join(f"{count}{role}" for role, count in samples.items())
            yield Task(
                f"{name}_{mix}" + (f"_from_{other}" if other else ""),
                block=f"{name}_{case_name}",
                train={role: f"{other}_real" if role == "other" else f"{name}_{role}" for role in samples},
                test=f"{name}_test",
                facts={
                    "data_set": name,
                    "other_data_set": other,
                    **{f"{role}_samples": samples.get(role, 0) for role in ROLES},
                },
                samples=samples,
            )


def _noise(like: Recording, classes: Sequence[str]) -> tuple[Recording, ...]:
    """The control of case B: white noise under each label."""
    return tuple(
        Recording(NOISE_RIG, f"class{index}", label, like.rpm, like.bearing, simulated=True)
        for index, label in enumerate(classes)
    )
