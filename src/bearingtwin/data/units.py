"""Units and numbers as files spell them, and the words of a channel's title."""

import re
import unicodedata
from typing import NamedTuple

# In seconds.
_TIME = {"s": 1.0, "sec": 1.0, "second": 1.0, "ms": 1e-3, "msec": 1e-3, "millisecond": 1e-3, "us": 1e-6}
_TIME |= {"μs": 1e-6, "usec": 1e-6, "microsecond": 1e-6, "ns": 1e-9, "nanosecond": 1e-9}
_TIME |= {"min": 60.0, "minute": 60.0, "h": 3600.0, "hour": 3600.0, "millis": 1e-3, "micros": 1e-6}

# Each unit, and its spellings in lower case without spaces, carets or stars.
_SPELLINGS = {
    "g": "g g's gn gpk",
    "mg": "mg",
    "m/s2": "m/s2 m/sec2 m/s/s ms-2 m.s-2 m·s-2 mps2",
    "mm/s2": "mm/s2 mm/sec2",
    "in/s2": "in/s2 in/sec2",
    "m/s": "m/s m/sec",
    "mm/s": "mm/s mm/sec mmps",
    "in/s": "in/s in/sec ips",
    "mm": "mm",
    "um": "um μm micron microns",
    "mil": "mil mils",
    "V": "v volt volts",
    "mV": "mv millivolt millivolts",
    "A": "a amp amps ampere",
    "Pa": "pa pascal pascals",
    "N": "n newton newtons",
    "rpm": "rpm r/min 1/min rev/min",
    "Hz": "hz",
    "°C": "°c degc",
}
_UNITS = {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_VIBRATION = ("g", "mg", "m/s2", "mm/s2", "in/s2", "mm/s", "in/s")
_CONDITION = re.compile(
    r"rpm|speed|load|torque|temp(erature)?|label|class|fault|status|state|flag|trigger|marker|event|id|gain"
    r"|range|rate|fs|sr|(comment|note|remark)s?|year|month|day|hour|minute|date"
)
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
# Without brackets, `DE_V` is a vertical sensor and `sensor_G` the seventh, so few units can follow a title.
_SUFFIX = re.compile(r"(?:[ _/]|\bin )(m?g|mV|mm?/s\S{0,4}|mps2)$")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([.,' ])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")


class Ungrouped(NamedTuple):
    """A number as Python writes it, and the mark that stood between its thousands."""

    number: str
    mark: str


def without_grouping(digits: str) -> Ungrouped | None:
    """Read digits as grouped in thousands, such as `25,600` or `1.024,5`, or return None if they are not."""
    match = _GROUPED.fullmatch(digits)
    return Ungrouped(f"{match[1].replace(match[2], '')}.{match[3] or 0}", match[2]) if match else None


def time_unit(text: str) -> float | None:
    """Return the length in seconds of a unit of time, such as `ms` or `Seconds`, or None for other text."""
    word = text.strip(" ()[].").casefold()
    return _TIME.get(word) or (_TIME.get(word.removesuffix("s")) if len(word) > 3 else None)


def known_unit(text: str) -> str | None:
    """Return the usual spelling of a signal's unit, such as `m/s2` for `(m/s²)`, or None for other text."""
    plain = unicodedata.normalize("NFKC", text[:40]).casefold().replace("\N{MINUS SIGN}", "-")
    return _UNITS.get(re.sub(r"[\s^*()\[\]]", "", plain))


def stated_unit(text: object) -> str | None:
    """Return the unit in a field that is meant for one. A unit that is not known stays as it is written."""
    unit = text.strip(" ()[]\0") if isinstance(text, str) else ""
    return None if unit.casefold() in ("", "none", "-") else known_unit(unit) or unit[:40]


def unit_in_title(title: str) -> str | None:
    """Return the known unit in a title such as `acc [m/s^2]`, `acc_g` or `g`."""
    suffix = _SUFFIX.search(f" {title}")
    return next(filter(None, map(known_unit, [*bracketed(title)[::-1], suffix[1] if suffix else ""])), None)


def bracketed(title: str) -> list[str]:
    """Return the parts of a title that stand in round or square brackets."""
    return _BRACKETS.findall(unicodedata.normalize("NFKC", title))


def words_of(title: str) -> list[str]:
    """Split a title into words and numbers in lower case: `accX_2` gives `acc`, `x` and `2`."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).casefold())


def is_part_of(part: str, title: str, whole_words: bool = False) -> bool:
    """Tell whether `part` names `title`: by whole words, by three letters that start a word, or by any four.

    So `DE` is no part of `NDE`, and `ch1` is no part of `ch10`.
    """
    wanted, words = " ".join(words_of(part)), f" {' '.join(words_of(title))} "
    if not wanted or f" {wanted} " in words:
        return bool(wanted)
    start = " " if len(wanted) < 4 or wanted[0].isdigit() else ""
    end = " " if len(wanted) < 3 or wanted[-1].isdigit() else ""
    return not whole_words and start + wanted + end in words


def is_condition(title: str) -> bool:
    """Tell whether a title names an operating condition or a note, which may well stay constant."""
    return any(map(_CONDITION.fullmatch, words_of(title))) and unit_in_title(title) not in _VIBRATION
