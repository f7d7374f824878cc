"""What a user says of a recording that is to be diagnosed. Quick to import, since every job plan does."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import Field, PositiveInt

from bearingtwin.bearings import Bearing
from bearingtwin.data.sheet import BadRow, Route, Row, sheet_entries
from bearingtwin.data.speeds import SpeedChannel
from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import column_key
from bearingtwin.schema import Settings
from bearingtwin.twin.families import bearing_with_orders

# A geometry, a designation such as "6309-2Z", or None for any bearing.
KnownBearing = Bearing | str | None
# What a folder may hold beside recordings.
NOT_RECORDINGS = {".md", ".pdf", ".png", ".jpg", ".jpeg", ".html", ".json", ".yaml", ".yml", ".tdms_index"}


class Declared(Settings):
    """What the user knows of the machine. Families at these frequencies are not taken for the bearing's."""

    gear_teeth: tuple[PositiveInt, ...] = ()  # of each gear on the bearing's shaft
    vanes: tuple[PositiveInt, ...] = ()  # or blades, or plungers, of each rotor on that shaft
    drive_hz: float | None = Field(default=None, gt=0, le=5000)  # the output frequency of an inverter
    machine_class: str | None = None  # of ISO 20816-3, which sets the zones of the velocity


class Request(NamedTuple):
    """A file, and all that the user says of it."""

    path: Path
    rpm: float | None = None  # 0 for a machine that is stopped
    bearing: KnownBearing = None
    channel: str | None = None  # one or several; without it, every vibration channel
    sample_rate_hz: float | None = None
    unit: str | None = None  # where the file states none
    speed: SpeedChannel | None = None
    declared: Declared | None = None


class LabelledFile(NamedTuple):
    """A recording whose state is known. Several faults are joined by +."""

    name: str
    label: str
    request: Request


def recordings_in(given: str, nested: bool = False) -> list[str]:
    """Return the files of a folder that may be recordings, or the one file that is given.

    With `nested`, the folders within it are searched too. Hidden files and folders are left out.
    """
    if not (folder := Path(given)).is_dir():
        return [given]
    found = [
        str(path)
        for path in sorted(folder.rglob("*") if nested else folder.iterdir())
        if path.suffix.lower() not in NOT_RECORDINGS
        and not any(part.startswith(".") for part in path.parts[len(folder.parts) :])
        and path.is_file()
    ]
    if not found:
        raise BearingtwinError(f"the folder {given} holds no recordings")
    return found


def route_rows(sheet: Path, options: Request) -> list[Row | BadRow]:
    """Read a sheet of files that are to be judged. A row that gives no speed takes that of `options`."""
    return sheet_entries(sheet, route=Route(options.rpm, options.speed))


def request_of(row: Row, options: Request) -> Request:
    """Return the request for a row of a sheet. `options` fill its empty cells."""
    return Request(
        row.path,
        row.rpm,
        row.bearing or _with_orders(row) or row.designation or options.bearing,
        row.channel or options.channel,
        row.sample_rate_hz or options.sample_rate_hz,
        row.unit or options.unit,
        row.speed,
        options.declared,
    )


def _with_orders(row: Row) -> Bearing | None:
    """The bearing of the columns `bpfo` and `bpfi`, unless they hold something else, such as hertz."""
    cells = {column_key(title): text.replace(",", ".") for title, text in row.attributes.items()}
    with suppress(KeyError, ValueError, BearingtwinError):
        return bearing_with_orders(float(cells["bpfo"]), float(cells["bpfi"]))
    return None
