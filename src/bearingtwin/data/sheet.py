"""The recordings sheet: one row for each of a user's recordings, in CSV, TSV or xlsx."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from bearingtwin.bearings import Bearing
from bearingtwin.data.formats.registry import explained
from bearingtwin.data.labels import UNKNOWN, class_of
from bearingtwin.data.sheet_columns import (
    QUANTITIES,
    column_of,
    misspelt,
    number_of,
    speeds_of,
    unit_of,
)
from bearingtwin.data.sheet_layout import Line, Listing, find_listings, locate
from bearingtwin.data.sheet_times import row_times
from bearingtwin.data.speeds import SpeedChannel, mean_rpm
from bearingtwin.designations import bearing_choices
from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import column_key

BAD_ROWS_SHOWN = 20
_BLANK = ("", "-", "n/a", "#n/a", "na", "nan", "null")
_ZERO = re.compile(r"[+-]?0+([.,]0*)? ?(1/min|[a-z/]*)", re.IGNORECASE)
_DIMENSIONS = set(Bearing.model_fields)
_NUMBERED = {"bearing", "channel", "tacho", "speed_channel"}  # columns of text that often hold a number


@dataclass(frozen=True)
class Row:
    """What a sheet, or the catalogue of a public data set, says of one recording."""

    origin: str  # the sheet and the row's number, for messages
    file: str  # as the sheet gives it
    path: Path
    # As given, or the mean of `rpm_range`, or else the mean that `speed` measures. On a `Route`, it is 0
    # for a stopped machine, and None where `speed` is still to be read.
    rpm: float | None
    rig: str | None = None
    label: str | None = None
    bearing: Bearing | None = None  # where its geometry is known
    channel: str | None = None  # one or several, as typed; `data.ingest.choose_several` finds them
    sample_rate_hz: float | None = None
    load: float | None = None
    fault_size: str | None = None
    bearing_id: str | None = None  # names the physical bearing
    series: str | None = None  # shared by files that are consecutive pieces of one recording
    unit: str | None = None  # of the signal, or the sensor's sensitivity
    time: datetime | None = None  # of the recording's start
    rpm_range: tuple[float, float] | None = None  # at the start and the end
    speed: SpeedChannel | None = None
    attributes: Mapping[str, str] = field(default_factory=dict, hash=False)  # the sheet's own columns
    designation: str | None = None  # such as 6309-2Z, which seldom settles the geometry


@dataclass(frozen=True)
class BadRow:
    """A row that cannot be read. As text, it is its origin and its problem."""

    origin: str
    file: str  # empty where the row names none
    problem: str

    def __str__(self) -> str:
        return f"{self.origin}: {self.problem}"


class Route(NamedTuple):
    """The speed of the rows that give none, in a sheet of files that are to be judged and not learnt from."""

    rpm: float | None = None
    speed: SpeedChannel | None = None


class _Context(NamedTuple):
    """What the rows of one table share."""

    folder: Path
    memory: Path | None
    route: Route | None
    units: Mapping[str, str] = {}  # that the titles give
    decimal_point: bool = False


def read_sheet(path: Path, may_be_empty: bool = False, memory: Path | None = None) -> list[Row]:
    """Read every row of a recordings sheet, or raise one error that names all rows that cannot be read."""
    entries = sheet_entries(path, may_be_empty, memory)
    if faults := [str(entry) for entry in entries if isinstance(entry, BadRow)]:
        if len(faults) > BAD_ROWS_SHOWN:
            faults[BAD_ROWS_SHOWN:] = [f"and {len(faults) - BAD_ROWS_SHOWN} more rows"]
        raise BearingtwinError("\n".join(faults))
    return [entry for entry in entries if isinstance(entry, Row)]


def sheet_entries(
    path: Path, may_be_empty: bool = False, memory: Path | None = None, route: Route | None = None
) -> list[Row | BadRow]:
    """Read the rows of every table and tab of a recordings sheet, in order, and go on after a bad one.

    Only a fault of the whole sheet or of a header raises an error. Paths are relative to the sheet. A file is
    opened only where its row leaves the speed to one of its channels. The folder `memory` keeps that speed.
    On a `route`, no file is opened, and a speed may be 0.
    """
    path = Path(path)
    with explained(path, "CSV, TSV or xlsx"):
        listings, strays = find_listings(path, needs_speed=not (route and any(route)))
    spellings: dict[tuple[str, str], str] = {}
    by_tab = len({listing.tab for listing in listings if listing.lines}) > 1
    own = [each for listing in listings for each in _own_cells(listing)]
    notes = zip(own, row_times([*map(by_key, own)]), strict=True)
    entries = [
        entry
        for listing in listings
        for entry in _entries(listing, notes, by_tab, spellings, _Context(path.parent, memory, route))
    ]
    listed = {entry.file for entry in entries}
    entries += [
        BadRow(origin, file, f"it lists {file}, but no header with the columns file and rpm stands above it")
        for origin, file in strays
        if file not in listed
    ]
    if not entries and not may_be_empty:
        raise BearingtwinError(f"{path} lists no recordings yet. Add a row for each file")
    return entries


def tidy_name(text: str) -> str:
    """Return a name with single spaces and composed accents, so that names that look alike are equal."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def by_key(cells: Mapping[str, str]) -> dict[str, str]:
    """Return a row's own cells by the `column_key` of each title."""
    return {column_key(title): text for title, text in cells.items()}


