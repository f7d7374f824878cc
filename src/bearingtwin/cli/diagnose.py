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
    from bearingtwin.data.sheet import BadRow
    from bearingtwin.twin.diagnosis import Diagnosis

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
        "twin, which takes about a minute. The exit status is 1 if any file or row could not be read, or any "
        "picture could not be saved."
    )
    parser.add_argument("files", nargs="*", metavar="FILE")
    parser.add_argument("--sheet", type=Path, metavar="FILE", help="a recordings sheet, in place of files")
    parser.add_argument("--rpm", type=float, metavar="N", help="the shaft's speed, to within a few per cent")
    parser.add_argument("--rate", type=float, metavar="HZ", help="the sample rate, if the file does not say")
    parser.add_argument("--channel", metavar="NAME_OR_INDEX", help="indices start at 0")
    parser.add_argument("--json", action="store_true", help="print a list with one object a file")
    parser.add_argument("--plot", type=Path, metavar="DIR", help="save each envelope spectrum in this folder")
    parser.add_argument("--force", action="store_true", help="let pictures replace files of your own")
    parser.add_argument("--omc", metavar="PROGRAM", help="your own OpenModelica compiler")
    add_bearing_options(parser)
    orders = parser.add_argument_group("bearing by its orders", "in multiples of the shaft's speed")
    orders.add_argument("--bpfo", type=float, metavar="X", help="the outer race's ball-pass order")
    orders.add_argument("--bpfi", type=float, metavar="Y", help="the inner race's")


def execute(arguments: argparse.Namespace) -> int:
    """Diagnose every file. A bad file, a bad row or a picture that cannot be saved stops none of the rest."""
    from bearingtwin.twin.store import TwinError

    requests, rows = _requests(arguments), []
    for request, picture in zip(requests, _pictures(requests, arguments.plot), strict=True):
        if not isinstance(request, Request):
            rows.append(_failed(request.file, None, str(request)))
            continue
        try:
            rows.append(_diagnosed(request, picture, arguments))
        except TwinError:
            raise
        except (BearingtwinError, OSError) as error:
            message = str(error) if str(request.path) in str(error) else f"{request.file}: {error}"
            rows.append(_failed(request.file, request.rpm, message))
    if arguments.json:
        print(json.dumps(rows, indent=2))
    return int(any("error" in row or "picture_error" in row for row in rows))


def _failed(file: str, rpm: float | None, message: str) -> dict[str, Any]:
    print(f"error: {message}", file=sys.stderr)
    row = {"file": file, "verdict": "inconclusive", "confidence": 0.0, "rpm": rpm}
    return row | {"samples": None, "sample_rate": None, "reason": message, "error": True}


def _requests(arguments: argparse.Namespace) -> list["Request | BadRow"]:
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

    from bearingtwin.data.sheet import BadRow, sheet_entries

    return [
        row
        if isinstance(row, BadRow)
        else Request(
            row.file,
            row.path,
            row.rpm,
            row.bearing or bearing,
            row.channel or channel,
            row.sample_rate_hz or rate_hz,
        )
        for row in sheet_entries(arguments.sheet)
    ]


def _bearing(arguments: argparse.Namespace) -> "Bearing | None":
    from bearingtwin.twin.families import bearing_with_orders

    by_geometry = any(getattr(arguments, name) is not None for name in GEOMETRY)
    if arguments.bpfo is None and arguments.bpfi is None:
        return chosen_bearing(arguments) if by_geometry or not arguments.sheet else None
    if by_geometry or arguments.bpfo is None or arguments.bpfi is None:
        raise BearingtwinError("give both --bpfo and --bpfi, and neither --bearing nor dimensions with them")
    return bearing_with_orders(arguments.bpfo, arguments.bpfi)


def _pictures(requests: list["Request | BadRow"], folder: Path | None) -> list[Path | None]:
    """Files that share a name are told apart by their place in the list."""
    from bearingtwin.files import slug

    if folder is None:
        return [None] * len(requests)
    names = [request.path.name if isinstance(request, Request) else "" for request in requests]
    uses = Counter(name.casefold() for name in names)
    return [
        folder / f"{slug(name)}{f'.{number}' if uses[name.casefold()] > 1 else ''}.png"
        for number, name in enumerate(names, start=1)
    ]


def _diagnosed(request: Request, picture: Path | None, arguments: argparse.Namespace) -> dict[str, Any]:
    from bearingtwin.data.readers import read_signal
    from bearingtwin.twin.diagnosis import diagnose, seconds_analysed

    if request.bearing is None:
        raise BearingtwinError("the sheet names no bearing for it; fill one in, or give --bearing")
    signal = read_signal(request.path, request.channel, request.sample_rate_hz, seconds_analysed(request.rpm))
    result = diagnose(
        signal.samples, signal.sample_rate_hz, request.rpm, request.bearing, omc=arguments.omc, progress=True
    )
    row: dict[str, Any] = {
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
    if signal.note:
        row["note"] = signal.note
    if not arguments.json:
        sure = f" ({row['confidence']:.0%})" if row["confidence"] else ""
        verdict = f"{result.verdict}{sure} at {result.rpm:.0f} r/min"
        print(f"{request.file}: {verdict}, {signal.source}: {result.reason}", flush=True)
    if picture and result.spectrum:
        row |= _drawn(f"{request.path.name}, {signal.source}", result, picture, arguments.force)
    return row


def _drawn(title: str, result: "Diagnosis", picture: Path, force: bool) -> dict[str, str]:
    from bearingtwin.plots.evidence import evidence_figure
    from bearingtwin.plots.figure import save_for_user

    try:
        save_for_user(evidence_figure(title, result), picture, force)
    except BearingtwinError as error:
        print(f"error: {error}", file=sys.stderr)
        return {"picture_error": str(error)}
    return {"picture": str(picture)}
