"""Which recordings train and which test: by physical bearing where a class has several, or else in time."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bearingtwin.errors import BearingtwinError
from bearingtwin.linking import linked
from bearingtwin.recordings import Recording
from bearingtwin.segments.settings import Cut, Span

Specimen = tuple[str, str | None]  # a rig, and a physical bearing of it
Timeline = tuple[str, ...]  # the `Recording.instants` of consecutive files


def timelines(recordings: Sequence[Recording]) -> dict[Recording, Timeline]:
    """Return the files that are split as one with each recording: its series, in any of their channels."""
    first_pieces: dict[tuple[str, ...], str] = {}
    groups = linked((first_pieces.setdefault(each.lane, each.instants), each.instants) for each in recordings)
    members = defaultdict(list)
    for instants in dict.fromkeys(each.instants for each in recordings):
        members[groups[instants]].append(instants)
    lines = {group: tuple(files) for group, files in members.items()}
    return {each: lines[groups[each.instants]] for each in recordings}


def spans(cut: Cut) -> dict[Recording, Span]:
    """Return the part of each recording that the cut uses. Those that lie on the other side are left out.

    Bearings that were recorded at the same instants, and go to different sides, are split in time as well.
    """
    if cut.spans is not None:
        return {each: cut.spans[each.id] for each in cut.recordings if each.id in cut.spans}
    if cut.side == "whole":
        return dict.fromkeys(cut.recordings, (0.0, 1.0))
    whole, lines, share = sides(cut), timelines(cut.recordings), cut.windowing.train_share
    divided = {lines[each][0] for each in cut.recordings if whole.get(each) != cut.side}
    part = (0.0, share) if cut.side == "train" else (share, 1.0)
    return {
        each: part if lines[each][0] in divided else (0.0, 1.0)
        for each in cut.recordings
        if whole.get(each, cut.side) == cut.side
    }


def narrowed(cut: Cut, recordings: Iterable[Recording]) -> Cut:
    """Return the cut with only some of its recordings, each with the span that it had among all."""
    fewer = replace(cut, recordings=tuple(recordings))
    kept = set(fewer.recordings)
    before = {each: span for each, span in spans(cut).items() if each in kept}
    return fewer if spans(fewer) == before else with_spans(fewer, before)


def with_spans(cut: Cut, used: dict[Recording, Span]) -> Cut:
    """Return the cut with these spans in place of those of its side."""
    return replace(cut, spans={each.id: span for each, span in used.items()})


def sides(cut: Cut) -> dict[Recording, str]:
    """Return `train` or `test` for each recording that goes whole to a side. Others are split in time."""
    if cut.windowing.split == "in time":
        return {}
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
    """Return how a task is split: `by bearing`, `in time`, or by bearing but for some classes.

    Raises:
        BearingtwinError: if a held-out bearing is in a cut that is `trained` on, or if a split by bearing was
            asked for and a class does not allow it.
    """
    if test.windowing.split is None and not any(recording.bearing_id for recording in test.recordings):
        return "in time"
    tested, whole = spans(test), sides(test)
    in_time = {_specimen(recording) for recording in tested if recording not in whole}
    held_out = {_specimen(recording) for recording in tested} - in_time
    for recording in (recording for cut in trained for recording in spans(cut)):
        if _specimen(recording) in held_out:
            raise BearingtwinError(
                f"the bearing {recording.bearing_id} of {recording.rig} would be both trained and tested on. "
                "Select recordings of the same bearings, or of wholly different ones, on both sides"
            )
    labels = sorted({each.label for each in tested if each.label and _specimen(each) in in_time})
    if labels and test.windowing.split == "by bearing":
        raise BearingtwinError(
            f"windows.split: {test.recordings[0].rig} cannot be split by bearing for {', '.join(labels)}. "
            "Each class needs two bearings or more, and a bearing_id in each of its rows. "
            "Without this setting, such a class is split in time"
        )
    if not held_out:
        return "in time"
    return f"by bearing, but in time for {', '.join(labels)}" if labels else "by bearing"


def _specimen(recording: Recording) -> Specimen:
    return recording.rig, recording.bearing_id
