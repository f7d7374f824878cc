"""Diagnose recordings from a simulated twin of their bearing, with no labelled data."""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from bearingtwin.cli.bearing_options import add_bearing_options, chosen_bearing
from bearingtwin.errors import BearingtwinError

if TYPE_CHECKING:
    from bearingtwin.bearings import Bearing

GEOMETRY = ("bearing", "balls", "ball_diameter", "pitch_diameter", "contact_angle")


class Request(NamedTuple):
    file: str  # as the user wrote it
    path: Path
    rpm: float
    bearing: "Bearing | None"
    channel: str | None
    sample_rate_hz: float | None


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Verdicts: healthy, inner, outer, ball, inconclusive. The first diagnosis of a bearing builds its "
        "twin, which takes about a minute. The exit status is 1 if any file could not be read."
    )
    parser.add_argument("files", nargs="*", metavar="FILE")
    parser.add_argument("--sheet", type=Path, metavar="FILE", help="a recordings sheet, in place of files")
    parser.add_argument("--rpm", type=float, metavar="N", help="the shaft's speed, to within a few per cent")
    parser.add_argument("--rate", type=float, metavar="HZ", help="the sample rate, if the file does not say")
    parser.add_argument("--channel", metavar="NAME_OR_INDEX", help="indices start at 0")
    parser.add_argument("--json", action="store_true", help="print a list with one object a file")
    parser.add_argument("--plot", type=Path, metavar="DIR", help="save each envelope spectrum in this folder")
    parser.add_argument("--omc", metavar="PROGRAM", help="your own OpenModelica compiler")
    add_bearing_options(parser)
    orders = parser.add_argument_group("bearing by its orders", "in multiples of the shaft's speed")
    orders.add_argument("--bpfo", type=float, metavar="X", help="the outer race's ball-pass order")
    orders.add_argument("--bpfi", type=float, metavar="Y", help="the inner race's")


def execute(arguments: argparse.Namespace) -> int:
    from bearingtwin.twin.store import TwinError

    requests, rows = _requests(arguments), []
    for request, picture in zip(requests, _pictures(requests, arguments.plot), strict=True):
        try:
            row = _diagnosed(request, picture, arguments.omc)
        except TwinError:
            raise
        except (BearingtwinError, OSError) as error:
            message = str(error) if str(request.path) in str(error) else f"{request.file}: {error}"
            print(f"error: {message}", file=sys.stderr)
            row = {"file": request.file, "verdict": "inconclusive", "confidence": 0.0, "rpm": request.rpm}
            row |= {"samples": None, "sample_rate": None, "reason": message, "error": True}
        rows.append(row)
        if not arguments.json and "error" not in row:
            sure = f" ({row['confidence']:.0%})" if row["confidence"] else ""
            print(
                f"{request.file}: {row['verdict']}{sure} at {row['rpm']:.0f} r/min: {row['reason']}",
                flush=True,
            )
    if arguments.json:
        print(json.dumps(rows, indent=2))
    return int(any("error" in row for row in rows))


def _requests(arguments: argparse.Namespace) -> list[Request]:
    """With a sheet, the options fill in its empty cells."""
    from bearingtwin.twin.diagnosis import seconds_analysed

    if bool(arguments.files) == bool(arguments.sheet):
        raise BearingtwinError("name the files to diagnose, or a sheet with --sheet, but not both")
    if (arguments.rpm is None) != bool(arguments.sheet):
        raise BearingtwinError("give the speed with --rpm, or in a sheet, but not both")
    bearing, channel, rate_hz = _bearing(arguments), arguments.channel, arguments.rate
    if not arguments.sheet:
        seconds_analysed(arguments.rpm)
        return [
            Request(file, Path(file), arguments.rpm, bearing, channel, rate_hz) for file in arguments.files
        ]

    from bearingtwin.data.sheet import read_sheet

    return [
        Request(
            row.file,
            row.path,
            row.rpm,
            row.bearing or bearing,
            row.channel or channel,
            row.sample_rate_hz or rate_hz,
        )
        for row in read_sheet(arguments.sheet)
    ]


def _bearing(arguments: argparse.Namespace) -> "Bearing | None":
    from bearingtwin.twin.families import bearing_with_orders

    by_geometry = any(getattr(arguments, name) is not None for name in GEOMETRY)
    if arguments.bpfo is None and arguments.bpfi is None:
        return chosen_bearing(arguments) if by_geometry or not arguments.sheet else None
    if by_geometry or arguments.bpfo is None or arguments.bpfi is None:
        raise BearingtwinError("give both --bpfo and --bpfi, and neither --bearing nor dimensions with them")
    return bearing_with_orders(arguments.bpfo, arguments.bpfi)


def _pictures(requests: list[Request], folder: Path | None) -> list[Path | None]:
    """Files that share a name are told apart by their place in the list."""
    from bearingtwin.files import slug

    if folder is None:
        return [None] * len(requests)
    folder.mkdir(parents=True, exist_ok=True)
    uses = Counter(request.path.name.casefold() for request in requests)
    return [
        folder
        / f"{slug(request.path.name)}{f'.{number}' if uses[request.path.name.casefold()] > 1 else ''}.png"
        for number, request in enumerate(requests, start=1)
    ]


def _diagnosed(request: Request, picture: Path | None, omc: str | None) -> dict[str, Any]:
    from bearingtwin.data.readers import read_signal
    from bearingtwin.twin.diagnosis import diagnose, seconds_analysed

    if request.bearing is None:
        raise BearingtwinError("the sheet names no bearing for it; fill one in, or give --bearing")
    signal = read_signal(request.path, request.channel, request.sample_rate_hz, seconds_analysed(request.rpm))
    result = diagnose(
        signal.samples, signal.sample_rate_hz, request.rpm, request.bearing, omc=omc, progress=True
    )
    row = {
        "file": request.file,
        "verdict": result.verdict,
        "confidence": round(result.confidence, 3),
        "rpm": round(result.rpm, 1),
        "samples": signal.total_samples,
        "sample_rate": signal.sample_rate_hz,
        "reason": result.reason,
        "channel": signal.channel,
        "seconds_analysed": round(result.seconds, 3),
        "probabilities": {name: round(value, 3) for name, value in result.probabilities.items()},
    }
    if picture and result.spectrum:
        from bearingtwin.plots.evidence import evidence_figure
        from bearingtwin.plots.figure import save_picture

        save_picture(evidence_figure(request.path.name, result), picture)
        row["picture"] = str(picture)
    return row
