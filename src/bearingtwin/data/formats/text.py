"""Delimited text, with or without a header. pyarrow parses the numbers, a few megabytes at a time."""

import io
import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from bearingtwin.data.formats.cells import NUMBER, Dialect, decode, find_dialect
from bearingtwin.data.formats.layout import MISSING, STAMP, Layout, find_layout
from bearingtwin.data.formats.table import MAX_COLUMNS, Block, Blocks, Table, Unreadable

HEAD_BYTES = 2**18
HEAD_LINES = 2000
MAX_ROW_BYTES = 50_000_000  # of a file that holds each signal in a row


def read_text(path: Path) -> list[Table]:
    with path.open("rb") as file:
        head, encoding = decode(file.read(HEAD_BYTES))
    if 50 * sum(map(head.rstrip("\0").count, "\0\1\2\3\4\5\6\7")) > len(head):
        raise Unreadable("it is damaged, or is in none of the formats that bearingtwin reads")
    opened = partial(path.open, encoding=encoding, errors="replace")
    if max(map(len, head.splitlines()), default=0) < 2 * MAX_COLUMNS or not _in_rows(head):
        return [text_table(opened)]
    if path.stat().st_size > MAX_ROW_BYTES:
        raise Unreadable(f"a file with its signals in rows may hold {MAX_ROW_BYTES:,} bytes; use columns")
    with opened() as text:
        lines = text.read().lstrip("\ufeff").splitlines()
    dialect = find_dialect(lines)
    return [table_of_rows([dialect.cells(line) for line in lines])]


def table_of_rows(rows: Sequence[Sequence[str]]) -> Table:
    """For cells that are already apart. A wide and short table has its signals in rows."""
    if max(map(len, rows), default=0) > max(MAX_COLUMNS, len(rows)):
        rows = list(zip_longest(*(row for row in rows if len(row) > MAX_COLUMNS), fillvalue=""))
    text = "\n".join(map("\t".join, rows))
    return text_table(partial(io.StringIO, text), Dialect("\t"))


def text_table(opened: Callable[[], TextIO], dialect: Dialect | None = None) -> Table:
    with opened() as file:
        lines = file.read(HEAD_BYTES).lstrip("\ufeff").split("\n")
        lines = lines[: min(HEAD_LINES, len(lines) - bool(file.read(1)))]
    layout = find_layout(lines, dialect or find_dialect(lines))
    usable = [column for column, kind in enumerate(layout.kinds) if kind in ("number", "stamp")]

    def blocks(columns: Sequence[int], rows: int) -> Blocks:
        return _blocks(opened, layout, [usable[column] for column in columns], 16 * rows)

    return Table([layout.names[column] for column in usable], blocks, rate=layout.rate)


def _in_rows(head: str) -> bool:
    return len(re.findall(r"\d[,;\t |]+[+-]?[\d.]", max(head.splitlines(), key=len))) > MAX_COLUMNS


def _blocks(opened: Callable[[], TextIO], layout: Layout, columns: list[int], size: int) -> Blocks:
    with opened() as file:
        for _ in range(layout.first_line):
            file.readline()
        done = 0
        while chunk := file.read(size):
            chunk = (chunk + file.readline(HEAD_BYTES)).lstrip("\ufeff")
            plain = _single_spaced(chunk) if layout.dialect.separator == " " else chunk
            block = _parse(plain, layout, columns, layout.dialect.separator, layout.decimal_mark)
            if block is None or np.isnan(block[0]).any():
                at_end = len(chunk) < size
                tidy = _tidy(
                    chunk, layout, columns, at_end, partial(_lines_before, opened, layout, done, size)
                )
                block = _parse(tidy, layout, columns, "\t", ".") if tidy else [np.empty(0)] * len(columns)
            if block is None:
                raise Unreadable("some of its numbers are malformed")
            done += 1
            yield block


def _lines_before(opened: Callable[[], TextIO], layout: Layout, chunks: int, size: int) -> int:
    """Counted only for a message, since it would slow every read."""
    with opened() as file:
        for _ in range(layout.first_line):
            file.readline()
        counts = [(file.read(size) + file.readline(HEAD_BYTES)).count("\n") for _ in range(chunks)]
    return layout.first_line + sum(counts)


def _single_spaced(text: str) -> str:
    text = text.replace("\t", " ")
    while "  " in text:
        text = text.replace("  ", " ")
    return text.replace("\n ", "\n").replace(" \n", "\n").strip(" ")


def _parse(text: str, layout: Layout, columns: list[int], separator: str, mark: str) -> Block | None:
    """None unless every line is regular."""
    import pyarrow as pa
    from pyarrow import csv

    types = {f"f{c}": pa.string() if layout.kinds[c] == "stamp" else pa.float64() for c in columns}
    try:
        table = csv.read_csv(
            pa.BufferReader(f"{text}\n".encode() if text[-1:] != "\n" else text.encode()),
            csv.ReadOptions(autogenerate_column_names=True),
            csv.ParseOptions(delimiter=separator),
            csv.ConvertOptions(
                column_types=types, include_columns=list(types), decimal_point=mark, null_values=MISSING
            ),
        )
        return [_numbers(table[name]) for name in types]
    except (pa.ArrowInvalid, pa.ArrowKeyError):
        return None


def _numbers(column: Any) -> NDArray[np.float64]:
    """Time stamps become seconds of the day."""
    import pyarrow as pa

    from bearingtwin.data.formats.parquet import as_numpy

    if column.type != pa.string():
        return as_numpy(column.combine_chunks())
    from pyarrow import compute

    parts = compute.extract_regex(column, STAMP).combine_chunks().flatten()
    hours, minutes, seconds = (
        as_numpy(compute.replace_substring(part, ",", ".").cast(pa.float64())) for part in parts
    )
    return np.asarray(3600 * hours + 60 * minutes + seconds)


def _tidy(chunk: str, layout: Layout, columns: list[int], at_end: bool, before: Callable[[], int]) -> str:
    """The slow way, for text with empty rows, remarks, padding, ragged lines or a footer."""
    lines: list[str] = []
    fault = ""
    for number, line in enumerate(chunk.split("\n"), start=1):
        cells = layout.dialect.cells(line.strip("\x1a"))
        cells = [""] if line == '""' else cells  # how pandas writes NaN in a lone column
        if not cells or cells[0].startswith(("# ", "% ", "//")):
            continue
        extra = any(map(NUMBER.fullmatch, cells[len(layout.kinds) :]))
        cells += [""] * (len(layout.kinds) - len(cells))
        bad = [c for c in columns if layout.kinds[c] == "number" and not _is_number(cells[c])]
        worded = layout.kinds[0] == "number" and not _is_number(cells[0])
        if bad or worded or extra:
            what = "more numbers than there are columns" if extra else f"{cells[(bad or [0])[0]][:30]!r}"
            fault = fault or f"line {before() + number} holds {what}, where one sample should be"
            if extra or not at_end or not worded:
                raise Unreadable(fault)
        elif fault:  # words may follow the last sample, but may not stand between two
            raise Unreadable(fault)
        else:
            kept = [cells[c] if c in columns else "" for c in range(len(layout.kinds))]
            lines.append("\t".join(kept).replace(",", ".") + "\t")
    return "\n".join(lines)


def _is_number(cell: str) -> bool:
    return cell in MISSING or bool(NUMBER.fullmatch(cell))
