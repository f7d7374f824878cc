"""Lists the files of each measuring point, from folders or a sheet. Quick to import, as job plans use it."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from bearingtwin.data.sheet import BadRow, Row, by_key, tidy_name
from bearingtwin.data.sheet_times import age_of, time_problem
from bearingtwin.recordings import column_key
from bearingtwin.twin.requests import Request, recordings_in, request_of, route_rows

# The titles of the sheet's columns, the most fitting first.
ASSET_TITLES = ("asset", "assetid", "assetname", "equipment")
POINT_TITLES = ("point", "measuringpoint", "measurementpoint", "pointid", "sensor", "position", "location")


class Visit(NamedTuple):
    """One file of one measuring point, and what the user says of it beside the signal."""

    asset: str  # the machine. If it is empty, the point stands alone
    point: str
    file: str  # as the user gave it
    time: datetime | None = None
    age: float | None = None  # what orders the files where there is no time, such as running hours
    load: float | None = None
    bearing_id: str | None = None  # a change of it starts a new baseline
    columns: Mapping[str, str] = {}  # the sheet's own


class RouteFile(NamedTuple):
    """A visit, and the request by which its file is examined."""

    visit: Visit
    request: Request


def files_in_folders(given: Sequence[str], options: Request, asset: str = "") -> list[RouteFile]:
    """Return each recording among files, folders and the folders within them. One folder is one point.

    Args:
        given: The files and folders. A file that comes twice is listed once.
        options: What holds for every file. Its path is not used.
        asset: The machine that all the points belong to, if they are on one.
    """
    files = {Path(file).absolute(): file for each in given for file in recordings_in(each, nested=True)}
    points: dict[Path, str] = {}
    listed = []
    for absolute, file in files.items():
        path = Path(file)
        point = points.setdefault(
            absolute.parent, str(path.parent) if path.parent.name else absolute.parent.name
        )
        listed.append(RouteFile(Visit(asset, point, file), options._replace(path=path)))
    return listed


def files_in_sheet(sheet: Path, options: Request, asset: str = "") -> tuple[list[RouteFile], list[BadRow]]:
    """Return the rows of a recordings sheet that can be read, and those that cannot.

    The column `asset` or `rig` names the machine. The column `point` names the point, or else `bearing_id`,
    the file's folder and `channel` do. Names that differ only in case or spaces are one.

    Args:
        sheet: In CSV, TSV or xlsx.
        options: They fill the empty cells of a row, and give the speed of a row that has none.
        asset: The machine of the rows that name none.
    """
    entries = route_rows(sheet, options)
    rows = [each for each in entries if isinstance(each, Row)]
    bad = [each for each in entries if isinstance(each, BadRow)]
    cells = [by_key(row.attributes) for row in rows]
    titles = {key for each in cells for key in each}
    asset_title, point_title = (
        next((key for key in keys if key in titles), "") for keys in (ASSET_TITLES, POINT_TITLES)
    )
    spellings: dict[str, str] = {}
    listed, seen = [], dict[tuple[object, ...], str]()
    for row, own in zip(rows, cells, strict=True):
        names = own.get(asset_title) or row.rig or asset, own.get(point_title) or _point(row, sheet)
        machine, point = (spellings.setdefault(_spelling(name), tidy_name(name)) for name in names)
        key = machine, point, row.path, row.channel
        if problem := "" if row.time else time_problem(own):
            bad.append(BadRow(row.origin, row.file, problem))
        elif asset_title and not machine:
            bad.append(BadRow(row.origin, row.file, f"{asset_title} is empty"))
        elif point_title and point_title not in own:
            bad.append(BadRow(row.origin, row.file, f"{point_title} is empty"))
        elif key in seen:
            bad.append(
                BadRow(row.origin, row.file, f"{row.file} is listed for this point already, in {seen[key]}")
            )
        else:
            seen[key] = row.origin.rpartition(", ")[2]
            named = (asset_title, point_title)
            kept = {title: cell for title, cell in row.attributes.items() if column_key(title) not in named}
            visit = Visit(machine, point, row.file, row.time, age_of(own), row.load, row.bearing_id, kept)
            listed.append(RouteFile(visit, request_of(row, options)))
    return listed, bad


def _spelling(name: str) -> str:
    return unicodedata.normalize("NFKC", tidy_name(name)).casefold().rstrip(".")


def _point(row: Row, sheet: Path) -> str:
    place = row.bearing_id or "/".join(re.split(r"[/\\]", row.file)[:-1]) or row.rig or Path(sheet).stem
    return f"{place}, {row.channel}" if row.channel else place
