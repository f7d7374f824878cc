"""Where the numbers in a text start, and how each column writes them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import filterfalse, pairwise
from operator import itemgetter

from bearingtwin.data.formats.cells import NUMBER, Dialect
from bearingtwin.data.formats.headers import LONG
from bearingtwin.data.formats.stamps import hold_samples, is_stamp, unit_of_stamps
from bearingtwin.data.formats.table import Column, Unreadable
from bearingtwin.data.formats.titles import columns_of, stated_in

MISSING = ("", "NA", "N/A", "n/a", "#N/A", "null", "NULL", "None", "-")
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # or a number with three decimals
WHOLE = "whole"  # in place of the decimal mark of a column that has none
# Cells that stand for a sample, but cannot be read as one. They must give an error, and not pass for words.
_DAMAGED = re.compile(r"#[A-Z/0]+[!?]|\([\d.,]+\)|[\d.,]+-|[+－-]?\d[\d.,．]*")
_WITH_UNIT = re.compile(r"[+-]?\d+[.,]\d+ ?[^\W\d][\w/^²]{0,5}")
_LARGE_AND_WHOLE = re.compile(r"[1-9]\d{2,}([.,]0*)?|[1-9][.,]\d{0,4}0*[eE]\+?0*[2-7]")
_BARE_LINES = 3  # of counts or rates that may stand above the samples, with no word beside them

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Layout:
    """How a text is laid out, as its first lines show."""

    dialect: Dialect
    first_line: int  # of the numbers, from 0
    kinds: Sequence[str]  # of each column: number, stamp (a time of day), text or empty
    marks: Sequence[str]  # of each column: its decimal mark, WHOLE, or nothing where it has shown only zeros
    columns: Mapping[int, Column]  # by position
    timed: bool  # a time or counter column shows whether the rows are one recording
    first_row: str  # in place of the first line of numbers, where that has further fields; else empty
    counts: frozenset[int]  # numbers of rows that would show a first line to be their count

    @property
    def decimal_mark(self) -> str:
        """The mark that most columns have."""
        return _usual_mark(self.marks)


def find_layout(lines: Sequence[str], dialect: Dialect) -> Layout:
    """Find the table in the first lines of a text.

    Raises:
        Unreadable: if there is none, or its numbers could be read in two ways.
    """
    rows, is_number = [row for row in enumerate(dialect.rows(lines)) if row[1]], NUMBER.fullmatch
    numeric = [row for row in rows if is_number(row[1][0]) or any(map(is_number, row[1]))]
    if not (middle := numeric[len(numeric) // 2 :][:400]):
        raise Unreadable("it holds no column of numbers")
    body = [cells for _, cells in middle]
    fields = min(_fields(lines[number], dialect) for number, _ in middle)
    kinds = [_column_kind(_column(body, i)) for i in range(max(fields, *map(len, body)))]
    if "number" not in kinds:
        raise Unreadable("it holds no column of numbers")
    width = Counter(map(len, body)).most_common(1)[0][0]
    first = _first_row(rows, lines, dialect, kinds, width)
    number, cells = rows[first]
    if sum(all(_kind(cell) != "text" for cell in cells) for _, cells in rows[:first]) >= LONG // 2:
        raise Unreadable(
            f"a table with other columns stands above line {number + 1}. Save each in its own file"
        )
    samples = [cells for _, cells in rows[first:]]
    marks = [_mark(_column(samples, i)) if kind == "number" else "" for i, kind in enumerate(kinds)]
    _check_marks(samples, marks)
    _check_first_rows(rows[first:], kinds)
    header = [lines[number] for number, _ in rows[:first]]
    known_mark = _usual_mark(marks) if {".", ","} & set(marks) else ""
    columns = {
        position: column._replace(unit=unit_of_stamps(_column(body, position))) if column.stamps else column
        for position, column in columns_of(header, kinds, dialect, known_mark).items()
    }
    # Some loggers add their settings to the first sample's line. Its time shows that it is a sample.
    further = (
        len(cells) > len(kinds)
        and _steps_on(samples)
        and len(cells) - len(kinds) > (dialect.separator == ",")
    )
    return Layout(
        dialect,
        number,
        kinds,
        marks,
        columns,
        "stamp" in kinds or _ascends(body),
        dialect.separator.join(cells[: len(kinds)]) + "\n" if further else "",
        _counts(samples) if width <= 2 else frozenset(),
    )


def _first_row(
    rows: Sequence[tuple[int, Sequence[str]]],
    lines: Sequence[str],
    dialect: Dialect,
    kinds: Sequence[str],
    width: int,
) -> int:
    """The position of the first sample among the rows that are not empty."""
    for first, (number, cells) in enumerate(rows):
        run = rows[first : first + 3]
        full = len(cells) >= width or (len(cells) > 1 and _fields(lines[number], dialect) >= width)
        if (
            full
            and _starts_numbers([row for _, row in run], kinds)
            and not any(stated_in(lines[n], dialect) for n, _ in run)
        ):
            break
    else:
        raise Unreadable("its lines do not hold the same columns")
    # A first sample that is empty or damaged must not pass for a line of the header.
    around = [row for _, row in rows[max(first - 2, 0) : first + 2]]
    if first > 1 and not any(map(NUMBER.fullmatch, around[0])) and len(around[0]) >= width > 1:
        damaged = around[1]
        worded = [cell for cell in damaged if not NUMBER.fullmatch(cell)]
        numeric = 0 < len(worded) < len(damaged) and all(re.search(r"\d[.,]\d", cell) for cell in worded)
        if _steps_on(around[1:]) or (numeric and len(damaged) == width):
            return first - 1
    return first


def _column(rows: Rows, position: int) -> list[str]:
    try:
        return [*map(itemgetter(position), rows)]
    except IndexError:
        return [row[position] for row in rows if position < len(row)]


def _fields(line: str, dialect: Dialect) -> int:
    """With the empty ones at the end."""
    return 0 if dialect.separator == " " or '"' in line else line.count(dialect.separator) + 1


def _values(cells: Iterable[str]) -> list[float]:
    return [float(cell.replace(",", ".")) for cell in filter(NUMBER.fullmatch, cells)]


def _kind(cell: str) -> str:
    if NUMBER.fullmatch(cell) or _DAMAGED.fullmatch(cell):
        return "number"
    return "empty" if cell in MISSING else "stamp" if is_stamp(cell) else "text"


def _column_kind(cells: Sequence[str]) -> str:
    if cells and all(map(NUMBER.fullmatch, set(cells))):
        return "number"
    counts = Counter(map(_kind, cells))
    del counts["empty"]
    kind = counts.most_common(1)[0][0] if counts else "empty"
    if kind == "number" and all(re.fullmatch(r"\d\d?\.\d\d?\.\d\d(\d\d)?", cell) for cell in cells):
        return "text"  # a date
    if kind == "text" and len(measured := set(filter(_WITH_UNIT.fullmatch, cells))) > LONG // 2:
        raise Unreadable(f"numbers such as {min(measured)!r} carry a unit; move it into the column's title")
    if kind == "stamp" and hold_samples(cells):
        raise Unreadable(
            f"cells such as {cells[0][:40]!r} hold both a time and a sample. Put a separator between them"
        )
    if kind != "stamp" and any(re.fullmatch(r"[+-]?\d{1,3}([., ']\d{3})+[.,]\d+", cell) for cell in cells):
        raise Unreadable(f"numbers such as {max(cells, key=len)[:30]!r} group their digits; save them plain")
    return kind


def _fits(cells: Sequence[str], kinds: Sequence[str]) -> bool:
    pairs = list(zip(map(_kind, cells), kinds, strict=False))
    return ("number", "number") in pairs and all(
        found in (kind, "empty") or kind == "text" or (found, kind) == ("number", "empty")
        for found, kind in pairs
    )


def _starts_numbers(run: Rows, kinds: Sequence[str]) -> bool:
    """One line of numbers does not end a header: it may be a count, or the channels' gains."""
    wordless = all(any(_kind(cell) == "number" for cell in cells) for cells in run)
    return _fits(run[0], kinds) and wordless and not _numbers_columns(run)


