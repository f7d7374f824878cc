"""The recordings sheet: one row for each of a user's recordings, in CSV, TSV or xlsx."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bearingtwin.bearings import Bearing
from bearingtwin.data.formats.cells import decode
from bearingtwin.data.formats.excel import worksheets
from bearingtwin.data.formats.registry import explained, format_of
from bearingtwin.data.formats.table import Unreadable
from bearingtwin.data.labels import UNKNOWN, class_of
from bearingtwin.data.sheet_columns import QUANTITIES, column_of, misspelt, number_of
from bearingtwin.errors import BearingtwinError

MAX_BYTES = 20_000_000
MAX_ROWS = 100_000
_HEADER_WITHIN = 100  # rows
_BLANK = ("", "-", "n/a", "#n/a", "na", "nan", "null")

Cells = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Row:
    origin: str  # the sheet and the row's number, for messages
    file: str  # as the sheet gives it
    path: Path
    rpm: float
    rig: str | None = None
    label: str | None = None
    bearing: Bearing | None = None
    channel: str | None = None
    sample_rate_hz: float | None = None
    load: float | None = None
    fault_size: str | None = None
    bearing_id: str | None = None  # names the physical bearing
    series: str | None = None  # shared by files that are consecutive pieces of one recording


def read_sheet(path: Path, may_be_empty: bool = False) -> list[Row]:
    """The rows in order. Paths are relative to the sheet, and the files that they name are not opened."""
    path = Path(path)
    form = format_of(path).name
    with explained(path, "CSV, TSV or xlsx"):
        if path.stat().st_size > MAX_BYTES:
            raise Unreadable(f"it is past the limit of {MAX_BYTES:,} bytes for a sheet")
        if form not in ("text", "xlsx"):
            raise Unreadable(f"it is a {form} file, and a sheet is CSV, TSV or xlsx")
        cells, first, decimal_point = _find_table(path, form)
    if len(cells) - first > MAX_ROWS and sum(map(any, cells[first + 1 :])) > MAX_ROWS:
        raise BearingtwinError(f"{path} has more than the limit of {MAX_ROWS:,} rows")
    columns = _columns(path, cells[first])
    spellings: dict[tuple[str, str], str] = {}
    rows = []
    for number, row in enumerate(cells[first + 1 :], start=first + 2):
        row = [cell.strip(" \0").strip() for cell in row]
        if not any(row) or _is_remark(row, path.parent) or row == [cell.strip() for cell in cells[first]]:
            continue
        origin = f"{path}, row {number}"
        if any(row[len(cells[first]) :]):
            raise BearingtwinError(
                f"{origin} has more cells than the header. Put quotes around a value that holds the separator"
            )
        given = {
            name: row[i] for name, (i, _) in columns.items() if i < len(row) and row[i].lower() not in _BLANK
        }
        for name in given.keys() & {"bearing", "channel"}:  # pandas writes 6205.0 in a column with blanks
            given[name] = re.sub(r"^(\d+)[.,]0$", r"\1", given[name])
        for name in ("rig", "bearing_id", "series"):  # `Pump` and `pump` are one rig
            if name in given:
                text = tidy_name(given[name])
                given[name] = spellings.setdefault((name, text.casefold()), text)
        rows.append(
            _row(origin, path.parent, given, {n: unit for n, (_, unit) in columns.items()}, decimal_point)
        )
    if not rows and not may_be_empty:
        raise BearingtwinError(f"{path} lists no recordings yet. Add a row for each file")
    return rows


def tidy_name(text: str) -> str:
    """Names that look alike are alike."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _find_table(path: Path, form: str) -> tuple[Cells, int, bool]:
    """The cells, the row of the header, and whether a point is sure to be the decimal mark."""
    best: tuple[int, Cells, int, bool] = (0, [], 0, True)
    for cells, decimal_point in _readings(path, form):
        for number, row in enumerate(cells[:_HEADER_WITHIN]):
            known = {column_of(cell)[0] for cell in row[:200]} - {None}
            if "file" in known and len(known) > best[0]:
                best = (len(known), cells, number, decimal_point)
    if not best[0]:
        raise Unreadable("it has no header row with a column `file`")
    return best[1:]


