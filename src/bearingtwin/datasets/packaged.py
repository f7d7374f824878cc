"""Any data set that the package `bearing-datasets` has built, as a rig.

A rig is named `paderborn`, or `bd_cwru` where another rig has the plain name. `bd_cwru.FE` picks a channel,
and `bd_cwru.DE+FE` several at once.
"""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bearingtwin.bearings import Bearing
from bearingtwin.data.health import Health, Samples
from bearingtwin.data.labels import class_of
from bearingtwin.errors import BearingtwinError
from bearingtwin.files import slug
from bearingtwin.recordings import HEALTHY, Recording, column_key
from bearingtwin.schema import unknown
from bearingtwin.seeding import digest
from bearingtwin.tables.signals import write_blocks

PREFIX = "bd_"
PITCH_MM = 40.0  # fault orders fix a bearing's shape, but not its size
# In order of preference. A data set that does not say what it measures is taken to hold vibration.
_SIGNALS = ("acceleration", "velocity", "sound_pressure", "displacement", "unknown")
_NOT_ATTRIBUTES = re.compile(r"dataset|signal_.*|fs|n_samples|channel|bearing_id|load|speed_rpm|fault_type")

Row = Mapping[str, Any]  # of the package's metadata: one channel of one recording


class NotBuiltError(BearingtwinError):
    """The package knows the data set, but it has not been downloaded."""


@dataclass(frozen=True)
class PackagedSignals:
    """Where the channels of one recording are."""

    folder: Path
    recording_id: str
    channels: tuple[tuple[str, str, str | None], ...]  # the id, name and unit of each
    sample_rate_hz: float
    content_hash: str  # of the whole data set


def packaged_rig(rig: str) -> dict[Recording, PackagedSignals] | None:
    """Return the recordings of a built data set, or None if the package has no data set of that name."""
    import bearing_datasets  # it imports pandas, which planning seldom needs

    name, _, wanted = rig.removeprefix(PREFIX).partition(".")
    if slug(rig) != rig:
        return None
    root, _ = bearing_datasets.get_root()
    if not (root and (root / name / "manifest.json").is_file()):
        if name not in bearing_datasets.list_datasets():
            return None
        raise NotBuiltError(
            f"the data set {name} is not on this machine. Download it with "
            f"`{'' if root else 'bearing-datasets root FOLDER && '}bearing-datasets build {name}`, "
            f"or list your copies in a sheet as the rig {name}"
        )
    data = bearing_datasets.open(name, root)
    rows: list[Row] = data.metadata().to_dict("records")
    channels = _channels(rig, rows, wanted)
    by_recording: dict[str, dict[str, Row]] = {}
    for row in rows:
        by_recording.setdefault(row["recording_id"], {})[row["channel"]] = row
    # Where the sensor sits at some of the faults, the others are in a bearing that it does not watch.
    watches = any(row["sensor_at_fault"] for row in rows if row["channel"] in channels)
    hashes = {file["name"]: file["sha256"] for file in data.manifest["raw_files"]}
    found = {}
    for recording_id, own in by_recording.items():
        chosen = [own[channel] for channel in channels if channel in own]
        if len(chosen) < len(channels) or (watches and all(map(_is_elsewhere, chosen))):
            continue
        if len({(row["fs"], row["n_samples"]) for row in chosen}) > 1:
            raise BearingtwinError(f"rig {rig}: the channels of {recording_id} differ in rate or length")
        signals = tuple((row["signal_id"], row["channel"], _known(row, "unit")) for row in chosen)
        found[_recording(rig, chosen, data.manifest, hashes)] = PackagedSignals(
            data.path, recording_id, signals, float(chosen[0]["fs"]), data.manifest["content_hash"]
        )
    return found


def ingest_packaged(output: Path, source: PackagedSignals) -> None:
    """Write a recording's signal table. A faulty signal is stored too, for the data check to report."""
    import bearing_datasets

    data, columns, channels = bearing_datasets.Dataset(source.folder), list[Samples](), []
    for signal_id, name, unit in source.channels:
        health = Health()
        columns += health.watch([np.array(data.signal(signal_id), np.float32)])
        channels.append({"name": name, "unit": unit, "health": asdict(health)})
    footer = {
        "file": f"{source.folder.name}/{source.recording_id}",
        "channel": ", ".join(name for _, name, _ in source.channels),
        "sha256": source.content_hash,
        "channels": channels,
    }
    write_blocks(output, [columns], source.sample_rate_hz, lambda: footer, len(columns))


