"""Tables in long format, where a column says which sensor each row is from."""

import tempfile
import weakref
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bearingtwin.data.axes import is_axis, likeliest_times
from bearingtwin.data.formats.headers import unit_of
from bearingtwin.data.formats.table import BLOCK_ROWS, Block, Blocks, Table, Unreadable
from bearingtwin.data.timing import steps_of
from bearingtwin.data.units import words_of

MAX_SENSORS = 256
SORTED_IN_MEMORY = 2**26  # bytes; more go to a temporary file
_KEYS = {"channel", "ch", "chan", "sensor", "axis", "direction", "variable", "tag", "signal", "device"}


def split_by_sensor(table: Table, head: Block) -> list[Table]:
    """Return one table for each sensor, or none if the rows are all of one. `head` holds the first rows."""
    others = [position for position, column in enumerate(table.columns) if not _is_key_title(column.name)]
    times = likeliest_times([table.columns[other] for other in others], [head[other] for other in others])
    for position in sorted(range(len(head)), key=lambda position: position in others):
        if len(head) > 1 and _may_be_key(
            head[position], table.columns[position].text, position not in others, times
        ):
            counts = _count(table, position)
            if 1 < len(counts) <= MAX_SENSORS:
                by_key = _SortedRows(table, position, list(counts))
                return [_part(table, position, key, rows, head, by_key) for key, rows in counts.items()]
    return []


def _is_key_title(title: str) -> bool:
    words = set(words_of(title)) - {"id", "name", "no", "number", "index"}
    return words <= _KEYS and bool(words or title.casefold() == "name")


def _may_be_key(values: NDArray[Any], text: bool, titled: bool, times: NDArray[Any] | None) -> bool:
    """A key takes turns, or time stands still or goes back only where it changes. A status does neither."""
    if text and titled:
        return True
    if values is times or not (text or ((values[:256] % 1 == 0).all() and np.isfinite(values).all())):
        return False
    count = len(set(values.tolist()) if text else np.unique(values))
    if count > MAX_SENSORS or len(values) < 8 * count:
        return False
    changes = values[1:] != values[:-1]
    if titled and changes.sum() < count:
        return True
    turns = (
        count > 1 and len(set(values[:count].tolist())) == count and (values[count:] == values[:-count]).all()
    )
    if turns and (text or titled or (times is None and values.max() <= count <= 8)):
        return True
    if times is None or (not text and changes.sum() < count):  # such as seconds beside their microseconds
        return False
    steps = steps_of(times, counter=False)
    if changes.any() and (steps[changes] < 0).all():
        return True
    stalls = steps <= 0
    return bool(stalls.any() and changes[stalls].all() and 3 * stalls.sum() >= changes.sum())


def _count(table: Table, position: int) -> Counter[Any]:
    """The rows of each key in the whole table, as a sensor's first row may come late."""
    counts: Counter[Any] = Counter()
    for (keys,) in table.blocks([position], BLOCK_ROWS):
        counts.update(keys.tolist())
        if len(counts) > MAX_SENSORS:
            break
    return counts


def _part(table: Table, position: int, key: Any, rows: int, head: Block, by_key: "_SortedRows") -> Table:
    kept = [other for other in range(len(table.columns)) if other != position]
    columns = [table.columns[other] for other in kept]
    name = (key or "unnamed") if isinstance(key, str) else f"{key:g}"
    own = head[position] == key
    notes = {table.columns[i].name: head[i][own][0] for i in kept if table.columns[i].text and own.any()}
    signals = [
        i for i, other in enumerate(kept) if not columns[i].text and not is_axis(columns[i], head[other])
    ]
    if len(signals) == 1:  # a title such as `value` adds nothing to the sensor's name
        only = columns[signals[0]]
        columns[signals[0]] = only._replace(name="", unit=only.stated_unit or unit_of(notes))
    place = f"{table.place}{name}/"
    return replace(table, columns=columns, blocks=partial(by_key.blocks, key), rows=rows, place=place)


class _SortedRows:
    """The rows of each key, without its column. Sorting once spares each sensor a reading of them all."""

    def __init__(self, table: Table, position: int, keys: Sequence[Any]) -> None:
        self._file = tempfile.SpooledTemporaryFile(SORTED_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        # For each piece of a key's rows, where in the file each column starts.
        self._places: dict[Any, list[list[int]]] = defaultdict(list)
        numbers = {key: number for number, key in enumerate(keys)}
        others = [other for other in range(len(table.columns)) if other != position]
        for *block, own in table.blocks([*others, position], BLOCK_ROWS):
            codes = np.array([numbers.get(key, -1) for key in own.tolist()], np.int16)
            for key, number in numbers.items():
                if len(rows := np.flatnonzero(codes == number)):
                    self._places[key].append([self._save(values[rows]) for values in block])

    def blocks(self, key: Any, columns: Sequence[int], rows: int) -> Blocks:
        held: list[Block] = []
        for number, places in enumerate(self._places[key], start=1):
            held.append([self._load(places[column]) for column in columns])
            if 2 * sum(len(each[0]) for each in held) >= rows or number == len(self._places[key]):
                yield [np.concatenate(parts) for parts in zip(*held, strict=True)]
                held = []

    def _save(self, values: NDArray[Any]) -> int:
        place = self._file.tell()
        try:
            np.save(self._file, values.astype(str) if values.dtype == object else values, allow_pickle=False)
        except OSError as error:
            raise Unreadable(
                f"its rows cannot be sorted by sensor in {tempfile.gettempdir()}: {error}"
            ) from None
        return place

    def _load(self, place: int) -> NDArray[Any]:
        self._file.seek(place)
        return np.asarray(np.load(self._file, allow_pickle=False))
