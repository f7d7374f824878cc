"""The options that say what recordings hold, and the requests for a diagnosis that follow from them."""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bearingtwin.cli.bearing_options import add_bearing_options, chosen_bearing
from bearingtwin.errors import BearingtwinError

if TYPE_CHECKING:
    from bearingtwin.data.sheet import BadRow
    from bearingtwin.twin.requests import KnownBearing, Request

DIMENSIONS = ("balls", "ball_diameter", "pitch_diameter", "contact_angle")


class Listed(NamedTuple):
    """A request, with its file as the user wrote it."""

    file: str
    request: "Request"
    columns: Mapping[str, str]  # the sheet's own


def add_recording_options(parser: argparse.ArgumentParser) -> None:
    """Add the files, the speed, the sensor, the bearing and the machine."""
    parser.add_argument("files", nargs="*", metavar="FILE_OR_FOLDER")
    parser.add_argument("--sheet", type=Path, metavar="FILE", help="a recordings sheet, in place of files")
    parser.add_argument("--rpm", type=float, metavar="N", help="the shaft's speed, to within about 10 %%")
    parser.add_argument("--tacho", metavar="CHANNEL", help="a tachometer's channel, which gives the speed")
    parser.add_argument("--pulses", type=int, default=1, metavar="N", help="of the tacho, in one turn")
    parser.add_argument("--rate", type=float, metavar="HZ", help="the sample rate, if the file does not say")
    parser.add_argument(
        "--channel", metavar="NAME_OR_INDEX", help="indices start at 0; default: every vibration channel"
    )
    parser.add_argument("--unit", help="g, m/s2, mm/s or such as 100mV/g, if the file does not say")
    add_bearing_options(parser)
    orders = parser.add_argument_group("bearing by its orders", "in multiples of the shaft's speed")
    orders.add_argument("--bpfo", type=float, metavar="X", help="the outer race's ball-pass order")
    orders.add_argument("--bpfi", type=float, metavar="Y", help="the inner race's")
    machine = parser.add_argument_group("machine", "what is known of it; the first two may be repeated")
    machine.add_argument(
        "--gear-teeth", type=int, action="append", metavar="N", help="of a gear on the shaft"
    )
    machine.add_argument("--vanes", type=int, action="append", metavar="N", help="or blades, or plungers")
    machine.add_argument("--drive-hz", type=float, metavar="HZ", help="the inverter's output frequency")
    machine.add_argument(
        "--machine-class",
        choices=[f"group{group}-{mount}" for group in (1, 2) for mount in ("rigid", "flexible")],
        help="of ISO 20816-3, for the zone of the velocity",
    )


def shared_request(arguments: argparse.Namespace) -> "Request":
    """Return what the options say of every file, once they are checked. Its path is empty."""
    from bearingtwin.data.speeds import SpeedChannel
    from bearingtwin.signals.levels import Unit
    from bearingtwin.twin.diagnosis import case_of
    from bearingtwin.twin.requests import Declared, Request

    if bool(arguments.files) == bool(arguments.sheet):
        raise BearingtwinError("name the files or folders, or a sheet with --sheet, but not both")
    if arguments.rpm is None and not (arguments.tacho or arguments.sheet):
        raise BearingtwinError("give the speed with --rpm or --tacho, or in a sheet")
    if arguments.sheet and arguments.pulses != 1 and not arguments.tacho:
        raise BearingtwinError("--pulses needs --tacho. For a sheet's tachos, add a column pulses_per_turn")
    if arguments.rpm is not None:
        case_of(arguments.rpm, False, None)
    if arguments.unit:
        Unit.parse(arguments.unit)
    machine = {
        name: value for name in Declared.model_fields if (value := getattr(arguments, name)) is not None
    }
    return Request(
        Path(),
        arguments.rpm,
        _bearing(arguments),
        arguments.channel,
        arguments.rate,
        arguments.unit,
        SpeedChannel(arguments.tacho, arguments.pulses) if arguments.tacho else None,
        Declared.checked(machine, "the machine's options"),
    )


def listed_requests(arguments: argparse.Namespace) -> list["Listed | BadRow"]:
    """Return a request for each file, or for each row of the sheet, whose empty cells the options fill."""
    from bearingtwin.data.sheet import BadRow
    from bearingtwin.twin.requests import recordings_in, request_of, route_rows

    options = shared_request(arguments)
    if not arguments.sheet:
        files = [file for given in arguments.files for file in recordings_in(given)]
        return [Listed(file, options._replace(path=Path(file)), {}) for file in files]
    return [
        row if isinstance(row, BadRow) else Listed(row.file, request_of(row, options), row.attributes)
        for row in route_rows(arguments.sheet, options)
    ]


def _bearing(arguments: argparse.Namespace) -> "KnownBearing":
    from bearingtwin.designations import bearing_choices
    from bearingtwin.twin.families import bearing_with_orders

    by_dimensions = any(getattr(arguments, name) is not None for name in DIMENSIONS)
    if arguments.bpfo is not None or arguments.bpfi is not None:
        if by_dimensions or arguments.bearing is not None or None in (arguments.bpfo, arguments.bpfi):
            raise BearingtwinError(
                "give both --bpfo and --bpfi, and neither --bearing nor dimensions with them"
            )
        return bearing_with_orders(arguments.bpfo, arguments.bpfi)
    if by_dimensions:
        return chosen_bearing(arguments)
    if arguments.bearing is not None:
        bearing_choices(arguments.bearing)
    return None if arguments.bearing is None else str(arguments.bearing)
