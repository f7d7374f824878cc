"""Bearing geometry, and the fault frequencies that follow from it."""

import math
import re
from typing import Any, Self

from pydantic import Field, model_validator

from bearingtwin.schema import Settings

# The name of the first peak that each fault gives in the envelope spectrum.
LINE_NAMES = {"inner": "BPFI", "outer": "BPFO", "ball": "2×BSF"}
FAULTS = tuple(LINE_NAMES)

# Each entry is the bearing of a public test rig, as its owners describe it. Makers build one number in
# different ways, so another bearing with the same number can differ, even in its count of balls.
CATALOGUE: dict[str, dict[str, float]] = {
    # Case Western Reserve University Bearing Data Center, drive-end bearing (SKF 6205-2RS JEM)
    "6205": {"balls": 9, "ball_diameter_mm": 7.94, "pitch_diameter_mm": 39.04},
    # The same rig's fan-end bearing (SKF 6203-2RS JEM): 0.2656 in and 1.122 in. Its BPFO and BPFI sum to 8.
    "6203": {"balls": 8, "ball_diameter_mm": 6.746, "pitch_diameter_mm": 28.499},
    # University of Ottawa's variable-speed data set (Huang and Baddour, Data in Brief, 2018)
    "ER16K": {"balls": 9, "ball_diameter_mm": 7.94, "pitch_diameter_mm": 38.52},
    # XJTU-SY run-to-failure data set (LDK UER204)
    "UER204": {"balls": 8, "ball_diameter_mm": 7.92, "pitch_diameter_mm": 34.55},
}
# Suffixes for seals, shields and clearance, which leave the balls and races as they are.
_SUFFIXES = re.compile(r"([ /-]*(2?RS[1H]?|2?Z|C[2-5]|JEM))+$")


class Bearing(Settings):
    """The geometry of a rolling bearing whose inner ring turns.

    Its frequencies are in orders: multiples of the shaft's speed. `Bearing.checked("6205")` takes the
    geometry from `CATALOGUE`.

    Attributes:
        balls: the number of rolling elements in one row.
        ball_diameter_mm: the diameter of each.
        pitch_diameter_mm: the diameter of the circle through their centres.
        contact_angle_deg: 0 for a deep-groove bearing under a radial load.
    """

    balls: int = Field(ge=3, le=60)
    ball_diameter_mm: float = Field(ge=0.01, le=1000)
    pitch_diameter_mm: float = Field(gt=0, le=20_000)
    contact_angle_deg: float = Field(default=0.0, ge=0, lt=90)

    @model_validator(mode="before")
    @classmethod
    def _from_catalogue(cls, given: Any) -> Any:
        if not isinstance(given, str | int):
            return given
        if (number := _SUFFIXES.sub("", str(given)[:40].strip().upper())) not in CATALOGUE:
            # No near miss is offered: a 6305 is one digit from a 6205, and has other fault frequencies.
            raise ValueError(
                f"unknown bearing {given!r:.60}; the catalogue holds only {', '.join(CATALOGUE)}. "
                "For any other, give its number of balls, ball diameter and pitch diameter"
            )
        return CATALOGUE[number]

    @model_validator(mode="after")
    def _balls_fit(self) -> Self:
        if self.ball_diameter_mm > self.pitch_diameter_mm * math.sin(math.pi / self.balls):
            raise ValueError(
                f"{self.balls} balls with ball_diameter_mm {self.ball_diameter_mm:g} do not fit "
                f"on pitch_diameter_mm {self.pitch_diameter_mm:g}"
            )
        return self

    @property
    def _ratio(self) -> float:
        return self.ball_diameter_mm / self.pitch_diameter_mm * math.cos(math.radians(self.contact_angle_deg))

    @property
    def ftf(self) -> float:
        """Cage (fundamental train) frequency."""
        return (1 - self._ratio) / 2

    @property
    def bpfo(self) -> float:
        """Ball-pass frequency of the outer race."""
        return self.balls * self.ftf

    @property
    def bpfi(self) -> float:
        """Ball-pass frequency of the inner race."""
        return self.balls * (1 - self.ftf)

    @property
    def bsf(self) -> float:
        """Ball spin frequency. A ball defect strikes both races, so its peak is at twice this."""
        return self.pitch_diameter_mm / self.ball_diameter_mm * (1 - self._ratio**2) / 2

    @property
    def fault_orders(self) -> dict[str, float]:
        """The order of the first peak that each fault gives: BPFI, BPFO and 2×BSF."""
        return {"inner": self.bpfi, "outer": self.bpfo, "ball": 2 * self.bsf}
