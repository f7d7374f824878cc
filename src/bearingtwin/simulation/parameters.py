"""Everything that fixes one run of the virtual test bench. Quick to import, since every job plan does."""

import math
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from bearingtwin.bearings import FAULTS, Bearing
from bearingtwin.schema import Settings
from bearingtwin.seeding import digest
from bearingtwin.simulation.library import known_shape
from bearingtwin.simulation.profiles import Profile, extremes, nominal, within

Location = Literal["inner", "outer", "ball"]


class Defect(Settings):
    """One local defect. `position_deg` counts from the centre of the load zone, as the shaft turns."""

    location: Location = "outer"
    width_mm: float = Field(default=0.36, ge=0.02, le=50)
    depth_mm: float = Field(default=0.28, ge=1e-5, le=50)
    position_deg: float = Field(default=0.0, ge=-360, le=360)
    shape: Annotated[str, AfterValidator(known_shape)] = "rectangle"
    edge_mm: float = Field(default=0.1, ge=0.01, le=50)
    ball: int = Field(default=1, ge=1)
    tumble_widths: float = Field(default=0.0, ge=0, le=100)
    tumble_turns: float = Field(default=15.0, ge=1, le=1e4)


class Slip(Settings):
    """Departures from pure rolling: a mean lag of the cage, and the random slip of each ball."""

    cage_percent: float = Field(default=0.0, ge=-20, le=20)
    jitter_rad: float = Field(default=0.01, ge=0, le=0.05)


class Dynamics(Settings):
    """The contact, and the masses, springs and dampers of the five degrees of freedom."""

    resonance_hz: float = Field(default=3000.0, ge=200, le=50_000)
    damping_ratio: float = Field(default=0.05, ge=0.002, le=1)
    clearance_um: float = Field(default=-5.0, ge=-50, le=500)
    hertz_stiffness_n_per_m1_5: float = Field(default=1.89e10, ge=1e8, le=1e12)
    shaft_mass_kg: float = Field(default=1.2638, ge=0.01, le=1e4)
    shaft_stiffness_n_per_m: float = Field(default=4.24e4, ge=0, le=1e11)
    shaft_damping_ns_per_m: float = Field(default=1376.8, ge=0, le=1e7)
    housing_mass_kg: float = Field(default=12.638, ge=0.01, le=1e4)
    housing_stiffness_n_per_m: float = Field(default=1.51e7, ge=1e4, le=1e11)
    housing_damping_ns_per_m: float = Field(default=2210.7, ge=0, le=1e7)
    resonator_mass_kg: float = Field(default=1.0, ge=0.001, le=1e3)


class Bench(Settings):
    """The drive and the loading system. Without them, speed and load follow their commands exactly."""

    speed_gain_v_s_per_rad: float = Field(default=1.2, gt=0, le=100)
    speed_integral_time_s: float = Field(default=0.025, ge=1e-3, le=100)
    motor_inertia_kg_m2: float = Field(default=0.01, ge=1e-4, le=100)
    shaft_stiffness_nm_per_rad: float = Field(default=2000.0, ge=1, le=1e5)
    shaft_damping_nms_per_rad: float = Field(default=0.2, ge=0, le=100)
    shaft_inertia_kg_m2: float = Field(default=0.002, ge=1e-5, le=100)
    force_gain_per_n: float = Field(default=3e-4, gt=0, le=1)
    force_integral_time_s: float = Field(default=0.12, ge=1e-3, le=100)


class Measurement(Settings):
    """What lies between the resonator and the recording. Amplitudes are r.m.s.

    `transmission` scales the bearing's vibration alone, and `gain` the whole recording, noise included.
    """

    transmission: float = Field(default=0.3, gt=0, le=100)
    gain: float = Field(default=1.0, gt=0, le=1e6)
    highpass_hz: float = Field(default=10.0, ge=0, le=50_000)
    lowpass_hz: float | None = Field(default=None, ge=100, le=1e6)
    path_ripple_db: float = Field(default=0.0, ge=0, le=20)
    sensor_noise_g: float = Field(default=0.03, ge=0, le=1e3)
    machine_noise_g: float = Field(default=0.05, ge=0, le=1e3)
    shaft_tones_g: float = Field(default=0.0, ge=0, le=1e3)


