"""From a bearing's designation to the geometries that it may have.

A designation fixes the type, the bore and the outside diameter (ISO 15, and ISO 355 for tapered rollers). The
number and size of the rolling elements are each maker's own, so unless they are known, all are tried that
bearings of that type usually have.
"""

import math
import re
from typing import NamedTuple

from bearingtwin.bearings import CATALOGUE, Bearing
from bearingtwin.errors import BearingtwinError

BORES_MM = (10, 12, 15, 17, *range(20, 111, 5), *range(120, 201, 10))
# For each diameter series, its smallest bore, and the outside diameter for each bore from there on.
_OUTSIDE_MM = {
    "8": (10, "19 21 24 26 32 37 42 47 52 58 65 72 78 85 90 95 100 110 115 120 125 130 140 150 165 175 190 "
              "200 215 225 240 250"),
    "9": (10, "22 24 28 30 37 42 47 55 62 68 72 80 85 90 100 105 110 120 125 130 140 145 150 165 180 190 210 "
              "220 230 250 260 280"),
    "0": (10, "26 28 32 35 42 47 55 62 68 75 80 90 95 100 110 115 125 130 140 145 150 160 170 180 200 210 "
              "225 240 260 280 290 310"),
    "1": (100, "165 175 180 200 210 225 250 270 280 300 320 340"),
    "2": (10, "30 32 35 40 47 52 62 72 80 85 90 100 110 120 125 130 140 150 160 170 180 190 200 215 230 250 "
              "270 290 310 320 340 360"),
    "3": (10, "35 37 42 47 52 62 72 80 90 100 110 120 130 140 150 160 170 180 190 200 215 225 240 260 280 "
              "300 320 340 360 380 400 420"),
    "4": (17, "62 72 80 90 100 110 120 130 140 150 160 180 190 200 210 225 240 250 260 280 310 340 360 "
              "380"),
}  # fmt: skip
SIZES_TRIED = 5  # of the rolling elements


class Kind(NamedTuple):
    """A type of bearing. Its ranges are estimates of usual designs, and no maker's data."""

    name: str
    series: str  # a regular expression for all before the bore's code. Its group is the diameter series
    element: tuple[float, float]  # a rolling element's diameter, over the outside diameter less the bore
    fill: tuple[float, float]  # the share of the pitch circle that the elements of one row cover
    contact_angle_deg: float


_DEEP_GROOVE = r"(?:6|61(?=[89])|6[23](?=[023]\d\d)|16(?=0))([890234])"
KINDS = (
    # Its balls go in through the gap between the rings, so they fill little more than half of the circle.
    Kind("deep groove ball", _DEEP_GROOVE, (0.24, 0.34), (0.49, 0.68), 0),
    Kind("insert ball", r"(?:UC[A-Z]{0,3}|UK|UEL|SB|SA|YAR|YAT|YE[TL])([23])", (0.26, 0.33), (0.52, 0.68), 0),
    Kind("angular contact ball", r"(?:7|71(?=[89])|QJ)([89023])", (0.25, 0.34), (0.70, 0.93), 25),
    Kind("cylindrical roller", r"N(?:UP|[UJF])?[12]?([0234])", (0.21, 0.31), (0.62, 0.90), 0),
    Kind("tapered roller", r"3[0-3]([0-39])", (0.19, 0.29), (0.70, 0.94), 14),
    Kind("spherical roller", r"2[1-4]([0-39])", (0.19, 0.30), (0.68, 0.93), 11),
    Kind("double-row angular contact ball", r"[35]([23])", (0.25, 0.33), (0.52, 0.90), 30),
    Kind("self-aligning ball", r"[12]([23])", (0.20, 0.30), (0.60, 0.88), 12),
)
# The first letters of an angular contact bearing's suffix.
_ANGLES_DEG = {"AC": 25, "A": 30, "B": 40, "C": 15}
_MAKERS = re.compile(r"^(?:SKF|FAG|INA|NSK|NTN|KOYO|NACHI|TIMKEN|SNR|ZKL|NKE|ZWZ|HRB|LYC|LDK)[ .-]*")
# Prefixes for the material or the grade.
_PREFIXES = re.compile(r"^(?:E2\.|4T-|HR|HC|SS|[WSB])[ -]*(?=\d)")


