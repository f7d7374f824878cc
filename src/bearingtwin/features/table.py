"""From a segments table to a features table."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bearingtwin.features.extraction import NAMES, Spectrum, extract
from bearingtwin.recordings import Recording
from bearingtwin.tables.windows import FEATURES, SEGMENTS, read_inputs, read_trace


def write_features(path: Path, segments: Path, recordings: Sequence[Recording], spectrum: Spectrum) -> None:
    windowing = SEGMENTS.details(segments)["windowing"]
    windows, trace = read_inputs(segments), read_trace(segments)
    origins = np.array(trace["recording"].to_pylist())
    features = np.empty((len(windows), len(NAMES)), dtype=np.float32)
    for recording in recordings:
        rows = origins == recording.id
        features[rows] = extract(
            windows[rows], windowing["sample_rate_hz"], recording.rpm, recording.geometry(), spectrum
        )
    columns = {name: trace[name] for name in trace.column_names} | dict(zip(NAMES, features.T, strict=True))
    FEATURES.write(path, columns, windowing=windowing, spectrum=spectrum)
