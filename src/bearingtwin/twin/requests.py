"""What a user says of a recording that is to be diagnosed. Quick to import, since every job plan does."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import Field, PositiveInt

from bearingtwin.bearings import Bearing
from bearingtwin.data.sheet import Row
from bearingtwin.data.speeds import SpeedChannel
from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import column_key
from bearingtwin.schema import Settings
from bearingtwin.twin.families import bearing_with_orders

# A geometry, a designation such as "6309-2Z", or None for any bearing.
KnownBearing = Bearing | str | None


class Declared(Settings):
    """What the user knows of the machine. Families at these frequencies are not taken for the bearing's."""

    gear_teeth: tuple[PositiveInt, ...] = ()  # of each gear on the bearing's shaft
    vanes: tuple[PositiveInt, ...] = ()  # or blades, or plungers, of each rotor on that shaft
    drive_hz: float | None = Field(default=None, gt=0, le=5000)  # the output frequency of an inverter
    machine_class: str = "group2-flexible"  # of ISO 20816-3, which sets the zones of the velocity


class Request(NamedTuple):
    """A file, and all that the user says of it."""

    path: Path
    rpm: float | None = None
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
