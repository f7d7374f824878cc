"""Configs of 0.2.0 keep their keys, seeds and signals. The figures were recorded from that release."""

import pytest
from simulation.helpers import bench

from bearingtwin.seeding import digest
from bearingtwin.simulation.parameters import Simulation, Slip
from bearingtwin.simulation.run import simulate
from bearingtwin.simulation.sweep import Sweep

# Each key's settings, then its last vertical sample and the standard deviations of both channels. The race
# defects are so shallow that a ball reaches their floor, since deeper ones now feel the race's curvature.
RELEASED = {
    "36eeb2e8c23fbe93": ({}, [0.0075224, 0.0578504, 0.0583529]),
    "b98ed297c7d3f94b": (
        {
            "defects": [{"location": "ball", "tumble_widths": 1}],
            "rpm": {"start": 900, "end": 1500, "over_s": 1},
            "seed": 3,
        },
        [-0.00498093, 0.375596, 0.137271],
    ),
    "81cc613ff975367f": (
        {
            "bench": {},
            "bearing": "6203",
            "defects": [{"location": "inner", "depth_mm": 0.002}],
            "measurement": {"shaft_tones_g": 0.1, "path_ripple_db": 3},
        },
        [-0.137235, 0.428736, 0.255034],
    ),
    "1569383c894cc47a": (
        {
            "defects": [{"depth_mm": 0.002, "shape": "ramps"}],
            "slip": {"cage_percent": 1},
            "dynamics": {"resonance_hz": 9000},
        },
        [0.440941, 0.167596, 0.0584736],
    ),
}


@pytest.mark.parametrize("key", RELEASED)
def test_key_and_signal_are_as_released(key):
    settings, figures = RELEASED[key]
    simulation = bench(**settings)
    run = simulate(simulation)
    assert simulation.key == key
    found = [run.acceleration[-1], run.acceleration.std(), run.horizontal_acceleration.std()]
    assert found == pytest.approx(figures, abs=1e-5)


def test_sweep_has_the_released_points():
    ranges = {"load_n": {"log_uniform": [300, 1500]}, "defect.shape": {"choice": ["rectangle", "ramps"]}}
    sweep = {"faults": ["healthy", "inner", "outer", "ball"], "grid": {"rpm": [1772, 1750]}, "samples": 2}
    points = Sweep.checked(sweep | {"ranges": ranges, "seed": 5}).points()
    assert (points[-1].key, points[-1].seed) == ("ef8fe92f611be98b", 3605800606725542)
    assert digest([point.key for point in points]) == "aa05d491d9fd63d2"


def test_a_later_setting_moves_the_key_only_when_it_is_used():
    later_slip = type(
        "Slip", (Slip,), {"__annotations__": {"creep": float}, "creep": 0.5, "__module__": __name__}
    )
    assert Simulation(slip=later_slip()).key == "36eeb2e8c23fbe93"
    assert Simulation(slip=later_slip(creep=0)).key != "36eeb2e8c23fbe93"
    assert bench(rotor={"looseness_um": 0}, modes=[], machine=None).key == "36eeb2e8c23fbe93"
    machines = [None, {}, "loud", {"gear": {}}, {"gear": {"teeth": 30}}]
    assert len({bench(machine=machine).key for machine in machines}) == len(machines)
