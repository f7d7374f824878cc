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
SEGMENTS = Format("segments", 1, {**TRACE, "signal": pa.list_(pa.float32())})
FEATURES = Format("features", 1, TRACE)  # followed by one column a feature


def format_of(path: Path) -> Format:
    return FEATURES if footer_of(path).get("kind") == FEATURES.kind else SEGMENTS


def read_inputs(path: Path) -> NDArray[np.float32]:
    """What a network sees of either table, one row a window. It holds nothing of the labels."""
    if format_of(path) is SEGMENTS:
        return matrix(SEGMENTS.read(path, ["signal"])["signal"])
    table = FEATURES.read(path).drop_columns(list(TRACE))
    return np.stack(
        [np.from_dlpack(column.combine_chunks()) for column in table.columns], axis=1, dtype=np.float32
    )


def read_trace(path: Path) -> pa.Table:
    return format_of(path).read(path, list(TRACE))