def _entries(
    listing: Listing,
    notes: Iterator[tuple[dict[str, str], datetime | None]],
    by_tab: bool,
    spellings: dict[tuple[str, str], str],
    context: _Context,
) -> Iterator[Row | BadRow]:
    """`notes` gives each row's own cells and time. With `by_tab`, the tab names the rig if no column does."""
    columns = _columns(listing.header)
    units = {name: unit for name, (_, unit) in columns.items()}
    context = context._replace(units=units, decimal_point=listing.decimal_point)
    positions = {name: position for name, (position, _) in columns.items()}
    for (origin, cells, problem), (own, time) in zip(listing.lines, notes, strict=False):
        given = _filled(cells, positions)
        if by_tab and listing.tab and "rig" not in columns:
            given["rig"] = listing.tab
        for name in given.keys() & _NUMBERED:  # pandas writes 6205.0 in a column with blanks
            given[name] = re.sub(r"^(\d+)[.,]0$", r"\1", given[name])
        if "bearing" in given:  # a spreadsheet may group its digits
            given["bearing"] = re.sub(r"^(\d\d?)[.,\s](\d{3})$", r"\1\2", given["bearing"])
        for name in given.keys() & {"rig", "bearing_id", "series"}:  # `Pump` and `pump` are one rig
            text = tidy_name(given[name])
            given[name] = spellings.setdefault((name, text.casefold()), text)
        if any(cells[len(listing.header.cells) :]):
            problem = "it has more cells than the header. Put quotes around a value that holds the separator"
        try:
            if problem:
                raise BearingtwinError(problem)
            yield _row(origin, given, own, time, context)
        except BearingtwinError as error:
            yield BadRow(origin, given.get("file", "").partition("\n")[0], "; ".join(str(error).splitlines()))


def _columns(header: Line) -> dict[str, tuple[int, str]]:
    """The position and unit of each. Columns with other titles are the user's own."""
    columns: dict[str, tuple[int, str]] = {}
    for position, title in enumerate(header.cells):
        name, unit = column_of(title)
        if name in columns:
            first = columns[name][0]
            raise BearingtwinError(
                f"{header.origin}: both {header.cells[first]!r} and {title!r} give the {name}, in columns "
                f"{first + 1} and {position + 1}. Rename one, or put two tables below each other"
            )
        if name:
            columns[name] = (position, unit)
    for title in header.cells:
        if not column_of(title)[0] and (near := misspelt(title)) and near not in columns:
            raise BearingtwinError(f"{header.origin}: unknown column {title!r}; did you mean {near!r}?")
    return columns


def _filled(cells: Sequence[str], positions: Mapping[str, int]) -> dict[str, str]:
    return {
        name: cells[i] for name, i in positions.items() if i < len(cells) and cells[i].lower() not in _BLANK
    }


