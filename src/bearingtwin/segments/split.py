"""Which recordings train and which test: by physical bearing where a class has several, or else in time."""

from collections import defaultdict
from collections.abc import Sequence

from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import Recording
from bearingtwin.segments.settings import Cut

Specimen = tuple[str, str | None]  # a rig, and a physical bearing of it


def sides(cut: Cut) -> dict[Recording, str]:
    """`train` or `test` for each recording that goes whole to one side. All others are split in time."""
    classes = defaultdict(list)
    for recording in cut.recordings:
        classes[recording.label].append(recording)
    assigned: dict[Specimen, str] = {}
    whole: dict[Recording, str] = {}
    for label in sorted(filter(None, classes)):
        specimens = {_specimen(recording) for recording in classes[label]}
        if len(specimens) < 2 or any(name is None for _, name in specimens):
            continue
        # A bearing that was recorded in several states keeps the side that it got first.
        to_train = min(max(round(cut.windowing.train_share * len(specimens)), 1), len(specimens) - 1)
        to_train -= sum(assigned.get(specimen) == "train" for specimen in specimens)
        for position, specimen in enumerate(sorted(specimens - assigned.keys())):
            assigned[specimen] = "train" if position < to_train else "test"
        if len({assigned[specimen] for specimen in specimens}) == 2:
            whole |= {recording: assigned[_specimen(recording)] for recording in classes[label]}
    return whole | {each: "test" for each in classes[None] if assigned.get(_specimen(each)) == "test"}


def describe_split(test: Cut, trained: Sequence[Cut]) -> str:
    """`by bearing`, `in time`, or which classes are split in time. Refuses to test a bearing that trains."""
    if not any(recording.bearing_id for recording in test.recordings):
        return "in time"
    tested, whole = _used(test), sides(test)
    in_time = {_specimen(recording) for recording in tested if recording not in whole}
    held_out = {_specimen(recording) for recording in tested} - in_time
    for recording in (recording for cut in trained for recording in _used(cut)):
        if _specimen(recording) in held_out:
            raise BearingtwinError(
                f"the bearing {recording.bearing_id} of {recording.rig} would be both trained and tested on. "
                "Select recordings of the same bearings, or of wholly different ones, on both sides"
            )
    labels = sorted({each.label for each in tested if each.label and _specimen(each) in in_time})
    if not held_out:
        return "in time"
    return f"by bearing, but in time for {', '.join(labels)}" if labels else "by bearing"


def _used(cut: Cut) -> list[Recording]:
    whole = {} if cut.side == "whole" else sides(cut)
    return [recording for recording in cut.recordings if whole.get(recording, cut.side) == cut.side]


def _specimen(recording: Recording) -> Specimen:
    return recording.rig, recording.bearing_id
