"""The sample rates that a header states, in text lines, variables, attributes or properties.

A value counts only if all of it is understood: its digits, its unit, and the channel that it belongs to.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from bearingtwin.data.rates import MAX_RATE_HZ, MIN_RATE_HZ, Rate, rate_of_printed_step, unless_slow
from bearingtwin.data.units import (
    bracketed,
    is_part_of,
    known_unit,
    stated_unit,
    time_unit,
    without_grouping,
    words_of,
)

# Neither "rate" nor "frequency" alone: data sets use both for the shaft's speed.
_RATE = r"sampl(?:e|ing) ?(?:rate|freq(?:uency)?)|samples per second|scan rate|fs|sr"
_RATE += r"|abtast(?:rate|frequenz)|采样(?:频率|率)"
_STEP = r"dt|delta ?[xt]|x axis step|sampl(?:e|ing) ?(?:interval|period|step)|time ?(?:interval|step)"
_KEY = re.compile(rf"\b(?:(?P<rate>{_RATE})|{_STEP})\b")
_FILLERS = {"in", "of", "for", "the", "actual"}
_PER_CHANNEL = re.compile(r"(?:\bper |/)ch(?:annel)?\b", re.IGNORECASE)
_VALUE = re.compile(r"\+?(?P<digits>[.,]?\d(?:[\d.,]|[ '](?=\d{3}\b))*(?:e[+-]?\d+)?)\s*(?P<unit>.*)", re.I)
# In a file of commas, these hold commas of their own: a quoted cell, `: 102,400` and `= 25,6 kHz`.
_COMMA_KEPT = re.compile(r'("[^"]*"|[:=]\s*\d{1,3}(?:,\d{3})+(?!\d)|[:=]\s*\d\d?,\d+(?=\s*[^\d\s,]))|,')
ASIDE = re.compile(r"\(([^():=]*[:=][^()]*)\)")  # such as `(fs=25600)` after a title
_PER_SECOND = ("hz", "hertz", "s/s", "sa/s", "sps", "samples/s", "samples/sec", "samples/second")
_HERTZ = {k + unit: scale for k, scale in (("", 1.0), ("k", 1e3), ("m", 1e6)) for unit in _PER_SECOND}
_HERTZ |= {"k": 1e3, "1/s": 1.0}
_UNIT_KEYS = {"unit", "units", "unit string", "y unit", "y units", "y axis unit", "engineering units"}
_AXIS_UNIT_KEY = re.compile(r"(x|x axis|horizontal|t|time|time axis|dt|delta ?[xt]) units?|units? (x|t|time)")
LONG = 64  # values; a shorter vector is a list of settings


class Statement(NamedTuple):
    """What one key of a header says about the rate."""

    rates: tuple[Rate | None, ...]  # one, or one for each column; None where it is not understood
    owner: str = ""  # the key's other words, such as `acc` in `Fs_acc`
    context: str = ""  # what stands before the key, which may or may not name a channel


def header_cells(line: str, separator: str = "\t") -> list[str]:
    """Split a header's line into keys and values, whichever signs stand between them."""
    line = unicodedata.normalize("NFKC", line[:20_000]).replace("’", "'")
    if separator == ",":
        line = _COMMA_KEPT.sub(lambda match: match[1] or "\t", line)
    line = ASIDE.sub(r"\t\1\t", line)
    line = re.sub(r"([:=]\s*[\d.,]+(?: ?k?hz)?) +(?=[^\W\d]\w* ?[:=])", r"\1\t", line, flags=re.IGNORECASE)
    cells = re.split(r"[\t;|:=]|,(?!\d)|(?<!\d),", line.replace('"', ""))
    return [text for cell in cells if (text := cell.strip().lstrip("#%/* "))]


def statements_in(cells: Sequence[str], decimal_mark: str = "", axis_unit: str = "") -> Iterator[Statement]:
    """Find the statements among the cells of a line.

    `decimal_mark` is that of the samples, where known. `axis_unit` serves a step that has no unit beside it.
    """
    for position, key in enumerate(cells):
        if len(key) > 100 or not _KEY.search(" ".join(words_of(key))):
            continue
        after = list(cells[position + 1 :])
        if (spaced := re.fullmatch(r"(\D+)\s(\d.*)", key)) and not (after and _VALUE.match(after[0])):
            key, after = spaced[1], [spaced[2], *after]
        if statement := _statement(key, after, decimal_mark, axis_unit):
            yield statement._replace(context=cells[position - 1] if position else "")


def statements_of(notes: Mapping[str, Any], axis_unit: str = "") -> list[Statement]:
    """Find the statements among named values, such as attributes. They may give their own `axis_unit`."""
    found, axis_unit = list[Statement](), axis_unit_of(notes) or axis_unit
    for name, value in notes.items():
        if (value := plain_value(value)) is not None:
            cells = header_cells(value) if isinstance(value, str) else [f"{value:.15e}"]
            found += statements_in([name, *cells], axis_unit=axis_unit)
    return found


def axis_unit_of(notes: Mapping[str, Any]) -> str:
    """Return the unit that named values state for the samples' axis, as `X unit: ms` does, or an empty text.

    `X unit: g` is that of a sensor's X direction instead.
    """
    keyed = (value for name, value in notes.items() if _AXIS_UNIT_KEY.fullmatch(" ".join(words_of(name))))
    units = (stated_unit(plain_value(value)) or "" for value in keyed)
    return next((unit for unit in units if time_unit(unit) or unit in ("Hz", "rpm")), "")


def unit_of_time(title: str, axis_unit: str) -> str | None:
    """Return `axis_unit` for a column whose title is no more than `time`, and None for any other."""
    return axis_unit if axis_unit and words_of(title) in (["t"], ["time"]) else None