class Solver(Settings):
    """How the equations are integrated. Without `rate_hz`, the step is chosen to suit the run."""

    method: Literal["rungekutta", "dassl"] = "rungekutta"
    rate_hz: float | None = Field(default=None, ge=1000, le=1e7)
    tolerance: float = Field(default=1e-6, ge=1e-13, le=1e-2)
    settle_s: float = Field(default=0.1, ge=0, le=10)


class Simulation(Settings):
    """One run. Equal settings give an equal signal."""

    bearing: Bearing = Field(default_factory=lambda: Bearing.model_validate("6205"))
    rpm: Annotated[float | Profile, within(10, 30_000)] = 1797.0
    load_n: Annotated[float | Profile, within(0, 1e6)] = 1000.0
    defects: tuple[Defect, ...] = Field(default=(), max_length=16)
    seconds: float = Field(default=2.0, ge=0.01, le=300)
    sample_rate_hz: float = Field(default=12_000.0, ge=1000, le=1e6)
    seed: int = Field(default=0, ge=0, lt=2**63)
    slip: Slip = Field(default_factory=Slip)
    dynamics: Dynamics = Field(default_factory=Dynamics)
    bench: Bench | None = None
    measurement: Measurement = Field(default_factory=Measurement)
    solver: Solver = Field(default_factory=Solver)

    @model_validator(mode="after")
    def _defects_fit(self) -> Self:
        bearing = self.bearing
        for index, defect in enumerate(self.defects):
            if defect.ball > bearing.balls:
                raise ValueError(f"defects.{index}.ball: the bearing has only {bearing.balls} balls")
            if defect.width_mm > 0.7 * bearing.ball_diameter_mm:
                raise ValueError(
                    f"defects.{index}.width_mm: {defect.width_mm:g} is more than 0.7 times "
                    f"the ball_diameter_mm of {bearing.ball_diameter_mm:g}"
                )
            if defect.location == "ball":
                continue
            reach = self.span_rad(defect) * (1 + min(1, defect.edge_mm / defect.width_mm))
            if reach + self.slip.jitter_rad >= 2 * math.pi / bearing.balls:
                raise ValueError(
                    f"defects.{index}.width_mm: {defect.width_mm:g}, with its edge_mm and the slip, "
                    "reaches from one ball to the next"
                )
        return self

    def span_rad(self, defect: Defect) -> float:
        """The angle that a defect covers, on its race or its ball."""
        bearing = self.bearing
        across_mm = bearing.ball_diameter_mm * math.cos(math.radians(bearing.contact_angle_deg))
        surface_mm = {
            "inner": bearing.pitch_diameter_mm - across_mm,
            "outer": bearing.pitch_diameter_mm + across_mm,
            "ball": bearing.ball_diameter_mm,
        }[defect.location]
        return 2 * math.asin(min(1, defect.width_mm / surface_mm))

    @property
    def key(self) -> str:
        """Sixteen hex digits that identify these settings."""
        return digest(self.model_dump())

    @property
    def label(self) -> str:
        """`healthy`, or where the defects are: `inner`, `outer`, `ball`, or several, as in `inner+ball`."""
        found = {defect.location for defect in self.defects}
        return "+".join(fault for fault in FAULTS if fault in found) or "healthy"

    @property
    def nominal_rpm(self) -> float:
        """The commanded speed, averaged over the recording."""
        return nominal(self.rpm, self.seconds)

    @property
    def nominal_load_n(self) -> float:
        """The commanded load, averaged over the recording."""
        return nominal(self.load_n, self.seconds)

    @property
    def top_rpm(self) -> float:
        return max(extremes(self.rpm))

    @property
    def fault_size_mm(self) -> float | None:
        """The width of the widest defect."""
        return max((defect.width_mm for defect in self.defects), default=None)

    @property
    def samples(self) -> int:
        return round(self.seconds * self.sample_rate_hz)

    @property
    def structure(self) -> str:
        """Names the compiled model that this run needs. All else is set when the model starts."""
        return f"{'bearing' if self.bench is None else 'bench'}-{len(self.defects)}"
