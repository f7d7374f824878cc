"""Where the numbers in a text start, and what the lines above them say."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bearingtwin.data.formats.cells import NUMBER, Dialect
from bearingtwin.data.formats.table import Unreadable
from bearingtwin.data.rates import Rate, stated_rate, time_unit

STAMP = r"(?P<h>\d{1,2}):(?P<m>\d\d):(?P<s>\d\d(?:[.,]\d+)?)"
MISSING = ("", "NA", "N/A", "n/a", "#N/A", "null", "NULL", "None", "-")
_UNIT = re.compile(r"[(\[].*[)\]]|m?[gv]|volts?|m?m/s.{0,2}|pa|n|rpm|hz|°c|-|", re.IGNORECASE)
# Cells that stand for a sample, but cannot be read as one. They must give an error, and not pass for words.
_DAMAGED = re.compile(r"#[A-Z/0]+[!?]|\([\d.,]+\)|[\d.,]+-|[+－-]?\d[\d.,．]*")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    decimal_mark: str
    first_line: int  # of the numbers, from 0
    kinds: Sequence[str]  # of each column: number, stamp (a time of day), text or empty
    names: Sequence[str]
    rate: Rate | None


def find_layout(lines: Sequence[str], dialect: Dialect) -> Layout:
    rows = [(number, cells) for number, line in enumerate(lines) if (cells := dialect.cells(line))]
    numeric = [cells for _, cells in rows if any(map(NUMBER.fullmatch, cells))]
    if not (body := numeric[len(numeric) // 2 :][:400]):
        raise Unreadable("it holds no column of numbers")
    kinds = [_column_kind([row[i] for row in body if i < len(row)]) for i in range(max(map(len, body)))]
    if "number" not in kinds:
        raise Unreadable("it holds no column of numbers")
    width = Counter(map(len, body)).most_common(1)[0][0]
    for first in range(len(rows)):
        run = [cells for _, cells in rows[first : first + 3]]
        if len(run[0]) >= width and _starts_numbers(run, kinds):
            break
    else:
        raise Unreadable("its lines do not hold the same columns")
    header = [cells for _, cells in rows[:first]]
    numbers = [[row[i] for row in body if i < len(row)] for i, kind in enumerate(kinds) if kind == "number"]
    return Layout(
        dialect,
        _decimal_mark(numbers),
        rows[first][0],
        kinds,
        _names(header, kinds, dialect),
        stated_rate(["\t".join(cells) if dialect.separator != " " else " ".join(cells) for cells in header]),
    )


def _kind(cell: str) -> str:
    if NUMBER.fullmatch(cell) or _DAMAGED.fullmatch(cell):
        return "number"
    return "empty" if cell in MISSING else "stamp" if re.search(STAMP, cell) else "text"


def _column_kind(cells: Sequence[str]) -> str:
    counts = Counter(map(_kind, cells))
    del counts["empty"]
    kind = counts.most_common(1)[0][0] if counts else "empty"
    if kind != "stamp" and any(re.fullmatch(r"[+-]?\d{1,3}([., ']\d{3})+[.,]\d+", cell) for cell in cells):
        raise Unreadable(f"numbers such as {max(cells, key=len)[:30]!r} group their digits; save them plain")
    return kind


def _fits(cells: Sequence[str], kinds: Sequence[str]) -> bool:
    pairs = list(zip(map(_kind, cells), kinds, strict=False))
    return ("number", "number") in pairs and all(
        found in (kind, "empty") or kind == "text" for found, kind in pairs
    )


def _starts_numbers(run: Sequence[Sequence[str]], kinds: Sequence[str]) -> bool:
    """One line of numbers does not end a header: it may be a count, or the channels' gains."""
    wordless = all(any(_kind(cell) == "number" for cell in cells) for cells in run)
    keyed = any(stated_rate(["\t".join(cells)]) for cells in run)
    return _fits(run[0], kinds) and wordless and not keyed and not _numbers_columns(run)


def _numbers_columns(run: Sequence[Sequence[str]]) -> bool:
    """Whether the first row only numbers the columns, as pandas does with unnamed ones."""
    cells = list(run[0][1:] if run[0][0] == "" else run[0])
    counts = any(cells == [str(start + i) for i in range(len(cells))] for start in (0, 1))
    return counts and len(run[0]) > 1 and not all(cell.lstrip("-").isdigit() for cell in run[-1])


def _decimal_mark(columns: Sequence[Sequence[str]]) -> str:
    for cells in columns:
        marked = [cell for cell in cells if "." in cell or "," in cell]
        hundreds = any(re.fullmatch(r"[+-]?\d{3}", cell) for cell in cells)
        if (
            marked
            and hundreds
            and all(map(_GROUPED.fullmatch, marked))
            and 20 * len(marked) < 19 * len(cells)
        ):
            raise Unreadable(f"{marked[0]!r} could be a decimal or thousands; save the numbers plain")
    text = "".join(cell for cells in columns for cell in cells)
    return "," if text.count(",") > text.count(".") else "."


def _names(header: Sequence[Sequence[str]], kinds: Sequence[str], dialect: Dialect) -> list[str]:
    """From the last line of the header that has a word for each column, with any line of units below it."""
    width = max(i for i, kind in enumerate(kinds) if kind == "number") + 1
    names, units = [""] * len(kinds), [""] * len(kinds)
    for cells in header[::-1][:4]:
        if dialect.separator == " ":
            cells = re.findall(r"[^\s#%]+(?: [(\[][^)\]]*[)\]])?", " ".join(cells))
        padded = [cell.lstrip("#% ") for cell in [*cells, *names][: len(kinds)]]
        if not any(re.search(r"\w", cell) for cell in cells):
            continue  # a ruled line
        if not any(units) and all(_UNIT.fullmatch(cell) or time_unit(cell.casefold()) for cell in cells):
            units = [cell.strip("()[]") for cell in padded]
            continue
        fitting = len(cells) == width if dialect.separator == " " else len(cells) >= width
        if fitting and not any(map(NUMBER.fullmatch, cells)) and not stated_rate(["\t".join(cells)]):
            names = padded
            break
    if not any(names):
        names, units = units, names
    names = [name or ("time" if kind == "stamp" else "") for name, kind in zip(names, kinds, strict=True)]
    units = ["s" if kind == "stamp" else unit for unit, kind in zip(units, kinds, strict=True)]
    return [
        (name or f"column {i + 1}") + (f" ({unit})" if unit else "")
        for i, (name, unit) in enumerate(zip(names, units, strict=True))
    ]
