"""Computes any input by its name, and stores and reads those that need the bearing."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bearingtwin.bearings import Bearing
from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import Recording
from bearingtwin.signals.spectra import Floats
from bearingtwin.tables.parquet import matrix
from bearingtwin.tables.windows import (
    FEATURES,
    SEGMENTS,
    TRACE,
    format_of,
    read_speeds,
    read_trace,
    read_windows,
)
from bearingtwin.training.registry import input_module

Inputs = NDArray[np.float32]  # (windows, channels, length)
Columns = Mapping[str, Floats]
SLOWEST_RPM = 1
SPEED_STEP = 0.002  # windows whose speeds differ by less than this share are computed together


def compute(
    name: str,
    windows: Floats,
    sample_rate_hz: float,
    rpm: float | None = None,
    bearing: Bearing | None = None,
) -> Columns:
    """Compute the input `name` of windows of shape (windows, channels, samples), as named columns.

    `rpm` and `bearing` are needed for the inputs that `registry.INPUTS` marks.
    """
    columns: Columns = import_module(input_module(name)).compute(windows, sample_rate_hz, rpm, bearing)
    return columns


def compute_each(
    name: str, windows: Floats, sample_rate_hz: float, speeds: Floats, bearings: Sequence[Bearing]
) -> Columns:
    """Compute an input as `compute` does, for windows that each have their own speed and bearing."""
    groups: dict[tuple[Bearing, int], list[int]] = {}
    for row, key in enumerate(zip(bearings, np.rint(np.log(speeds) / SPEED_STEP).tolist(), strict=True)):
        groups.setdefault(key, []).append(row)
    columns: dict[str, Floats] = {}
    for (bearing, _), rows in groups.items():
        rpm = float(np.median(speeds[rows]))
        for column, values in compute(name, windows[rows], sample_rate_hz, rpm, bearing).items():
            if column not in columns:
                columns[column] = np.empty((len(windows), *values.shape[1:]), np.float32)
            columns[column][rows] = values
    return columns


def stacked(columns: Columns) -> Inputs:
    """Return computed columns as a network takes them, of shape (windows, channels, length)."""
    values = np.stack(list(columns.values()), axis=1, dtype=np.float32)
    return values[:, None] if values.ndim == 2 else values


def only_channel(windows: Floats) -> Floats:
    """Return windows of one channel without that axis, or raise if they have several."""
    if windows.shape[1] > 1:
        raise BearingtwinError(
            f"this study reads one channel a recording, not {windows.shape[1]}. "
            "Give each channel a row of its own in the sheet"
        )
    return windows[:, 0]


def write_inputs(
    path: Path, segments: Path, recordings: Sequence[Recording], name: str, labelled: bool
) -> None:
    """Compute the input `name` of a segments table into a features table, with labels if `labelled`."""
    details, trace = SEGMENTS.details(segments), read_trace(segments)
    windowing = details["windowing"]
    by_id = {recording.id: recording for recording in recordings}
    owners = [by_id[each] for each in trace["recording"].to_pylist()]
    speeds = read_speeds(segments)
    speeds = np.where(np.isnan(speeds), [each.rpm for each in owners], speeds)  # version 1 stores none
    for row in np.flatnonzero(speeds < SLOWEST_RPM).tolist():
        file, start = trace["file"][row], trace["start"][row]
        raise BearingtwinError(f"{file}: the shaft stands still at sample {start}; cut that part off")
    bearings = [each.geometry() for each in owners]
    columns = compute_each(name, read_windows(segments), windowing["sample_rate_hz"], speeds, bearings)
    origins = {column: trace[column] for column in trace.column_names}
    if not labelled:
        origins["label"] = pa.nulls(len(trace), pa.string())
    FEATURES.write(
        path, {**origins, **columns}, windowing=windowing, input=name, raw_files=details.get("raw_files", {})
    )


def read_rows(path: Path) -> Inputs:
    """Read what `Model.probabilities` takes: a segments table's windows, or a features table's inputs."""
    if format_of(path) is SEGMENTS:
        return read_windows(path)
    table = FEATURES.read(path).drop_columns(list(TRACE))
    return stacked(
        {
            name: matrix(column) if pa.types.is_nested(column.type) else _numbers(column)
            for name, column in zip(table.column_names, table.columns, strict=True)
        }
    )


def _numbers(column: pa.ChunkedArray) -> Floats:
    return np.asarray(np.from_dlpack(column.combine_chunks()), np.float32)
