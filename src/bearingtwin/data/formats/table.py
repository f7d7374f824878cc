"""What every format hands to the reader: columns of equal length that can be read a block at a time."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bearingtwin.data.formats.headers import LONG
from bearingtwin.data.rates import Rate
from bearingtwin.data.units import unit_in_title

BLOCK_ROWS = 2**20
MAX_COLUMNS = 1024

Block = Sequence[NDArray[Any]]  # some rows of each column that was asked for
Blocks = Generator[Block, None, None]


class Unreadable(Exception):
    """Why a file cannot be read, in words that follow its name."""


class Column(NamedTuple):
    """A column's name, and what the file states about it."""

    name: str
    rate: Rate | None = None
    unit: str | None = None
    gaps: tuple[int, ...] = ()  # the rows before which the segments' start times show a break
    text: bool = False  # it is no signal, but may say which sensor each row is from
    shared_unit: str | None = None  # what the file states for all of its signals
    stamps: bool = False  # its cells are times of day, whatever its title

    @property
    def stated_unit(self) -> str | None:
        """The unit in a field of its own, or else in the title, or else for the whole file."""
        return self.unit or unit_in_title(self.name) or self.shared_unit


@dataclass(frozen=True)
class Table:
    """Columns of one length."""

    columns: Sequence[Column]
    # Takes the columns' positions and about how many rows a block should hold. Empty cells come as NaN.
    blocks: Callable[[Sequence[int], int], Blocks]
    rows: int | None = None  # None where only reading them all tells
    place: str = ""  # the group, struct or worksheet that holds it, ready to go before a name
    fault: str = ""  # why it cannot be read


class Vector(NamedTuple):
    """A column that is not yet part of a table."""

    column: Column
    length: int
    read: Callable[[int, int], NDArray[Any]]  # the values from a start to a stop
    place: str = ""


def unread_table(name: str, fault: str, place: str = "") -> Table:
    """Stand for data that cannot be read, so that no other part of the file is taken for it unasked."""

    def blocks(columns: Sequence[int], rows: int) -> Blocks:
        raise Unreadable(fault)

    return Table([Column(name)], blocks, None, place, fault)


def tables_of(vectors: Iterable[Vector]) -> list[Table]:
    """Join the vectors of one place and length in a table, so that a time vector serves its neighbours."""
    groups = defaultdict(list)
    for vector in vectors:
        groups[vector.length, vector.place].append(vector)
    return [
        Table([vector.column for vector in group], partial(_blocks, group), *key)
        for key, group in groups.items()
    ]


def vectors_of(
    name: str, array: Any, rate: Rate | None = None, place: str = "", unit: str | None = None
) -> Iterator[Vector]:
    """Yield the columns of an array, or of what slices like one. Time runs along its longest axis."""
    long_axes, kind = [axis for axis, size in enumerate(array.shape) if size > 1], array.dtype.kind
    if kind not in "fiumMUS" or not 1 <= len(long_axes) <= 2 or 0 in array.shape:
        return
    along = max(long_axes, key=lambda axis: array.shape[axis])
    count = array.size // array.shape[along]
    if count > MAX_COLUMNS or (kind in "US" and array.shape[along] < LONG):
        return
    for number in range(count):
        where = [number if axis in long_axes else 0 for axis in range(array.ndim)]
        title = name if count == 1 else f"{name} column {number + 1}".strip()
        column = Column(title, rate, "s" if kind in "mM" else unit, text=kind in "US")
        yield Vector(column, array.shape[along], partial(_slice, array, where, along), place)


def _slice(array: Any, where: list[int], along: int, start: int, stop: int) -> NDArray[Any]:
    values = np.asarray(array[(*where[:along], slice(start, stop), *where[along + 1 :])])
    if values.dtype.kind in "mM":
        return np.asarray((values - array[(0,) * array.ndim]) / np.timedelta64(1, "s"))
    return np.strings.decode(values, errors="replace") if values.dtype.kind == "S" else values


def in_blocks(pieces: Iterable[NDArray[Any]], rows: int) -> Iterator[NDArray[Any]]:
    """Yield the values of `pieces` in blocks of exactly `rows`, but for a shorter last one."""
    held, count = list[NDArray[Any]](), 0
    for piece in pieces:
        held.append(piece)
        if (count := count + len(piece)) >= rows:
            joined, whole = piece if len(held) == 1 else np.concatenate(held), count - count % rows
            yield from joined[:whole].reshape(-1, rows)
            held, count = [joined[whole:]] * (whole < count), count - whole
    if count:
        yield np.concatenate(held)


def _blocks(vectors: Sequence[Vector], columns: Sequence[int], rows: int) -> Blocks:
    for start in range(0, vectors[0].length, rows):
        yield [vectors[column].read(start, min(start + rows, vectors[0].length)) for column in columns]
