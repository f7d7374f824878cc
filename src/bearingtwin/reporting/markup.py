"""Turns the Markdown of summaries and tables into the report's paragraphs and tables."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from markdown_it import MarkdownIt
from markupsafe import Markup

# With raw HTML and links off, text in a table can only ever be text.
_MARKDOWN = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
# In letters: a printed page, the least that a column takes, its margins, and the longest word kept whole.
PAGE_LETTERS, NARROWEST, GAP, LONGEST_WORD = 100, 7, 1, 18
MOST_KEYS = 4  # columns that name a row
MOST_ROWS = 5000
_NUMBER = re.compile(r"(< )?[-+−]?\d([-+\d.,e ±%/]| to )*|–|no labels|")


class Cell(NamedTuple):
    """The plain text of one cell of a table."""

    text: str
    bold: bool = False

    @property
    def is_number(self) -> bool:
        """Whether it holds numbers, or stands for a missing one. A long run of digits is a name."""
        return bool(_NUMBER.fullmatch(self.text)) and self._longest_word <= LONGEST_WORD

    @property
    def is_long(self) -> bool:
        """Whether its text may be broken anywhere, in a column that is kept wide enough to read."""
        return len(self.text) > LONGEST_WORD and not self.is_number

    @property
    def letters(self) -> int:
        """The least width that it needs."""
        return LONGEST_WORD if self.is_long else self._longest_word

    @property
    def _longest_word(self) -> int:
        return max(map(len, self.text.split()), default=0)


class Table(NamedTuple):
    """A table of the page, with a remark to stand above it."""

    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    remark: str = ""


Block = Markup | Table


def blocks(text: str, titles: Mapping[str, str] | None = None) -> list[Block]:
    """Return the paragraphs and tables of `text`. A cell that `titles` knows gets those words."""
    found: list[Block] = []
    for is_table, group in groupby(text.splitlines(), key=lambda line: line.startswith("|")):
        if is_table:
            header, _, *lines = group
            rows = [_cells(line, titles or {}) for line in (header, *lines[:MOST_ROWS])]
            left_out = f"These are the first {MOST_ROWS:,} of {len(lines):,} rows." * (len(lines) > MOST_ROWS)
            found += fitted(Table(rows[0], rows[1:], left_out))
        else:
            html = _MARKDOWN.render("\n".join(group))
            found.append(Markup(re.sub(r"(</?h)(\d)>", lambda tag: f"{tag[1]}{int(tag[2]) + 1}>", html)))
    return found


def titled_parts(text: str, titles: Mapping[str, str]) -> Iterator[tuple[str, list[Block]]]:
    """Yield the heading and the blocks of each `##` section."""
    for part in re.split(r"^## ", text, flags=re.MULTILINE)[1:]:
        heading, _, body = part.partition("\n")
        yield _unescaped(heading), blocks(body, titles)


def table_of(header: Sequence[str], rows: Sequence[Sequence[object]]) -> Table:
    """Return plain values as a table."""
    return Table([*map(Cell, header)], [[Cell(str(value)) for value in row] for row in rows])


def fitted(table: Table) -> list[Table]:
    """Cut a table that is too wide to print into several, which each repeat the columns that name a row."""
    columns = list(zip(table.header, *table.rows, strict=True))
    widths = [max(NARROWEST, *(cell.letters for cell in set(column))) + GAP for column in columns]
    if sum(widths) <= PAGE_LETTERS:
        return [table]
    words = [
        n for n, column in enumerate(columns[:MOST_KEYS]) if not all(cell.is_number for cell in column[1:])
    ]
    keys = max(words, default=0) + 1
    if sum(widths[:keys]) > PAGE_LETTERS / 2:
        keys = min(keys, 2)
    count = -(-(len(columns) - keys) // ((PAGE_LETTERS - sum(widths[:keys])) // max(widths[keys:])))
    size, parts = -(-(len(columns) - keys) // count), []
    for start in range(keys, len(columns), size):
        header, *rows = ([*row[:keys], *row[start : start + size]] for row in (table.header, *table.rows))
        parts.append(Table(header, rows, table.remark if start == keys else "The same rows, continued."))
    return parts


def _cells(line: str, titles: Mapping[str, str]) -> list[Cell]:
    """A row as `formats.markdown` writes it. A full parser would take ten times as long."""
    cells = []
    for raw in map(str.strip, re.findall(r"((?:\\.|[^\\|])*)\|", line[1:])):
        bold = raw.startswith("**")
        text = _unescaped(raw[2:-2] if bold else raw)
        cells.append(Cell(titles.get(text, text), bold))
    return cells


def _unescaped(text: str) -> str:
    return re.sub(r"\\([^\w\s]|_)", r"\1", text) if "\\" in text else text
