"""The drive, the loading system and the profiles that they follow."""

import numpy as np
import pytest
from simulation.helpers import GEOMETRIES, Envelope, bench, kinematic_orders

from bearingtwin.simulation.run import simulate

BPFO = kinematic_orders(GEOMETRIES[9])["outer"]


@pytest.mark.parametrize(("rpm", "load_n"), [((500, 3000), (500, 3000)), ((3000, 500), (2000, 1000))])
def test_speed_and_load_settle_after_a_step(rpm, load_n):
    commands = {"rpm": rpm, "load_n": load_n}
    steps = {name: {"start": start, "end": end, "at_s": 0.2} for name, (start, end) in commands.items()}
    run = simulate(bench(**steps, bench={}, defects=[{}], seconds=1.5))
    for name, (start, end) in commands.items():
        values = getattr(run, name)
        settled_s = run.time[np.abs(values / end - 1) > 0.01].max() - 0.2
        remaining = np.abs(values[run.time > 1.3] / end - 1).max()
        print(f"{name}: within 1 % after {settled_s:.2f} s, then off by {100 * remaining:.3f} %")
        assert values[run.time < 0.2] == pytest.approx(start, rel=0.01)
        assert 0.02 < settled_s < 0.6  # a real drive or servo takes time


def test_ideal_sources_follow_their_profiles_exactly():
    rpm, load_n = (
        {"start": 600, "end": 900, "at_s": 0.1, "over_s": 0.2},
        {"start": 500, "end": 900, "at_s": 0.25},
    )
    simulation = bench(rpm=rpm, load_n=load_n, seconds=0.4)
    run = simulate(simulation)
    assert run.rpm == pytest.approx(np.interp(run.time, [0.1, 0.3], [600, 900]))
    assert run.load_n == pytest.approx(np.interp(run.time, [0.25, 0.251], [500, 900]))
    assert simulation.nominal_rpm == pytest.approx(run.rpm.mean(), rel=1e-3)
    assert simulation.nominal_load_n == pytest.approx(run.load_n.mean(), rel=2e-3)


@pytest.mark.parametrize("systems", [None, {}], ids=["bare", "whole bench"])
def test_fault_line_follows_a_speed_ramp(systems):
    run = simulate(
        bench(rpm={"start": 900, "end": 1800, "over_s": 6}, defects=[{}], seconds=6, bench=systems)
    )
    errors = []
    for second, piece in enumerate(run.acceleration.reshape(12, -1)):
        commanded_rpm = 900 + 75 * (second + 0.5)
        errors.append(Envelope(piece, commanded_rpm).peak(BPFO, within=1.5)[0] / BPFO - 1)
    print(f"worst error {100 * np.abs(errors).max():.2f} %")
    assert np.abs(errors).max() < 0.01
