"""Universal File Format: the time responses among its data sets 58 and 58b."""

import tempfile
from pathlib import Path
from typing import Any

from bearingtwin.data.formats.table import Table, Unreadable, Vector, tables_of, vectors_of
from bearingtwin.data.rates import rate_of_printed_step, unless_slow
from bearingtwin.data.units import known_unit, stated_unit, time_unit, unit_in_title

_GENERAL, _TIME_RESPONSE = 0, 1  # function types
_OTHERS = {2: "an auto spectrum", 3: "a cross spectrum", 4: "a frequency response", 6: "a coherence"}
_OTHERS |= {9: "a power spectral density", 12: "a spectrum"}
_UNKNOWN, _ANY, _TIME = 0, 1, 17  # types of abscissa
_AXES = {18: "frequency", 19: "speed", 20: "order"}


def read_uff(path: Path) -> list[Table]:
    """Read a file, all of which is held in memory. Functions that are no time signals are passed over."""
    import pyuff

    with tempfile.TemporaryDirectory() as folder:
        if not (contents := path.read_bytes())[-4096:].rstrip(b"\0\x1a \t\r\n").endswith(b" -1"):
            raise Unreadable("it is truncated: its last data set has no end. Copy it again")
        if not contents.endswith(b"\n"):  # pyuff would miss the last data set
            (path := Path(folder, "ended.uff")).write_bytes(contents + b"\n")
        del contents
        file = pyuff.UFF(str(path))
        functions = [file.read_sets(index) for index, kind in enumerate(file.get_set_types()) if kind == 58]
    if not functions:
        raise Unreadable("it is truncated, or holds no data set 58")
    if not (signals := [function for function in functions if not _other_kind(function)]):
        raise Unreadable(f"it holds {_other_kind(functions[0])}, not a time signal. Export the time history")
    tables = []
    for signal in signals:
        name = signal["id1"].strip()
        if name in ("", "NONE") or sum(other["id1"] == signal["id1"] for other in signals) > 1:
            name = f"{signal['rsp_ent_name'].strip()} {signal['rsp_node']}:{signal['rsp_dir']}"
        tables += _tables(name, signal)
    return tables


def _tables(name: str, signal: dict[str, Any]) -> list[Table]:
    if len(data := signal["data"]) < (count := signal["num_pts"]):
        raise Unreadable(f"it is truncated: {name} has {len(data)} of its {count} samples")
    axis_unit = stated_unit(signal["abscissa_axis_units_lab"])
    if axis_unit is None:
        label = signal["abscissa_axis_lab"].replace("(", " ").replace("[", " ").split()
        axis_unit = next(
            filter(time_unit, label), "s" if signal["abscissa_spec_data_type"] == _TIME else None
        )
    rate, vectors = None, list[Vector]()
    if signal["abscissa_spacing"] != 1:
        vectors += vectors_of("time", signal["x"][:count], unit=axis_unit)
    elif axis_unit is None:
        rate = unless_slow(rate_of_printed_step(signal["abscissa_inc"]))
    elif seconds := time_unit(axis_unit):
        rate = rate_of_printed_step(signal["abscissa_inc"] * seconds)
    unit = stated_unit(signal["ordinate_axis_units_lab"]) or unit_in_title(
        signal["ordinate_axis_lab"].strip()
    )
    return tables_of([*vectors, *vectors_of(name, data[:count], rate, unit=unit)])


def _other_kind(function: dict[str, Any]) -> str:
    """What a function is, if it is no time signal."""
    kind, axis = function["func_type"], function["abscissa_spec_data_type"]
    if kind not in (_GENERAL, _TIME_RESPONSE):
        return _OTHERS.get(kind, f"a function of type {kind}")
    if axis not in (_UNKNOWN, _ANY, _TIME):
        return f"a function of {_AXES.get(axis, f'an axis of type {axis}')}"
    if unit := known_unit(function["abscissa_axis_units_lab"]):
        return f"a function whose axis is in {unit}"
    return "" if function["data"].dtype.kind == "f" else "complex numbers"
