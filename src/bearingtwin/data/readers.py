"""Reads one signal from a file in any format: whole, or a block at a time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bearingtwin.data.axes import times_of
from bearingtwin.data.channels import Channel, choose, list_channels
from bearingtwin.data.formats.registry import explained
from bearingtwin.data.formats.table import BLOCK_ROWS
from bearingtwin.data.health import Health, Samples
from bearingtwin.errors import BearingtwinError

_OVERLAP = 2**12  # rows of the time column that are looked at again, so that no gap hides between blocks


@dataclass(frozen=True)
class Signal:
    samples: Samples
    sample_rate_hz: float
    channel: str
    total_samples: int  # in the file, which may be more than were asked for
    unit: str | None = None  # where the file states one
    note: str = ""  # what the user must know about the choice of the channel

    @property
    def source(self) -> str:
        """The words by which a result names its channel."""
        return f"in channel {self.channel}" + (f" ({self.note})" if self.note else "")


def read_signal(
    path: Path,
    channel: str | int | None = None,
    sample_rate_hz: float | None = None,
    max_seconds: float | None = None,
) -> Signal:
    """The samples of one channel, which are all finite and evenly spaced.

    `channel` is an index from 0, a name, or a part of a name. `sample_rate_hz` is needed where the file
    states no rate, and must agree with it where it does. With `max_seconds`, only the start is kept.
    """
    chosen = choose(list_channels(Path(path)), channel)
    rate = chosen.sample_rate_hz(sample_rate_hz)
    wanted = math.inf if max_seconds is None else max(1, round(max_seconds * rate))
    stream, kept, count = Stream(chosen), [], 0
    for block in stream:
        if count < wanted:
            kept.append(block[: int(min(len(block), wanted - count))])
        count += len(block)
        if count >= wanted and chosen.table.rows:
            break
    samples = np.concatenate(kept) if kept else np.empty(0, np.float32)
    if not len(samples):
        raise BearingtwinError(f"{path}: {chosen.name} holds no samples")
    health = Health()
    health.add(samples)
    health.add_gaps([gap for gap in stream.gaps if gap < len(samples)])
    for hole in health.holes(rate):
        raise BearingtwinError(f"{path}: {hole.detail}")
    return Signal(samples, rate, chosen.name, chosen.table.rows or count, chosen.unit)


def measure(channel: Channel) -> Health:
    """Of the whole channel, however long it is."""
    stream, health = Stream(channel), Health()
    for block in stream:
        health.add(block)
    health.add_gaps(stream.gaps)
    return health


class Stream:
    """A channel's samples, a block at a time. `gaps` grows as they are read."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self.gaps: set[int] = set()  # the samples before which the time column jumps

    def __iter__(self) -> Iterator[Samples]:
        channel, clock = self._channel, self._channel.clock
        columns = [channel.column, *(clock.columns if clock else ())]
        earlier, position, padding = np.empty(0), 0, 0
        with explained(channel.path, channel.format):
            for values, *stamps in channel.table.blocks(columns, BLOCK_ROWS):
                with np.errstate(all="ignore"):
                    samples = np.array(values, dtype=np.float32)
                    if clock:
                        times = np.concatenate([earlier, times_of(stamps)])
                        self.gaps.update((clock.jumps(times) + position - len(earlier)).tolist())
                        earlier = times[-_OVERLAP:]
                position += len(samples)
                # In a text, a column that is shorter than its neighbours ends in empty cells.
                filled = len(samples)
                if channel.table.rows is None and filled and np.isnan(samples[-1]):
                    filled = int(np.flatnonzero(~np.isnan(samples)).max(initial=-1)) + 1
                if filled:
                    if padding:
                        yield np.full(padding, np.nan, np.float32)
                    yield samples[:filled]
                    padding = 0
                padding += len(samples) - filled
