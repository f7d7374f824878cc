"""Delimited text, with or without a header. pyarrow parses the numbers, a few megabytes at a time."""

import io
import re
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from bearingtwin.data.formats.cells import NUMBER, Dialect, decode, find_dialect
from bearingtwin.data.formats.layout import GROUPED, MISSING, WHOLE, Layout, find_layout
from bearingtwin.data.formats.parquet import as_numpy, as_texts
from bearingtwin.data.formats.stamps import StampReader, is_stamp
from bearingtwin.data.formats.table import MAX_COLUMNS, Block, Blocks, Table, Unreadable

HEAD_BYTES = 2**18
HEAD_LINES = 2000
TIDIED_CHARACTERS = 2**17  # an irregular text is halved until it is this short, as tidying is slow
SHORT_CHARACTERS = 2**21  # such a text is parsed in one thread, and its numbers are kept
MAX_ROW_BYTES = 50_000_000  # of a file that holds each signal in a row
_SEVERAL = ". If another table starts there, save each in its own file"


def read_text(path: Path) -> list[Table]:
    """Read a table of numbers, whose signals stand in columns or in rows."""
    with path.open("rb") as file:
        start = file.read(HEAD_BYTES)
    # Only whole lines are decoded, as half a character would hide the encoding. UTF-16 needs an even count.
    whole = (start.rfind(b"\n") + 1) // 2 * 2 if len(start) == HEAD_BYTES else 0
    head, encoding = decode(start[:whole] if whole > HEAD_BYTES // 2 else start)
    if 50 * sum(map(head.rstrip("\0").count, "\0\1\2\3\4\5\6\7")) > len(head):
        raise Unreadable(
            "it is damaged, or is in none of the formats that bearingtwin reads. "
            "Export the time waveform as CSV, WAV, MAT, TDMS or UFF"
        )
    opened = partial(path.open, encoding=encoding, errors="replace")
    if not _in_rows(head):
        return [text_table(opened)]
    if path.stat().st_size > MAX_ROW_BYTES:
        raise Unreadable(f"a file with its signals in rows may hold {MAX_ROW_BYTES:,} bytes; use columns")
    with opened() as text:
        lines = text.read().lstrip("\ufeff").splitlines()
    dialect = find_dialect(lines)
    return [table_of_rows([dialect.cells(line) for line in lines])]


def table_of_rows(rows: Sequence[Sequence[str]]) -> Table:
    """Read cells that are already apart. A wide and short table has its signals in rows."""
    if max(map(len, rows), default=0) > max(MAX_COLUMNS, len(rows)):
        rows = list(zip_longest(*(row for row in rows if len(row) > MAX_COLUMNS), fillvalue=""))
    text = "\n".join(map("\t".join, rows))
    return text_table(partial(io.StringIO, text), Dialect("\t"))


def text_table(opened: Callable[[], TextIO], dialect: Dialect | None = None) -> Table:
    """Find the layout of a text. `opened` opens it at its start, for each reading."""
    with opened() as file:
        lines = file.read(HEAD_BYTES).lstrip("\ufeff").split("\n", HEAD_LINES)
        lines = lines[: min(HEAD_LINES, len(lines) - bool(file.read(1)))]
    layout = find_layout(lines, dialect or find_dialect(lines))
    usable, kept = list(layout.columns), dict[int, NDArray[Any]]()

    def blocks(columns: Sequence[int], rows: int) -> Blocks:
        return _blocks(opened, layout, [usable[column] for column in columns], 16 * rows, kept)

    return Table(list(layout.columns.values()), blocks)


def _in_rows(head: str) -> bool:
    """A line of that many numbers would fill one of the stretches that are looked at first."""
    if all("\n" in head[end - MAX_COLUMNS : end] for end in range(MAX_COLUMNS, len(head), MAX_COLUMNS)):
        return False
    return len(re.findall(r"\d[,;\t |]+[+-]?[\d.]", max(head.splitlines(), key=len))) > MAX_COLUMNS


def _blocks(
    opened: Callable[[], TextIO], layout: Layout, columns: list[int], size: int, kept: dict[int, NDArray[Any]]
) -> Blocks:
    """`kept` gets the columns of a short text when all are first read, so that it is parsed only once."""
    rows, known = 0, [[kept[column] for column in columns]] if kept and size >= SHORT_CHARACTERS else []
    for block in known or _parsed(opened, layout, columns, size, kept):
        rows += len(block[0])
        yield block
    if rows in layout.counts:
        raise Unreadable(
            f"a number on or below line {layout.first_line + 1} is the count of the lines that follow, and "
            "no sample. Delete such lines, or start each with a word, as in `Samples: 24000`"
        )


def _parsed(
    opened: Callable[[], TextIO], layout: Layout, columns: list[int], size: int, kept: dict[int, NDArray[Any]]
) -> Iterator[Block]:
    readers = {"text": as_texts, "number": as_numpy, "empty": as_numpy}
    converters = [readers.get(layout.kinds[column]) or StampReader().seconds for column in columns]
    for done, (chunk, at_end) in enumerate(_chunks(opened, layout, size)):
        before = partial(_lines_before, opened, layout, done, size)
        parts = [
            [convert(array) for convert, array in zip(converters, arrays, strict=True)]
            for arrays in _parts(chunk, layout, columns, at_end, before)
        ]
        if parts:
            block = parts[0] if len(parts) == 1 else [*map(np.concatenate, zip(*parts, strict=True))]
            if at_end and not done and len(chunk) <= SHORT_CHARACTERS and columns == [*layout.columns]:
                kept.update(zip(columns, block, strict=True))
            yield block


def _chunks(
    opened: Callable[[], TextIO], layout: Layout, size: int
) -> Generator[tuple[str, bool], None, None]:
    """Whole lines from the first of the numbers on, and whether they are the last."""
    with opened() as file:
        for _ in range(layout.first_line + bool(layout.first_row)):
            file.readline()
        start = layout.first_row
        while chunk := file.read(size):
            yield (start + chunk + file.readline(HEAD_BYTES)).lstrip("\ufeff"), len(chunk) < size
            start = ""


def _lines_before(opened: Callable[[], TextIO], layout: Layout, chunks: int, size: int) -> int:
    """Counted only for a message, since it would slow every read."""
    with closing(_chunks(opened, layout, size)) as earlier:
        return layout.first_line + sum(chunk.count("\n") for chunk, _ in islice(earlier, chunks))


def _parts(
    chunk: str, layout: Layout, columns: list[int], at_end: bool, before: Callable[[], int]
) -> Iterator[list[Any]]:
    """The arrays of each part of a chunk. `before` counts the file's lines above it."""
    plain = _single_spaced(chunk) if layout.dialect.separator == " " else chunk
    if (arrays := _parse(plain, layout, columns, tidied=False)) is not None:
        yield arrays
    elif len(chunk) > TIDIED_CHARACTERS and 0 < (half := chunk.find("\n", len(chunk) // 2) + 1) < len(chunk):
        yield from _parts(chunk[:half], layout, columns, False, before)
        yield from _parts(
            chunk[half:], layout, columns, at_end, lambda: before() + chunk.count("\n", 0, half)
        )
    elif tidy := _tidy(chunk, layout, columns, at_end, before):
        if (arrays := _parse(tidy, layout, columns, tidied=True)) is None:
            raise Unreadable("some of its numbers are malformed")
        yield arrays


def _single_spaced(text: str) -> str:
    text = text.replace("\t", " ")
    while "  " in text:
        text = text.replace("  ", " ")
    return text.replace("\n ", "\n").replace(" \n", "\n").strip(" ")


def _parse(text: str, layout: Layout, columns: list[int], tidied: bool) -> list[Any] | None:
    """Arrow's arrays, or None unless every line is regular. Whole numbers must stay whole until tidied."""
    import pyarrow as pa
    from pyarrow import csv

    def type_of(column: int) -> Any:
        if layout.kinds[column] in ("stamp", "text"):
            return pa.string()
        return pa.int64() if layout.marks[column] == WHOLE and not tidied else pa.float64()

    types = {f"f{column}": type_of(column) for column in columns}
    separator, mark = ("\t", ".") if tidied else (layout.dialect.separator, layout.decimal_mark)
    try:
        table = csv.read_csv(
            pa.BufferReader(f"{text}\n".encode() if text[-1:] != "\n" else text.encode()),
            csv.ReadOptions(autogenerate_column_names=True, use_threads=len(text) > SHORT_CHARACTERS),
            csv.ParseOptions(delimiter=separator, quote_char=False if tidied else '"'),
            csv.ConvertOptions(
                column_types=types,
                include_columns=list(types),
                decimal_point=mark,
                null_values=MISSING,
                strings_can_be_null=True,
            ),
        )
    except (pa.ArrowInvalid, pa.ArrowKeyError):
        return None
    arrays = [table[f"f{column}"].combine_chunks() for column in columns]
    if tidied:
        return arrays
    # An empty row is passed over, and a last line such as `Total` is no stamp.
    pairs = zip(columns, arrays, strict=True)
    worded = any(layout.kinds[c] == "stamp" and not is_stamp(array[-1].as_py() or "") for c, array in pairs)
    return None if arrays[0].null_count or worded else arrays


def _tidy(chunk: str, layout: Layout, columns: list[int], at_end: bool, before: Callable[[], int]) -> str:
    """The slow way, for text with empty rows, remarks, padding, ragged lines or a footer."""
    lines: list[str] = []
    words = ""  # they may follow the last sample, but may not stand between two
    numbers = [column for column in columns if layout.kinds[column] in ("number", "empty")]
    for number, line in enumerate(chunk.split("\n"), start=1):
        cells = layout.dialect.cells(line.strip("\x1a"))
        cells = [""] if line == '""' else cells  # how pandas writes NaN in a lone column
        remark = bool(cells) and cells[0].startswith(("# ", "% ", "//"))
        if not cells or (remark and layout.timed):  # without time, a remark may start another recording
            continue
        extra = not remark and any(map(NUMBER.fullmatch, cells[len(layout.kinds) :]))
        cells += [""] * (len(layout.kinds) - len(cells))
        bad = [cells[c] for c in numbers if not _is_sample(cells[c], layout.marks[c], layout.decimal_mark)]
        if remark or _is_worded(cells[0], layout.kinds[0]):
            words = words or f"line {before() + number} holds {cells[0][:30]!r}, where one sample should be"
            if not at_end:
                raise Unreadable(words + _SEVERAL)
        elif words:
            raise Unreadable(words + _SEVERAL)
        elif extra or bad:
            what = "more numbers than there are columns" if extra else repr(bad[0][:30])
            why = ", which could be a decimal or thousands; save the numbers plain"
            why = why if not extra and GROUPED.fullmatch(bad[0]) else ", where one sample should be"
            raise Unreadable(f"line {before() + number} holds {what}{why}")
        else:
            kept = [cell.replace("\t", " ") for cell in cells[: len(layout.kinds)]]
            for column in numbers:
                kept[column] = kept[column].replace(",", ".")
            lines.append("\t".join(kept) + "\t")
    return "\n".join(lines)


def _is_worded(cell: str, kind: str) -> bool:
    """Of a line's first cell."""
    if cell in MISSING:
        return False
    return not is_stamp(cell) if kind == "stamp" else kind == "number" and not NUMBER.fullmatch(cell)


def _is_sample(cell: str, mark: str, usual_mark: str) -> bool:
    """A mark that the column has not shown before may group thousands."""
    if cell in MISSING:
        return True
    if not NUMBER.fullmatch(cell):
        return False
    return not GROUPED.fullmatch(cell) or (mark or usual_mark) in cell
