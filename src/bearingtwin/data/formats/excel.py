"""Workbooks: xlsx, xlsb, xls and ods. Each worksheet is read as the text of its cells would be."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from bearingtwin.data.formats.archives import members_of
from bearingtwin.data.formats.headers import LONG
from bearingtwin.data.formats.table import Table, Unreadable, unread_table
from bearingtwin.data.formats.text import table_of_rows

MAX_UNPACKED_BYTES = 1_000_000_000


def read_excel(path: Path) -> list[Table]:
    """Read every worksheet. One that holds too few numbers for a signal is taken for notes."""
    tables, faults = [], []
    for name, rows in worksheets(path).items():
        try:
            tables.append(replace(table_of_rows(rows), place=f"{name}/"))
        except Unreadable as fault:
            faults.append(fault)
            if sum(bool(re.match(r"[+-]?\d", cell)) for row in rows[:1000] for cell in row) >= LONG:
                tables.append(unread_table(name, f"in the worksheet {name}, {fault}"))
    if faults and not tables:
        raise faults[0]
    return tables if len(tables) != 1 else [replace(tables[0], place="")]


def worksheets(path: Path) -> dict[str, list[list[str]]]:
    """Return the cells of each worksheet as text. Formulas give the value that was last saved."""
    from python_calamine import CalamineWorkbook

    with path.open("rb") as file:
        zipped = file.read(2) == b"PK"
    members = members_of(path, MAX_UNPACKED_BYTES) if zipped else []
    if zipped and not any(name.startswith(("xl/", "content.xml")) for name in members):
        raise Unreadable("it is a zip archive, but no workbook. Unpack it, and name the files in it")
    merged = not {"content.xml", "xl/workbook.bin"} & set(members)  # calamine finds none in ods and xlsb
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        return {
            name: _cells(book.get_sheet_by_name(name, load_merged_cells=merged), merged)
            for name in book.sheet_names
        }


def _cells(sheet: Any, merged: bool) -> list[list[str]]:
    """A cell that is merged over several rows stands in each of them."""
    rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (top, column), (bottom, _) in (merged and sheet.merged_cell_ranges) or ():
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
    return rows


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return re.sub(r"[\t\r\n]+", " ", str(cell)).strip()
