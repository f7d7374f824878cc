"""The columns of the recordings sheet: what people call them, and how they write their numbers."""

import difflib
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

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
}
_COLUMNS = {title: column for column, titles in _TITLES.items() for title in titles.split()}
SPEEDS = {"rpm"}  # a table needs one of these columns


class Quantity(NamedTuple):
    lowest: float
    highest: float
    units: Mapping[str, float] | None  # in the column's own unit; None where any will do


_LENGTHS = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, "inch": 25.4}
QUANTITIES = {
    "rpm": Quantity(10, 100_000, {"rpm": 1, "r/min": 1, "1/min": 1, "rev/min": 1, "u/min": 1, "hz": 60}),
    "sample_rate_hz": Quantity(100, 10_000_000, {"hz": 1, "s/s": 1, "k": 1000, "khz": 1000, "ks/s": 1000}),
    "load": Quantity(-1e9, 1e9, None),
    "balls": Quantity(3, 60, {}),
    "ball_diameter_mm": Quantity(0.01, 1000, _LENGTHS),
    "pitch_diameter_mm": Quantity(0.1, 5000, _LENGTHS),
    "contact_angle_deg": Quantity(0, 90, {"deg": 1, "degrees": 1, "°": 1}),
}
_TITLE_UNIT = re.compile(r"(.+?)\s*(?:[(\[](.*)[)\]]|[ _/](hz|khz|rpm|r/min|mm|in|deg|n|kn|hp|nm))")
_VALUE = re.compile(r"([+-]?(?:\d[\d.,' ]*|[.,]\d+)(?:e[+-]?\d{1,3})?)\s*([^\d\s.,]\D*)?", re.ASCII)


@lru_cache(4096)
def column_of(title: str) -> tuple[str | None, str]:
    """The column that a title names, if any, and the unit that it gives."""
    title = title[:100].casefold().strip()
    match = _TITLE_UNIT.fullmatch(title)
    name, unit = (match[1], match[2] or match[3] or "") if match else (title, "")
    return _COLUMNS.get(_squeezed(name)), unit.strip()


def misspelt(title: str) -> str | None:
    """The column that an unknown title is too close to for a column of notes."""
    near = difflib.get_close_matches(_squeezed(title[:100].casefold()), [*_COLUMNS, "sampleratehz"], 1, 0.8)
    return _COLUMNS.get(near[0], "sample_rate_hz") if near else None


def number_of(column: str, text: str, title_unit: str, decimal_point: bool) -> float:
    """Raises ValueError with the reason. `decimal_point` says that 1.500 is no thousand and a half."""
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
    grouped = re.fullmatch(r"([+-]?[1-9]\d{0,2}([.,' ])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?", digits)
    if grouped:
        readings.append(float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"))
    return readings


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name)
