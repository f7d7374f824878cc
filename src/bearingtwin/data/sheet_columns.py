"""The columns of the recordings sheet: what people call them, and how they write their numbers."""

import difflib
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from bearingtwin.data.units import known_unit, without_grouping
from bearingtwin.recordings import column_key

_TITLES = {
    "file": "file filename path filepath recording",
    "rig": "rig machine testrig",
    "label": "label class fault faulttype condition state",
    "rpm": "rpm speed shaftspeed rotationalspeed",
    "sample_rate_hz": "samplerate rate samplingrate samplingfrequency samplefrequency fs",
    "channel": "channel",
    "load": "load",
    "fault_size": "faultsize size defectsize faultdiameter",
    "bearing": "bearing bearingtype bearingmodel",
    "balls": "balls rollingelements numberofballs",
    "ball_diameter_mm": "balldiameter",
    "pitch_diameter_mm": "pitchdiameter",
    "contact_angle_deg": "contactangle",
    "bearing_id": "bearingid physicalbearing specimen",
    "series": "series",
    "tacho": "tacho tachometer tachochannel keyphasor",
    "pulses_per_turn": "pulsesperturn pulsesperrevolution pulsesperrev ppr",
    "speed_channel": "speedchannel rpmchannel",
}
_COLUMNS = {title: column for column, titles in _TITLES.items() for title in titles.split()}
SPEEDS = {"rpm", "tacho", "speed_channel"}  # a table needs one of these columns
# A near miss of these titles is refused. One of the others may be a note, such as `speed change`.
_GUARDED = [title for title, column in _COLUMNS.items() if column not in ("tacho", "speed_channel")]


class Quantity(NamedTuple):
    """The limits of a column of numbers, and the factor from each unit that it accepts to its own."""

    lowest: float
    highest: float
    units: Mapping[str, float] | None  # in the column's own unit; None where any will do


_LENGTHS = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, "inch": 25.4}
QUANTITIES = {
    "rpm": Quantity(10, 100_000, {"rpm": 1, "r/min": 1, "1/min": 1, "rev/min": 1, "u/min": 1, "hz": 60}),
    "sample_rate_hz": Quantity(100, 10_000_000, {"hz": 1, "s/s": 1, "k": 1000, "khz": 1000, "ks/s": 1000}),
    "load": Quantity(-1e9, 1e9, None),
    "pulses_per_turn": Quantity(1, 100_000, {}),
    "balls": Quantity(3, 60, {}),
    "ball_diameter_mm": Quantity(0.01, 1000, _LENGTHS),
    "pitch_diameter_mm": Quantity(0.1, 5000, _LENGTHS),
    "contact_angle_deg": Quantity(0, 90, {"deg": 1, "degrees": 1, "°": 1}),
}
_TITLE_UNIT = re.compile(r"(.+?)\s*(?:[(\[](.*)[)\]]|[ _/](hz|khz|rpm|r/min|mm|in|deg|n|kn|hp|nm))")
_VALUE = re.compile(r"([+-]?(?:\d[\d.,' ]*|[.,]\d+)(?:e[+-]?\d{1,3})?)\s*([^\d\s.,]\D*)?", re.ASCII)
_RANGE = re.compile(
    r"([^-–]*\d[^-–]*?)\s*(?:->|[-–→]|\.\.+|\bto\b)\s*(\d.*?)\s*((?:1/min|\D+)?)", re.IGNORECASE
)
_SENSITIVITY = re.compile(r"(\d[\d.,]*)\s*(m?v)\s*/(.+)", re.IGNORECASE)


@lru_cache(4096)
def column_of(title: str) -> tuple[str | None, str]:
    """Return the column that a title names, if any, and the unit that the title gives."""
    title = title[:100].casefold().strip()
    match = _TITLE_UNIT.fullmatch(title)
    name, unit = (match[1], match[2] or match[3] or "") if match else (title, "")
    return _COLUMNS.get(column_key(name)), unit.strip()


def misspelt(title: str) -> str | None:
    """Return the column that an unknown title is probably a misspelling of, if any."""
    near = difflib.get_close_matches(column_key(title[:100]), [*_GUARDED, "sampleratehz"], 1, 0.8)
    return _COLUMNS.get(near[0], "sample_rate_hz") if near else None


@lru_cache(4096)
def number_of(column: str, text: str, title_unit: str, decimal_point: bool) -> float:
    """Return the number in a cell, in the unit of its column.

    Args:
        column: a key of `QUANTITIES`.
        text: the cell, which may end in a unit.
        title_unit: the unit in the column's title, which serves a cell without one.
        decimal_point: whether 1.500 is sure to be one and a half.

    Raises:
        ValueError: if it is no number, is past the column's limits, or can be read in two ways.
    """
    quantity = QUANTITIES[column]
    plain = unicodedata.normalize("NFKC", text[:100]).casefold()
    spaced = " ".join(plain.replace("\N{MINUS SIGN}", "-").replace("’", "'").split())
    match = _VALUE.fullmatch(spaced.replace("1/min", "rpm"))
    if not match or not (readings := _readings(match[1].strip())):
        raise ValueError(f"{text[:40]!r} is not a number")
    unit, scale = match[2] or title_unit, 1.0
    if unit and quantity.units is not None:
        if unit not in quantity.units:
            raise ValueError(f"the unit {unit!r} is not one of: {', '.join(quantity.units) or 'none'}")
        scale = quantity.units[unit]
    values = [
        round(value * scale, 9) for value in readings if quantity.lowest <= value * scale <= quantity.highest
    ]
    if not values:
        raise ValueError(f"{text[:40]!r} is not between {quantity.lowest:g} and {quantity.highest:,.0f}")
    if len(values) > 1 and not (decimal_point and "." in match[1]):
        raise ValueError(
            f"{text[:40]!r} could be {readings[0]:g} or {readings[1]:g}; write it like one of these"
        )
    return values[0]


def _readings(digits: str) -> list[float]:
    """As a decimal first, then with its digits grouped in thousands."""
    readings = []
    if re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", digits):
        readings.append(float(digits.replace(",", ".")))
    if ungrouped := without_grouping(digits):
        readings.append(float(ungrouped.number))
    return readings


def speeds_of(text: str, title_unit: str, decimal_point: bool) -> list[float]:
    """Return one speed in r/min, or both ends of a range such as `600-1800` or `10 to 30 Hz`."""
    if not (ends := _RANGE.fullmatch(text[:100])):
        return [number_of("rpm", text, title_unit, decimal_point)]
    return [
        number_of("rpm", end, ends[3].casefold() or title_unit, decimal_point) for end in (ends[1], ends[2])
    ]


def unit_of(cells: Mapping[str, str]) -> str | None:
    """Return the signal's unit or sensitivity from a row's own columns. A plant's `Unit 3` is neither."""
    text = cells.get("unit") or cells.get("units") or ""
    if (parts := _SENSITIVITY.fullmatch(text)) and (sensed := known_unit(parts[3])):
        return f"{parts[1].replace(',', '.')}{known_unit(parts[2])}/{sensed}"
    return known_unit(text)
