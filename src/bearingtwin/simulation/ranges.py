"""What is not known of a real machine, as ranges to draw from. Every simulated twin takes its ranges here.

Each range is written as in a sweep's `ranges`. docs/machine.md says which data shaped them.
"""

from typing import Any, NamedTuple

from bearingtwin.simulation.machine.settings import Kind

Spread = dict[str, Any]
Ranges = dict[str, Spread]


class Part(NamedTuple):
    """A part of the machine: the share of machines that have it, and the ranges of its settings."""

    share: float
    ranges: Ranges


def uniform(low: float, high: float) -> Spread:
    """Return a range in which every value between the limits is equally likely."""
    return {"uniform": [low, high]}


def log_uniform(low: float, high: float) -> Spread:
    """Return a range in which every order of magnitude between the limits is equally likely."""
    return {"log_uniform": [low, high]}


def choice(*values: object) -> Spread:
    """Return a range of equally likely values. One that is listed twice is twice as likely."""
    return {"choice": list(values)}


def _recorded_hz(sample_rate_hz: float) -> Spread:
    """Resonances that a recording at this rate holds."""
    rate_hz = min(max(sample_rate_hz, 2000), 32_000)
    return log_uniform(0.1 * rate_hz, 0.38 * rate_hz)


def rig_ranges(sample_rate_hz: float) -> Ranges:
    """Return what is unknown of a bearing in its housing. Its resonance lies within the recorded band."""
    return {
        "load_n": log_uniform(100, 2500),
        # Further from the load, an outer-race defect of a bearing with clearance stays silent.
        "defect.position_deg": uniform(-40, 40),
        "dynamics.resonance_hz": _recorded_hz(sample_rate_hz),
        "dynamics.damping_ratio": log_uniform(0.015, 0.15),
        "dynamics.clearance_um": choice(-40, -30, -20, -12, -6, 0, 6),
        "slip.cage_percent": uniform(-0.5, 3),
        "slip.jitter_rad": uniform(0.002, 0.03),
    }


def defect_ranges(widest_mm: float) -> Ranges:
    """Return the sizes and shapes of a defect, for a twin that is not told them."""
    return {
        "defect.width_mm": log_uniform(0.25, min(3, widest_mm)),
        "defect.depth_mm": log_uniform(0.003, 0.1),
        "defect.edge_mm": uniform(0.1, 0.25),
        "defect.shape": choice("rectangle", "half_sine", "ramps"),
    }


# The path from the bearing to the sensor, as settings of `Measurement`.
PATH: Ranges = {"path_ripple_db": uniform(0, 8), "shaft_tones_g": log_uniform(0.005, 0.5)}


def sweep_ranges(sample_rate_hz: float) -> Ranges:
    """Return what `unknowns: true` draws in a sweep: the rig, the path to the sensor, and a quiet machine."""
    # A sweep keeps the bench's own levels, where `twin.examples` scales each run to a drawn `fault_db`.
    path = PATH | {"transmission": log_uniform(0.2, 0.6)}
    measurement = {f"measurement.{name}": spread for name, spread in path.items()}
    return rig_ranges(sample_rate_hz) | measurement | {"machine.random": choice("quiet")}


