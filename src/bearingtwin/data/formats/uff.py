"""Universal File Format: the time responses among its data sets 58 and 58b."""

import tempfile
from pathlib import Path
from typing import Any

from bearingtwin.data.formats.table import Table, Unreadable, tables_of, vectors_of
from bearingtwin.data.rates import rate_of_printed_step

_GENERAL, _TIME_RESPONSE = 0, 1  # function types
_FREQUENCY = 18  # a type of abscissa
_OTHERS = {2: "an auto spectrum", 3: "a cross spectrum", 4: "a frequency response", 6: "a coherence"}
_OTHERS |= {9: "a power spectral density", 12: "a spectrum"}


def read_uff(path: Path) -> list[Table]:
    import pyuff

    with tempfile.TemporaryDirectory() as folder:
        if not (contents := path.read_bytes()).endswith(b"\n"):  # pyuff would miss the last data set
            (path := Path(folder, "ended.uff")).write_bytes(contents + b"\n")
        del contents
        file = pyuff.UFF(str(path))
        functions = [file.read_sets(index) for index, kind in enumerate(file.get_set_types()) if kind == 58]
    if not functions:
        raise Unreadable("it is truncated, or holds no data set 58")
    if not (signals := list(filter(_is_time_signal, functions))):
        kind = _OTHERS.get(functions[0]["func_type"], f"a function of type {functions[0]['func_type']}")
        raise Unreadable(f"it holds {kind}, not a time signal. Export the time history")
    tables = []
    for signal in signals:
        name = signal["id1"].strip()
        if name in ("", "NONE") or sum(other["id1"] == signal["id1"] for other in signals) > 1:
            name = f"{signal['rsp_ent_name'].strip()} {signal['rsp_node']}:{signal['rsp_dir']}"
        if len(signal["data"]) < signal["num_pts"]:
            raise Unreadable(
                f"it is truncated: {name} has {len(signal['data'])} of its {signal['num_pts']} samples"
            )
        even = signal["abscissa_spacing"] == 1
        rate = rate_of_printed_step(signal["abscissa_inc"]) if even else None
        arrays = {name: signal["data"]} | ({} if even else {"time (s)": signal["x"]})
        count = signal["num_pts"]
        tables += tables_of(v for key, array in arrays.items() for v in vectors_of(key, array[:count], rate))
    return tables


def _is_time_signal(function: dict[str, Any]) -> bool:
    return bool(
        function["func_type"] in (_GENERAL, _TIME_RESPONSE)
        and function["abscissa_spec_data_type"] != _FREQUENCY
        and function["data"].dtype.kind == "f"
    )
