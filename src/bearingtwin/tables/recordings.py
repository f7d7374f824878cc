"""The list of recordings behind a result, and what the data check found in them."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from bearingtwin.recordings import Recording
from bearingtwin.tables.parquet import Format
from bearingtwin.tables.signals import SIGNAL

RECORDINGS = Format(
    "recordings",
    1,
    {
        "recording": pa.string(),
        "rig": pa.string(),
        "simulated": pa.bool_(),
        "file": pa.string(),
        "sha256": pa.string(),
        "label": pa.string(),
        "fault_size": pa.string(),
        "load": pa.float64(),
        "rpm": pa.float64(),
        "series": pa.string(),
        "bearing_id": pa.string(),
        "channel": pa.string(),
        "sample_rate_hz": pa.float64(),
        "samples": pa.int64(),
        "balls": pa.int64(),
        "ball_diameter_mm": pa.float64(),
        "pitch_diameter_mm": pa.float64(),
        "contact_angle_deg": pa.float64(),
    },
)
DATA_CHECK = Format(
    "data_check",
    1,
    {
        "rig": pa.string(),
        "file": pa.string(),
        "problem": pa.string(),
        "stops": pa.bool_(),
        "detail": pa.string(),
    },
)


def write_recordings(path: Path, recordings: Sequence[Recording], signals: Sequence[Path]) -> None:
    rows = [
        {
            "recording": recording.id,
            **vars(recording),
            **(recording.bearing.model_dump() if recording.bearing else {}),
            **SIGNAL.details(signal),
        }
        for recording, signal in zip(recordings, signals, strict=True)
    ]
    RECORDINGS.write(path, {column: [row.get(column) for row in rows] for column in RECORDINGS.columns})
