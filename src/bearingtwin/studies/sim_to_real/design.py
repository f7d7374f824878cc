"""The tasks of the sim-to-real study: one for each data set and mix of training samples."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from bearingtwin.errors import BearingtwinError
from bearingtwin.files import slug
from bearingtwin.recordings import Recording, Selection
from bearingtwin.schema import unknown
from bearingtwin.segments.leaks import kept_from, refuse_leaks
from bearingtwin.segments.settings import Cut
from bearingtwin.segments.split import narrowed, with_spans
from bearingtwin.studies.design import Design, Rigs, Task
from bearingtwin.studies.sim_to_real.settings import Calibration, Case, DataSet, Mix, SimToReal

NOISE_RIG = "noise"
ROLES = tuple(Case.model_fields)
COUNTS = tuple(f"{role}_samples" for role in ROLES)  # columns of runs.parquet


@dataclass(frozen=True)
class SimToRealDesign(Design):
    mixes: Mapping[str, Mix]  # of each task

    def refuse_search_leaks(self) -> None:
        """Raise if a search, whose one result serves all data sets, would see what any of them tests on."""
        tests = [name for name in self.cuts if name.endswith("_test")]
        refuse_leaks(self.cuts, itertools.product([name for name in self.cuts if name not in tests], tests))


def design(settings: SimToReal, rigs: Rigs) -> SimToRealDesign:
    classes = tuple(settings.samples_per_class)
    names = data_set_names(settings.data_sets)
    cuts: dict[str, Cut] = {}
    for name, data_set in zip(names, settings.data_sets, strict=True):
        real = data_set.real.pick(rigs(data_set.real.rig), classes, tested=True)
        for recording in real:
            recording.geometry()  # the features need it
        simulated = data_set.simulated.pick(rigs(data_set.simulated.rig), classes)
        test = cuts[f"{name}_test"] = Cut(real, settings.windows, "test", settings.samples_per_class)
        # A search validates on the training side, so that is kept apart too.
        whole, train = replace(test, side="whole"), replace(test, side="train")
        if data_set.test_bearings:
            train, cuts[f"{name}_test"] = _held_out(train, test, data_set.test_bearings, name)
        cuts[f"{name}_simulated"] = _kept_from(
            replace(whole, recordings=simulated), whole, f"{name}: simulated"
        )
        cuts[f"{name}_noise"] = replace(whole, recordings=_noise(real[0], classes))
        labelled = [recording for recording in real if recording.label]
        if {recording.label for recording in labelled} == set(classes):  # or else nothing real can train
            cuts[f"{name}_real"] = narrowed(train, labelled)

    tasks: dict[str, Task] = {}  # cases that share a mix share its task
    mixes: dict[str, Mix] = {}

    def entered(asked: Iterable[tuple[Task, Mix]]) -> list[Task]:
        possible = [(task, mix) for task, mix in asked if set(task.train.values()) <= set(cuts)]
        mixes.update((task.name, mix) for task, mix in possible)
        return [tasks.setdefault(task.name, apart_from_test(task)) for task, _ in possible]

    def apart_from_test(task: Task) -> Task:
        """Another data set may train on what this one tests on."""
        if (other := task.train.get("other")) is None:
            return task
        kept = _kept_from(cuts[other], cuts[task.test], f"{task.facts['data_set']}: other")
        if kept is not cuts[other]:
            other = f"{task.facts['other_data_set']}_beside_{task.facts['data_set']}_real"
        cuts[other] = kept
        return replace(task, train={**task.train, "other": other})

    drawn = []
    for name, (case_name, case) in itertools.product(names, settings.cases.items()):
        combinations = _mixes(case, [other for other in names if other != name])
        members = entered(_task(name, case_name, *each, settings.calibration) for each in combinations)
        members.sort(key=lambda task: (task.facts["real_samples"], -sum(mixes[task.name].samples.values())))
        drawn += members[:1]
    if settings.calibration and settings.calibration.controls and "c" in settings.cases:
        entered(task for name in names for task in _controls(name, settings.cases["c"], settings.calibration))
    if not tasks:
        raise BearingtwinError("cases: no case has a training sample; real ones need labels of every class")
    return SimToRealDesign(cuts, list(tasks.values()), drawn, mixes)


def data_set_names(data_sets: Sequence[DataSet]) -> list[str]:
    """The rig, fault size, `where` and test bearings of each, which must tell them apart."""
    names = [
        Selection(rig=each.real.rig, fault_size=each.real.fault_size, where=each.real.where).name
        + (f"_tests_{slug('-'.join(each.test_bearings))}" if each.test_bearings else "")
        for each in data_sets
    ]
    if len(set(names)) < len(names):
        raise BearingtwinError("data_sets: each needs a rig, a fault_size or a `where` of its own")
    return names


def folds(data_sets: Sequence[DataSet]) -> list[str]:
    """The names of the data sets, if they differ only in their test bearings and share none of them."""
    tested = [bearing for each in data_sets for bearing in each.test_bearings]
    first = data_sets[0].real, data_sets[0].simulated
    alike = all(each.test_bearings and (each.real, each.simulated) == first for each in data_sets)
    return data_set_names(data_sets) if alike and len(set(tested)) == len(tested) else []


def _held_out(train: Cut, test: Cut, bearings: Sequence[str], name: str) -> tuple[Cut, Cut]:
    """The two cuts, with the whole of `bearings` on the test side and all other bearings on the other."""
    setting = f"{name}: test_bearings"
    labelled = [each for each in test.recordings if each.label]
    if nameless := [each.name for each in labelled if not each.bearing_id]:
        raise BearingtwinError(f"data_sets: {setting}: {nameless[0]} has no bearing_id")
    known = sorted({each.bearing_id for each in test.recordings if each.bearing_id})
    if absent := [bearing for bearing in bearings if bearing not in known]:
        raise BearingtwinError(f"data_sets: {setting}: {unknown('bearing', absent[0], known)}")
    tested = [each for each in test.recordings if each.bearing_id in bearings]
    trained = [each for each in labelled if each.bearing_id not in bearings]
    for side, own in (("test", tested), ("train", trained)):
        if missing := sorted(map(str, {each.label for each in labelled} - {each.label for each in own})):
            raise BearingtwinError(f"data_sets: {setting}: no {missing[0]} bearing is left to {side} on")
    test = with_spans(test, dict.fromkeys(tested, (0.0, 1.0)))
    return _kept_from(with_spans(train, dict.fromkeys(trained, (0.0, 1.0))), test, setting), test


def _kept_from(labelled: Cut, tested: Cut, setting: str) -> Cut:
    try:
        return kept_from(labelled, tested)
    except BearingtwinError as error:
        raise BearingtwinError(f"data_sets: {setting}: {error}") from None


def _mixes(case: Case, others: Sequence[str]) -> Iterator[tuple[dict[str, int], str]]:
    """The samples of each training set, and the data set that its `other` ones come from."""
    for counts in itertools.product(*(getattr(case, role) for role in ROLES)):
        if samples := {role: count for role, count in zip(ROLES, counts, strict=True) if count}:
            yield from ((samples, other) for other in (others if "other" in samples else [""]))


def _task(
    name: str, block: str, samples: dict[str, int], other: str, calibration: Calibration | None
) -> tuple[Task, Mix]:
    mixing = ""
    if "real" in samples and samples.keys() & {"simulated", "noise"}:
        mixing = "calibrated" if calibration else "direct"
    parts = [name, *(f"{count}{role}" for role, count in samples.items())]
    parts += [*(["from", other] if other else []), *([mixing] if mixing == "direct" else [])]
    task = Task(
        "_".join(parts),
        block=f"{name}_{block}",
        train={role: f"{other}_real" if role == "other" else f"{name}_{role}" for role in samples},
        test=f"{name}_test",
        facts={
            "data_set": name,
            "other_data_set": other,
            **{f"{role}_samples": samples.get(role, 0) for role in ROLES},
            "mixing": mixing,
        },
    )
    return task, Mix(samples, calibration.variation if calibration and mixing else None)


def _controls(name: str, case: Case, calibration: Calibration) -> Iterator[tuple[Task, Mix]]:
    """The case's mixes with the fewest real samples again: uncalibrated, and with noise for simulations."""
    if real := min(filter(None, case.real), default=0):
        for added in filter(None, case.simulated):
            yield _task(name, "controls", {"real": real, "simulated": added}, "", None)
            yield _task(name, "controls", {"real": real, "noise": added}, "", calibration)


def _noise(like: Recording, classes: Sequence[str]) -> tuple[Recording, ...]:
    """The control of case B: white noise under each label."""
    return tuple(
        Recording(NOISE_RIG, f"class{index}", label, like.rpm, like.bearing, simulated=True)
        for index, label in enumerate(classes)
    )