# How `twin.examples` turns one run of the bench into many recordings.
NOISE_G = 0.05
SECOND_BLEMISH_SHARE = 0.6  # of recordings, which have faint peaks of a second race
RECORDING: Ranges = {
    # The power of the impacts over that of the noise. Sound bearings have faint peaks at the fault orders
    # too, from waviness and roughness. The gap between the two ranges is where a fault is said to begin.
    "fault_db": uniform(0, 32),
    "blemish_db": uniform(-20, -7),
    "second_blemish_db": uniform(-20, -7),
    "white_share": uniform(0, 1),  # of the noise's power; the rest is `machine_noise_g`
    "speed_error": uniform(-0.08, 0.08),  # the logarithm of the given speed over the true one
    "drift": uniform(0.001, 0.005),  # of the speed, within a recording
}
# How a real fault's impacts vary. Each `_spread` is an s.d. of the logarithm of their strength.
IRREGULARITY: Ranges = {
    "lag": uniform(0, 0.03),  # in intervals between impacts
    "impact_spread": log_uniform(0.05, 0.8),  # from one impact to the next
    "slow_spread": log_uniform(0.03, 0.4),
    "slow_per_turn": log_uniform(0.2, 2),
    # The depths of modulation by a load that turns with the shaft, and by balls of unequal size, and how far
    # a ball's defect tumbles off the track. Values below zero stand for none.
    "unbalance": uniform(-3.5, 1.5),
    "unequal_balls": uniform(-2.3, 1),
    "tumbling": uniform(-0.6, 1),
}


def machine_ranges(kind: Kind, sample_rate_hz: float) -> dict[str, Part]:
    """Return the ranges of the machine around the bearing, and of a sensor that records at this rate.

    Levels suit the default noise of about 0.06 g. In a `loud` machine, other parts' impacts are often
    stronger than a bearing fault's. In a `quiet` one they stay below the noise, and the sensor hides little.
    """
    loud = kind == "loud"
    path = {"resonance_hz": log_uniform(600, 12_000), "damping_ratio": log_uniform(0.03, 0.3)}
    tones = path | {"level_g": log_uniform(0.015, 1.0 if loud else 0.5)}
    faint = {"level_g": log_uniform(0.009, 0.025), "resonance_hz": _recorded_hz(sample_rate_hz)}
    impacts = path | ({"level_g": log_uniform(0.02, 2.0)} if loud else faint)
    harmonics = {"harmonics": choice(5, 8, 12, 20, 35, 60, 100, 150), "falloff": uniform(0.2, 1.5)}
    lowest_mounting_hz = 2000 if loud else max(2000, 0.4 * sample_rate_hz)
    return {
        "gear": Part(0.4, tones | {"teeth": choice(*range(11, 70)), "modulation": uniform(0, 0.5)}),
        "vanes": Part(0.25, tones | {"count": choice(*range(1, 13)), "swell": uniform(0, 0.7)}),
        "coupling": Part(0.3, tones | harmonics | {"swell": uniform(0, 0.2)}),
        "looseness": Part(0.25 if loud else 0, impacts | {"per_turn": choice(1, 1, 1, 2, 0.5)}),
        "second_bearing": Part(
            0.3,
            impacts
            | {"order": log_uniform(1, 15), "jitter": uniform(0, 0.02)}
            | {"modulation": choice(0, 0, 0.5, 0.9), "swell": uniform(0, 0.3)},
        ),
        "hum": Part(0.3, tones | harmonics | {"even": choice(0.1, 1), "swell": uniform(0, 0.3)}),
        "mains_pulses": Part(0.2, impacts | {"per_cycle": choice(2, 2, 6)}),
        "inverter": Part(
            0.2,
            tones
            | {"switching_hz": log_uniform(2000, 16_000), "poles": choice(2, 4, 4, 6)}
            | {"modulation": uniform(0, 0.8)},
        ),
        "knocks": Part(0.25 if loud else 0, impacts | {"rate_hz": log_uniform(2, 150)}),
        "sensor": Part(
            1,
            {
                "mounting_hz": log_uniform(lowest_mounting_hz, max(lowest_mounting_hz, 50_000)),
                "mounting_damping_ratio": log_uniform(0.05, 0.3),
                "bandwidth_hz": log_uniform((0.25 if loud else 0.45) * sample_rate_hz, 2 * sample_rate_hz),
                "anti_aliasing": choice(*[True] * (3 if loud else 7), False),
                "noise_ug_per_sqrt_hz": log_uniform(5, 400 if loud else 100),
                "range_g": choice(4, 8, 16, 16, 50, 50),
                "bits": choice(12, 16, 16, 24),
            },
        ),
    }
