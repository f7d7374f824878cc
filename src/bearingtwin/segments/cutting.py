"""Cuts windows so that no raw sample, nor the resampling filter's reach, crosses the split."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bearingtwin.errors import BearingtwinError
from bearingtwin.seeding import stream
from bearingtwin.segments.settings import Cut, Windowing
from bearingtwin.segments.sharing import Stretch, shares
from bearingtwin.signals.resampling import rate_ratio, resample
from bearingtwin.tables.signals import SIGNAL, SPEED, channels_of, open_samples, signal_columns
from bearingtwin.tables.windows import SEGMENTS

MAX_WHOLE_SAMPLES = 2**24  # a longer stretch is read and resampled only around each window
MARGIN = 1024  # samples at the lower rate on each side of such a window, where the filter settles


def write_segments(path: Path, cut: Cut, signals: Sequence[Path]) -> None:
    """Write the segments table of `cut.recordings`, whose samples are in `signals`."""
    columns: dict[str, list[Any]] = defaultdict(list)
    raw_files = {}
    footers = {signal: SIGNAL.details(signal) for signal in signals}
    for share in shares(cut, signals, [footers[signal] for signal in signals]):
        if share.windows and (shortfall := share.shortfall(cut)):
            raise BearingtwinError(f"{share.pieces[0].file} is too short: {shortfall}")
        for stretch, count in share.counts(cut.windowing):
            footer, recording = footers[stretch.path], stretch.recording
            offsets, starts, stops = _places(stretch, count, cut.windowing)
            names = signal_columns(len(channels_of(footer)))
            channels = [_windows(stretch, name, offsets, cut.windowing) for name in names]
            if cut.snr_db is not None:
                random = stream(0, "noise", recording.id, cut.side, stretch.start)
                channels = [with_noise(each, cut.snr_db, random) for each in channels]
            columns["signal"].append(np.hstack(channels))
            columns["start"] += starts
            columns["stop"] += stops
            columns["rpm"] += _speeds(stretch, footer, starts, stops)
            alike = {"recording": recording.id, "file": stretch.file, "channel": footer.get("channel")}
            alike |= {"label": share.label, "simulated": recording.simulated}
            raw_files[recording.id] = recording.instants, stretch.sample_rate_hz
            for name, value in alike.items():
                columns[name] += [value] * count
    if len({part.shape[1] for part in columns["signal"]}) > 1:
        raise BearingtwinError(
            f"the recordings of {cut.recordings[0].rig} differ in their number of channels"
        )
    signal = np.concatenate(columns["signal"])
    details = {"side": cut.side, "channels": signal.shape[1] // cut.windowing.samples, "raw_files": raw_files}
    SEGMENTS.write(path, {**columns, "signal": signal}, **details, windowing=cut.windowing.model_dump())


def with_noise(windows: NDArray[Any], snr_db: float, random: np.random.Generator) -> NDArray[Any]:
    """Add white Gaussian noise to each row, with a power `snr_db` below the row's variance."""
    level = windows.std(-1, keepdims=True, dtype=np.float64) * 10 ** (-snr_db / 20)
    noisy: NDArray[Any] = windows + level * random.standard_normal(windows.shape)
    return noisy.astype(windows.dtype)


def _places(stretch: Stretch, count: int, windowing: Windowing) -> tuple[NDArray[Any], list[int], list[int]]:
    """Evenly spaced windows, which overlap only where they must, and the raw samples that each spans."""
    length = stretch.length(windowing)
    offsets = np.linspace(0, length - windowing.samples, count).round().astype(int)
    ratio = rate_ratio(stretch.sample_rate_hz, windowing.sample_rate_hz)
    first = offsets * ratio.denominator // ratio.numerator
    last = -(-(offsets + windowing.samples - 1) * ratio.denominator // ratio.numerator)
    return offsets, (stretch.start + first).tolist(), (stretch.start + last + 1).tolist()


def _speeds(stretch: Stretch, footer: Mapping[str, Any], starts: list[int], stops: list[int]) -> list[float]:
    """The mean of each window: as measured, or else on the sheet's ramp, or else the nominal speed."""
    bounds = zip(starts, stops, strict=True)
    if "speed" in footer:
        with open_samples(stretch.path, SPEED) as read:
            return [float(read(start, stop).mean(dtype=np.float64)) for start, stop in bounds]
    first, last = stretch.recording.rpm_range or [stretch.recording.rpm] * 2
    return [first + (last - first) * (start + stop) / 2 / footer["samples"] for start, stop in bounds]


def _windows(stretch: Stretch, column: str, offsets: NDArray[Any], windowing: Windowing) -> NDArray[Any]:
    """One channel of the windows that start at `offsets` of the resampled stretch."""
    with open_samples(stretch.path, column) as read:
        if max(stretch.length(windowing), stretch.stop - stretch.start) > MAX_WHOLE_SAMPLES:
            return np.stack([_window(read, stretch, int(offset), windowing) for offset in offsets])
        signal = resample(read(stretch.start, stretch.stop), stretch.sample_rate_hz, windowing.sample_rate_hz)
    return np.asarray(np.lib.stride_tricks.sliding_window_view(signal, windowing.samples)[offsets])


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