def _own_cells(listing: Listing) -> list[dict[str, str]]:
    """Of each row, by their titles. A title that comes again gets its column's number."""
    positions: dict[str, int] = {}
    for position, title in enumerate(map(tidy_name, listing.header.cells)):
        if title and not column_of(title)[0]:
            positions[f"{title} {position + 1}" if title in positions else title] = position
    return [_filled(line.cells, positions) for line in listing.lines]


def _row(
    origin: str, given: dict[str, str], own: dict[str, str], time: datetime | None, context: _Context
) -> Row:
    folder, memory, route, units, decimal_point = context
    if "file" not in given:
        raise BearingtwinError("file is empty")
    if set(given["file"]) & {"\0", "\n"}:
        raise BearingtwinError(f"{given['file'][:40]!r} is not a file name; is a quote left open?")
    numbers, speeds = {}, list[float]()
    for name in [name for name in given if name in QUANTITIES]:
        try:
            if name == "rpm" and route and _ZERO.fullmatch(given[name]):
                speeds = [0.0]
            elif name == "rpm":
                speeds = speeds_of(given[name], units[name], decimal_point)
            else:
                numbers[name] = number_of(name, given[name], units[name], decimal_point)
        except ValueError as error:
            raise BearingtwinError(f"{name}: {error}") from None
    label, size = given.get("label", ""), given.get("fault_size")
    if size and units["fault_size"] and size[-1].isdigit():
        size = f"{size} {units['fault_size']}"
    spare_rpm, spare = route or Route()
    pulses = numbers.get("pulses_per_turn", (spare and spare.pulses_per_turn) or 1)
    path, speed = locate(folder, given["file"]), _speed_channel(given, pulses)
    if not (speeds or speed):
        if not (spare_rpm or spare):
            raise BearingtwinError("rpm is empty")
        speeds = [spare_rpm] if spare_rpm else []
        speed = spare and SpeedChannel(spare.channel, spare.pulses_per_turn and int(pulses))
    elif speed and not (speeds or route):
        speeds = [mean_rpm(path, speed, numbers.get("sample_rate_hz"), memory)]
    return Row(
        origin,
        given["file"],
        path,
        sum(speeds) / len(speeds) if speeds else None,
        rig=given.get("rig"),
        label=None if label.lower() in UNKNOWN else class_of(label),
        bearing=_bearing(
            given.get("bearing"), **{name: numbers[name] for name in _DIMENSIONS & numbers.keys()}
        ),
        designation=given.get("bearing"),
        channel=given.get("channel"),
        sample_rate_hz=numbers.get("sample_rate_hz"),
        load=numbers.get("load"),
        fault_size=size,
        bearing_id=given.get("bearing_id"),
        series=given.get("series"),
        unit=unit_of(by_key(own)),
        time=time,
        rpm_range=(speeds[0], speeds[1]) if len(speeds) > 1 else None,
        speed=speed,
        attributes=own,
    )


def _speed_channel(given: dict[str, str], pulses_per_turn: float) -> SpeedChannel | None:
    """A column `tacho` of yes and no is a note, and names no channel."""
    if not float(pulses_per_turn).is_integer():
        raise BearingtwinError(f"pulses_per_turn: {pulses_per_turn:g} is not a whole number")
    if given.get("tacho", "no").lower() in ("yes", "no", "true", "false", "none"):
        return SpeedChannel(given["speed_channel"], None) if "speed_channel" in given else None
    if "speed_channel" in given:
        raise BearingtwinError("fill in tacho or speed_channel, but not both")
    return SpeedChannel(given["tacho"], int(pulses_per_turn))


@lru_cache(1024)
def _bearing(number: str | None, **dimensions: float) -> Bearing | None:
    """Dimensions win over a catalogue number, since makers build one number in different ways."""
    if dimensions.keys() - {"contact_angle_deg"}:
        return Bearing.checked(dimensions)
    if number is None:
        return None
    choices = bearing_choices(number)
    return Bearing.checked(choices.bearings[0].model_dump() | dimensions) if choices.exact else None
