"""Writes tables so that a user's text stays text in every format."""

import math
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import Any

import pandas as pd

from bearingtwin.files import whole_file
from bearingtwin.printing import inert

NO_VALUE = "–"
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "±": r"$\pm$",
        "×": r"$\times$",
        "–": "--",
        "“": "``",
        "”": "''",
    },
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"},
}


class Bold(str):
    """A cell that Markdown and LaTeX set in bold."""


def rounded(number: float, places: int = 1) -> str:
    """Return a number as text. A half goes up, also where binary fractions leave it a hair short."""
    if pd.isna(number):
        return ""
    return f"{Decimal(f'{number:.9f}').quantize(Decimal(10) ** -places, ROUND_HALF_UP):z}"


def percent(share: float, places: int = 1) -> str:
    """Return a share in per cent, without the sign. A missing one gives an empty string."""
    return rounded(math.nan if pd.isna(share) else 100 * share, places)


def best_in_bold(
    cells: "pd.Series[str]", shares: "pd.Series[float]", groups: "list[pd.Series[Any]]"
) -> "pd.Series[Any]":
    """Mark the highest of each group of two or more, and all that look as high once they are rounded."""
    grouped = shares.groupby(groups)
    best = (shares.map(percent) == grouped.transform("max").map(percent)) & (grouped.transform("count") > 1)
    marked = [Bold(cell) if bold else cell for cell, bold in zip(cells, best, strict=True)]
    return pd.Series(marked, cells.index, object)


def mean_sd(mean: float, sd: float = math.nan) -> str:
    """Return `mean ± sd` in per cent, or the mean alone where there is no standard deviation."""
    if pd.isna(mean):
        return "no labels"
    return percent(mean) + (f" ± {percent(sd)}" if pd.notna(sd) else "")


def interval(low: float, high: float) -> str:
    """Return the ends of an interval of shares, or of their differences, in per cent. None passes 100."""
    return NO_VALUE if pd.isna(low) else f"{percent(max(low, -1))} to {percent(min(high, 1))}"


def p_value(p: float) -> str:
    """Return three decimals, or the bound of a value that would round to zero."""
    return NO_VALUE if pd.isna(p) else "< 0.001" if p < 0.001 else rounded(p, 3)


def counted(number: int, noun: str) -> str:
    """Return `1 seed` or `3 seeds`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def wide(cells: "pd.Series[str]", rows: "pd.Series[Any]", columns: "pd.Series[Any]") -> pd.DataFrame:
    """Return a table with each cell in its row and column. These keep the order of first appearance."""
    found = dict(zip(zip(rows, columns, strict=True), cells, strict=True))
    index, titles = (pd.Index(each.unique(), name=each.name) for each in (rows, columns))
    return pd.DataFrame(
        [[found.get((row, title), "") for title in titles] for row in index], index, titles, object
    )


def write_text(path: Path, *paragraphs: str) -> None:
    """Write the paragraphs with an empty line between them, whole or not at all."""
    with whole_file(path) as partial:
        partial.write_text("\n\n".join(paragraphs) + "\n", encoding="utf-8")


def write_csv(path: Path, table: pd.DataFrame) -> None:
    """Write a table as CSV, in which no text can pass for a spreadsheet's formula."""
    write_text(path, _with_text(table, inert).to_csv(index=False, float_format="%.6g").removesuffix("\n"))


def markdown(table: pd.DataFrame) -> str:
    """Return a table in which a missing value is a dash."""
    filled = table.astype(object).where(table.notna(), NO_VALUE)
    return _with_text(filled, markdown_text, "**{}**").to_markdown(index=False, disable_numparse=True)


def markdown_text(text: str) -> str:
    """Return a text on one line, with a backslash before all that Markdown would take for markup."""
    return re.sub(r"[\\`*<>|&\[\]]|(?<!\w)_|_(?!\w)", r"\\\g<0>", " ".join(text.split()))


def latex(table: pd.DataFrame, caption: str) -> str:
    """Return a `table` environment that needs the package booktabs."""
    escaped = _with_text(table, _latex_text, r"\textbf{{{}}}")
    header, *rows = (" & ".join(map(str, row)) + r" \\" for row in [escaped.columns, *escaped.to_numpy()])
    alignment = "".join(
        "r" if column.astype(str).str.contains(r"^-?\d+\.\d").any() else "l" for _, column in table.items()
    )
    lines = [
        *(r"\begin{table}", r"\scriptsize", rf"\caption{{{_latex_text(caption)}}}"),
        rf"\begin{{tabular}}{{{alignment}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}", r"\end{table}"),
    ]
    return "\n".join(lines)


def _latex_text(text: str) -> str:
    return " ".join(text.split()).translate(str.maketrans(_LATEX))


def _with_text(table: pd.DataFrame, escape: Callable[[str], str], bold: str = "{}") -> pd.DataFrame:
    def written(cell: Any) -> Any:
        if isinstance(cell, Bold):
            return bold.format(escape(cell))
        return escape(cell) if isinstance(cell, str) else cell

    return table.map(written).rename(columns=lambda name: escape(str(name)))
