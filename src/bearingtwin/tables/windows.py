"""Windows of signal, and their features."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bearingtwin.tables.parquet import Format, footer_of, matrix

# Where a window comes from. `start` and `stop` count the recording's own samples, and `stop` is excluded.
TRACE = {
    "recording": pa.string(),
    "file": pa.string(),
    "start": pa.int64(),
    "stop": pa.int64(),
    "label": pa.string(),
    "simulated": pa.bool_(),
}
# `signal` holds a window's channels one after the other. The footer's `channels` counts them.
# In both tables, the footer's `raw_files` gives each recording's `Recording.instants` and sample rate.
SEGMENTS = Format(
    "segments",
    2,
    {
        **TRACE,
        "signal": pa.list_(pa.float32()),
        "channel": pa.string(),
        "rpm": pa.float64(),
    },
)
FEATURES = Format("features", 1, TRACE)  # followed by one column a feature


def format_of(path: Path) -> Format:
    """Tell whether a table of windows holds features or segments."""
    return FEATURES if footer_of(path).get("kind") == FEATURES.kind else SEGMENTS


def read_windows(path: Path) -> NDArray[np.float32]:
    """Read the signals of a segments table as (windows, channels, samples), without their labels."""
    rows = matrix(SEGMENTS.read(path, ["signal"])["signal"])
    return rows.reshape(len(rows), SEGMENTS.details(path).get("channels", 1), -1)


def read_speeds(path: Path) -> NDArray[np.float64]:
    """Read the shaft's speed in r/min during each window of a segments table.

    It is the window's mean where the speed varies or was measured, and else the recording's nominal speed.
    A table of version 1 holds no speeds, and gives NaN.
    """
    return np.array(SEGMENTS.read(path, ["rpm"])["rpm"].to_pylist(), dtype=np.float64)


def read_trace(path: Path) -> pa.Table:
    """Read where each window of a segments or features table comes from, and its label."""
    return format_of(path).read(path, list(TRACE))
