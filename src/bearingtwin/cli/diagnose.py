"""Diagnose recordings of any bearing, with no labelled data."""

import argparse
import json
import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bearingtwin.cli.recording_options import Listed, add_recording_options, listed_requests
from bearingtwin.errors import BearingtwinError
from bearingtwin.parallel import in_parallel
from bearingtwin.printing import rounded, write_table

if TYPE_CHECKING:
    from bearingtwin.data.sheet import BadRow
    from bearingtwin.twin.answers import Diagnosis

Row = dict[str, Any]
CSV_COLUMNS = (
    *("file", "verdict", "confidence", "severity", "faults", "channel", "rpm", "speed_source"),
    *("seconds_analysed", "rms", "peak", "crest_factor", "kurtosis", "rms_g", "velocity_mm_s", "zone"),
    *("shaft_1x", "shaft_2x", "envelope_bpfo", "envelope_bpfi", "envelope_2bsf", "envelope_ftf", "reason"),
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Verdicts: healthy, inner, outer, ball, cage, damaged, inconclusive. The bearing may be left out. "
        "The exit status is 1 if any file or row could not be read, or any picture could not be saved."
    )
    add_recording_options(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print a list with one object a file")
    form.add_argument("--csv", action="store_true", help="print a table with one row a file")
    parser.add_argument("--plot", type=Path, metavar="DIR", help="save each file's evidence in this folder")
    parser.add_argument("--force", action="store_true", help="let pictures replace files of your own")


def execute(arguments: argparse.Namespace) -> int:
    """Diagnose every file. A bad file, a bad row or a picture that cannot be saved stops none of the rest."""
    listed, rows = listed_requests(arguments), []
    pictures = _pictures(listed, arguments.plot)
    jobs = [(each, picture, arguments.force) for each, picture in zip(listed, pictures, strict=True)]
    for each, row in zip(listed, in_parallel(_row, jobs), strict=True):
        rows.append(
            row | {"columns": dict(each.columns)} if isinstance(each, Listed) and each.columns else row
        )
        if problem := row["reason"] if "error" in row else row.get("picture_error"):
            print(f"error: {problem}", file=sys.stderr)
        if not (arguments.json or arguments.csv or "error" in row):
            print(_line(row), flush=True)
    if arguments.json:
        print(json.dumps(rows, indent=2))
    if arguments.csv:
        _print_table(rows)
    return int(any("error" in row or "picture_error" in row for row in rows))


def _row(job: tuple["Listed | BadRow", Path | None, bool]) -> Row:
    from bearingtwin.twin.files import StoppedError, diagnose_file

    listed, picture, force = job
    if not isinstance(listed, Listed):
        return _failed(listed.file, None, str(listed))
    file, request, _ = listed
    try:
        result, samples, sample_rate_hz, note = diagnose_file(request)
    except StoppedError as error:
        return _unjudged(file, 0.0, f"The machine is stopped: {error}")
    except (BearingtwinError, OSError) as error:
        return _failed(
            file, request.rpm, str(error) if str(request.path) in str(error) else f"{file}: {error}"
        )
    row: Row = {
        "file": file,
        "verdict": result.verdict,
        "confidence": round(result.confidence, 3),
        "severity": result.severity,
        "rpm": round(result.rpm, 1),
        "speed_source": result.speed_source,
        "samples": samples,
        "sample_rate": sample_rate_hz,
        "reason": result.reason,
        "channel": result.channel,
        "channels": result.coverage.channels,
        "seconds_analysed": round(result.seconds, 3),
        "bandwidth_hz": round(result.coverage.bandwidth_hz),
        "bearing": result.bearing,
        "findings": [rounded(asdict(each)) for each in result.findings],
        "traces": [rounded(asdict(each)) for each in result.traces],
        "other_families": [rounded(asdict(each)) for each in result.other_families],
        "levels": rounded(result.levels),
        "zone": result.zone,
        "probabilities": {name: round(value, 3) for name, value in result.probabilities.items()},
    }
    if note:
        row["note"] = note
    if picture and result.spectrum:
        row |= _drawn(f"{request.path.name}, in channel {result.channel}", result, picture, force)
    return row


def _unjudged(file: str, rpm: float | None, reason: str) -> Row:
    row = {"file": file, "verdict": "inconclusive", "confidence": 0.0, "rpm": rpm, "samples": None}
    return row | {"sample_rate": None, "reason": reason, "findings": [], "levels": {}}


def _failed(file: str, rpm: float | None, message: str) -> Row:
    return _unjudged(file, rpm, message) | {"error": True}


def _line(row: Row) -> str:
    if row["samples"] is None:
        return f"{row['file']}: {row['verdict']}: {row['reason']}"
    sure = f" (confidence {row['confidence']:.0%})" if row["confidence"] else ""
    note = f" ({row['note']})" if "note" in row else ""
    details = [row["reason"], f"The speed was {row['speed_source']}"]
    if others := row["other_families"]:
        listed = dict.fromkeys(f"{each['kind']} at {each['found_hz']:.1f} Hz" for each in others)
        details.append(f"Other families: {', '.join(listed)}")
    details += _levels(row["levels"], row["zone"])
    if row["severity"] not in (None, "none"):
        details.append(f"Severity by level: {row['severity']}")
    if row["bearing"]:
        details.append(f"Bearing: {row['bearing']}")
    verdict = f"{row['verdict']}{sure} at {row['rpm']:.0f} r/min"
    return f"{row['file']}: {verdict}, in channel {row['channel']}{note}: {'. '.join(details)}"


def _levels(levels: dict[str, float], zone: str | None) -> list[str]:
    if "kurtosis" not in levels:
        return []
    suffix, unit = ("_g", " g") if "rms_g" in levels else ("", "")
    overall = f"R.m.s. {levels[f'rms{suffix}']:.3g}{unit}, peak {levels[f'peak{suffix}']:.3g}{unit}"
    sentences = [f"{overall}, crest factor {levels['crest_factor']:.1f}, kurtosis {levels['kurtosis']:.1f}"]
    if "velocity_mm_s" in levels:
        where = f", zone {zone}" if zone else " (its zone needs --machine-class)"
        sentences.append(f"Velocity {levels['velocity_mm_s']:.1f} mm/s{where}")
    return sentences


def _print_table(rows: list[Row]) -> None:
    own = dict.fromkeys(title for row in rows for title in row.get("columns", ()))
    cells = (
        row | row["levels"] | {"faults": "+".join(each["fault"] for each in row["findings"])} for row in rows
    )
    write_table(sys.stdout, CSV_COLUMNS, list(own), cells)


def _pictures(listed: list["Listed | BadRow"], folder: Path | None) -> list[Path | None]:
    """Files that share a name are told apart by their place in the list."""
    from bearingtwin.files import slug

    if folder is None:
        return [None] * len(listed)
    names = [each.request.path.name if isinstance(each, Listed) else "" for each in listed]
    uses = Counter(name.casefold() for name in names)
    return [
        folder / f"{slug(name)}{f'.{number}' if uses[name.casefold()] > 1 else ''}.png"
        for number, name in enumerate(names, start=1)
    ]


def _drawn(title: str, result: "Diagnosis", picture: Path, force: bool) -> dict[str, str]:
    from bearingtwin.plots.evidence import evidence_figure
    from bearingtwin.plots.figure import save_for_user

    try:
        save_for_user(evidence_figure(title, result), picture, force)
    except BearingtwinError as error:
        return {"picture_error": str(error)}
    return {"picture": str(picture)}
