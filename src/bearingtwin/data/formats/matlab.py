"""MATLAB files, v5 to v7.3: every real vector and matrix, also inside structs and cells."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from bearingtwin.data.formats.table import Table, tables_of, vectors_of
from bearingtwin.data.rates import stated_rate

Leaf = tuple[str, str, Any]  # its place, such as `run.sensors(2).`, its name, and its array
MAX_DEPTH = 16
_NUMERIC = {b"double", b"single", *(b"%bint%d" % (u, bits) for u in (b"", b"u") for bits in (8, 16, 32, 64))}


def read_matlab(path: Path) -> list[Table]:
    from scipy.io import loadmat

    with path.open("rb") as file:
        contents = loadmat(file, simplify_cells=True)
    return _tables([leaf for name, value in contents.items() for leaf in _leaves("", name, value)])


def read_matlab_hdf5(path: Path) -> list[Table]:
    """The file stays open for as long as its tables are in use."""
    import h5py

    file = h5py.File(path, "r", locking=False)
    contents = {name: _unpack(file, file[name]) for name in file if not name.startswith("#")}
    return _tables([leaf for name, value in contents.items() for leaf in _leaves("", name, value)])


def _unpack(file: Any, node: Any, depth: int = 0) -> Any:
    """A node as `loadmat` would give it, but with its numbers left on disk."""
    import h5py

    kind = node.attrs.get("MATLAB_class", b"double")
    kind = kind.encode() if isinstance(kind, str) else kind
    if depth > MAX_DEPTH or "MATLAB_sparse" in node.attrs or node.attrs.get("MATLAB_empty"):
        return None
    if isinstance(node, h5py.Group):
        fields = {name: _unpack(file, node[name], depth + 1) for name in node}
        if fields and all(
            isinstance(fields[n], list) and "MATLAB_class" not in node[n].attrs for n in fields
        ):
            return [dict(zip(fields, each, strict=True)) for each in zip(*fields.values(), strict=True)]
        return fields
    if node.dtype == h5py.ref_dtype:
        return [_unpack(file, file[reference], depth + 1) for reference in node[()].ravel()]
    if kind == b"char" and node.size < 200:
        return "".join(map(chr, node[()].ravel()))
    return node if kind in _NUMERIC else None


def _leaves(place: str, name: str, value: Any) -> Iterator[Leaf]:
    if isinstance(value, dict):
        for field, member in value.items():
            yield from _leaves(f"{place}{name}.", field, member)
    elif isinstance(value, list) or (isinstance(value, np.ndarray) and value.dtype == object):
        for number, member in enumerate(value if isinstance(value, list) else value.ravel(), start=1):
            title = member.get("Name", member.get("name")) if isinstance(member, dict) else None
            yield from _leaves(
                place, f"{name}({title if isinstance(title, str) and title else number})", member
            )
    elif not name.startswith("__") and (isinstance(value, int | float) or hasattr(value, "dtype")):
        yield place, name, value if hasattr(value, "dtype") else np.array(value)


def _tables(leaves: list[Leaf]) -> list[Table]:
    """A scalar such as `fs` gives the rate of the signals in the smallest struct that holds both."""
    scalars = [
        (place, f"{name}: {np.asarray(array).item()}")
        for place, name, array in leaves
        if array.size == 1 and array.dtype.kind in "fiu"
    ]
    stated = {place: rate for place, line in scalars if (rate := stated_rate([line]))}
    # Settings may have a struct of their own, but the rate beside another signal is that signal's.
    busy = {place for place, _, array in leaves if array.size > 64}
    general = stated_rate(line for place, line in scalars if place not in busy)
    rates = {}
    for place, *_ in leaves:
        around = [outer for outer in stated if place.startswith(outer)]
        rates[place] = stated[max(around, key=len)] if around else general
    return tables_of(v for place, name, array in leaves for v in vectors_of(name, array, rates[place], place))
