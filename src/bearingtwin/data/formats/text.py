"""Delimited text, with or without a header. pyarrow parses the numbers, a few megabytes at a time."""

import io
import re
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from bearingtwin.data.formats.cells import NUMBER, STAMP, Dialect, decode, find_dialect
from bearingtwin.data.formats.layout import GROUPED, MISSING, WHOLE, Layout, find_layout
from bearingtwin.data.formats.parquet import as_numpy, as_texts
from bearingtwin.data.formats.table import MAX_COLUMNS, Blocks, Table, Unreadable
from bearingtwin.data.timing import DAY_S

HEAD_BYTES = 2**18
HEAD_LINES = 2000
MAX_ROW_BYTES = 50_000_000  # of a file that holds each signal in a row
_SEVERAL = ". If another table starts there, save each in its own file"


def read_text(path: Path) -> list[Table]:
    """Read a table of numbers, whose signals stand in columns or in rows."""
    with path.open("rb") as file:
        head, encoding = decode(file.read(HEAD_BYTES))
    if 50 * sum(map(head.rstrip("\0").count, "\0\1\2\3\4\5\6\7")) > len(head):
        raise Unreadable(
            "it is damaged, or is in none of the formats that bearingtwin reads. "
            "Export the time waveform as CSV, WAV, MAT, TDMS or UFF"
        )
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
    """Read cells that are already apart. A wide and short table has its signals in rows."""
    if max(map(len, rows), default=0) > max(MAX_COLUMNS, len(rows)):
        rows = list(zip_longest(*(row for row in rows if len(row) > MAX_COLUMNS), fillvalue=""))
    text = "\n".join(map("\t".join, rows))
    return text_table(partial(io.StringIO, text), Dialect("\t"))


def text_table(opened: Callable[[], TextIO], dialect: Dialect | None = None) -> Table:
    """Find the layout of a text. `opened` opens it at its start, for each reading."""
    with opened() as file:
        lines = file.read(HEAD_BYTES).lstrip("\ufeff").split("\n")
        lines = lines[: min(HEAD_LINES, len(lines) - bool(file.read(1)))]
    layout = find_layout(lines, dialect or find_dialect(lines))
    usable = list(layout.columns)

    def blocks(columns: Sequence[int], rows: int) -> Blocks:
        return _blocks(opened, layout, [usable[column] for column in columns], 16 * rows)

    return Table(list(layout.columns.values()), blocks)


def _in_rows(head: str) -> bool:
    return len(re.findall(r"\d[,;\t |]+[+-]?[\d.]", max(head.splitlines(), key=len))) > MAX_COLUMNS


def _blocks(opened: Callable[[], TextIO], layout: Layout, columns: list[int], size: int) -> Blocks:
    dates = {column: _Dates() for column in columns if layout.kinds[column] == "stamp"}
    rows = 0
    for done, (chunk, at_end) in enumerate(_chunks(opened, layout, size)):
        plain = _single_spaced(chunk) if layout.dialect.separator == " " else chunk
        arrays = _parse(plain, layout, columns, tidied=False)
        if arrays is None:
            tidy = _tidy(chunk, layout, columns, at_end, partial(_lines_before, opened, layout, done, size))
            if not tidy:
                continue
            if (arrays := _parse(tidy, layout, columns, tidied=True)) is None:
                raise Unreadable("some of its numbers are malformed")
        rows += len(arrays[0])
        yield [
            dates[column].seconds(array)
            if column in dates
            else (as_texts if layout.kinds[column] == "text" else as_numpy)(array)
            for column, array in zip(columns, arrays, strict=True)
        ]
    if rows in layout.counts:
        raise Unreadable(
            f"a number on or below line {layout.first_line + 1} is the count of the lines that follow, and "
            "no sample. Delete such lines, or start each with a word, as in `Samples: 24000`"
        )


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
            csv.ReadOptions(autogenerate_column_names=True),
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
    stamps = [
        array[-1].as_py()
        for column, array in zip(columns, arrays, strict=True)
        if layout.kinds[column] == "stamp"
    ]
    return (
        None if arrays[0].null_count or not all(re.search(STAMP, stamp or "") for stamp in stamps) else arrays
    )


class _Dates:
    """Turns the stamps of one column into seconds, block after block.

    Dates are written in too many ways to be read. It is enough to see that the date, AM or PM changes only as
    the clock passes twelve: any other change is a leap in time.
    """

    def __init__(self) -> None:
        self._last: Any = None
        self._leaps = 0

    def seconds(self, stamps: Any) -> NDArray[np.float64]:
        import pyarrow as pa
        from pyarrow import compute

        parts = compute.extract_regex(stamps, STAMP).flatten()
        hours, minutes, seconds = (
            as_numpy(compute.replace_substring(part, ",", ".").cast(pa.float64())) for part in parts
        )
        times = np.asarray(3600 * hours + 60 * minutes + seconds)
        ends = [self._last, *(_date_of(stamps[row].as_py()) for row in (0, -1))]
        self._last = ends[-1]
        if len(set(ends) - {None}) < 2:
            return np.asarray(times + self._leaps * 2 * DAY_S)
        dates = np.array([ends[0] or ends[1], *map(_date_of, stamps.to_pylist())], dtype=object)
        known = np.not_equal(dates, np.array(None))
        changes = (dates[1:] != dates[:-1]) & known[1:] & known[:-1] & (times % (DAY_S / 2) > 1)
        leaps = self._leaps + np.cumsum(changes)
        self._leaps = int(leaps[-1])
        return np.asarray(times + leaps * 2 * DAY_S)


def _date_of(stamp: str | None) -> str | None:
    """What stands before the time, and any AM or PM after it."""
    match = re.search(rf"{STAMP}(?P<half> ?[AaPp])?", stamp or "")
    return f"{match.string[: match.start()].strip()} {match['half']}" if match else None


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
            kept = [cells[c].replace("\t", " ") if c in columns else "" for c in range(len(layout.kinds))]
            for column in numbers:
                kept[column] = kept[column].replace(",", ".")
            lines.append("\t".join(kept) + "\t")
    return "\n".join(lines)


def _is_worded(cell: str, kind: str) -> bool:
    """Of a line's first cell."""
    if cell in MISSING:
        return False
    return not re.search(STAMP, cell) if kind == "stamp" else kind == "number" and not NUMBER.fullmatch(cell)


def _is_sample(cell: str, mark: str, usual_mark: str) -> bool:
    """A mark that the column has not shown before may group thousands."""
    if cell in MISSING:
        return True
    if not NUMBER.fullmatch(cell):
        return False
    return not GROUPED.fullmatch(cell) or (mark or usual_mark) in cell
