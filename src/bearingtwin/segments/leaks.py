"""The guard on leaks: within a task, each instant of a raw file plays one role, in whatever channel.

The roles are to be trained on with labels, to be adapted to, and to be tested on. Files are told apart by
their content (`Recording.instants`), so neither another rig's name nor another path hides one.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import HEALTHY, Recording
from bearingtwin.segments.settings import Cut
from bearingtwin.segments.split import Timeline, spans, timelines, with_spans


class Use(NamedTuple):
    """The instants from `first` to `last` of a recording.

    Before any file is read they are shares of the `timeline`. After that they are seconds, with an empty one.
    """

    recording: Recording
    timeline: Timeline
    first: float
    last: float


def uses(cut: Cut) -> list[Use]:
    """Return what a cut will use, as far as that is known before any file is read."""
    lines = timelines(cut.recordings)
    return [
        Use(each, lines[each], start, math.nextafter(stop, 0)) for each, (start, stop) in spans(cut).items()
    ]


def clashes(these: Iterable[Use], those: Iterable[Use]) -> Iterator[tuple[Use, Use]]:
    """Yield the pairs that may share an instant. One file in two different series may do so anywhere."""
    by_file = defaultdict(list)
    for other in those:
        by_file[other.recording.instants].append(other)
    for one in these:
        for other in by_file.get(one.recording.instants, ()):
            if (one.first <= other.last and other.first <= one.last) or one.timeline != other.timeline:
                yield one, other


def refuse_leaks(cuts: Mapping[str, Cut], apart: Iterable[tuple[str, str]]) -> None:
    """Raise if the two cuts of any pair in `apart` may share an instant."""
    used = cache(lambda name: uses(cuts[name]))
    for first, second in apart:
        for one, other in clashes(used(first), used(second)):
            raise _leak(one.recording, other.recording, f"{first} and {second} would share a stretch")


def keep_apart(labelled: Cut, tested: Cut, adapted: Cut) -> tuple[Cut, Cut]:
    """Return the cut that trains with labels and the one that is adapted to, changed so that nothing leaks.

    The test is never changed. What the other two use is left out of `labelled` wherever its class has other
    recordings. Failing that, a healthy recording, or one in another channel, gives each role a stretch of its
    own: its training part is halved. Any other clash is refused.
    """
    if {each.instants for each in labelled.recordings}.isdisjoint(
        each.instants for each in tested.recordings
    ):
        return labelled, adapted
    tests, adapts, rivals = uses(tested), uses(adapted), defaultdict(list)
    for one, other in clashes(own := uses(labelled), [*tests, *adapts]):
        rivals[one.recording].append(other)
    if not rivals:
        return labelled, adapted

    test_starts: dict[Timeline, float] = {}
    for use in tests:
        test_starts[use.timeline] = min(use.first, test_starts.get(use.timeline, 1))
    free = {use.recording.label for use in own if use.recording not in rivals}
    shared = [
        use
        for use in own
        if use.recording.label not in free
        and test_starts.get(use.timeline, 1) > 0
        and _can_share(use, rivals[use.recording])
    ]
    for recording, others in rivals.items():
        if recording.label not in free | {use.recording.label for use in shared}:
            problem = f"the class {recording.label} would be trained on where it is tested or adapted to"
            raise _leak(recording, others[0].recording, problem)

    before, adapted_lines, ends = spans(labelled), {use.timeline for use in adapts}, {}
    kept = {recording: span for recording, span in before.items() if recording not in rivals}
    for recording, line, *_ in shared:
        end = min(before[recording][1], test_starts.get(line, 1))
        ends[line] = end / 2 if line in adapted_lines else end
        kept[recording] = 0.0, ends[line]
    remaining = tuple(each for each in labelled.recordings if each in kept)
    labelled = with_spans(replace(labelled, recordings=remaining), kept)
    if ends.keys() & adapted_lines:
        later = spans(adapted)
        for recording, line, first, _ in adapts:
            later[recording] = max(first, ends.get(line, 0)), later[recording][1]
        adapted = with_spans(adapted, later)
    return labelled, adapted


def kept_from(labelled: Cut, tested: Cut) -> Cut:
    """Return `labelled` without what `tested` uses, as `keep_apart` does, for a task that does not adapt."""
    return keep_apart(labelled, tested, replace(tested, recordings=()))[0]


def _can_share(use: Use, rivals: Sequence[Use]) -> bool:
    """A rig may have one healthy recording for all its faults, and two sensors run at the same time."""
    own = use.recording
    return all(
        line == use.timeline
        and (own.label == HEALTHY or (own.channel and other.channel and own.channel != other.channel))
        for other, line, *_ in rivals
    )


def _leak(one: Recording, other: Recording, problem: str) -> BearingtwinError:
    same = f"both use {one.id}" if one.id == other.id else f"{one.id} holds the same instants as {other.id}"
    return BearingtwinError(f"{problem}: {same}. Select different recordings for the two")
