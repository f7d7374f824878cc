"""Writes tables so that a user's text stays text in every format."""

import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from bearingtwin.files import whole_file

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "±": r"$\pm$"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"},
}


def mean_sd(mean: float, sd: float = math.nan) -> str:
    """Two shares as percentages. One value has no standard deviation."""
    if pd.isna(mean):
        return "no labels"
    return f"{100 * mean:.1f}" + (f" ± {100 * sd:.1f}" if pd.notna(sd) else "")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def wide(cells: "pd.Series[str]", rows: "pd.Series[Any]", columns: "pd.Series[Any]") -> pd.DataFrame:
    """Each cell in its row and column, which keep the order in which they first appear."""
    return cells.groupby([rows, columns], sort=False).first().unstack(sort=False).fillna("")


def write_text(path: Path, *paragraphs: str) -> None:
    with whole_file(path) as partial:
        partial.write_text("\n\n".join(paragraphs) + "\n", encoding="utf-8")


def write_csv(path: Path, table: pd.DataFrame) -> None:
    """A spreadsheet would run text that starts like a formula, so such text gets an apostrophe in front."""
    guarded = _with_text(table, lambda text: f"'{text}" if text.startswith(tuple("=+-@\t\r")) else text)
    write_text(path, guarded.to_csv(index=False, float_format="%.6g").removesuffix("\n"))


def markdown(table: pd.DataFrame) -> str:
    return _with_text(table, markdown_text).to_markdown(index=False, disable_numparse=True)


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*<>|&\[\]]|(?<!\w)_|_(?!\w)", r"\\\g<0>", " ".join(text.split()))


def latex(table: pd.DataFrame, caption: str) -> str:
    """A `table` environment that needs no package."""
    escaped = _with_text(table, _latex_text)
    header, *rows = (" & ".join(map(str, row)) + r" \\" for row in [escaped.columns, *escaped.to_numpy()])
    lines = [
        *(r"\begin{table}", r"\scriptsize", rf"\caption{{{_latex_text(caption)}}}"),
        rf"\begin{{tabular}}{{l{'r' * (table.shape[1] - 1)}}}",
        *(r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}", r"\end{table}"),
    ]
    return "\n".join(lines)


def _latex_text(text: str) -> str:
    return " ".join(text.split()).translate(str.maketrans(_LATEX))


def _with_text(table: pd.DataFrame, escape: Callable[[str], str]) -> pd.DataFrame:
    return table.map(lambda cell: escape(cell) if isinstance(cell, str) else cell).rename(
        columns=lambda name: escape(str(name))
    )
