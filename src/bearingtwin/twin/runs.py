"""The twin: runs of the virtual test bench with one bearing, and all else drawn at random."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bearingtwin.bearings import Bearing
from bearingtwin.recordings import STATES
from bearingtwin.signals.spectra import Floats
from bearingtwin.simulation.parameters import Simulation
from bearingtwin.simulation.ranges import defect_ranges, log_uniform, rig_ranges
from bearingtwin.simulation.run import simulate
from bearingtwin.simulation.sweep import Sweep
from bearingtwin.twin.families import similar_bearing


@dataclass(frozen=True)
class Run:
    """What the bearing alone gives, with no noise."""

    simulation: Simulation
    acceleration: Floats

    @cached_property
    def label(self) -> str:
        """The simulation's."""
        return self.simulation.label


def twin_simulations(
    bearing: Bearing, rpm: tuple[float, float], revolutions: float, sample_rate_hz: float, samples: int
) -> list[Simulation]:
    """`samples` runs of each state, at speeds within `rpm`."""
    similar = similar_bearing(bearing)
    # A race defect must end well before the next ball, which matters for the inner race of a full bearing.
    pitch_mm = math.pi * (similar.pitch_diameter_mm - similar.ball_diameter_mm) / similar.balls
    sweep = Sweep.checked(
        {
            "base": {
                "bearing": similar,
                "sample_rate_hz": sample_rate_hz,
                "measurement": {"sensor_noise_g": 0, "machine_noise_g": 0},
            },
            "faults": STATES,
            "samples": samples,
            "ranges": {"rpm": log_uniform(*rpm)} | rig_ranges(sample_rate_hz) | defect_ranges(pitch_mm / 2),
        },
        "the twin",
    )
    return [
        point.model_copy(update={"seconds": round(60 * revolutions / point.nominal_rpm, 3)})
        for point in sweep.points()
    ]


def run_twin(simulations: Sequence[Simulation], omc: str | None) -> list[Run]:
    """Return what the bearing alone gives in each simulation."""
    return [Run(each, simulate(each, omc).acceleration.astype(np.float32)) for each in simulations]
