"""Settings that go beyond one row of smooth balls on a true shaft. The defaults add nothing."""

from typing import Literal

from pydantic import Field

from bearingtwin.schema import Settings

MAX_MODES = 6  # nModes of TestBearings.General


class Construction(Settings):
    """How the bearing is built and mounted. `Simulation.bearing` gives the dimensions of one row.

    A roller is as long as it is wide, unless `roller_length_mm` is given.
    """

    element: Literal["ball", "cylindrical", "tapered", "spherical"] = "ball"
    roller_length_mm: float | None = Field(default=None, ge=0.1, le=1000)
    rows: int = Field(default=1, ge=1, le=2)
    turning_ring: Literal["inner", "outer"] = "inner"


class Rotor(Settings):
    """Unbalance, misalignment and looseness. They vary the bearing's load in step with the shaft."""

    unbalance_g_mm: float = Field(default=0.0, ge=0, le=1e9)
    turning_load_n: float = Field(default=0.0, ge=0, le=1e6)
    misalignment_n: float = Field(default=0.0, ge=0, le=1e6)
    phase_deg: float = Field(default=0.0, ge=-360, le=360)
    looseness_um: float = Field(default=0.0, ge=0, le=5000)


class Surfaces(Settings):
    """Errors of form, which a sound bearing has too. Waviness is an amplitude, and roughness is r.m.s."""

    inner_waviness_um: float = Field(default=0.0, ge=0, le=100)
    inner_waves: int = Field(default=8, ge=1, le=500)
    outer_waviness_um: float = Field(default=0.0, ge=0, le=100)
    outer_waves: int = Field(default=8, ge=1, le=500)
    ball_waviness_um: float = Field(default=0.0, ge=0, le=100)
    ball_waves: int = Field(default=2, ge=2, le=100, multiple_of=2)
    ball_scatter_um: float = Field(default=0.0, ge=0, le=100)
    roughness_um: float = Field(default=0.0, ge=0, le=100)
    grain_mm: float = Field(default=0.3, ge=0.02, le=100)


class Mode(Settings):
    """One flexible mode of the housing. It moves along `direction_deg`: 0 is vertical, and 90 horizontal."""

    frequency_hz: float = Field(ge=50, le=50_000)
    damping_ratio: float = Field(default=0.03, ge=0.002, le=1)
    mass_kg: float = Field(default=10.0, ge=0.01, le=1e5)
    direction_deg: float = Field(default=45.0, ge=-180, le=180)
