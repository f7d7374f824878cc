"""The signals that a file holds, and the choice of one."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bearingtwin.data.axes import Clock, NotASignal, find_signals
from bearingtwin.data.formats.headers import LONG
from bearingtwin.data.formats.registry import explained, format_of
from bearingtwin.data.formats.table import BLOCK_ROWS, MAX_COLUMNS, Table, Unreadable
from bearingtwin.data.long_format import split_by_sensor
from bearingtwin.data.rates import CLOSE, MAX_RATE_HZ, MIN_RATE_HZ, Rate
from bearingtwin.data.units import is_condition, is_part_of
from bearingtwin.errors import BearingtwinError, UnsettledError

HEAD_ROWS = 2**16  # these tell signals from time columns, and give the rate
MAX_SAMPLES = 2_000_000_000
# A float32 has 24 bits. Past this ratio of offset to range, fewer than 12 would be left for the signal.
_LARGE_OFFSET = 2**12


@dataclass(frozen=True, eq=False)
class Channel:
    """One signal of a file. Its samples are read by `bearingtwin.data.readers.Stream`."""

    path: Path
    format: str
    name: str
    table: Table
    column: int
    clocks: tuple[Clock, ...] = ()  # the best first
    long: bool = True  # unlike a list of settings
    starts_live: bool = True  # its first rows vary
    offset: float = 0.0  # taken off every sample, as a float32 could not hold the signal beside it

    @property
    def unit(self) -> str | None:
        """The unit that the file states, such as `g`, `m/s2`, `mm/s` or `V`."""
        return self.table.columns[self.column].stated_unit

    @cached_property
    def constant(self) -> bool:
        """Whether no sample differs. A channel that starts still is read until it varies."""
        if self.starts_live:
            return False
        extremes = np.empty(0)
        with (
            explained(self.path, self.format),
            closing(self.table.blocks([self.column], BLOCK_ROWS)) as blocks,
        ):
            for (values,) in blocks:
                if _varies(extremes := np.concatenate([extremes[np.isfinite(extremes)][:1], values])):
                    return False
        return True

    def stated_rate(self) -> Rate | None:
        """Return the rate that the file states, in a header or by its time column.

        Raises:
            BearingtwinError: if the two disagree, or the channel cannot be read.
        """
        if self.table.fault:
            raise BearingtwinError(f"cannot read {self.path}: {self.table.fault}")
        clock = next(iter(self.clocks), None)
        header, timed = self.table.columns[self.column].rate, clock.rate if clock else None
        if header and clock and not clock.allows(header):
            shown = f"{timed.hz:g} Hz" if timed else _steps(clock)
            raise BearingtwinError(f"{self.path} states {header.hz:g} Hz, but its time column has {shown}")
        return min(filter(None, (header, timed)), key=lambda rate: rate.doubt, default=None)

    def sample_rate_hz(self, given: float | None) -> float:
        """Return the file's rate, or else the `given` one.

        Raises:
            BearingtwinError: if there is neither, or they disagree.
        """
        stated, clock = self.stated_rate(), next(iter(self.clocks), None)
        if given is None:
            if stated is None:
                hint = f" (its time column {clock.why_no_rate})" if clock and clock.why_no_rate else ""
                raise UnsettledError("rate", f"{self.path} does not state its sample rate{hint}")
            given = stated.hz
        if not MIN_RATE_HZ <= given <= MAX_RATE_HZ:
            raise BearingtwinError(
                f"{self.path}: a rate of {given:g} Hz is not between {MIN_RATE_HZ} and {MAX_RATE_HZ:,} Hz"
            )
        if stated and not stated.agrees(Rate(given)):
            found = f"states a sample rate of {stated.hz:g} Hz"
        elif not stated and clock and not clock.allows(Rate(given)):
            found = f"has a time column with {_steps(clock)}"
        else:
            return stated.hz if stated and stated.doubt < CLOSE else float(given)
        raise BearingtwinError(f"{self.path} {found}, which contradicts the given rate of {given:g} Hz")


def list_channels(path: Path) -> list[Channel]:
    """Return a file's channels in its own order. Time and counter columns are none, and have no index."""
    form = format_of(path)
    with explained(path, form.name), np.errstate(all="ignore"):
        tables = form.read(path)
        if sum(len(table.columns) for table in tables) > MAX_COLUMNS:
            raise Unreadable(f"it has more than the limit of {MAX_COLUMNS} channels")
        if any((table.rows or 0) > MAX_SAMPLES for table in tables):
            raise Unreadable(f"it has more than the limit of {MAX_SAMPLES:,} samples in a channel")
        channels, faults = list[Channel](), [table.fault for table in tables if table.fault]
        for table in tables:
            try:
                channels += _channels(path, form.name, table)
            except NotASignal as fault:  # a spectrum may be saved beside its signal
                faults.append(str(fault))
        if faults and not any(channel.long and not channel.table.fault for channel in channels):
            raise Unreadable(faults[0])
        if not channels:
            axes = ", ".join(column.name for table in tables for column in table.columns)[:200]
            raise Unreadable("it holds no signal" + (f", only time or counters: {axes}" if axes else ""))
    return channels