def _readings(path: Path, form: str) -> Iterator[tuple[Cells, bool]]:
    """Each worksheet, or the text as each separator would split it."""
    if form == "xlsx":
        yield from ((cells, True) for cells in worksheets(path).values())
        return
    text = decode(path.read_bytes())[0]
    for separator in ",;\t|":
        lines = io.StringIO(text, newline=None)
        yield list(csv.reader(lines, delimiter=separator, skipinitialspace=True)), separator == ","


def _columns(path: Path, header: Sequence[str]) -> dict[str, tuple[int, str]]:
    """The position and unit of each. Columns with other titles are the user's notes."""
    columns: dict[str, tuple[int, str]] = {}
    for position, title in enumerate(header):
        name, unit = column_of(title)
        if name in columns:
            raise BearingtwinError(
                f"{path}: both {header[columns[name][0]]!r} and {title!r} give the {name}; rename one"
            )
        if name:
            columns[name] = (position, unit)
    for title in header:
        if not column_of(title)[0] and (near := misspelt(title)) and near not in columns:
            raise BearingtwinError(f"{path}: unknown column {title!r}; did you mean {near!r}?")
    if "rpm" not in columns:
        raise BearingtwinError(f"{path} has no column `rpm`, for the shaft's speed")
    return columns


def _is_remark(row: Sequence[str], folder: Path) -> bool:
    """A file's name may start with # too."""
    marked = row[0].startswith("# ") or (row[0].startswith("#") and not any(row[1:]))
    return marked and not os.path.isfile(folder / row[0])  # noqa: PTH113 (Path.is_file raises for long names)


def _row(origin: str, folder: Path, given: dict[str, str], units: dict[str, str], decimal_point: bool) -> Row:
    for name in ("file", "rpm"):
        if name not in given:
            raise BearingtwinError(f"{origin}: {name} is empty")
    if set(given["file"]) & {"\0", "\n"}:
        raise BearingtwinError(f"{origin}: {given['file'][:40]!r} is not a file name; is a quote left open?")
    numbers = {}
    for name in [name for name in given if name in QUANTITIES]:
        try:
            numbers[name] = number_of(name, given[name], units[name], decimal_point)
        except ValueError as error:
            raise BearingtwinError(f"{origin}: {name}: {error}") from None
    label, size = given.get("label", ""), given.get("fault_size")
    if size and units["fault_size"] and size[-1].isdigit():
        size = f"{size} {units['fault_size']}"
    return Row(
        origin,
        given["file"],
        _locate(folder, given["file"]),
        numbers["rpm"],
        rig=given.get("rig"),
        label=None if label.lower() in UNKNOWN else class_of(label),
        bearing=_bearing(origin, given.get("bearing"), numbers),
        channel=given.get("channel"),
        sample_rate_hz=numbers.get("sample_rate_hz"),
        load=numbers.get("load"),
        fault_size=size,
        bearing_id=given.get("bearing_id"),
        series=given.get("series"),
    )


def _locate(folder: Path, file: str) -> Path:
    """Windows writes backslashes, and macOS takes accents apart."""
    plain = os.path.expanduser(file.replace("\\", "/"))  # noqa: PTH111 (Path.expanduser raises for `~name`)
    spellings = [file, plain, *(unicodedata.normalize(form, plain) for form in ("NFC", "NFD"))]
    return folder / next((each for each in spellings if os.path.exists(folder / each)), plain)  # noqa: PTH110


def _bearing(origin: str, number: str | None, numbers: dict[str, float]) -> Bearing | None:
    """Dimensions win over a catalogue number, since makers build one number in different ways."""
    dimensions = {name: numbers[name] for name in Bearing.model_fields if name in numbers}
    if dimensions.keys() - {"contact_angle_deg"}:
        return Bearing.checked(dimensions, origin)
    if number is None:
        return None
    try:
        return Bearing.checked(Bearing.checked(number).model_dump() | dimensions)
    except BearingtwinError as error:
        raise BearingtwinError(
            f"{origin}: {error} (for another bearing, fill in balls, ball_diameter_mm and pitch_diameter_mm)"
        ) from None
