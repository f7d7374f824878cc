"""Splits lines of text into cells, and finds the separator that does so."""

import csv
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from charset_normalizer import from_bytes

from bearingtwin.data.formats.table import Unreadable

NUMBER = re.compile(r"[+-]?(?:(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?|nan|inf(?:inity)?)", re.I | re.ASCII)
# What Excel, Notepad and instruments write. Other code pages cannot be told apart in a few words.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]


def decode(data: bytes) -> tuple[str, str]:
    """Return a file's text and the name of its encoding: the first that fits, as numbers have no language."""
    options: dict[str, Any] = {"steps": 1, "chunk_size": 1, "threshold": 10, "preemptive_behaviour": False}
    if (match := from_bytes(data, cp_isolation=_ENCODINGS, **options).best()) is None:
        raise Unreadable("it is not text")
    return str(match), match.encoding


class Dialect(NamedTuple):
    """How a text parts its cells."""

    separator: str  # a space stands for any run of white space

    def cells(self, line: str) -> list[str]:
        """Split a line into cells, without quotes, padding, or the empty cells at the end."""
        line = line.replace("\N{MINUS SIGN}", "-").replace("\0", "")
        if self.separator == " ":
            line = " ".join(line.split())
        if '"' in line:
            cells = next(csv.reader([line], delimiter=self.separator, skipinitialspace=True), [])
        else:
            cells = line.split(self.separator)
        cells = [*map(str.strip, cells)]
        while cells and not cells[-1]:
            cells.pop()
        return cells

    def rows(self, lines: Sequence[str]) -> list[list[str]]:
        """Return the `cells` of each line. Plain lines are split faster, which counts for short files."""
        text = "".join(lines)
        if not text.isascii() or any(mark in text for mark in '"\0\n\r\v\f\x1c\x1d\x1e\x1f'):
            return [*map(self.cells, lines)]
        if self.separator == " ":
            return [line.split() for line in lines]
        mark = self.separator
        return [
            line.split(mark)
            if line and line[-1] != mark and " " not in line and (mark == "\t" or "\t" not in line)
            else self.cells(line)
            for line in lines
        ]


def find_dialect(lines: Sequence[str]) -> Dialect:
    """Find the separator from the later lines with digits, as a header may be written in any way."""
    numeric = [*filter(re.compile(r"\d").search, lines)]
    body = [line.strip(" ") for line in numeric[len(numeric) // 2 :][:400]]
    body = [re.sub(r'"[^"]*"', "0.0", line) if '"' in line else line for line in body]

    def most(pattern: str) -> bool:
        return 2 * len([*filter(re.compile(pattern).search, body)]) > len(body)

    for separator in ";\t|":
        if most(re.escape(separator)):
            return Dialect(separator)
    if not most(",") or (not most(r"\.|, |,[+-]|,\d+,") and most(r"\d +[+-]?\d+,\d")):
        return Dialect(" " if most(r"[\d.] +[+-]?[\d.]") else "\t")
    if len(numbers := [*filter(NUMBER.fullmatch, body)]) < 0.9 * len(body):
        if not most(r"\.") and any(re.search(r",-0,\d|^-0,\d+,", line) for line in body):
            raise Unreadable("its commas are both decimal marks and separators; save it with semicolons")
        return Dialect(",")
    return _one_comma(lines, numbers)


def _one_comma(lines: Sequence[str], body: Sequence[str]) -> Dialect:
    """Lines such as `12,5`: one column with decimal commas, or two columns of whole numbers."""
    if any(re.search(r"^-0,|,0\d|[eE]", line) for line in body) or all(re.match(r"-?0\b", n) for n in body):
        return Dialect("\t")
    firsts = [int(line.partition(",")[0][:18] or 0) for line in body if re.match(r"[+-]?\d+,", line)]
    header = [
        line for line in lines[: len(lines) // 2] if line.strip() and not NUMBER.fullmatch(line.strip())
    ]
    if firsts == sorted(set(firsts)) or (header and header[-1].count(",") == 1):
        return Dialect(",")
    raise Unreadable(
        f"{body[0][:30]!r} could be one number with a decimal comma, or two whole numbers. "
        "Name both columns on a first line, or end each line with a semicolon"
    )