class Choices(NamedTuple):
    """The geometries that a designation allows, and a sentence that tells the user which were tried."""

    bearings: tuple[Bearing, ...]
    exact: bool  # then there is one, whose geometry has a source
    description: str


def bearing_choices(designation: str) -> Choices:
    """Find the geometries that a designation such as `SKF 6309-2Z/C3` or `NU 2210 ECP` allows.

    Raises:
        BearingtwinError: if it is of none of the common ball and roller series, with a bore of 10 to 200 mm.
    """
    text = _PREFIXES.sub("", _MAKERS.sub("", " ".join(str(designation)[:60].upper().split())))
    text = re.sub(r"^([A-Z]+)[ -](?=\d)", r"\1", text)
    for number, geometry in CATALOGUE.items():
        if re.match(rf"{number}(?!\d)", text) and not _is_inch_size(text):
            return Choices((Bearing.checked(geometry),), True, f"{number}, with a published geometry")
    for kind in KINDS:
        # A suffix such as 2RS or 2Z may follow the number without a dash.
        match = re.fullmatch(rf"({kind.series}(\d\d))((?:2(?:RS|RZ|Z)|\D).*)?", text)
        if match and not _is_inch_size(text) and (size := _size_mm(match[2], int(match[3]))):
            return _choices(match[1], kind, *size, _contact_angle_deg(kind, match[1], match[4] or ""))
    raise BearingtwinError(
        f"{str(designation)[:60]!r} is no designation of a common ball or roller bearing with a bore of "
        "10 to 200 mm, such as 6309 or NU210. Give its dimensions, or its BPFO and BPFI"
    )


def _is_inch_size(text: str) -> bool:
    """Such as 6205-1 or 6203-5/8. An insert bearing's inch bores share the metric one's balls."""
    return bool(re.match(r"\d+[ -]+\d+(?:/\d+|$)", text))


def _size_mm(series: str, bore_code: int) -> tuple[int, int] | None:
    """The bore and the outside diameter."""
    bore_mm = BORES_MM[bore_code] if bore_code < 4 else 5 * bore_code
    smallest, outside = _OUTSIDE_MM[series]
    sizes = dict(zip(BORES_MM[BORES_MM.index(smallest) :], map(int, outside.split()), strict=False))
    return (bore_mm, sizes[bore_mm]) if bore_mm in sizes else None


def _contact_angle_deg(kind: Kind, number: str, suffix: str) -> float:
    if kind.name == "angular contact ball":
        letters = re.match(r"[ -]*(AC|A|B|C(?!\d))", suffix)
        return _ANGLES_DEG[letters[1]] if letters else kind.contact_angle_deg
    return 29 if kind.name == "tapered roller" and number.startswith("313") else kind.contact_angle_deg


def _choices(number: str, kind: Kind, bore_mm: int, outside_mm: int, angle_deg: float) -> Choices:
    pitch_mm, (smallest, largest), bearings = (bore_mm + outside_mm) / 2, kind.element, []
    for step in range(SIZES_TRIED):
        element_mm = (smallest + (largest - smallest) * step / (SIZES_TRIED - 1)) * (outside_mm - bore_mm)
        fewest, most = (share * math.pi * pitch_mm / element_mm for share in kind.fill)
        bearings += [
            Bearing(
                balls=count,
                ball_diameter_mm=round(element_mm, 2),
                pitch_diameter_mm=pitch_mm,
                contact_angle_deg=angle_deg,
            )
            for count in range(math.ceil(fewest), min(math.floor(most), 60) + 1)
        ]
    counts = [bearing.balls for bearing in bearings]
    description = (
        f"{number}, {'an' if kind.name[0] in 'aeiou' else 'a'} {kind.name} bearing of "
        f"{bore_mm} × {outside_mm} mm. Its inner geometry is not known, so "
        f"{min(counts)} to {max(counts)} rolling elements were tried"
    )
    return Choices(tuple(bearings), False, description)