def unit_of(notes: Mapping[str, Any]) -> str | None:
    """Return the unit that named values state, such as the attribute `units`."""
    units = (plain_value(value) for name, value in notes.items() if " ".join(words_of(name)) in _UNIT_KEYS)
    return next(filter(None, map(stated_unit, units)), None)


def plain_value(value: Any) -> str | float | None:
    """Return a text or a single number in Python's own type, and None for anything else."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.item() if value.size == 1 and value.dtype.kind in "fiuUSO" else None
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value if isinstance(value, str | int | float) else None


def rates_for(
    names: Sequence[str], statements: Iterable[Statement], lengths: Sequence[int] = ()
) -> list[Rate | None]:
    """Give each of the named signals the rate that the statements leave in no doubt, or None.

    A statement that names no signal serves all the rest, unless their `lengths` show that they differ.
    """
    own: list[list[Rate | None]] = [[] for _ in names]
    general: list[Rate | None] = []
    strays: list[Rate | None] = []  # of something that is not among the names, or is called otherwise there
    for rates, owner, context in statements:
        named = [i for i, name in enumerate(names) if is_part_of(owner or context, name, not owner)]
        named = [i for i in named if not lengths or lengths[i] >= LONG]
        if len(set(rates)) == 1:
            for listed in [own[i] for i in named] or [strays if owner else general]:
                listed.append(rates[0])
        elif len(names) - len(rates) in (0, 1):  # the key may stand above the time column
            for listed, rate in zip(own[::-1], rates[::-1], strict=False):
                listed.append(rate)
        else:
            general.append(None)
    rest = [length for length, listed in zip(lengths, own, strict=False) if length >= LONG and not listed]
    alike = not rest or max(rest) < 1.02 * min(rest)
    shared = _agreed(general + strays) if general and alike else None
    return [_agreed(listed) if listed else shared for listed in own]


def _agreed(rates: Sequence[Rate | None]) -> Rate | None:
    best = min(filter(None, rates), key=lambda rate: rate.doubt, default=None)
    return best if best and all(rate and rate.agrees(best) for rate in rates) else None


def _statement(key: str, after: Sequence[str], mark: str, axis_unit: str) -> Statement | None:
    key = re.sub("[kK]Hz", "khz", _PER_CHANNEL.sub("", key))
    notes = bracketed(key)
    text = " ".join(words_of(re.sub(r"[(\[].*[)\]]", " ", key)))
    if not (match := _KEY.search(text)):
        return None
    scale_of = _hertz if match["rate"] else time_unit
    others = [word for word in [*_KEY.sub("", text).split(), *notes] if word not in _FILLERS]
    implied = "hz" if match[0] == "samples per second" else "" if match["rate"] else axis_unit
    unit = next(filter(scale_of, others), implied)
    owner = " ".join(word for word in others if not scale_of(word))
    values: list[list[str]] = []
    for position, cell in enumerate(after):
        if scale_of(cell) and not values:
            unit = cell
        elif value := _VALUE.fullmatch(cell):
            values.append([value["digits"], _PER_CHANNEL.sub("", value["unit"]).strip()])
        elif values and not values[-1][1] and (scale_of(cell) or _is_no_key(cell, after[position + 1 :])):
            values[-1][1] = cell
        else:
            break
    units = [own or unit for _, own in values]
    foreign = any(each and not scale_of(each) for each in units)
    # Two letters stand for much else: FS is as often a full scale, and dT a rise in temperature.
    if not values or (len(match[0]) == 2 and foreign) or ("FS" in key and not all(units)):
        return None
    if foreign:
        return Statement((None,), owner)
    rates = [
        _rate(digits, scale_of(each) if each else None, bool(match["rate"]), mark)
        for (digits, _), each in zip(values, units, strict=True)
    ]
    split = re.fullmatch(r"\d{1,3};\d{3}", ";".join(digits for digits, _ in values))  # `25,600` in a CSV
    return Statement((None,) if split or None in rates else tuple(rates), owner)


def _is_no_key(word: str, following: Sequence[str]) -> bool:
    """A word after a value is its unit, unless it starts the line's next key, as `N` in `Fs=12000 N=2400`."""
    return not following or bool(known_unit(word) and not _VALUE.match(following[0]))


def _hertz(unit: str) -> float | None:
    return _HERTZ.get(unit.strip(" ()[].").casefold())


def _rate(digits: str, scale: float | None, is_rate: bool, mark: str) -> Rate | None:
    def reading(number: str) -> Rate | None:
        value = float(number) * (scale or 1)
        rate = Rate(round(value, 6)) if is_rate else rate_of_printed_step(value)
        rate = rate if rate and MIN_RATE_HZ < rate.hz <= MAX_RATE_HZ else None
        return rate if scale else unless_slow(rate)

    digits = re.sub("[ ']", "", digits)
    decimal = None
    # `25600,5120` is a list of two rates.
    if len(re.findall("[.,]", digits)) < 2 and (mark == "," or not re.match(r"\d{3,},\d{3}", digits)):
        decimal = reading(digits.replace(",", "."))
    if not (ungrouped := without_grouping(digits)):
        return decimal
    grouped = reading(ungrouped.number)
    if not (decimal and grouped):
        return decimal or grouped
    # 25.600 has two readings. The samples' own decimal mark groups nothing, and nobody groups kilohertz.
    is_decimal_mark = ungrouped.mark == (mark or ".")
    if scale == 1 and is_rate:
        return None if is_decimal_mark else grouped
    return decimal if is_decimal_mark else None
