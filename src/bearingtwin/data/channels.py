"""The signals that a file holds, and the choice of one."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bearingtwin.data.axes import Clock, find_axes
from bearingtwin.data.formats.registry import explained, format_of
from bearingtwin.data.formats.table import MAX_COLUMNS, Table, Unreadable
from bearingtwin.data.rates import CLOSE, MAX_RATE_HZ, MIN_RATE_HZ, Rate
from bearingtwin.data.units import unit_in_title
from bearingtwin.errors import BearingtwinError, UnsettledError

HEAD_ROWS = 2**16  # these tell signals from time columns, and give the rate
MAX_SAMPLES = 2_000_000_000


@dataclass(frozen=True, eq=False)
class Channel:
    path: Path
    format: str
    name: str
    table: Table
    column: int
    clock: Clock | None
    likely: bool  # it varies, and is longer than a list of settings

    @property
    def unit(self) -> str | None:
        """The unit that the file states, such as `g`, `m/s2`, `mm/s` or `V`."""
        return unit_in_title(self.name)

    def stated_rate(self) -> Rate | None:
        """What the file says, in a header or by its time column."""
        header, timed = self.table.rate, self.clock.rate if self.clock else None
        if header and self.clock and not self.clock.allows(header):
            shown = f"{timed.hz:g} Hz" if timed else f"steps of {self.clock.step:g}"
            raise BearingtwinError(f"{self.path} states {header.hz:g} Hz, but its time column has {shown}")
        return min(filter(None, (header, timed)), key=lambda rate: rate.doubt, default=None)

    def sample_rate_hz(self, given: float | None) -> float:
        stated = self.stated_rate()
        if given is None:
            if stated is None:
                vague = self.clock and not self.clock.counts and self.clock.unit is None
                hint = " (its time column has no unit)" if vague else ""
                raise UnsettledError("rate", f"{self.path} does not state its sample rate{hint}")
            given = stated.hz
        if not MIN_RATE_HZ <= given <= MAX_RATE_HZ:
            raise BearingtwinError(
                f"{self.path}: a rate of {given:g} Hz is not between {MIN_RATE_HZ} and {MAX_RATE_HZ:,} Hz"
            )
        if stated and not stated.agrees(Rate(given)):
            found = f"states a sample rate of {stated.hz:g} Hz"
        elif not stated and self.clock and not self.clock.allows(Rate(given)):
            found = f"has a time column with steps of {self.clock.step:g}"
        else:
            return stated.hz if stated and stated.doubt < CLOSE else float(given)
        raise BearingtwinError(f"{self.path} {found}, which contradicts the given rate of {given:g} Hz")


def list_channels(path: Path) -> list[Channel]:
    """In the file's order. Time and counter columns are no channels, and have no index."""
    form = format_of(path)
    with explained(path, form.name), np.errstate(all="ignore"):
        tables = form.read(path)
        if sum(len(table.names) for table in tables) > MAX_COLUMNS:
            raise Unreadable(f"it has more than the limit of {MAX_COLUMNS} channels")
        if any((table.rows or 0) > MAX_SAMPLES for table in tables):
            raise Unreadable(f"it has more than the limit of {MAX_SAMPLES:,} samples in a channel")
        channels = [channel for table in tables for channel in _channels(path, form.name, table)]
        if not channels:
            axes = ", ".join(name for table in tables for name in table.names)[:200]
            raise Unreadable("it holds no signal" + (f", only time or counters: {axes}" if axes else ""))
    return channels


def choose(channels: Sequence[Channel], wanted: str | int | None) -> Channel:
    """By index, by name, or by a part of a name in any case. Unasked, only where there is no doubt."""
    text = "" if wanted is None else str(wanted).strip()
    if not text:
        likely = [channel for channel in channels if channel.likely] or list(channels)
        named = [
            each for each in likely if re.fullmatch(r"acceleration( [(\[].*)?", each.name, re.IGNORECASE)
        ]
        matches, problem = named if len(named) == 1 else likely, "holds several signals"
    elif re.fullmatch(r"-?\d{1,9}", text):
        matches = [channel for index, channel in enumerate(channels) if index == int(text)]
        matches, problem = matches or [each for each in channels if each.name == text], ""
    else:
        key, names = _plain(text), [_plain(channel.name) for channel in channels]
        word = re.compile(rf"(?<![^\W_]){re.escape(key)}(?![^\W_])")
        tests = (
            [channel.name == text for channel in channels],
            [key in (name, name.rpartition("/")[2], name.rpartition(".")[2]) for name in names],
            [bool(word.search(name)) for name in names],
            [key in name for name in names],
        )
        hits = next(filter(any, tests), tests[0])
        matches = [channel for channel, hit in zip(channels, hits, strict=True) if hit]
        problem = f"has several channels that match {text!r}"
    if len(matches) == 1:
        return matches[0]
    shown = [f"{i} ({each.name})" for i, each in enumerate(channels) if not matches or each in matches]
    problem = problem if matches else f"has no channel {text!r}"
    choices = ", ".join(shown[:24]) + ", ..." * (len(shown) > 24)
    raise UnsettledError("channel", f"{channels[0].path} {problem}", choices)


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())


def _channels(path: Path, form: str, table: Table) -> Iterator[Channel]:
    if not table.names:
        return
    rows = min(HEAD_ROWS, 64 * HEAD_ROWS // len(table.names))
    with closing(table.blocks(range(len(table.names)), rows)) as blocks:
        head = [np.asarray(values, dtype=np.float64) for values in next(blocks, ())]
    if not head or not len(head[0]):
        return
    axes, clock = find_axes(table.names, head, timed=table.rate is not None and table.rows is not None)
    for column, (name, values) in enumerate(zip(table.names, head, strict=True)):
        if column not in axes:
            # A channel that is silent at first may still be the signal, unless all of it has been seen.
            varies = np.fmax.reduce(values) > np.fmin.reduce(values)
            likely = (table.rows or len(values)) >= 64 and bool(
                varies or (values[0] == 0 and len(values) >= rows)
            )
            yield Channel(path, form, table.place + (name or "signal"), table, column, clock, likely)
