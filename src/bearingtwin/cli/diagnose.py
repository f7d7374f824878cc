"""Diagnose recordings of any bearing, with no labelled data."""

import argparse
import csv
import json
import os
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bearingtwin.cli.recording_options import Listed, add_recording_options, listed_requests
from bearingtwin.errors import BearingtwinError

if TYPE_CHECKING:
    from bearingtwin.data.sheet import BadRow
    from bearingtwin.twin.answers import Diagnosis

Row = dict[str, Any]
MOST_PROCESSES, FILES_A_PROCESS = 8, 4
CSV_COLUMNS = (
    *("file", "verdict", "confidence", "faults", "channel", "rpm", "speed_source", "seconds_analysed"),
    *("rms", "peak", "crest_factor", "kurtosis", "rms_g", "velocity_mm_s", "zone", "reason"),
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
    for row in _rows(
        [(each, picture, arguments.force) for each, picture in zip(listed, pictures, strict=True)]
    ):
        rows.append(row)
        if problem := row["reason"] if "error" in row else row.get("picture_error"):
            print(f"error: {problem}", file=sys.stderr)
        if not (arguments.json or arguments.csv or "error" in row):
            print(_line(row), flush=True)
    if arguments.json:
        print(json.dumps(rows, indent=2))
    if arguments.csv:
        _print_table(rows)
    return int(any("error" in row or "picture_error" in row for row in rows))


def _rows(jobs: list[tuple["Listed | BadRow", Path | None, bool]]) -> Iterator[Row]:
    """Many files are shared out among the processor's cores."""
    from threadpoolctl import threadpool_limits

    # The products here are small, and idle threads of the matrix library would spin between them.
    with threadpool_limits(1, "blas"):
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
        if (processes := min(cores, MOST_PROCESSES, len(jobs) // FILES_A_PROCESS)) < 2:
            yield from map(_row, jobs)
            return
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        pool = ProcessPoolExecutor(processes, get_context("fork"))
        try:
            yield from pool.map(_row, jobs, chunksize=2)
        finally:
            pool.shutdown(cancel_futures=True)


def _row(job: tuple["Listed | BadRow", Path | None, bool]) -> Row:
    from bearingtwin.twin.files import diagnose_file

    listed, picture, force = job
    if not isinstance(listed, Listed):
        return _failed(listed.file, None, str(listed))
    file, request = listed
    try:
        result, samples, sample_rate_hz, note = diagnose_file(request)
    except (BearingtwinError, OSError) as error:
        return _failed(
            file, request.rpm, str(error) if str(request.path) in str(error) else f"{file}: {error}"
        )
    row: Row = {
        "file": file,
        "verdict": result.verdict,
        "confidence": round(result.confidence, 3),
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
        "findings": [_rounded(asdict(each)) for each in result.findings],
        "traces": [_rounded(asdict(each)) for each in result.traces],
        "other_families": [_rounded(asdict(each)) for each in result.other_families],
        "levels": _rounded(result.levels),
        "zone": result.zone,
        "probabilities": {name: round(value, 3) for name, value in result.probabilities.items()},
    }
    if note:
        row["note"] = note
    if picture and result.spectrum:
        row |= _drawn(f"{request.path.name}, in channel {result.channel}", result, picture, force)
    return row


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _rounded(each) for name, each in value.items()}
    if isinstance(value, tuple):
        return [_rounded(each) for each in value]
    return float(f"{value:.5g}") if isinstance(value, float) else value


def _failed(file: str, rpm: float | None, message: str) -> Row:
    row = {"file": file, "verdict": "inconclusive", "confidence": 0.0, "rpm": rpm, "samples": None}
    return row | {"sample_rate": None, "reason": message, "findings": [], "levels": {}, "error": True}


def _line(row: Row) -> str:
    sure = f" (confidence {row['confidence']:.0%})" if row["confidence"] else ""
    note = f" ({row['note']})" if "note" in row else ""
    details = [row["reason"], f"The speed was {row['speed_source']}"]
    if others := row["other_families"]:
        listed = dict.fromkeys(f"{each['kind']} at {each['found_hz']:.1f} Hz" for each in others)
        details.append(f"Other families: {', '.join(listed)}")
    if row["zone"]:
        details.append(f"Velocity {row['levels']['velocity_mm_s']:.1f} mm/s, zone {row['zone']}")
    if row["bearing"]:
        details.append(f"Bearing: {row['bearing']}")
    verdict = f"{row['verdict']}{sure} at {row['rpm']:.0f} r/min"
    return f"{row['file']}: {verdict}, in channel {row['channel']}{note}: {'. '.join(details)}"


def _print_table(rows: list[Row]) -> None:
    writer = csv.DictWriter(sys.stdout, CSV_COLUMNS, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for row in rows:
        cells = row | row["levels"] | {"faults": "+".join(each["fault"] for each in row["findings"])}
        # A spreadsheet would run a name that starts like a formula.
        risky = [
            name for name, cell in cells.items() if isinstance(cell, str) and cell[:1] in tuple("=+-@\t\r")
        ]
        writer.writerow(cells | {name: f"'{cells[name]}" for name in risky})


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
