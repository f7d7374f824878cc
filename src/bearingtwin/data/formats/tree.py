"""Named arrays in nested groups, as MATLAB, HDF5 and NumPy files hold them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from bearingtwin.data.formats.headers import (
    LONG,
    Statement,
    axis_unit_of,
    plain_value,
    rates_for,
    statements_of,
    unit_of,
    unit_of_time,
)
from bearingtwin.data.formats.table import Table, Vector, tables_of, unread_table, vectors_of
from bearingtwin.data.rates import Rate

MAX_DEPTH = 16
Place = tuple[str, ...]  # the names of the groups around something, from the outermost


class Leaf(NamedTuple):
    """An array, a number or a text, or else the `fault` for which it cannot be read."""

    place: Place
    name: str
    value: Any
    notes: Mapping[str, Any] = MappingProxyType({})  # its attributes
    fault: str = ""


def tables_of_leaves(leaves: Sequence[Leaf], joint: str) -> list[Table]:
    """Make tables of the arrays. `joint` stands between the names of a group and its member."""
    arrays = [leaf for leaf in leaves if getattr(leaf.value, "size", 0) > 1]
    settings = [leaf for leaf in leaves if getattr(leaf.value, "size", 1) == 1 and not leaf.fault]
    units = {leaf.place: unit for leaf in settings if (unit := unit_of({leaf.name: _value(leaf)}))}
    axis_units = {leaf.place: unit for leaf in settings if (unit := axis_unit_of({leaf.name: _value(leaf)}))}
    vectors: list[Vector] = []
    unread = [leaf for leaf in leaves if leaf.fault]
    sharing = defaultdict(list)
    for leaf in arrays:
        sharing[leaf.place].append(leaf)
    for leaf, rate in zip(arrays, _rates(arrays, settings, axis_units), strict=True):
        place = "".join(group + joint for group in leaf.place)
        # A variable `unit` says nothing sure where it stands beside several arrays.
        unit = unit_of(leaf.notes) or (units.get(leaf.place) if len(sharing[leaf.place]) == 1 else None)
        unit = unit or unit_of_time(leaf.name, axis_units.get(leaf.place, ""))
        found = [v for name, array in _fields(leaf) for v in vectors_of(name, array, rate, place, unit)]
        vectors += found
        if not found and leaf.value.size >= LONG and leaf.value.dtype.kind in "fiu":
            shape = "×".join(map(str, leaf.value.shape))
            fault = f"{leaf.name or 'it'} is an array of {shape}. Save each signal as a vector or a column"
            unread.append(leaf._replace(fault=fault))
    return tables_of(vectors) + [
        unread_table(joint.join([*leaf.place, leaf.name]), leaf.fault) for leaf in unread
    ]


def _fields(leaf: Leaf) -> Iterator[tuple[str, Any]]:
    if not leaf.value.dtype.names:
        yield leaf.name, leaf.value
        return
    for name in leaf.value.dtype.names:
        yield f"{leaf.name} {name}".strip(), _Field(leaf.value, name)


class _Field:
    """One field of an array of records, which stays on disk until it is sliced."""

    def __init__(self, records: Any, name: str) -> None:
        self._records, self._name, inner = records, name, records.dtype[name]
        self.dtype, self.shape = inner.base, (*records.shape, *inner.shape)
        self.ndim, self.size = len(self.shape), records.size * inner.itemsize // max(inner.base.itemsize, 1)

    def __getitem__(self, index: tuple[Any, ...]) -> Any:
        outer, inner = index[: self._records.ndim], index[self._records.ndim :]
        values = self._records[outer][self._name]
        return values[(..., *inner)] if inner else values


def _value(leaf: Leaf) -> str | float | None:
    """With its unit, where an attribute gives one."""
    value = plain_value(leaf.value[()] if hasattr(leaf.value, "attrs") else leaf.value)
    unit = unit_of(leaf.notes)
    return f"{value:.15e} {unit}" if unit and isinstance(value, int | float) else value


def _rates(
    arrays: Sequence[Leaf], settings: Sequence[Leaf], axis_units: Mapping[Place, str]
) -> list[Rate | None]:
    """A setting such as `fs` serves the smallest group around it that holds signals, and no inner one's."""
    busy = {
        leaf.place[:depth]
        for leaf in arrays
        if leaf.value.size >= LONG
        for depth in range(len(leaf.place) + 1)
    }
    scopes: dict[Place, list[Statement]] = defaultdict(list)
    for leaf in settings:
        scope = _innermost(leaf.place, busy)
        context = leaf.place[-1] if scope != leaf.place else ""
        for statement in statements_of({leaf.name: _value(leaf)}, axis_units.get(leaf.place, "")):
            scopes[scope].append(statement._replace(context=context))
    for leaf in arrays:
        if own := statements_of(leaf.notes):
            scopes[*leaf.place, leaf.name] = own
    served = defaultdict(list)
    for position, leaf in enumerate(arrays):
        served[_innermost((*leaf.place, leaf.name), scopes)].append(position)
    rates: dict[int, Rate | None] = {}
    for scope, positions in served.items():
        members = [arrays[position] for position in positions]
        names = [" ".join([*leaf.place[len(scope) :], leaf.name]) for leaf in members]
        found = rates_for(names, scopes.get(scope, ()), [max(leaf.value.shape) for leaf in members])
        rates |= zip(positions, found, strict=True)
    return [rates[position] for position in range(len(arrays))]


def _innermost(place: Place, among: set[Place] | Mapping[Place, Any]) -> Place:
    return next((place[:depth] for depth in range(len(place), 0, -1) if place[:depth] in among), ())
