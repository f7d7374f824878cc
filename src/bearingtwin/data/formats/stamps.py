"""Time stamps in a text, such as `2024-03-01 14:30:00.25`, `02:30:00 PM` or `30:00.25`."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bearingtwin.data.formats.parquet import as_numpy
from bearingtwin.data.timing import DAY_S

STAMP = r"(?P<h>\d{1,2}):(?P<m>\d\d?):(?P<s>\d\d(?:[.,]\d+)?)"
_WITHOUT_HOURS = r"^ *(\d\d?:\d\d(?:[.,]\d+)?) *$"  # as Excel shows a time with a fraction of a second


def is_stamp(cell: str) -> bool:
    """Tell whether a cell holds a time of day, or minutes and seconds."""
    return bool(re.search(f"{STAMP}|{_WITHOUT_HOURS}", cell))


def hold_samples(cells: Sequence[str]) -> bool:
    """Tell whether a varying number follows the stamps in their cells, as a serial monitor saves it.

    A year or a time zone does not vary, and the number in `14:30:00 250` is the stamp's own milliseconds.
    """
    found = filter(None, (re.search(rf"{STAMP}\D* (?P<number>[+-]?\d[\d.,]*)$", cell) for cell in cells))
    return len({each["number"] for each in found if not (each["s"] + each["number"]).isdigit()}) > 8


def unit_of_stamps(cells: Sequence[str]) -> str:
    """Return the unit of what `StampReader` gives for a column. `14:30` may be hours and minutes too."""
    return "s or min" if all(re.fullmatch(r"(\d\d?:\d\d)?", cell) for cell in cells) else "s"


class StampReader:
    """Turns the stamps of one column into seconds, block after block.

    Dates are written in too many ways to be read. It is enough to see that the date, AM or PM changes only as
    the clock passes twelve: any other change is a leap in time.
    """

    def __init__(self) -> None:
        self._last: Any = None
        self._leaps = 0

    def seconds(self, stamps: Any) -> NDArray[np.float64]:
        """Return the seconds of the next stamps, which are an Arrow array of texts."""
        import pyarrow as pa
        from pyarrow import compute

        if (parts := compute.extract_regex(stamps, STAMP)).null_count > stamps.null_count:
            with_hours = compute.replace_substring_regex(stamps, _WITHOUT_HOURS, r"0:\1")
            parts = compute.extract_regex(with_hours, STAMP)
        hours, minutes, seconds = (
            as_numpy(compute.replace_substring(part, ",", ".").cast(pa.float64())) for part in parts.flatten()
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
