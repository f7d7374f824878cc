"""LabVIEW measurement files (.lvm)."""

import re
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from bearingtwin.data.formats.cells import decode
from bearingtwin.data.formats.stamps import STAMP
from bearingtwin.data.formats.table import Table, Unreadable, Vector, tables_of, vectors_of
from bearingtwin.data.rates import Rate, rate_of_printed_step, rate_of_step, usual_rate
from bearingtwin.data.timing import DAY_S, breaks_between
from bearingtwin.data.units import stated_unit, time_unit

Segment = dict[str, Any]
_SAME = ("Delta_X", "Channel names", "Y_Unit_Label", "X_Unit_Label")  # in all segments of one recording


def read_lvm(path: Path) -> list[Table]:
    """Read a file, all of which is held in memory. Segments that follow on without a break are joined."""
    import lvm_read

    lines = decode(path.read_bytes())[0].rstrip("\r\n").splitlines()
    # Not `lvm_read.read`, which loads and writes a pickle beside the file.
    contents = lvm_read.read_str("".join(f"{line.rstrip(' ')}\n" for line in lines))
    alike: list[list[Segment]] = []
    for segment in (contents[number] for number in range(contents["Segments"])):
        if len(segment.get("data", ())) == 0 and alike:
            continue  # a recording that was stopped after a header
        if any(dimension not in ("", "Time") for dimension in segment.get("X_Dimension", ())):
            raise Unreadable(f"its axis is {segment['X_Dimension'][0]}, not time. Export the time signal")
        _check_complete(segment)
        if alike and all(str(alike[-1][0].get(key)) == str(segment.get(key)) for key in _SAME):
            alike[-1].append(segment)
        else:
            alike.append([segment])
    runs = [run for segments in alike for run in _runs(segments)]
    places = [f"segment {number + 1}/" if len(runs) > 1 else "" for number in range(len(runs))]
    return [
        table for (run, rate), place in zip(runs, places, strict=True) for table in _tables(run, rate, place)
    ]


def _check_complete(segment: Segment) -> None:
    names = [name for name in segment.get("Channel names", ()) if name != "Comment"]
    steps, starts = (len(segment.get(key, ())) for key in ("Delta_X", "X0"))
    data = segment.get("data", np.empty(0))
    if (
        data.ndim != 2
        or not 0 < len(names) <= data.shape[1]
        or min(steps, starts) < max(1, len(names) - (names[0] == "X_Value"))
    ):
        raise Unreadable("it is truncated or damaged: a segment lacks its header or its samples")


def _runs(segments: list[Segment]) -> list[tuple[list[Segment], Rate | None]]:
    """LabVIEW can write a header before each block of one recording. Their starts refine its rate."""
    if not (rate := _rate(segments[0], 0)) or len(segments) == 1:
        return [([segment], rate) for segment in segments]
    # The first channel is the one whose start and step are compared.
    first = int(segments[0]["Channel names"][0] == "X_Value")
    rows = np.cumsum([0, *(_length(segment["data"][:, first]) for segment in segments[:-1])])
    offsets = np.array([segment["X0"][0] * (_seconds(segment, 0) or 1) for segment in segments])
    stamps = np.unwrap([_time_of_day(segment) for segment in segments], period=DAY_S)
    # Either counts from the start of the recording, or each from the other.
    choices = []
    for starts in (offsets, stamps, stamps + offsets):
        step = float(np.median(np.diff(starts) / np.maximum(np.diff(rows), 1)))
        finer = rate_of_step(step, 1e-6)
        # Regular gaps must not pass for a slightly lower rate.
        refined = finer and finer.agrees(rate) and not usual_rate(rate.hz, 0)
        found = finer if finer and refined else rate
        choices.append((breaks_between(rows.tolist(), starts.tolist(), found), found))
    breaks, rate = min(choices, key=lambda choice: len(choice[0]))
    edges = [0, *np.searchsorted(rows, breaks).tolist(), len(segments)]
    return [(segments[start:stop], rate) for start, stop in pairwise(edges) if stop > start]


def _tables(run: list[Segment], first_rate: Rate | None, place: str) -> list[Table]:
    header, names = run[0], run[0]["Channel names"]
    tables: list[Table] = []
    times, timed = None, 0
    for column, name in enumerate(names[: header["data"].shape[1]]):
        position = column - (names[0] == "X_Value")
        if name == "X_Value":
            times, timed = column, position + 1
        elif name != "Comment":
            lengths = [_length(segment["data"][:, column]) for segment in run]  # channels differ in length
            step, vectors = header["Delta_X"][position], list[Vector]()
            # A single time column is the first channel's, and serves only those of the same step.
            if times is not None and step == header["Delta_X"][timed]:
                unit = _label(header, "X_Unit_Label", position) or "s"
                vectors += vectors_of("time", _joined(run, times, lengths), None, place, unit)
            rate = first_rate if step == header["Delta_X"][0] else _rate(header, position)
            unit_y = _label(header, "Y_Unit_Label", position)
            tables += tables_of(
                [*vectors, *vectors_of(name, _joined(run, column, lengths), rate, place, unit_y)]
            )
    return tables


def _joined(run: list[Segment], column: int, lengths: list[int]) -> Any:
    return np.concatenate([segment["data"][:n, column] for segment, n in zip(run, lengths, strict=True)])


def _length(values: Any) -> int:
    return int(np.flatnonzero(np.isfinite(values)).max(initial=-1)) + 1


def _label(segment: Segment, key: str, position: int) -> str | None:
    labels = segment.get(key, ())
    return stated_unit(labels[position]) if position < len(labels) else None


def _seconds(segment: Segment, position: int) -> float | None:
    return time_unit(_label(segment, "X_Unit_Label", position) or "s")


def _rate(segment: Segment, position: int) -> Rate | None:
    step, seconds = segment["Delta_X"][position], _seconds(segment, position)
    # A step of 1 is what LabVIEW writes for a plain array.
    return rate_of_printed_step(step * seconds) if seconds and step != 1 else None


def _time_of_day(segment: Segment) -> float:
    stamp = re.search(STAMP, segment.get("Time", [""])[0])
    return 3600 * int(stamp["h"]) + 60 * int(stamp["m"]) + float(stamp["s"].replace(",", ".")) if stamp else 0
