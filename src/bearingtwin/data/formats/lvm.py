"""LabVIEW measurement files (.lvm)."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from bearingtwin.data.formats.cells import decode
from bearingtwin.data.formats.layout import STAMP
from bearingtwin.data.formats.table import Table, Unreadable, Vector, tables_of, vectors_of
from bearingtwin.data.rates import Rate, rate_of_printed_step

Segment = dict[str, Any]


def read_lvm(path: Path) -> list[Table]:
    import lvm_read

    lines = decode(path.read_bytes())[0].rstrip("\r\n").splitlines()
    # Not `lvm_read.read`, which loads and writes a pickle beside the file.
    contents = lvm_read.read_str("".join(f"{line.rstrip(' ')}\n" for line in lines))
    runs: list[list[Segment]] = []
    for segment in (contents[number] for number in range(contents["Segments"])):
        if any(dimension not in ("", "Time") for dimension in segment.get("X_Dimension", ())):
            raise Unreadable(f"its axis is {segment['X_Dimension'][0]}, so it holds no time signal")
        if runs and _continues(runs[-1][-1], segment):
            runs[-1].append(segment)
        else:
            runs.append([segment])
    places = [f"segment {number + 1}/" if len(runs) > 1 else "" for number in range(len(runs))]
    return tables_of(v for run, place in zip(runs, places, strict=True) for v in _vectors(run, place))


def _vectors(run: list[Segment], place: str) -> list[Vector]:
    data, names = np.concatenate([segment["data"] for segment in run]), run[0]["Channel names"]
    columns = [(name, values) for name, values in zip(names, data.T, strict=False) if name != "Comment"]
    vectors: list[Vector] = []
    times = None
    for position, (name, values) in enumerate(columns):
        if name == "X_Value":
            times = values
            continue
        # Channels differ in length.
        values = values[: np.flatnonzero(np.isfinite(values)).max(initial=-1) + 1]
        rate = _rate(run[0], position - (names[0] == "X_Value"))
        vectors += vectors_of(name, values, rate, place)
        if times is not None:
            vectors += vectors_of("time (s)", times[: len(values)], rate, place)
    return vectors


def _rate(segment: Segment, position: int) -> Rate | None:
    step = segment["Delta_X"][position]
    return None if step == 1 else rate_of_printed_step(step)  # 1 is what LabVIEW writes for a plain array


def _continues(earlier: Segment, later: Segment) -> bool:
    """LabVIEW can write a header before each block of one continuous recording."""
    if any(earlier[key][0] != later[key][0] for key in ("Delta_X", "Channel names")):
        return False
    rate = _rate(earlier, 0)
    seconds = len(earlier["data"]) / rate.hz if rate else np.nan
    offset = later["X0"][0] - earlier["X0"][0]
    elapsed = (offset, _time_of_day(later) - _time_of_day(earlier))
    return bool(rate) and any(abs(each - seconds) < 0.75 * earlier["Delta_X"][0] for each in elapsed)


def _time_of_day(segment: Segment) -> float:
    stamp = re.search(STAMP, segment.get("Time", [""])[0])
    return 3600 * int(stamp["h"]) + 60 * int(stamp["m"]) + float(stamp["s"].replace(",", ".")) if stamp else 0