def choose(channels: Sequence[Channel], wanted: str | int | None, past_dead: bool = False) -> Channel:
    """Pick a channel by index, by name or by a part of a name, and unasked only where there is no doubt.

    Where titles are numbers too, `index:1` and `name:1` say which is meant. A live channel is taken beside a
    dead one only with `past_dead`, by a caller that tells the user of `dead_channels`.

    Raises:
        UnsettledError: with the candidates, if no channel or several fit.
    """
    text, path = "" if wanted is None else str(wanted).strip(), channels[0].path
    if text:
        matches = _matches(channels, text)
        problem = f"has several channels that match {text!r}" if matches else f"has no channel {text!r}"
    else:
        long = [each for each in channels if each.long]
        live = [each for each in long if each.starts_live or not (is_condition(each.name) or each.constant)]
        named = [each for each in live if re.fullmatch(r"acceleration( [(\[].*)?", each.name, re.IGNORECASE)]
        dead, problem = dead_channels(channels), "holds several signals"
        matches = named if len(named) == 1 else live or dead or list(channels)
        if dead and live and (len(matches) > 1 or not past_dead or is_condition(matches[0].name)):
            raise UnsettledError("channel", f"{path}: {dead_note(dead)}", _listed(channels, live + dead))
    if len(matches) != 1:
        raise UnsettledError("channel", f"{path} {problem}", _listed(channels, matches or channels))
    return matches[0]


def dead_channels(channels: Sequence[Channel]) -> list[Channel]:
    """Return the channels that never vary, but for speeds, loads and the like, which need not."""
    return [each for each in channels if each.long and not is_condition(each.name) and each.constant]


def dead_note(dead: Sequence[Channel]) -> str:
    """Say that these channels are dead."""
    names = ", ".join(channel.name for channel in dead[:24])
    return f"{names} {'is' if len(dead) == 1 else 'are'} dead, with a constant signal or none"


def _matches(channels: Sequence[Channel], text: str) -> list[Channel]:
    if number := re.fullmatch(r"(?:(index|name): *)?(-?\d{1,9})", text):
        indexed = [channel for index, channel in enumerate(channels) if index == int(number[2])]
        titled = [
            each for each in channels if re.fullmatch(rf"(.*/)?0*{int(number[2])}( ?[(\[].*)?", each.name)
        ]
        if not number[1] and indexed and titled and indexed != titled:
            raise UnsettledError(
                "channel",
                f"{channels[0].path}: {text} is both an index and a title",
                f"name:{text} for the channel titled {text}, or index:{text} for {indexed[0].name!r}",
            )
        return {"index": indexed, "name": titled}.get(number[1], indexed or titled)
    key, names = _plain(text), [_plain(channel.name) for channel in channels]
    tests = (
        [channel.name == text for channel in channels],
        [key in (name, name.rpartition("/")[2], name.rpartition(".")[2]) for name in names],
        [is_part_of(text, channel.name, whole_words=True) for channel in channels],
        [is_part_of(text, channel.name) for channel in channels],
    )
    return [channel for channel, hit in zip(channels, next(filter(any, tests), tests[0]), strict=True) if hit]


def _listed(channels: Sequence[Channel], shown: Sequence[Channel]) -> str:
    entries = [f"{index} ({channel.name})" for index, channel in enumerate(channels) if channel in shown]
    return ", ".join(entries[:24]) + ", ..." * (len(entries) > 24)


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())


def _steps(clock: Clock) -> str:
    return f"steps of {clock.pace.step:g}" + (f" (it {clock.pace.vague})" if clock.pace.vague else "")


def _channels(path: Path, form: str, table: Table) -> Iterator[Channel]:
    if table.fault:
        yield Channel(path, form, _name(table, 0), table, 0)
        return
    if all(column.text for column in table.columns):
        return
    rows = min(HEAD_ROWS, 64 * HEAD_ROWS // len(table.columns))
    with closing(table.blocks(range(len(table.columns)), rows)) as blocks:
        pairs = zip(table.columns, next(blocks, ()), strict=False)
        head = [values if column.text else np.asarray(values, dtype=np.float64) for column, values in pairs]
    if not head or not len(head[0]):
        return
    if parts := split_by_sensor(table, head):
        for part in parts:
            yield from _channels(path, form, part)
        return
    timed = table.rows is not None and all(column.rate for column in table.columns)
    for position, clocks in find_signals(table.columns, head, timed).items():
        name, values = _name(table, position), head[position]
        long = (table.rows or len(values)) >= LONG
        yield Channel(path, form, name, table, position, clocks, long, _varies(values), _offset(values))


def _name(table: Table, position: int) -> str:
    title = table.columns[position].name
    return table.place + title if title else table.place[:-1] or "signal"


def _varies(values: NDArray[Any]) -> bool:
    return bool(len(values) and np.fmax.reduce(values) > np.fmin.reduce(values))


def _offset(values: NDArray[np.float64]) -> float:
    some = np.sort(values[:: max(1, len(values) // 4096)])
    if not len(some := some[np.isfinite(some)]):
        return 0.0
    low, middle, high = some[[len(some) // 100, len(some) // 2, -1 - len(some) // 100]].tolist()
    held = abs(middle) < 2**24 and (low == high or (some == some.astype(np.float32)).all())
    return 0.0 if held or abs(middle) <= _LARGE_OFFSET * (high - low) else float(middle)
