"""What every format hands to the reader: columns of equal length that can be read a block at a time."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bearingtwin.data.rates import Rate

BLOCK_ROWS = 2**20
MAX_COLUMNS = 1024

Block = Sequence[NDArray[Any]]  # some rows of each column that was asked for
Blocks = Generator[Block, None, None]


class Unreadable(Exception):
    """Why a file cannot be read, in words that follow its name."""


@dataclass(frozen=True)
class Table:
    names: Sequence[str]
    # Takes the columns' positions and about how many rows a block should hold. Empty cells come as NaN.
    blocks: Callable[[Sequence[int], int], Blocks]
    rows: int | None = None  # None where only reading them all tells
    rate: Rate | None = None  # where the file states one
    place: str = ""  # the group, struct or worksheet that holds it, ready to go before a name


class Vector(NamedTuple):
    name: str
    length: int
    read: Callable[[int, int], NDArray[Any]]  # the values from a start to a stop
    rate: Rate | None = None
    place: str = ""


def tables_of(vectors: Iterable[Vector]) -> list[Table]:
    """Vectors of one place, length and rate form a table, so that a time vector serves its neighbours."""
    groups = defaultdict(list)
    for vector in vectors:
        groups[vector.length, vector.rate, vector.place].append(vector)
    return [
        Table([vector.name for vector in group], partial(_blocks, group), *key)
        for key, group in groups.items()
    ]


def vectors_of(name: str, array: Any, rate: Rate | None = None, place: str = "") -> Iterator[Vector]:
    """The signals in an array, or in anything that slices like one. Time runs along its longest axis."""
    long_axes = [axis for axis, size in enumerate(array.shape) if size > 1]
    if array.dtype.kind not in "fiu" or not 1 <= len(long_axes) <= 2 or 0 in array.shape:
        return
    along = max(long_axes, key=lambda axis: array.shape[axis])
    count = array.size // array.shape[along]
    for column in range(count if count <= MAX_COLUMNS else 0):
        where = [column if axis in long_axes else 0 for axis in range(array.ndim)]
        full_name = name if count == 1 else f"{name} column {column + 1}".strip()
        yield Vector(full_name, array.shape[along], partial(_slice, array, where, along), rate, place)


def _slice(array: Any, where: list[int], along: int, start: int, stop: int) -> NDArray[Any]:
    return np.asarray(array[(*where[:along], slice(start, stop), *where[along + 1 :])])


def _blocks(vectors: Sequence[Vector], columns: Sequence[int], rows: int) -> Blocks:
    for start in range(0, vectors[0].length, rows):
        yield [vectors[column].read(start, min(start + rows, vectors[0].length)) for column in columns]
