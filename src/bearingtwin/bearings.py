"""Bearing geometry, and the fault frequencies that follow from it."""

import math
from typing import Any, Self

from pydantic import Field, model_validator

from bearingtwin.schema import Settings, unknown

CATALOGUE: dict[str, dict[str, float]] = {
    # Case Western Reserve University Bearing Data Center, drive-end bearing (SKF 6205-2RS JEM)
    "6205": {"balls": 9, "ball_diameter_mm": 7.94, "pitch_diameter_mm": 39.04},
}


class Bearing(Settings):
    """A ball bearing whose inner ring turns. Frequencies are in orders: multiples of the shaft speed."""

    balls: int = Field(ge=3, le=60)
    ball_diameter_mm: float = Field(gt=0)
    pitch_diameter_mm: float = Field(gt=0)
    contact_angle_deg: float = Field(default=0.0, ge=0, lt=90)

    @model_validator(mode="before")
    @classmethod
    def _from_catalogue(cls, given: Any) -> Any:
        if not isinstance(given, str | int):
            return given
        if str(given) not in CATALOGUE:
            raise ValueError(unknown("bearing", given, list(CATALOGUE)))
        return CATALOGUE[str(given)]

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
        """Ball spin frequency. A ball defect strikes both races, so its line is at twice this."""
        return self.pitch_diameter_mm / self.ball_diameter_mm * (1 - self._ratio**2) / 2
