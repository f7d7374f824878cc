"""Results as the commands print them, for programs and spreadsheets to read."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TextIO

_SIGNED_NUMBER = re.compile(r"[-+](\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")


def rounded(value: Any) -> Any:
    """Return a value, or a dictionary or tuple of them, with five digits to each number."""
    if isinstance(value, dict):
        return {name: rounded(each) for name, each in value.items()}
    if isinstance(value, tuple):
        return [rounded(each) for each in value]
    return float(f"{value:.5g}") if isinstance(value, float) else value


def inert(cell: Any) -> Any:
    """Return a cell that a spreadsheet will not run: text that starts like a formula gets an apostrophe."""
    if not (isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r"))):
        return cell
    return cell if _SIGNED_NUMBER.fullmatch(cell) else f"'{cell}"


def write_table(
    file: TextIO, titles: Sequence[str], own: Sequence[str], rows: Iterable[Mapping[str, Any]]
) -> None:
    """Write rows as CSV: the cells `titles`, and then the cells `own` of each row's `columns`.

    Those are the columns of a user's sheet. One whose title is taken is called `sheet TITLE`.
    """
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow([*titles, *(inert(f"sheet {title}" if title in titles else title) for title in own)])
    for row in rows:
        writer.writerow(map(inert, [*map(row.get, titles), *map(row.get("columns", {}).get, own)]))
