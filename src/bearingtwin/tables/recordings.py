"""The list of recordings behind a result, and what the data check found in them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from bearingtwin.recordings import Recording
from bearingtwin.tables.parquet import Format
from bearingtwin.tables.signals import SIGNAL, channels_of

RECORDINGS = Format(
    "recordings",
    2,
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
        "channels": pa.int64(),
        "unit": pa.string(),
        "time": pa.timestamp("us"),
        "lowest_rpm": pa.float64(),
        "highest_rpm": pa.float64(),
        "speed_channel": pa.string(),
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
    """Write one row a recording. The sheet's own columns follow, with `sheet_` before a taken name."""
    rows = [_row(each, SIGNAL.details(signal)) for each, signal in zip(recordings, signals, strict=True)]
    columns = {column: [row.get(column) for row in rows] for column in RECORDINGS.columns}
    for title in dict.fromkeys(title for each in recordings for title in each.attributes):
        texts = [each.attributes.get(title) for each in recordings]
        columns[f"sheet_{title}" if title in columns else title] = texts
    RECORDINGS.write(path, columns)


def _row(recording: Recording, footer: dict[str, Any]) -> dict[str, Any]:
    channels, speeds = channels_of(footer), recording.rpm_range or [recording.rpm]
    units = dict.fromkeys(channel["unit"] for channel in channels if channel["unit"])
    speed = footer.get("speed", {"lowest_rpm": min(speeds), "highest_rpm": max(speeds)})
    return {
        "recording": recording.id,
        **vars(recording),
        **(recording.bearing.model_dump() if recording.bearing else {}),
        **speed,
        **footer,
        "channel": footer.get("channel"),
        "channels": len(channels),
        "unit": ", ".join(units) or None,
        "speed_channel": speed.get("channel"),
    }
