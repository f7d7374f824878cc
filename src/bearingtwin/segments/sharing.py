"""Which stretch of each recording lies on a cut's side, and how many windows it gives."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bearingtwin.recordings import Recording
from bearingtwin.segments.settings import Cut, Windowing
from bearingtwin.segments.split import sides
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
        """Once it is resampled."""
        return (
            int((self.stop - self.start - 1) * rate_ratio(self.sample_rate_hz, windowing.sample_rate_hz)) + 1
        )

    def positions(self, windowing: Windowing) -> int:
        """How many different windows it holds."""
        return max(0, self.length(windowing) + 1 - windowing.samples)


class Share(NamedTuple):
    """The windows that one recording must give. It has several pieces where it is a series."""

    label: str | None
    pieces: Sequence[Stretch]
    windows: int

    def shortfall(self, cut: Cut) -> str | None:
        """Why the recording is too short, if it is."""
        if sum(piece.positions(cut.windowing) for piece in self.pieces) >= max(self.windows, 1):
            return None
        seconds = sum((piece.stop - piece.start) / piece.sample_rate_hz for piece in self.pieces)
        return (
            f"its {cut.side} part lasts {seconds:.3g} s, which does not hold "
            f"{max(self.windows, 1)} different windows of {cut.windowing.samples} samples"
        )

    def counts(self, windowing: Windowing) -> list[tuple[Stretch, int]]:
        """The windows of each piece, by its length."""
        counts = _apportion(self.windows, [piece.positions(windowing) for piece in self.pieces])
        return [(piece, count) for piece, count in zip(self.pieces, counts, strict=True) if count]


def shares(cut: Cut, signals: Sequence[Path], footers: Sequence[Mapping[str, Any]]) -> Iterator[Share]:
    """Each class's windows, spread evenly over its recordings. Unlabelled ones count as one more class."""
    series = _on_side(cut, signals, footers)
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
        for pieces, count in zip(group, _apportion(total, [1] * len(group)), strict=True):
            yield Share(label, pieces, count)


def _on_side(cut: Cut, signals: Sequence[Path], footers: Sequence[Mapping[str, Any]]) -> list[list[Stretch]]:
    """The part of each file that lies on the cut's side. A series is split as one recording."""
    series, whole = defaultdict(list), {} if cut.side == "whole" else sides(cut)
    for recording, path, footer in zip(cut.recordings, signals, footers, strict=True):
        if whole.get(recording, cut.side) == cut.side:
            series[recording.series or recording.id].append((recording, path, footer))
    found = []
    for pieces in series.values():
        boundary = round(cut.windowing.train_share * sum(footer["samples"] for *_, footer in pieces))
        stretches = []
        for recording, path, footer in pieces:
            length = footer["samples"]
            split = min(max(boundary, 0), length)
            spans = {"train": (0, split), "test": (split, length), "whole": (0, length)}
            span = spans["whole" if recording in whole else cut.side]
            stretches.append(Stretch(recording, path, footer["file"], footer["sample_rate_hz"], *span))
            boundary -= length
        found.append(stretches)
    return found


def _apportion(total: int, weights: Sequence[int]) -> list[int]:
    edges = np.cumsum([0, *weights]) * total // max(sum(weights), 1)
    return [int(count) for count in np.diff(edges)]
