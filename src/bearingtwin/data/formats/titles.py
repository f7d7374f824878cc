"""What the lines above a text's numbers say about each column: its name, unit and rate."""

import re
from collections.abc import Sequence
from itertools import pairwise

from bearingtwin.data.formats.cells import NUMBER, Dialect
from bearingtwin.data.formats.headers import (
    ASIDE,
    Statement,
    axis_unit_of,
    header_cells,
    rates_for,
    statements_in,
    unit_of,
    unit_of_time,
)
from bearingtwin.data.formats.table import Column
from bearingtwin.data.units import is_condition, known_unit, time_unit

_TITLES_WITHIN = 6  # lines above the numbers


def stated_in(line: str, dialect: Dialect) -> list[Statement]:
    """Return what one line of a header states about the rate."""
    return list(statements_in(header_cells(line, dialect.separator)))


def columns_of(header: Sequence[str], kinds: Sequence[str], dialect: Dialect, mark: str) -> dict[int, Column]:
    """Describe each column by its position. An empty column counts only if a title promises a signal."""
    titles, units = _titles(header, kinds, dialect)
    lines = [header_cells(line, dialect.separator) for line in header]
    axis_unit = axis_unit_of(dict(pair for cells in lines for pair in pairwise(cells)))
    columns = {}
    for position, (kind, title, unit) in enumerate(zip(kinds, titles, units, strict=True)):
        if kind == "stamp":
            columns[position] = Column(title or "time", stamps=True)
        elif kind != "empty" or (title and not is_condition(title)):
            name = (title or unit or f"column {position + 1}") + (f" ({unit})" if title and unit else "")
            timed = unit if time_unit(unit) else unit_of_time(name, axis_unit)
            columns[position] = Column(name, unit=timed, text=kind == "text")
    numbers = [position for position, column in columns.items() if not column.text]
    statements = [statement for cells in lines for statement in statements_in(cells, mark, axis_unit)]
    rates = rates_for([columns[position].name for position in numbers], statements)
    shared = _shared_unit(lines)
    for position, rate in zip(numbers, rates, strict=True):
        column = columns[position]
        lacks_unit = not (column.stated_unit or is_condition(column.name) or "(" in column.name)
        columns[position] = column._replace(rate=rate, shared_unit=shared if lacks_unit else None)
    return columns


def _shared_unit(lines: Sequence[Sequence[str]]) -> str | None:
    """From a line such as `Y Axis Unit: g`."""
    units = {unit_of({cells[0]: cells[1]}) for cells in lines if len(cells) == 2} - {None}
    return known_unit(units.pop() or "") if len(units) == 1 else None


def _titles(header: Sequence[str], kinds: Sequence[str], dialect: Dialect) -> tuple[list[str], list[str]]:
    """From the last line that has a word for each column, with any line of units below it."""
    width = max(i for i, kind in enumerate(kinds) if kind == "number") + 1
    numbered, units = [""] * len(kinds), [""] * len(kinds)
    for line in header[::-1][:_TITLES_WITHIN]:
        cells = dialect.cells(line)
        if dialect.separator == " ":
            cells = re.findall(r"[^\s#%]+(?: [(\[][^)\]]*[)\]])?", " ".join(cells))
        padded = [cell.lstrip("#% ") for cell in [*cells, *[""] * len(kinds)][: len(kinds)]]
        if not any(re.search(r"\w", cell) for cell in cells) or stated_in(ASIDE.sub("", line), dialect):
            continue  # such as a ruled line
        if re.fullmatch(r"units?:?", padded[0], re.IGNORECASE) and len(cells) == width > 2:
            cells[0] = padded[0] = ""
        if not any(units) and all(map(_is_unit, cells)):
            units = [cell.strip("()[]") for cell in padded]
        elif len(cells) == width or (len(cells) > width and dialect.separator != " "):
            numbers = [cell for cell in cells if NUMBER.fullmatch(cell)]
            if not numbers:
                return padded, units
            if not any(numbered) and all(map(str.isdigit, numbers)) and len(set(numbers)) == len(numbers) > 1:
                numbered = padded
    return numbered, units


def _is_unit(cell: str) -> bool:
    """A lone `A`, `H` or `N` is rather a title."""
    known = known_unit(cell) not in (None, "A") or (time_unit(cell) and cell != "H")
    return bool(known or re.fullmatch(r"[(\[].*[)\]]|-|", cell))
