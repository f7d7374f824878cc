"""Reads one signal from a file in any format: whole, or a block at a time."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bearingtwin.data.axes import Clock, times_of
from bearingtwin.data.channels import Channel, choose, dead_channels, dead_note, list_channels
from bearingtwin.data.formats.registry import explained
from bearingtwin.data.formats.table import BLOCK_ROWS
from bearingtwin.data.health import Health, Samples
from bearingtwin.data.timing import GapFinder
from bearingtwin.errors import BearingtwinError

HELD_BYTES = 2**25  # the channels of a text up to this size are held in memory, to parse it once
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
    return replace(read_channel(chosen, sample_rate_hz, max_seconds), note=dead_note(dead) if dead else "")


def read_channel(chosen: Channel, sample_rate_hz: float | None, max_seconds: float | None) -> Signal:
    """Do what `read_signal` does, for a channel that has been chosen."""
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
        raise BearingtwinError(f"{chosen.path}: {chosen.name} holds no samples")
    health = Health()
    health.add(samples)
    health.add_gaps([gap for gap in stream.gaps if gap < len(samples)])
    for hole in health.holes(rate):
        raise BearingtwinError(f"{chosen.path}: {hole.detail}")
    return Signal(samples, rate, chosen.name, chosen.table.rows or count, chosen.unit, offset=chosen.offset)


def measure(channels: Sequence[Channel]) -> list[Health]:
    """Measure whole channels of a file, however long they are. Those of one table take one reading."""
    healths = {channel: Health() for channel in channels}
    for streams in _by_table(map(Stream, healths)):
        for stream, block in _read_together(streams):
            healths[stream.channel].add(block)
        for stream in streams:
            healths[stream.channel].add_gaps(stream.gaps)
    return [healths[channel] for channel in channels]


class Stream:
    """A channel's samples, a block at a time. `gaps` grows as they are read."""

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        # The samples before which some are missing, or time starts again.
        self.gaps: set[int] = set(channel.table.columns[channel.column].gaps)
        self.held: list[Samples] = []  # the blocks, if `streams_of` has read them already

    def __iter__(self) -> Iterator[Samples]:
        yield from self.held or (block for _, block in _read_together([self]))


def streams_of(channels: Sequence[Channel]) -> list[Stream]:
    """Return a stream for each of a file's channels. Those of a text of moderate size take one reading."""
    streams = [Stream(channel) for channel in channels]
    texts = [stream for stream in streams if stream.channel.table.rows is None]
    if len(texts) > 1 and channels[0].path.stat().st_size <= HELD_BYTES:
        for together in _by_table(texts):
            for stream, block in _read_together(together):
                stream.held.append(block)
    return streams


def _by_table(streams: Iterable[Stream]) -> Iterable[list[Stream]]:
    tables = defaultdict(list)
    for stream in streams:
        tables[id(stream.channel.table)].append(stream)
    return tables.values()


def _read_together(streams: Sequence[Stream]) -> Iterator[tuple[Stream, Samples]]:
    """The blocks of streams whose channels share a table."""
    first = streams[0].channel
    finders = {clock: GapFinder(clock.pace) for stream in streams for clock in stream.channel.clocks}
    timers = [column for clock in finders for column in clock.columns]
    columns = list(dict.fromkeys([*(stream.channel.column for stream in streams), *timers]))
    is_text, padding = first.table.rows is None, dict.fromkeys(streams, 0)
    # A block of text is as long in characters, however many columns it has.
    rows = BLOCK_ROWS if is_text else math.ceil(BLOCK_ROWS / math.ceil(len(streams) / 4))

    def note(gaps: dict[Clock, list[int]]) -> None:
        for stream in streams:
            stream.gaps.update(*(gaps[clock] for clock in stream.channel.clocks))

    with explained(first.path, first.format):
        for block in first.table.blocks(columns, rows):
            values = dict(zip(columns, block, strict=True))
            with np.errstate(all="ignore"):
                note({c: each.add(times_of([values[at] for at in c.columns])) for c, each in finders.items()})
            for stream in streams:
                samples = _samples(values[stream.channel.column], stream.channel.offset)
                # In a text, a column that is shorter than its neighbours ends in empty cells.
                filled = len(samples)
                if is_text and filled and np.isnan(samples[-1]):
                    filled = int(np.flatnonzero(~np.isnan(samples)).max(initial=-1)) + 1
                if filled:
                    if padding[stream]:
                        yield stream, np.full(padding[stream], np.nan, np.float32)
                    yield stream, samples[:filled]
                    padding[stream] = 0
                padding[stream] += len(samples) - filled
        note({clock: finder.finish() for clock, finder in finders.items()})


def _samples(values: NDArray[Any], offset: float) -> Samples:
    with np.errstate(all="ignore"):
        return np.array(np.subtract(values, offset, dtype=float) if offset else values, dtype=np.float32)
