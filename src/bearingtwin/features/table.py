"""From a segments table to a features table."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bearingtwin.errors import BearingtwinError
from bearingtwin.features.extraction import NAMES, Spectrum, extract
from bearingtwin.recordings import Recording
from bearingtwin.tables.windows import FEATURES, SEGMENTS, read_inputs, read_speeds, read_trace

SLOWEST_RPM = 1


def write_features(path: Path, segments: Path, recordings: Sequence[Recording], spectrum: Spectrum) -> None:
    """Write the features of each window, read at that window's speed and its recording's fault orders."""
    details = SEGMENTS.details(segments)
    windowing, raw_files = details["windowing"], details.get("raw_files", {})
    windows, trace = read_inputs(segments), read_trace(segments)
    features = np.empty((len(windows), len(NAMES)), dtype=np.float32)
    for rows, rpm, recording in by_speed(segments, recordings):
        features[rows] = extract(
            windows[rows], windowing["sample_rate_hz"], rpm, recording.geometry(), spectrum
        )
    columns = {name: trace[name] for name in trace.column_names} | dict(zip(NAMES, features.T, strict=True))
    FEATURES.write(path, columns, windowing=windowing, spectrum=spectrum, raw_files=raw_files)


def by_speed(
    segments: Path, recordings: Sequence[Recording]
) -> Iterator[tuple[NDArray[np.intp], float, Recording]]:
    """Yield the rows of a segments table that share a recording and a speed, with that speed in r/min."""
    trace, speeds = read_trace(segments), read_speeds(segments)
    origins = np.array(trace["recording"].to_pylist())
    for recording in recordings:
        own = np.flatnonzero(origins == recording.id)
        own_speeds = np.nan_to_num(speeds[own], nan=recording.rpm)  # version 1 stores none
        for rpm in np.unique(own_speeds).tolist():
            rows = own[own_speeds == rpm]
            if rpm < SLOWEST_RPM:
                file, start = trace["file"][rows[0]], trace["start"][rows[0]]
                raise BearingtwinError(f"{file}: the shaft stands still at sample {start}; cut that part off")
            yield rows, rpm, recording
