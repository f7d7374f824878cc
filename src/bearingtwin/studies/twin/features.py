"""The features of a rig's windows."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from bearingtwin.recordings import Recording
from bearingtwin.signals.spectra import Floats
from bearingtwin.tables.windows import FEATURES, SEGMENTS, read_inputs, read_trace
from bearingtwin.twin.windows import window_features


def write_evidence(path: Path, segments: Path, recordings: Sequence[Recording], labelled: bool) -> None:
    """Each window is read at its recording's nominal speed. Unless `labelled`, the table gets no labels."""
    windowing = SEGMENTS.details(segments)["windowing"]
    windows, trace = read_inputs(segments), read_trace(segments)
    origins = np.array(trace["recording"].to_pylist())
    features: dict[str, Floats] = {}
    for recording in recordings:
        if (rows := origins == recording.id).any():
            own = window_features(
                windows[rows], windowing["sample_rate_hz"], recording.rpm, recording.geometry()
            )
            for name, values in own.items():
                features.setdefault(name, np.empty(len(windows), np.float32))[rows] = values
    columns = {name: trace[name] for name in trace.column_names}
    if not labelled:
        columns["label"] = pa.nulls(len(trace), pa.string())
    FEATURES.write(path, columns | features, windowing=windowing)
