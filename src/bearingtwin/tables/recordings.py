"""The list of recordings behind a result."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from bearingtwin.data.recording import Recording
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
        "sample_rate_hz": pa.float64(),
        "samples": pa.int64(),
        "balls": pa.int64(),
        "ball_diameter_mm": pa.float64(),
        "pitch_diameter_mm": pa.float64(),
        "contact_angle_deg": pa.float64(),
    },
)


def write_recordings(path: Path, recordings: Sequence[Recording], signals: Sequence[Path]) -> None:
    rows = [
        {
            "recording": recording.id,
            **vars(recording),
            **recording.bearing.model_dump(),
            **SIGNAL.details(signal),
        }
        for recording, signal in zip(recordings, signals, strict=True)
    ]
    RECORDINGS.write(path, {column: [row.get(column) for row in rows] for column in RECORDINGS.columns})
