"""When a measurement was taken: from a sheet's cell, a file's header or a file's name."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
DAY_FIRST, MONTH_FIRST = "day first", "month first"

_YEAR, _MONTH = r"(?P<year>(?:19|20)\d\d)", rf"(?<![a-z])(?P<month>{'|'.join(MONTHS)})[a-z]*\.?"
_ANY_YEAR = r"(?P<year>(?:19|20)?\d\d)"
_CLOCK = (
    r"(?:(?:[\W_]*(?:time|at|t)?[\W_]*)(?P<hour>\d\d|\d(?=:))(?P<gap>[:._h-]?)(?P<minute>[0-5]\d)"
    r"(?:(?:(?P=gap)|m)(?P<second>[0-5]\d)(?:[.,](?P<part>\d+))?)?(?!\d)"
    r"(?: ?(?P<half>[ap]m)\b)?(?P<zone> ?[+-][01]\d:[0-5]\d)?"
    r"|(?!\d|\W*t?\d+:\d))"  # a time of day that cannot be read must not become midnight
)
_DATES = [
    re.compile(date + _CLOCK)
    for date in (
        rf"(?<!\d){_YEAR}(?P<cut>[-._/ ])(?P<month>\d\d?)(?P=cut)(?P<day>\d\d?)",
        rf"(?<!\d){_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)",
        rf"(?<!\d)(?P<day>\d\d?)(?P<cut>[-._/])(?P<month>\d\d?)(?P=cut){_YEAR}",
        rf"{_MONTH}[-_ ](?P<day>\d\d?)(?:, |[-_ ]){_ANY_YEAR}(?![\d:])",
        rf"(?<!\d)(?P<day>\d\d?)\.?[-_ ]?{_MONTH}[-_ ]?{_ANY_YEAR}",
        r"^(?P<day>\d\d?)(?P<cut>[./])(?P<month>\d\d?)(?P=cut)(?P<year>\d\d)",
    )
]
_UNIX = re.compile(r"(?<![\d.])(1\d{9})(\d{3})?(?!\d)")


def readings(text: str) -> dict[str, datetime]:
    """Return the time that stands in a text, as read with the day first and with the month first.

    Only a date such as 01/02/2024 has two that differ. A time with an offset is given in UTC.
    """
    if ":" in text:  # which no file's name holds, where a counter could pass for an hour or an offset
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(text)
            return _only(moment.astimezone(UTC) if moment.tzinfo else moment)
    text = text[-300:].casefold()
    for pattern in _DATES:
        for match in pattern.finditer(text):
            if found := _readings(match.groupdict(), match.start("day") < match.start("year")):
                return found
    if match := _UNIX.search(text):  # type: ignore[assignment]
        return _only(datetime.fromtimestamp(float(f"{match[1]}.{match[2] or 0}"), UTC))
    return {}


def _only(moment: datetime) -> dict[str, datetime]:
    return dict.fromkeys((DAY_FIRST, MONTH_FIRST), moment.replace(tzinfo=None))


def _readings(parts: Mapping[str, str | None], year_last: bool) -> dict[str, datetime]:
    named = parts["month"] in MONTHS
    month = MONTHS.index(str(parts["month"])) + 1 if named else int(parts["month"] or 0)
    year, day, hour, minute, second = (
        int(parts[key] or 0) for key in ("year", "day", "hour", "minute", "second")
    )
    year += 0 if year > 99 else 2000 if year < 70 else 1900
    hour = hour % 12 + 12 * (parts["half"] == "pm") if parts["half"] else hour
    shift = timedelta(seconds=float(f"0.{parts['part'] or 0}"))
    if zone := parts["zone"]:
        shift -= datetime.strptime(zone.strip(), "%z").utcoffset() or timedelta()
    # Nobody writes the month first with points between.
    swaps = year_last and not named and parts.get("cut") != "."
    found = {}
    for name, date in {DAY_FIRST: (month, day), MONTH_FIRST: (day, month) if swaps else (month, day)}.items():
        with suppress(ValueError):
            found[name] = datetime(year, *date, hour, minute, second) + shift
    return found


def read_alike(texts: Sequence[str]) -> list[datetime | None]:
    """Return the time in each text, or None where it holds none or could mean two.

    The texts are taken to be written alike, so one date such as 13/02/2024 settles all the others.
    """
    found = [readings(text) if text else {} for text in texts]
    settled = {name for each in found if len(each) == 1 for name in each}
    times = [{time for name, time in each.items() if name in settled or len(settled) != 1} for each in found]
    return [each.pop() if len(each) == 1 else None for each in times]
