"""Where the tables of a recordings sheet are, and which of its rows list a recording."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from pathlib import Path
from typing import NamedTuple

from bearingtwin.data.formats.cells import decode
from bearingtwin.data.formats.excel import worksheets
from bearingtwin.data.formats.registry import format_of
from bearingtwin.data.formats.table import Unreadable
from bearingtwin.data.sheet_columns import QUANTITIES, SPEEDS, column_of

MAX_BYTES = 20_000_000
MAX_ROWS = 100_000
_HEADER_WITHIN = 100  # rows, which tell the separator of a text
_SUFFIX = r"\.(csv|tsv|txt|dat|asc|xlsx|mat|h5|hdf5|parquet|np[yz]|wav|flac|tdms|uff|unv|lvm)"
_DATA_FILE = re.compile(rf".{_SUFFIX}$", re.IGNORECASE)
_SWALLOWED_ROW = re.compile(rf"{_SUFFIX}\"?\s*[,;\t|]|[,;\t|][^\s,;|]+{_SUFFIX}$", re.I | re.M)


class Line(NamedTuple):
    """One row of a sheet, split into cells."""

    origin: str  # the sheet, its tab and the row's number, for messages
    cells: Sequence[str]
    problem: str | None = None  # why it cannot be read, where its place in the sheet tells already


@dataclass
class Listing:
    """One table of a sheet: a header, and the rows below it that list a recording."""

    header: Line
    tab: str | None  # None in a text
    decimal_point: bool  # a point is sure to be the decimal mark
    lines: list[Line] = field(default_factory=list)

    def file_of(self, line: Line) -> str:
        """Return a row's cell in the column `file`, or an empty text."""
        position = [column_of(title)[0] for title in self.header.cells].index("file")
        return "".join(line.cells[position : position + 1])


def find_listings(path: Path, needs_speed: bool = True) -> tuple[list[Listing], list[tuple[str, str]]]:
    """Return every table of every tab, and the origin and name of each file listed outside them.

    A table has a column `file`, and with `needs_speed` also one that gives the speed.
    """
    listings, outside = [], []
    tabs = _tabs(path)
    tops = [row for rows, _ in tabs.values() for row in rows[:_HEADER_WITHIN]]
    # A lone `Recording` may be a caption, so it makes a header only where there is no better one.
    lone = not needs_speed and not any("file" in _titled(row) for row in tops)
    for tab, (rows, decimal_point) in tabs.items():
        place = f"{path}, tab {tab}" if len(tabs) > 1 else str(path)
        listing = None
        for number, row in enumerate(rows, start=1):
            line = Line(f"{place}, row {number}", [cell.strip(" \0").strip() for cell in row])
            if not any(line.cells):
                continue
            if (columns := _titled(line.cells, lone)) and not (listing and _is_marked(line.cells)):
                _drop_titles(listing, path.parent)
                listing = None
                if "file" in columns and (columns & SPEEDS or not needs_speed):
                    listings.append(listing := Listing(line, tab, decimal_point))
            elif listing and not listing.lines and _holds_units(listing, line):
                pairs = zip_longest(listing.header.cells, line.cells, fillvalue="")
                titles = [
                    f"{title} ({unit})"
                    if (unit := cell.strip("[(-)]")) and not column_of(title)[1]
                    else title
                    for title, cell in pairs
                ]
                listing.header = listing.header._replace(cells=titles)
            elif listing:
                listing.lines.append(line)
            else:
                outside.append(line)
    if not listings:
        if any("file" in _known(row) for row in tops):
            raise Unreadable("it has no column `rpm`, for the shaft's speed")
        raise Unreadable("it has no header row with a column `file`")
    for listing in listings:
        listing.lines = list(_without_remarks(listing, path.parent))
    strays = [
        (line.origin, cell)
        for line in outside
        if not _is_marked(line.cells) and sum(map(bool, line.cells)) > 1
        for cell in line.cells
        if _names_file(cell, path.parent) and locate(path.parent, cell).name != path.name
    ]
    return listings, strays


def locate(folder: Path, file: str) -> Path:
    """Return the path that a cell means. Windows writes backslashes, and macOS takes accents apart.

    Names are sought in UTF-8 too, as a job with an ASCII locale could otherwise open none with an accent.
    """
    plain = os.path.expanduser(file.replace("\\", "/"))  # noqa: PTH111 (Path.expanduser raises for `~name`)
    spellings = dict.fromkeys([file, plain, *(unicodedata.normalize(form, plain) for form in ("NFC", "NFD"))])
    spellings |= dict.fromkeys(os.fsdecode(each.encode()) for each in spellings)
    if len(spellings) == 1:
        return folder / file
    return folder / next((each for each in spellings if os.path.exists(folder / each)), plain)  # noqa: PTH110


