"""Cuts windows so that no raw sample, nor the resampling filter's reach, crosses the split."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bearingtwin.errors import BearingtwinError
from bearingtwin.segments.settings import Cut, Windowing
from bearingtwin.segments.sharing import Stretch, shares
from bearingtwin.signals.resampling import rate_ratio, resample
from bearingtwin.tables.signals import SIGNAL, open_samples
from bearingtwin.tables.windows import SEGMENTS

MAX_WHOLE_SAMPLES = 2**24  # a longer stretch is read and resampled only around each window
MARGIN = 1024  # samples at the lower rate on each side of such a window, where the filter settles


def write_segments(path: Path, cut: Cut, signals: Sequence[Path]) -> None:
    """Cut `cut.recordings`, whose samples are in `signals`."""
    columns: dict[str, list[Any]] = defaultdict(list)
    for share in shares(cut, signals, [SIGNAL.details(signal) for signal in signals]):
        if share.windows and (shortfall := share.shortfall(cut)):
            raise BearingtwinError(f"{share.pieces[0].file} is too short: {shortfall}")
        for stretch, count in share.counts(cut.windowing):
            windows, starts, stops = _windows(stretch, count, cut.windowing)
            columns["signal"].append(windows)
            columns["start"] += starts
            columns["stop"] += stops
            columns["recording"] += [stretch.recording.id] * count
            columns["file"] += [stretch.file] * count
            columns["channel"] += [SIGNAL.details(stretch.path).get("channel")] * count
            columns["rpm"] += [stretch.recording.rpm] * count
            columns["raw"] += [stretch.recording.id] * count
            columns["raw_rate_hz"] += [stretch.sample_rate_hz] * count
            columns["label"] += [share.label] * count
            columns["simulated"] += [stretch.recording.simulated] * count
    table = {**columns, "signal": np.concatenate(columns["signal"])}
    SEGMENTS.write(path, table, side=cut.side, channels=1, windowing=cut.windowing.model_dump())


def _windows(stretch: Stretch, count: int, windowing: Windowing) -> tuple[NDArray[Any], list[int], list[int]]:
    """Evenly spaced windows, which overlap only where they must, and the raw samples that each spans."""
    length = stretch.length(windowing)
    offsets = np.linspace(0, length - windowing.samples, count).round().astype(int)
    ratio = rate_ratio(stretch.sample_rate_hz, windowing.sample_rate_hz)
    first = offsets * ratio.denominator // ratio.numerator
    last = -(-(offsets + windowing.samples - 1) * ratio.denominator // ratio.numerator)
    with open_samples(stretch.path) as read:
        if max(length, stretch.stop - stretch.start) <= MAX_WHOLE_SAMPLES:
            signal = resample(
                read(stretch.start, stretch.stop), stretch.sample_rate_hz, windowing.sample_rate_hz
            )
            windows = np.lib.stride_tricks.sliding_window_view(signal, windowing.samples)[offsets]
        else:
            windows = np.stack([_window(read, stretch, int(offset), windowing) for offset in offsets])
    return windows, (stretch.start + first).tolist(), (stretch.start + last + 1).tolist()


def _window(
    read: Callable[[int, int], NDArray[np.float32]], stretch: Stretch, offset: int, windowing: Windowing
) -> NDArray[Any]:
    """The piece starts where both rates have a sample, so the window lies on the stretch's time grid."""
    ratio = rate_ratio(stretch.sample_rate_hz, windowing.sample_rate_hz)
    margin = math.ceil(MARGIN * max(float(ratio), 1))
    periods = max(offset - margin, 0) // ratio.numerator
    stop = min(stretch.start + math.ceil((offset + windowing.samples + margin) / ratio), stretch.stop)
    raw = read(stretch.start + periods * ratio.denominator, stop)
    piece = resample(raw, stretch.sample_rate_hz, windowing.sample_rate_hz)
    return piece[offset - periods * ratio.numerator :][: windowing.samples].copy()
