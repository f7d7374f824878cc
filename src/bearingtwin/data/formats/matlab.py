"""MATLAB files, v4 to v7.3: every real vector and matrix, also inside structs and cells."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bearingtwin.data.formats.headers import plain_value
from bearingtwin.data.formats.table import Table
from bearingtwin.data.formats.tree import MAX_DEPTH, Leaf, Place, tables_of_leaves

_NUMERIC = {"double", "single", *(f"{u}int{bits}" for u in ("", "u") for bits in (8, 16, 32, 64))}
# Objects that hold signals, in a form that only MATLAB reads, and how to get the numbers out of each.
_EXPORTS = {
    "table": "writetable({0}, 'signal.csv')",
    "timetable": "writetimetable({0}, 'signal.csv')",
    "timeseries": "t = {0}.Time; x = {0}.Data; save('signal.mat', 't', 'x')",
}


class _Object(NamedTuple):
    kind: str


def read_matlab(path: Path) -> list[Table]:
    """Read a file of version 4 to 7, all of which is held in memory."""
    from scipy.io import loadmat

    with path.open("rb") as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", 'Duplicate variable name "None"')  # as SciPy calls every object
        return _tables(loadmat(file, simplify_cells=True))


def read_matlab_hdf5(path: Path) -> list[Table]:
    """Read a file of version 7.3, which stays open for as long as its tables are in use."""
    import h5py

    file = h5py.File(path, "r", locking=False)
    return _tables({name: _unpack(file, file[name]) for name in file if not name.startswith("#")})


def _tables(contents: dict[str, Any]) -> list[Table]:
    variables = {name: value for name, value in contents.items() if not name.startswith("__")}
    return tables_of_leaves(
        [leaf for name, value in variables.items() for leaf in _leaves((), name, value)], "."
    )


def _unpack(file: Any, node: Any, depth: int = 0) -> Any:
    """A node as `loadmat` would give it, but with its numbers left on disk."""
    import h5py

    kind = str(plain_value(node.attrs.get("MATLAB_class", "double")))
    if depth > MAX_DEPTH or "MATLAB_sparse" in node.attrs or node.attrs.get("MATLAB_empty"):
        return None
    if kind in _EXPORTS:
        return _Object(kind)
    if isinstance(node, h5py.Group):
        fields = {name: _unpack(file, node[name], depth + 1) for name in node}
        if fields and all(
            isinstance(fields[n], list) and "MATLAB_class" not in node[n].attrs for n in fields
        ):
            return [dict(zip(fields, each, strict=True)) for each in zip(*fields.values(), strict=True)]
        return fields
    if node.dtype == h5py.ref_dtype:
        return [_unpack(file, file[reference], depth + 1) for reference in node[()].ravel()]
    if kind == "char" and node.size < 200:
        return "".join(map(chr, node[()].ravel()))
    return node if kind in _NUMERIC and node.dtype.kind in "fiu" else None


def _leaves(place: Place, name: str, value: Any) -> Iterator[Leaf]:
    if type(value).__name__ == "MatlabOpaque":
        own_name, _, kind = (str(plain_value(part)) for part in value.ravel()[0].item()[:3])
        name, value = name if place else own_name, _Object(kind)
    if isinstance(value, _Object):
        if export := _EXPORTS.get(value.kind, "").format(full_name := ".".join([*place, name])):
            fault = f"{full_name} is a MATLAB {value.kind}, which only MATLAB reads. Export it: {export}"
            yield Leaf(place, name, None, fault=fault)
    elif isinstance(value, dict):
        for field, member in value.items():
            yield from _leaves((*place, name), field, member)
    elif isinstance(value, list) or (isinstance(value, np.ndarray) and value.dtype == object):
        for number, member in enumerate(value if isinstance(value, list) else value.ravel(), start=1):
            title = member.get("Name", member.get("name")) if isinstance(member, dict) else None
            yield from _leaves(
                place, f"{name}({title if isinstance(title, str) and title else number})", member
            )
    elif isinstance(value, int | float | str) or (hasattr(value, "ndim") and not hasattr(value, "nnz")):
        yield Leaf(place, name, value)
