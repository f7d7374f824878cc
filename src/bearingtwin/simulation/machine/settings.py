"""Settings of the machine around the bearing. Quick to import, since every job plan does."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from bearingtwin.schema import Settings, unknown

# The sets of ranges in `simulation.ranges` that a machine can be drawn from.
Kind = Literal["quiet", "loud"]

# Typical of their kinds, and no maker's product.
SENSORS: dict[str, dict[str, Any]] = {
    "mems_logger": {
        "bandwidth_hz": 800,
        "anti_aliasing": False,
        "noise_ug_per_sqrt_hz": 300,
        "range_g": 16,
        "bits": 12,
    },
    "wireless_mems": {"bandwidth_hz": 6000, "noise_ug_per_sqrt_hz": 75, "range_g": 16, "bits": 16},
    "magnet_mounted": {"mounting_hz": 5000, "noise_ug_per_sqrt_hz": 10, "range_g": 50, "bits": 24},
    "analyser": {"mounting_hz": 50_000, "noise_ug_per_sqrt_hz": 10, "range_g": 500, "bits": 24},
}


class Source(Settings):
    """A source of vibration, and its own path to the sensor: one mode, of `resonance_hz` and `damping_ratio`.

    `level_g` is the r.m.s. that arrives at the sensor, whether or not the sensor can record all of it.
    """

    level_g: float = Field(default=0.1, ge=0, le=1e3)
    resonance_hz: float = Field(default=4000.0, ge=50, le=100_000)
    damping_ratio: float = Field(default=0.1, ge=0.005, le=1)


class Swelling(Source):
    """A source that also makes the bearing's vibration and the machine's noise rise and fall, by `swell`.

    The natural logarithm of that gain has harmonics of the source's rate, with amplitudes up to `swell`.
    """

    swell: float = Field(default=0.0, ge=0, le=2)


class Gear(Source):
    """Four harmonics of the mesh of a gear that turns at `shaft_order` times the bearing's speed.

    Runout modulates them by the depth `modulation` once a turn of the gear, and by 1/k of it at k times that.
    """

    teeth: int = Field(default=29, ge=5, le=1000)
    shaft_order: float = Field(default=1.0, ge=0.01, le=100)
    modulation: float = Field(default=0.2, ge=0, le=1)


class Vanes(Swelling):
    """Three harmonics of the vane-pass frequency of a pump or fan on the shaft."""

    count: int = Field(default=7, ge=1, le=200)


class Harmonic(Swelling):
    """A source of so many `harmonics`, whose amplitudes fall as their number ** -falloff."""

    harmonics: int = Field(default=10, ge=1, le=500)
    falloff: float = Field(default=1.0, ge=0, le=4)


class Coupling(Harmonic):
    """Harmonics of the shaft's speed, as from a misaligned coupling."""


class Looseness(Source):
    """Impacts in step with the shaft, `per_turn` times a revolution, as from a loose fit or a rub."""

    per_turn: float = Field(default=1.0, ge=0.1, le=100)


class SecondBearing(Swelling):
    """The impacts of another bearing's defect, at `order` times the shaft speed.

    Each interval differs at random by the share `jitter`. `modulation` is the depth by which their strength
    varies once a turn, as that of an inner-race defect does.
    """

    order: float = Field(default=4.3, ge=0.1, le=200)
    jitter: float = Field(default=0.01, ge=0, le=0.1)
    modulation: float = Field(default=0.0, ge=0, le=1)


class Hum(Harmonic):
    """Harmonics of the line frequency, of which the even ones are scaled by `even`.

    The swell is at twice the line frequency, as a motor's field is.
    """

    even: float = Field(default=1.0, ge=0, le=100)


class MainsPulses(Source):
    """Pulses in step with the line frequency: 2 `per_cycle` for a motor or rectifier, 6 for a bridge."""

    per_cycle: int = Field(default=2, ge=1, le=24)


class Inverter(Source):
    """An inverter's switching pulses, modulated at twice its output frequency: `poles` times a turn."""

    switching_hz: float = Field(default=4000.0, ge=500, le=50_000)
    poles: int = Field(default=4, ge=2, le=48)
    modulation: float = Field(default=0.5, ge=0, le=1)


class Knocks(Source):
    """Impacts at random times, as from dirt or cavitation. `spread` is the s.d. of their log strength."""

    rate_hz: float = Field(default=10.0, ge=0.01, le=10_000)
    spread: float = Field(default=0.5, ge=0, le=2)


class Sensor(Settings):
    """The accelerometer, its mounting and its converter. The default is ideal. A name in `SENSORS` gives one.

    `bandwidth_hz` is the corner of a second-order Butterworth roll-off. Without `anti_aliasing`, what lies
    above half the sample rate folds back. The signal clips at ±`range_g`, which `bits` divide into steps.
    """

    mounting_hz: float | None = Field(default=None, ge=100, le=1e6)
    mounting_damping_ratio: float = Field(default=0.1, ge=0.005, le=1)
    bandwidth_hz: float | None = Field(default=None, ge=50, le=1e7)
    anti_aliasing: bool = True
    noise_ug_per_sqrt_hz: float = Field(default=0.0, ge=0, le=1e6)
    range_g: float | None = Field(default=None, gt=0, le=1e6)
    bits: int | None = Field(default=None, ge=4, le=32)

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        if isinstance(given, str) and given not in SENSORS:
            raise ValueError(unknown("sensor", given, list(SENSORS)))
        return SENSORS[given] if isinstance(given, str) else given

    @model_validator(mode="after")
    def _steps_have_a_size(self) -> Self:
        if self.bits and not self.range_g:
            raise ValueError("bits needs range_g, the range that they divide")
        return self


class Machine(Settings):
    """All that a recording holds beside the bearing and the noise of `Measurement`. Each part is optional.

    With `random`, every part that is not given is drawn from that set of ranges by the simulation's seed, and
    may be absent. The name alone, as in `machine: loud`, does the same. `mains_hz` is 50 unless it is drawn.
    """

    random: Kind | None = None
    mains_hz: float | None = Field(default=None, ge=10, le=1000)
    gear: Gear | None = None
    vanes: Vanes | None = None
    coupling: Coupling | None = None
    looseness: Looseness | None = None
    second_bearing: SecondBearing | None = None
    hum: Hum | None = None
    mains_pulses: MainsPulses | None = None
    inverter: Inverter | None = None
    knocks: Knocks | None = None
    sensor: Sensor | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"random": given} if isinstance(given, str) else given

    @property
    def sources(self) -> dict[str, Source]:
        """The sources of vibration that are present, by name."""
        return {name: part for name, part in self if isinstance(part, Source)}
