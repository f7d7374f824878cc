"""The runs of the bench that the detector learns from: many bearings, each with several kinds of damage."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from bearingtwin.bearings import Bearing
from bearingtwin.seeding import stream
from bearingtwin.signals.spectra import Floats
from bearingtwin.simulation.parameters import Simulation
from bearingtwin.simulation.run import simulate

REVOLUTIONS, SAMPLES_PER_TURN = 136, 512
BENCH_RPM = 3000.0
ELEMENT_MM = 8.0  # Only the ratio of element to pitch diameter matters for the fault frequencies.
ELEMENT_COUNTS = (7, 8, 8, 8, 9, 9, 9, 10, 11, 12, 13, 14, 16, 18, 22, 8)
# The runs of each bearing, as the location and the kind of their defect.
DAMAGE = (
    ("outer", "local"),
    ("outer", "extended"),
    ("inner", "local"),
    ("inner", "extended"),
    ("ball", "local"),
    ("ball", "irregular"),
    ("cage", "local"),
)


@dataclass(frozen=True)
class BenchRuns:
    """One bearing's vibration with each of `DAMAGE`: free of noise, and with an r.m.s. of one."""

    bearing: Bearing
    slip: float  # the share by which its cage lags
    vibration: Floats  # (damage, samples), with `SAMPLES_PER_TURN` samples a turn of the shaft

    def save(self, path: Path) -> None:
        """Write the runs as a NumPy archive."""
        bearing = self.bearing
        facts = [bearing.balls, bearing.pitch_diameter_mm, self.slip]
        with path.open("wb") as file:
            np.savez(file, facts=facts, vibration=self.vibration.astype(np.float16))

    @classmethod
    def load(cls, path: Path) -> "BenchRuns":
        """Read what `save` wrote."""
        with np.load(path) as stored:
            balls, pitch_mm, slip = stored["facts"].tolist()
            bearing = Bearing(balls=int(balls), ball_diameter_mm=ELEMENT_MM, pitch_diameter_mm=pitch_mm)
            return cls(bearing, slip, stored["vibration"].astype(np.float32))


def bench_runs(number: int, seed: int, omc: str | None = None) -> BenchRuns:
    """Draw the bearing with this `number`, and simulate it with each of `DAMAGE`."""
    random = stream(seed, "detector", "bearing", number)
    bearing, slip = draw_bearing(ELEMENT_COUNTS[number % len(ELEMENT_COUNTS)], random)
    runs = [simulate(_simulation(bearing, slip, *damage, random), omc).acceleration for damage in DAMAGE]
    vibration = np.stack([run / (run.std() + 1e-12) for run in runs]).astype(np.float32)
    return BenchRuns(bearing, slip, vibration)


def draw_bearing(balls: int, random: Generator) -> tuple[Bearing, float]:
    """Return a bearing with this many rolling elements, and the share by which its cage lags."""
    # Deep-groove bearings fill about 60 % of their pitch circle, and roller bearings up to 85 %.
    filled = random.uniform(0.52, 0.66) if balls < 11 else random.uniform(0.55, 0.85)
    pitch_mm = balls * ELEMENT_MM / (math.pi * filled)
    bearing = Bearing(balls=balls, ball_diameter_mm=ELEMENT_MM, pitch_diameter_mm=pitch_mm)
    slip = random.uniform(-0.006, 0.006) if random.random() < 0.7 else random.uniform(0, 0.025)
    return bearing, slip


def _simulation(bearing: Bearing, slip: float, location: str, kind: str, random: Generator) -> Simulation:
    load_n = math.exp(random.uniform(math.log(200), math.log(2500)))
    defect: dict[str, Any] = {
        "location": location,
        "width_mm": random.uniform(0.7, 2.2),
        "depth_mm": math.exp(random.uniform(math.log(0.004), math.log(0.1))),
        "edge_mm": random.uniform(0.25, 0.4),
        "shape": str(random.choice(["rectangle", "half_sine", "ramps"])),
        "position_deg": random.uniform(-35, 35),
    }
    rotor = {}
    if kind == "extended":
        rough = {"roughness_um": random.uniform(0.1, 0.6), "grain_mm": random.uniform(0.4, 0.7)}
        worn = location == "outer" and random.random() < 0.25
        defect |= rough | {"kind": "wear" if worn else "spall", "width_mm": random.uniform(2, 10)}
        rotor = {"turning_load_n": load_n * random.uniform(0, 0.8)} if random.random() < 0.5 else {}
    elif kind == "irregular":
        defect |= {"tumble_widths": random.uniform(1, 4), "tumble_turns": random.uniform(4, 30)}
        defect |= {"skid_deg": random.uniform(5, 70), "skid_turns": random.uniform(4, 20)}
    settings = {
        "bearing": bearing,
        "rpm": BENCH_RPM,
        "load_n": load_n,
        "defects": [defect],
        "rotor": rotor,
        "seconds": REVOLUTIONS * 60 / BENCH_RPM,
        "sample_rate_hz": SAMPLES_PER_TURN * BENCH_RPM / 60,
        "seed": int(random.integers(2**31)),
        "slip": {"cage_percent": 100 * slip, "jitter_rad": random.uniform(0.002, 0.03)},
        "dynamics": {
            "resonance_hz": random.uniform(3000, 6000),
            "damping_ratio": random.uniform(0.06, 0.2),
            "clearance_um": float(random.choice([-20, -12, -6, -3, 0, 4])),
            "shaft_damping_ns_per_m": random.uniform(3000, 8000),
        },
        # The high-pass filter leaves the impacts, without the shaft's own motion.
        "measurement": {"sensor_noise_g": 0, "machine_noise_g": 0, "highpass_hz": 1500},
        "solver": {"settle_s": 0.04},
    }
    return Simulation.checked(settings, "the detector's bench")


def write_runs(path: Path, number: int, seed: int, omc: str | None) -> None:
    """Simulate one bearing with each kind of damage, and store the runs."""
    bench_runs(number, seed, omc).save(path)
