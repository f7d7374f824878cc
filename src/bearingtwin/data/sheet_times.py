"""When the recordings of a sheet were taken. Each function takes a row's own cells, by their `column_key`."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from bearingtwin.data.dates import read_alike, readings

Cells = Mapping[str, str]

_TIME_TITLE = re.compile(r"(measure(d|ment)|recorded|start)?(timestamp|datetime|date|time|at|on)(utc|local)?")
_AGE_TITLE = re.compile(r"time(s|min|h|hours|d|days)?|(running|operating|run)?hours|days?")
_PLAIN = re.compile(r"\d+([.,]\d+)?")
# A spreadsheet's date is a count of days. These run from 1982 to 2091, and a time of day is their fraction.
_SERIAL, _SERIAL_CLOCK = re.compile(r"[3-6]\d{4}([.,]\d+)?"), re.compile(r"0[.,]\d+")
_DAY_ZERO = datetime(1899, 12, 30)
_LIKELY_SERIALS = range(36_526, 51_136)  # from 2000 to 2039


def row_times(rows: Sequence[Cells]) -> list[datetime | None]:
    """Return the time of each row, or None where it gives none, or one that could be read in two ways."""
    serials = _holds_serials([cells["time"] for cells in rows if "time" in cells])
    return read_alike([_time_text(cells, serials) for cells in rows])


def age_of(cells: Cells) -> float | None:
    """Return a plain number that puts rows in order, such as running hours."""
    ages = (text for title, text in cells.items() if _AGE_TITLE.fullmatch(title) and _PLAIN.fullmatch(text))
    return next(map(_number, ages), None)


def time_problem(cells: Cells) -> str:
    """Say why a row got no time from `row_times`, unless it gives none, or gives an age in its place."""
    if not (text := _time_text(cells, False)) or age_of(cells) is not None:
        return ""
    if found := list(readings(text).values()):
        return (
            f"the time {text[:40]!r} could be {found[0]:%d %B} or {found[-1]:%d %B}; write it as 2024-12-31"
        )
    return f"the time {text[:40]!r} is not a date; write it as 2024-12-31 14:30"


def _holds_serials(texts: Sequence[str]) -> bool:
    """Tell dates from running hours in a column `time`. No hour meter shows three decimals, nor dates."""
    numbers = [text for text in texts if _PLAIN.fullmatch(text)]
    if not numbers or not all(len(text) < 30 and int(_number(text)) in _LIKELY_SERIALS for text in numbers):
        return False
    return any(re.fullmatch(r"\d+[.,]\d{2,}[1-9]0*", text) or readings(text) for text in texts)


def _time_text(cells: Cells, serials: bool) -> str:
    """A date may have its time of day in another column, and a spreadsheet gives it one of midnight."""
    texts = {title: text for title, text in cells.items() if _TIME_TITLE.fullmatch(title)}
    clocks = [text for text in texts.values() if re.match(r"\d\d?:\d", text)]
    dates = []
    for title, text in texts.items():
        if _SERIAL.fullmatch(text) and (serials or title != "time"):
            clock = next(filter(_SERIAL_CLOCK.fullmatch, texts.values()), "0") if text.isdigit() else "0"
            dates.append(str(_DAY_ZERO + timedelta(seconds=round(86400 * (_number(text) + _number(clock))))))
        elif text not in clocks:
            dates.append(text)
    date = max(dates, key=lambda text: (not _PLAIN.fullmatch(text), len(text)), default="")
    return f"{re.sub(r'[ T]00:00(:00)?$', '', date)} {clocks[0]}".strip() if clocks else date


def _number(text: str) -> float:
    return float(text.replace(",", "."))