def bearing_of(bpfo: float, bpfi: float, bsf: float | None = None) -> Bearing | None:
    """Return a bearing with these fault orders, or None if no bearing whose inner ring turns has them."""
    balls, ratio = round(bpfo + bpfi), (bpfi - bpfo) / (bpfi + bpfo)  # the ratio is d cos(angle) / D
    relative = max((1 - ratio**2) / (2 * bsf), ratio) if bsf else ratio  # d / D
    with suppress(ValueError, ZeroDivisionError):
        bearing = Bearing(
            balls=balls,
            ball_diameter_mm=relative * PITCH_MM,
            pitch_diameter_mm=PITCH_MM,
            contact_angle_deg=math.degrees(math.acos(ratio / relative)),
        )
        if math.isclose(bearing.bpfo, bpfo, rel_tol=0.01):
            return bearing
    return None


def _channels(rig: str, rows: Sequence[Row], wanted: str) -> list[str]:
    """Those that are named, or else the vibration channel that is most often at the fault."""
    names = {column_key(row["channel"]): row["channel"] for row in rows}
    for each in filter(None, wanted.split("+")):
        if column_key(each) not in names:
            raise BearingtwinError(f"rig {rig}: {unknown('channel', each, list(names.values()))}")
    if wanted.strip("+"):
        return list(dict.fromkeys(names[column_key(each)] for each in wanted.split("+") if each))
    for quantity in _SIGNALS:
        at_fault = Counter[str]()
        for row in rows:
            if row.get("quantity", "unknown") == quantity:
                at_fault[row["channel"]] += bool(row["sensor_at_fault"])
        if at_fault:
            return [at_fault.most_common(1)[0][0]]
    raise BearingtwinError(f"rig {rig} holds no vibration. Name a channel, as in {rig}.{rows[0]['channel']}")


def _is_elsewhere(row: Row) -> bool:
    return "bearing" in row["fault_location"] and not row["sensor_at_fault"]


def _recording(rig: str, rows: Sequence[Row], manifest: Row, hashes: Mapping[str, str]) -> Recording:
    row = rows[0]
    label = None if "unknown" in row["fault_type"] else class_of(row["fault_type"])
    size = _known(row, "fault_severity") or ((mm := _known(row, "fault_size_mm")) and f"{mm:g} mm")
    hour = re.fullmatch(r"(\d+):00", str(row.get("or_position")))
    steady = _known(row, "speed_rpm") and row.get("speed_profile", "constant") == "constant"
    whole_set = manifest.get("selection", {}).get("of", manifest["dataset"])
    notes = {title: str(cell) for title, cell in row.items() if not _NOT_ATTRIBUTES.fullmatch(title)}
    return Recording(
        rig,
        slug(row["recording_id"]),
        label,
        float(_known(row, "speed_rpm") or 0),
        _bearing(row) if steady else None,  # without one speed, its fault frequencies are not known
        fault_size=None if label == HEALTHY else size or None,
        load=load if isinstance(load := _known(row, "load"), int | float) else None,
        clock_position=int(hour[1]) if hour else None,
        bearing_id=(specimen := _known(row, "bearing_id")) and str(specimen),
        channel=", ".join(each["channel"] for each in rows),
        raw=hashes.get(row.get("source_file", "")) or digest(whole_set, row["recording_id"]),
        attributes=notes | {"terms": manifest["license"], "citation": " ".join(manifest["citation"].split())},
    )


def _bearing(row: Row) -> Bearing | None:
    if (bpfo := _known(row, "bpfo")) and (bpfi := _known(row, "bpfi")):
        return bearing_of(bpfo, bpfi, _known(row, "bsf"))
    with suppress(BearingtwinError):
        return Bearing.checked(str(row.get("bearing_model")))
    return None


def _known(row: Row, column: str) -> Any:
    cell = row.get(column)
    return None if cell in ("none", "unknown", "not graded") or cell != cell else cell