def _tabs(path: Path) -> dict[str | None, tuple[list[list[str]], bool]]:
    """The cells of each, and whether a point is sure to be the decimal mark."""
    form = format_of(path).name
    if path.stat().st_size > MAX_BYTES:
        raise Unreadable(f"it is past the limit of {MAX_BYTES:,} bytes for a sheet")
    if form not in ("text", "xlsx"):
        raise Unreadable(f"it is a {form} file, and a sheet is CSV, TSV or xlsx")
    tabs: dict[str | None, tuple[list[list[str]], bool]]
    if form == "xlsx":
        tabs = {name: (rows, True) for name, rows in worksheets(path).items()}
    else:
        text = decode(path.read_bytes())[0]

        def split(separator: str) -> Iterator[list[str]]:
            return csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)

        def titles(separator: str) -> tuple[int, int]:
            tops = ((_known(row), len(row)) for row in islice(split(separator), _HEADER_WITHIN))
            return max(((len(known), cells) for known, cells in tops if "file" in known), default=(0, 0))

        separator = max(",;\t|", key=titles)
        tabs = {None: (list(split(separator)), separator == ",")}
    if sum(any(row) for rows, _ in tabs.values() for row in rows) > MAX_ROWS + len(tabs):
        raise Unreadable(f"it has more than the limit of {MAX_ROWS:,} rows")
    return tabs


def _known(cells: Sequence[str]) -> set[str]:
    return {column for cell in cells[:200] if (column := column_of(cell)[0])}


def _titled(cells: Sequence[str], lone: bool = False) -> set[str]:
    """The columns that a row names, if it is a header. Another row may hold `machine` and `fault` too.

    A header names two or more, or with `lone` only `file`.
    """
    known = set() if any(map(_DATA_FILE.search, cells)) else _known(cells)
    if len(known) < 2 and not (lone and "file" in known):
        return set()
    return known if "file" in known or not any(cell[:1].isdigit() for cell in cells) else set()


def _holds_units(listing: Listing, line: Line) -> bool:
    """Whether the row below a header gives its columns' units, and no other than their titles do."""
    pairs = zip_longest(listing.header.cells, line.cells, fillvalue="")
    filled = [(title, cell) for title, cell in pairs if cell.strip("[(-)]")]
    return not listing.file_of(line) and all(
        column_of(title)[0] in {*QUANTITIES, "fault_size", None}
        and column_of(title)[1] in ("", cell.strip("[()]").casefold())
        and not re.match(r"#|\d(?!/)", cell)
        for title, cell in filled
    )


def _names_file(cell: str, folder: Path) -> bool:
    return bool(_DATA_FILE.search(cell)) or _exists(cell, folder)


def _exists(cell: str, folder: Path) -> bool:
    return os.path.isfile(locate(folder, cell))  # noqa: PTH113 (Path.is_file raises for long names)


def _drop_titles(listing: Listing | None, folder: Path) -> None:
    """Take from a table the rows that are the title of the next one: short, and naming no file."""
    while listing and listing.lines:
        last = listing.lines[-1]
        if sum(map(bool, last.cells)) > 2 or any(_names_file(cell, folder) for cell in last.cells):
            return
        if any(cell[:1].isdigit() for cell in last.cells) and listing.file_of(last):
            return
        listing.lines.pop()


def _is_marked(cells: Sequence[str]) -> bool:
    """Whether a row starts as a remark does. `#1` beside other cells is a number or a name."""
    first, *others = filter(None, cells)
    return first.startswith("# " if others else "#")


def _without_remarks(listing: Listing, folder: Path) -> Iterator[Line]:
    """`# ` starts a remark or switches a row off. It also starts a number, as in `# 1`, or a file's name."""
    header = listing.header.cells
    unmarked = {
        pair for line in listing.lines if not _is_marked(line.cells) for pair in enumerate(line.cells)
    }
    for line in listing.lines:
        if any(_SWALLOWED_ROW.search(cell.partition("\n")[2][:2000]) for cell in line.cells):
            yield line._replace(problem="one of its cells holds the next rows; is a quote left open?")
            continue
        if not _is_marked(line.cells):
            yield line
            continue
        position, first = next((i, cell) for i, cell in enumerate(line.cells) if cell)
        column = column_of(header[position])[0] if position < len(header) else None
        text, file = first[1:].strip(), listing.file_of(line)
        if column == "file":
            if _exists(file, folder) or (text.isdigit() and any(line.cells[position + 1 :])):
                yield line
        elif column in QUANTITIES or column == "bearing" or not file:
            continue
        elif text.isdigit():
            yield line
        elif _names_file(file, folder) and (position, text) not in unmarked:
            yield line._replace(
                problem=f"{first[:40]!r} could start a remark, yet the row lists {file}. "
                "Remove the # to use this recording, or else delete the row"
            )
