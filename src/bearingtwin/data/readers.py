"""Reads one signal from a file in any format: whole, or a block at a time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bearingtwin.data.axes import times_of
from bearingtwin.data.channels import Channel, choose, dead_channels, dead_note, list_channels
from bearingtwin.data.formats.registry import explained
from bearingtwin.data.formats.table import BLOCK_ROWS
from bearingtwin.data.health import Health, Samples
from bearingtwin.data.timing import GapFinder
from bearingtwin.errors import BearingtwinError

_BEYOND = 2**16  # rows past the last one wanted, which show whether a late stamp among those was a gap


@dataclass(frozen=True)
class Signal:
    """The samples of one channel, and what the file says about them."""

    samples: Samples
    sample_rate_hz: float
    channel: str
    total_samples: int  # in the file, which may be more than were asked for
    unit: str | None = None  # where the file states one
    note: str = ""  # what the user must know about the choice of the channel
    offset: float = 0.0  # taken off every sample, as a float32 could not hold the signal beside it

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
    """Read the samples of one channel, which are all finite and evenly spaced.

    `channel` is an index from 0, a name, or a part of a name. `sample_rate_hz` is needed where the file
    states no rate, and must agree with it where it does. With `max_seconds`, only the start is kept.
    Where no channel is named, and the file's other sensors are dead, the result's `note` says so.

    Raises:
        BearingtwinError: if the file cannot be read, leaves its channel or rate open, or has a gap or a NaN.
    """
    channels = list_channels(Path(path))
    chosen = choose(channels, channel, past_dead=True)
    unasked = channel is None or not str(channel).strip()
    dead = [each for each in dead_channels(channels) if each is not chosen] if unasked else []
    rate = chosen.sample_rate_hz(sample_rate_hz)
    wanted = math.inf if max_seconds is None else max(1, round(max_seconds * rate))
    stream, kept, count = Stream(chosen), [], 0
    for block in stream:
        if count < wanted:
            kept.append(block[: int(min(len(block), wanted - count))])
        count += len(block)
        if count >= wanted + _BEYOND and chosen.table.rows:
            break
    samples = np.concatenate(kept) if kept else np.empty(0, np.float32)
    if not len(samples):
        raise BearingtwinError(f"{path}: {chosen.name} holds no samples")
    health = Health()
    health.add(samples)
    health.add_gaps([gap for gap in stream.gaps if gap < len(samples)])
    for hole in health.holes(rate):
        raise BearingtwinError(f"{path}: {hole.detail}")
    note = dead_note(dead) if dead else ""
    return Signal(samples, rate, chosen.name, chosen.table.rows or count, chosen.unit, note, chosen.offset)


def measure(channel: Channel) -> Health:
    """Measure the whole channel, however long it is."""
    stream, health = Stream(channel), Health()
    for block in stream:
        health.add(block)
    health.add_gaps(stream.gaps)
    return health


class Stream:
    """A channel's samples, a block at a time. `gaps` grows as they are read."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        # The samples before which some are missing, or time starts again.
        self.gaps: set[int] = set(channel.table.columns[channel.column].gaps)

    def __iter__(self) -> Iterator[Samples]:
        channel = self._channel
        finders = [(clock.columns, GapFinder(clock.pace)) for clock in channel.clocks]
        columns = list(dict.fromkeys([channel.column, *(c for own, _ in finders for c in own)]))
        padding = 0
        with explained(channel.path, channel.format):
            for block in channel.table.blocks(columns, BLOCK_ROWS):
                with np.errstate(all="ignore"):
                    values = (
                        np.subtract(block[0], channel.offset, dtype=float) if channel.offset else block[0]
                    )
                    samples = np.array(values, dtype=np.float32)
                    for own, finder in finders:
                        self.gaps.update(finder.add(times_of([block[columns.index(c)] for c in own])))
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
            for _, finder in finders:
                self.gaps.update(finder.finish())
