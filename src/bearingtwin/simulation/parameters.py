"""Everything that fixes one run of the virtual test bench. Quick to import, since every job plan does."""

import math
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from bearingtwin.bearings import Bearing
from bearingtwin.schema import Settings
from bearingtwin.seeding import digest
from bearingtwin.simulation.consistency import check
from bearingtwin.simulation.keys import identity
from bearingtwin.simulation.library import known_shape
from bearingtwin.simulation.machine.settings import Machine
from bearingtwin.simulation.mechanics import MAX_MODES, Construction, Mode, Rotor, Surfaces
from bearingtwin.simulation.profiles import Profile, extremes, nominal, within

Location = Literal["inner", "outer", "ball", "cage"]
Kind = Literal["local", "spall", "wear"]

# The general model is compiled with room for this many defects at least, so one executable serves most runs.
GENERAL_DEFECTS = 2


class Defect(Settings):
    """One piece of damage: a local defect, an extended spall, distributed wear, or a damaged cage.

    `position_deg` counts from the centre of the load zone, as the shaft turns. A setting that does not apply
    to the location or the kind is ignored, so that one defect can be the pattern for every fault of a sweep.
    """

    location: Location = "outer"
    width_mm: float = Field(default=0.36, ge=0.02, le=1e5)
    depth_mm: float = Field(default=0.28, ge=1e-5, le=50)
    position_deg: float = Field(default=0.0, ge=-360, le=360)
    shape: Annotated[str, AfterValidator(known_shape)] = "rectangle"
    edge_mm: float = Field(default=0.1, ge=0.01, le=50)
    ball: int = Field(default=1, ge=1)
    tumble_widths: float = Field(default=0.0, ge=0, le=100)
    tumble_turns: float = Field(default=15.0, ge=1, le=1e4)
    kind: Kind = "local"
    row: int = Field(default=1, ge=1, le=2)
    roughness_um: float = Field(default=0.5, ge=0, le=100)
    grain_mm: float = Field(default=0.3, ge=0.02, le=100)
    skid_deg: float = Field(default=0.0, ge=0, le=180)
    skid_turns: float = Field(default=5.0, ge=3, le=1e4)
    play_percent: float = Field(default=50.0, ge=0, le=100)
    knock_n: float = Field(default=50.0, ge=0, le=1e5)

    @property
    def extent(self) -> Literal[Kind, "cage"]:
        """The `kind`, or `cage` where there is none."""
        return "cage" if self.location == "cage" else self.kind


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
    """The settings of one simulated recording. Equal settings give an equal signal.

    `Simulation.checked({...})` builds one from nested dictionaries, and `simulate` runs it.
    docs/simulator-settings.md describes every setting.
    """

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
    axial_load_n: float = Field(default=0.0, ge=0, le=1e6)
    construction: Construction = Field(default_factory=Construction)
    rotor: Rotor = Field(default_factory=Rotor)
    surfaces: Surfaces = Field(default_factory=Surfaces)
    modes: tuple[Mode, ...] = Field(default=(), max_length=MAX_MODES)
    tacho_pulses_per_turn: int = Field(default=1, ge=1, le=10_000)
    machine: Machine | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        check(self)
        return self

    def surface_mm(self, defect: Defect) -> float:
        """Return the diameter of the race, ball or cage that carries a defect."""
        bearing = self.bearing
        across_mm = bearing.ball_diameter_mm * math.cos(math.radians(bearing.contact_angle_deg))
        return {
            "inner": bearing.pitch_diameter_mm - across_mm,
            "outer": bearing.pitch_diameter_mm + across_mm,
            "ball": bearing.ball_diameter_mm,
            "cage": bearing.pitch_diameter_mm,
        }[defect.location]

    def span_rad(self, defect: Defect) -> float:
        """Return the angle that a local defect covers, on its race or its ball."""
        return 2 * math.asin(min(1, defect.width_mm / self.surface_mm(defect)))

    @property
    def key(self) -> str:
        """Sixteen hex digits that identify these settings."""
        return digest(identity(self))

    @property
    def label(self) -> str:
        """`healthy`, or where the defects are: a `Location`, or several, as in `inner+ball`."""
        found = {defect.location for defect in self.defects}
        return "+".join(fault for fault in get_args(Location) if fault in found) or "healthy"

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
        """The highest commanded speed."""
        return max(extremes(self.rpm))

    @property
    def fault_size_mm(self) -> float | None:
        """The width of the widest defect. Wear reaches all round its surface."""
        widths_mm = (
            round(math.pi * self.surface_mm(defect), 1) if defect.extent == "wear" else defect.width_mm
            for defect in self.defects
        )
        return max(widths_mm, default=None)

    @property
    def samples(self) -> int:
        """The number of samples in the recording."""
        return round(self.seconds * self.sample_rate_hz)

    @property
    def is_general(self) -> bool:
        """Whether the run needs more than the paper's bearing, which is quicker to simulate."""
        return bool(
            self.axial_load_n
            or self.modes
            or any(map(identity, (self.construction, self.rotor, self.surfaces)))
            or any(
                each.extent != "local" or (each.location == "ball" and each.skid_deg) for each in self.defects
            )
        )

    @property
    def structure(self) -> str:
        """Names the compiled model that this run needs. All else is set when the model starts."""
        example = "bearing" if self.bench is None else "bench"
        if self.is_general:
            return f"general-{example}-{max(GENERAL_DEFECTS, len(self.defects))}"
        return f"{example}-{len(self.defects)}"