def _numbers_columns(run: Rows) -> bool:
    """Whether the first row only numbers the columns, as pandas does with unnamed ones."""
    cells = list(run[0][1:] if run[0][0] == "" else run[0])
    counts = any(cells == [str(start + i) for i in range(len(cells))] for start in (0, 1))
    decimals = not all(cell.lstrip("-").isdigit() for cell in run[-1])
    return counts and len(run[0]) > 1 and decimals and not _steps_on(run)


def _steps_on(rows: Rows) -> bool:
    """Whether the first row's first cell is one even step before the next two."""
    times = _values(_column(rows[:3], 0))
    return len(times) == 3 and abs(times[2] - 2 * times[1] + times[0]) < 0.1 * (times[2] - times[1])


def _ascends(body: Rows) -> bool:
    times = _values(_column(body, 0))
    return len(times) > 2 and times[-1] > times[0] and all(a <= b for a, b in pairwise(times))


def _mark(cells: Sequence[str]) -> str:
    text = "".join(filterfalse(set(MISSING).__contains__, cells))
    if "." in text or "," in text:
        return "," if text.count(",") > text.count(".") else "."
    return WHOLE if re.search("[1-9]", text) and not re.search("[a-z]", text, re.IGNORECASE) else ""


def _usual_mark(marks: Sequence[str]) -> str:
    return "," if marks.count(",") > marks.count(".") else "."


def _check_marks(rows: Rows, marks: Sequence[str]) -> None:
    """A mark that is always followed by three digits may group thousands, if anything else hints at it."""
    for position, mark in enumerate(marks):
        if mark not in (".", ","):
            continue
        cells = _column(rows, position)
        if all(GROUPED.fullmatch(cell) for cell in cells if mark in cell):
            hundreds = any(re.fullmatch(r"[+-]?\d{3}", cell) for cell in cells)
            if hundreds or {".", ","} <= set(marks):
                marked = next(cell for cell in cells if mark in cell)
                raise Unreadable(f"{marked!r} could be a decimal or thousands; save the numbers plain")


def _check_first_rows(rows: Sequence[tuple[int, Sequence[str]]], kinds: Sequence[str]) -> None:
    """A bare count or rate above the samples gives itself away by its size."""
    rest = [cells for _, cells in rows[_BARE_LINES:]]
    peak = cache(lambda position: max(map(abs, _values({*_column(rest, position)})), default=0))
    for number, cells in rows[:_BARE_LINES] if len(rest) >= LONG // 2 else ():
        for position, cell in enumerate(cells[: len(kinds)]):
            if _LARGE_AND_WHOLE.fullmatch(cell) and 0 < 3 * peak(position) < _values([cell])[0]:
                raise Unreadable(
                    f"line {number + 1} holds {cell}, which looks like a count or a rate, and not like a "
                    "sample. Delete such lines, or start each with a word, as in `Sample rate: 12000`"
                )


def _counts(rows: Rows) -> frozenset[int]:
    return frozenset(
        int(cell) + above
        for line, cells in enumerate(rows[: _BARE_LINES - 1])
        for cell in cells
        if re.fullmatch(r"[1-9]\d{2,9}", cell, re.ASCII)
        for above in range(line + 1, _BARE_LINES + 1)
    )
