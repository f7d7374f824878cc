"""Which stretch of each recording lies on a cut's side, and how many windows it gives."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bearingtwin.recordings import Recording
from bearingtwin.segments.settings import Cut, Windowing
from bearingtwin.segments.split import spans, timelines
from bearingtwin.signals.resampling import rate_ratio

WINDOWS_A_VERDICT = 10  # the least that an unlabelled recording gives for its prediction


@dataclass(frozen=True)
class Stretch:
    """The raw samples `start` to `stop` of one file."""

    recording: Recording
    path: Path
    file: str
    sample_rate_hz: float
    start: int
    stop: int

    def length(self, windowing: Windowing) -> int:
        """Return its number of samples at the windows' rate."""
        return (
            int((self.stop - self.start - 1) * rate_ratio(self.sample_rate_hz, windowing.sample_rate_hz)) + 1
        )

    def positions(self, windowing: Windowing) -> int:
        """Return how many different windows it holds."""
        return max(0, self.length(windowing) + 1 - windowing.samples)


class Share(NamedTuple):
    """The windows that one recording must give. It has several pieces where it is a series."""

    label: str | None
    pieces: Sequence[Stretch]
    windows: int

    def shortfall(self, cut: Cut) -> str | None:
        """Return why the recording is too short for its windows, or None if it is not."""
        if sum(piece.positions(cut.windowing) for piece in self.pieces) >= max(self.windows, 1):
            return None
        seconds = sum((piece.stop - piece.start) / piece.sample_rate_hz for piece in self.pieces)
        part = "its part that no other role of the task uses" if cut.spans else f"its {cut.side} part"
        return (
            f"{part} lasts {seconds:.3g} s, which does not hold "
            f"{max(self.windows, 1)} different windows of {cut.windowing.samples} samples"
        )

    def counts(self, windowing: Windowing) -> list[tuple[Stretch, int]]:
        """Return each piece with its number of windows, in proportion to its length."""
        counts = _apportion(self.windows, [piece.positions(windowing) for piece in self.pieces])
        return [(piece, count) for piece, count in zip(self.pieces, counts, strict=True) if count]


def shares(cut: Cut, signals: Sequence[Path], footers: Sequence[Mapping[str, Any]]) -> Iterator[Share]:
    """Spread each class's windows evenly over its recordings. Unlabelled ones count as one more class."""
    lanes = defaultdict(list)
    for stretch in stretches(cut, signals, footers):
        lanes[stretch.recording.lane, isinstance(cut.counts, int) or stretch.recording.label].append(stretch)
    series = list(lanes.values())
    if isinstance(cut.counts, int):
        groups: list[tuple[str | None, list[list[Stretch]], int]] = [(None, series, cut.counts)]
    else:
        members = defaultdict(list)
        for pieces in series:
            members[pieces[0].recording.label].append(pieces)
        groups = [(label, members[label], count) for label, count in cut.counts.items()]
        groups.append(
            (None, members[None], max(sum(cut.counts.values()), WINDOWS_A_VERDICT * len(members[None])))
        )
    for label, group, total in groups:
        if label or isinstance(cut.counts, int):  # another channel's series can put a whole file on one side
            group = [pieces for pieces in group if any(each.stop > each.start for each in pieces)] or group
        for pieces, count in zip(group, _apportion(total, [1] * len(group)), strict=True):
            yield Share(label, pieces, count)


def stretches(cut: Cut, signals: Sequence[Path], footers: Sequence[Mapping[str, Any]]) -> list[Stretch]:
    """Return the samples of each file that the cut uses.

    A series is split as one recording. All channels of a file are split at one instant, which is counted in
    the samples of the shortest.
    """
    files = dict(zip(cut.recordings, zip(signals, footers, strict=True), strict=True))
    clocks: dict[str, tuple[float, int, float]] = {}  # the seconds, samples and rate of the shortest channel
    for recording, (_, footer) in files.items():
        clock = footer["samples"] / footer["sample_rate_hz"], footer["samples"], footer["sample_rate_hz"]
        clocks[recording.instants] = min(clocks.get(recording.instants, clock), clock)
    places: dict[str, tuple[int, int]] = {}  # the samples before each file, and those of its whole timeline
    for line in {line[0]: line for line in timelines(cut.recordings).values()}.values():
        edges = list(accumulate((clocks[instants][1] for instants in line), initial=0))
        places |= {instants: (before, edges[-1]) for instants, before in zip(line, edges, strict=False)}

    def sample(recording: Recording, share: float) -> int:
        (before, total), (_, length, rate) = places[recording.instants], clocks[recording.instants]
        footer, position = files[recording][1], max(round(share * total) - before, 0)
        if position >= length:
            return int(footer["samples"])
        return math.ceil(position * Fraction(footer["sample_rate_hz"]) / Fraction(rate))

    found = []
    for recording, (start, stop) in spans(cut).items():
        path, footer = files[recording]
        first, last = sample(recording, start), sample(recording, stop)
        found.append(Stretch(recording, path, footer["file"], footer["sample_rate_hz"], first, last))
    return found


def _apportion(total: int, weights: Sequence[int]) -> list[int]:
    edges = np.cumsum([0, *weights]) * total // max(sum(weights), 1)
    return [int(count) for count in np.diff(edges)]
