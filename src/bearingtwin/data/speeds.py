"""The shaft's speed over a recording, from the channel of a tachometer or from one that holds the speed."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bearingtwin.data.channels import Channel, choose, list_channels
from bearingtwin.data.formats.registry import format_of
from bearingtwin.data.hashes import remembered
from bearingtwin.data.health import Samples
from bearingtwin.data.readers import Stream
from bearingtwin.data.sheet_columns import QUANTITIES
from bearingtwin.errors import BearingtwinError, UnsettledError

PIECE_SAMPLES = 2**22  # a long channel is read in pieces of one to two times this length
POINTS_A_SECOND = 200
_IN_RPM = {"rpm": 1, "u/min": 1, "hz": 60, "1/s": 60, "rps": 60, "rev/s": 60, "rad/s": 30 / math.pi}


@dataclass(frozen=True)
class SpeedChannel:
    """The channel of a file that tells the shaft's speed."""

    channel: str
    pulses_per_turn: int | None  # None where the channel holds the speed itself

    def among(self, channels: Sequence[Channel]) -> Channel:
        """Find it among the channels of its file."""
        try:
            return choose(channels, self.channel)
        except UnsettledError as error:
            column = "tacho" if self.pulses_per_turn else "speed_channel"
            raise BearingtwinError(error.advising(f"in the sheet's column {column}")) from None


@dataclass(frozen=True)
class SpeedCurve:
    """The speed at some instants of a recording."""

    channel: str
    seconds: float  # for which the channel lasts
    times_s: NDArray[np.float64]
    rpm: NDArray[np.float64]

    def at(self, times_s: NDArray[np.floating]) -> Samples:
        """Return the speed in r/min at any instants."""
        return np.asarray(np.interp(times_s, self.times_s, self.rpm), dtype=np.float32)


def speed_curve(
    channels: Sequence[Channel], source: SpeedChannel, sample_rate_hz: float | None
) -> SpeedCurve:
    """Read the speed from one of a file's channels, which has the given rate unless it states its own."""
    channel = source.among(channels)
    try:
        rate = channel.sample_rate_hz(sample_rate_hz)
    except BearingtwinError:
        if not (stated := channel.stated_rate()):
            raise
        rate = stated.hz
    step, done, times, speeds = max(1, int(rate / POINTS_A_SECOND)), 0, [], []
    for piece in _pieces(Stream(channel)):
        starts = np.arange(0, len(piece), step)
        lengths = np.diff(starts, append=len(piece))
        speeds.append(np.add.reduceat(_rpm(piece, channel, source, rate), starts) / lengths)
        times.append((done + starts + (lengths - 1) / 2) / rate)
        done += len(piece)
    return SpeedCurve(channel.name, done / rate, np.concatenate(times), np.concatenate(speeds))


def mean_rpm(path: Path, source: SpeedChannel, sample_rate_hz: float | None, memory: Path | None) -> float:
    """Measure a file's mean speed to a whole r/min, unless the folder `memory` has it already."""

    def measure() -> str:
        return str(round(speed_curve(list_channels(path), source, sample_rate_hz).rpm.mean()))

    format_of(path)  # names a file that is missing
    rpm = float(remembered(path, memory, measure, astuple(source), sample_rate_hz) if memory else measure())
    if not QUANTITIES["rpm"].lowest <= rpm <= QUANTITIES["rpm"].highest:
        raise BearingtwinError(
            f"the channel {source.channel} of {path} gives {rpm:g} r/min; is it the speed?"
        )
    return rpm


def _rpm(piece: Samples, channel: Channel, source: SpeedChannel, rate: float) -> NDArray[np.floating]:
    where = f"{channel.path}, channel {channel.name}"
    if not np.isfinite(piece).all():
        raise BearingtwinError(f"{where}: some of its samples are NaN, infinite or empty")
    if source.pulses_per_turn is None:
        if (factor := _IN_RPM.get((channel.unit or "rpm").casefold())) is None:
            raise BearingtwinError(
                f"{where} is in {channel.unit}, not in r/min. If it holds pulses, name it as tacho"
            )
        return np.asarray(np.abs(piece, dtype=np.float64) * factor)
    from bearingtwin.signals.speed import speed_from_tacho  # SciPy is slow to import

    try:
        return speed_from_tacho(piece, rate, source.pulses_per_turn)
    except BearingtwinError as error:
        raise BearingtwinError(f"{where}: {error}") from None


def _pieces(blocks: Iterable[Samples]) -> Iterator[Samples]:
    held = np.empty(0, np.float32)
    for block in blocks:
        held = np.concatenate([held, block])
        if len(held) >= 2 * PIECE_SAMPLES:
            yield held[:PIECE_SAMPLES]
            held = held[PIECE_SAMPLES:]
    yield held
