"""Cuts windows so that no raw sample, nor the resampling filter's reach, crosses the split."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bearingtwin.data.recording import Recording
from bearingtwin.errors import BearingtwinError
from bearingtwin.segments.settings import Cut, Windowing
from bearingtwin.signals.resampling import rate_ratio, resample
from bearingtwin.tables.signals import SIGNAL, read_samples
from bearingtwin.tables.windows import SEGMENTS


@dataclass(frozen=True)
class _Stretch:
    """The raw samples `start` to `stop` of one file."""

    recording: Recording
    path: Path
    file: str
    sample_rate_hz: float
    start: int
    stop: int

    def positions(self, windowing: Windowing) -> int:
        """How many different windows it holds."""
        ratio = rate_ratio(self.sample_rate_hz, windowing.sample_rate_hz)
        return max(0, int((self.stop - self.start - 1) * ratio) + 2 - windowing.samples)


def write_segments(path: Path, cut: Cut, signals: Sequence[Path]) -> None:
    """Cut `cut.recordings`, whose samples are in `signals`."""
    stretches = _side(cut, signals)
    if isinstance(cut.counts, int):
        groups: list[tuple[str | None, list[_Stretch], int]] = [(None, stretches, cut.counts)]
    else:
        groups = [
            (label, [stretch for stretch in stretches if stretch.recording.label == label], count)
            for label, count in cut.counts.items()
        ]
    columns: dict[str, list[Any]] = defaultdict(list)
    for label, members, total in groups:
        for stretch, count in _share(members, total, cut):
            windows, starts, stops = _windows(stretch, count, cut.windowing)
            columns["signal"].append(windows)
            columns["start"] += starts
            columns["stop"] += stops
            columns["recording"] += [stretch.recording.id] * count
            columns["file"] += [stretch.file] * count
            columns["label"] += [label] * count
            columns["simulated"] += [stretch.recording.simulated] * count
    table = {**columns, "signal": np.concatenate(columns["signal"])}
    SEGMENTS.write(path, table, side=cut.side, windowing=cut.windowing.model_dump())


def _side(cut: Cut, signals: Sequence[Path]) -> list[_Stretch]:
    """The part of each file that lies on the cut's side. The pieces of a series are split as one recording."""
    series = defaultdict(list)
    for recording, path in zip(cut.recordings, signals, strict=True):
        series[recording.series or recording.id].append((recording, path, SIGNAL.details(path)))
    stretches = []
    for pieces in series.values():
        boundary = round(cut.windowing.train_share * sum(details["samples"] for *_, details in pieces))
        for recording, path, details in pieces:
            length = details["samples"]
            split = min(max(boundary, 0), length)
            start, stop = {"train": (0, split), "test": (split, length), "whole": (0, length)}[cut.side]
            stretches.append(
                _Stretch(recording, path, details["file"], details["sample_rate_hz"], start, stop)
            )
            boundary -= length
    return stretches


def _share(stretches: Sequence[_Stretch], total: int, cut: Cut) -> list[tuple[_Stretch, int]]:
    """Spread `total` windows evenly over the recordings, and over a series' pieces by their length."""
    series = defaultdict(list)
    for stretch in stretches:
        series[stretch.recording.series or stretch.recording.id].append(stretch)
    shares = []
    for pieces, count in zip(series.values(), _apportion(total, [1] * len(series)), strict=True):
        room = [piece.positions(cut.windowing) for piece in pieces]
        if count > sum(room):
            seconds = sum((piece.stop - piece.start) / piece.sample_rate_hz for piece in pieces)
            raise BearingtwinError(
                f"{pieces[0].file} is too short: its {cut.side} part lasts {seconds:.3g} s, which does not hold "
                f"{count} different windows of {cut.windowing.samples} samples"
            )
        if count:
            shares += [(piece, n) for piece, n in zip(pieces, _apportion(count, room), strict=True) if n]
    return shares


def _apportion(total: int, weights: Sequence[int]) -> list[int]:
    edges = np.cumsum([0, *weights]) * total // sum(weights)
    return [int(count) for count in np.diff(edges)]


def _windows(
    stretch: _Stretch, count: int, windowing: Windowing
) -> tuple[NDArray[Any], list[int], list[int]]:
    """Evenly spaced windows, which overlap only where they must, and the raw samples that each spans."""
    raw = read_samples(stretch.path)[stretch.start : stretch.stop]
    signal = resample(raw, stretch.sample_rate_hz, windowing.sample_rate_hz)
    offsets = np.linspace(0, len(signal) - windowing.samples, count).round().astype(int)
    ratio = rate_ratio(stretch.sample_rate_hz, windowing.sample_rate_hz)
    first = offsets * ratio.denominator // ratio.numerator
    last = -(-(offsets + windowing.samples - 1) * ratio.denominator // ratio.numerator)
    windows = np.lib.stride_tricks.sliding_window_view(signal, windowing.samples)[offsets]
    return windows, (stretch.start + first).tolist(), (stretch.start + last + 1).tolist()
