"""Fault lines, sidebands and slip, against the kinematics of a rolling bearing."""

import numpy as np
import pytest
from scipy import stats
from simulation.helpers import GEOMETRIES, NO_SLIP, NOISELESS, Envelope, bench, kinematic_orders, kurtosis

from bearingtwin.simulation.run import integrate, simulate
from bearingtwin.simulation.stepping import time_grid

ORDERS = kinematic_orders(GEOMETRIES[9])


@pytest.mark.parametrize("rpm", [500, 1500, 3000])
@pytest.mark.parametrize("balls", GEOMETRIES)
@pytest.mark.parametrize("location", ["inner", "outer", "ball"])
def test_fault_line_and_sidebands_lie_where_kinematics_puts_them(location, balls, rpm):
    geometry, defects = GEOMETRIES[balls], [{"location": location}]
    run = simulate(bench(bearing=geometry, rpm=rpm, defects=defects, slip=NO_SLIP, seconds=25 * 60 / rpm))
    spectrum, orders = Envelope(run.acceleration, rpm), kinematic_orders(geometry)
    line, height = spectrum.peak(orders[location], within=0.25)
    print(f"line error {100 * abs(line / orders[location] - 1):.3f} %, height {height:.0f}")
    assert line == pytest.approx(orders[location], rel=0.005)
    assert height > 10
    spacing = {"inner": 1, "ball": orders["cage"]}.get(location)
    for side in (-1, 1):
        if spacing:
            sideband, sideband_height = spectrum.peak(line + side * spacing, within=0.2)
            print(f"sideband share {sideband_height / height:.2f}")
            assert sideband - line == pytest.approx(side * spacing, abs=0.02)
            assert sideband_height > 0.25 * height
        else:
            assert spectrum.peak(line + side, within=0.05)[1] < 0.15 * height


@pytest.mark.parametrize("rpm", [600, 1800])
@pytest.mark.parametrize("location", ["inner", "outer", "ball"])
def test_smallest_defect_shows_with_default_slip_and_noise(location, rpm):
    run = simulate(bench(rpm=rpm, defects=[{"location": location, "width_mm": 0.18}]))
    line, height = Envelope(run.acceleration, rpm).peak(ORDERS[location], within=0.25)
    assert line == pytest.approx(ORDERS[location], rel=0.01)
    assert height > 8


@pytest.mark.parametrize("rpm", [500, 3000])
@pytest.mark.parametrize("balls", GEOMETRIES)
def test_healthy_bearing_is_noise(balls, rpm):
    recording = simulate(bench(bearing=GEOMETRIES[balls], rpm=rpm)).acceleration
    height = Envelope(recording, rpm).peak(kinematic_orders(GEOMETRIES[balls])["outer"], within=0.05)[1]
    print(f"kurtosis {kurtosis(recording):.2f}, height at BPFO {height:.1f}")
    assert kurtosis(recording) == pytest.approx(3, abs=0.15)
    assert height < 3.5


@pytest.mark.parametrize("clearance_um", [-10, -5, 5])
def test_healthy_bearing_has_no_impacts_under_the_noise(clearance_um):
    """Neither a new draw of the slip, nor its change of sign, nor the start may ring the resonator."""
    settings = {"measurement": NOISELESS, "dynamics": {"clearance_um": clearance_um}, "seconds": 0.5}
    healthy = np.abs(simulate(bench(**settings)).acceleration).max()
    faulty = np.abs(simulate(bench(**settings, defects=[{"width_mm": 0.18}])).acceleration).max()
    print(f"healthy peak {100 * healthy / faulty:.2f} % of a 0.18 mm defect's")
    assert healthy < 0.01 * faulty


def test_mean_cage_slip_shifts_each_line_its_own_way():
    cage = 0.97 * ORDERS["cage"]
    expected = {"outer": 9 * cage, "inner": 9 * (1 - cage), "ball": 0.97 * ORDERS["ball"]}
    for location, order in expected.items():
        run = simulate(bench(rpm=1800, seconds=1, defects=[{"location": location}], slip={"cage_percent": 3}))
        assert Envelope(run.acceleration, 1800).peak(order, 0.25)[0] == pytest.approx(order, rel=0.002)


def test_several_defects_give_all_their_lines():
    defects = [{"location": "inner"}, {"location": "outer"}, {"location": "ball", "ball": 4}]
    spectrum = Envelope(simulate(bench(rpm=1800, defects=defects)).acceleration, 1800)
    for location in ("inner", "outer", "ball"):
        line, height = spectrum.peak(ORDERS[location], within=0.1)
        assert line == pytest.approx(ORDERS[location], rel=0.005)
        assert height > 10


def passage_angles(**settings):
    """The cage's turn since the start, at the middle of each passage of a ball over an outer defect."""
    simulation = bench(rpm=3000, seconds=2, **settings)
    released = integrate(simulation, ["bearing.defects[1].released"])["bearing.defects[1].released"]
    edges = np.flatnonzero(np.diff(np.concatenate([[0], released > 0, [0]]))).reshape(-1, 2)[1:-1]
    steps = np.array([np.average(np.arange(*edge), weights=released[slice(*edge)]) for edge in edges])
    return steps * time_grid(simulation)[0] * 2 * np.pi * 50 * ORDERS["cage"]


@pytest.mark.parametrize(("position_deg", "sign"), [(0, 1), (180, -1)])
def test_random_slip_is_uniform_and_leads_only_in_the_load_zone(position_deg, sign):
    defects = [{"position_deg": position_deg}]
    exact = passage_angles(defects=defects, slip=NO_SLIP)
    draws = sign * (exact - passage_angles(defects=defects, slip={"jitter_rad": 0.02})) / (0.02 / 2)
    assert np.diff(exact) == pytest.approx(2 * np.pi / 9, abs=1e-4)
    assert stats.kstest(draws, "uniform").pvalue > 0.01
    for lag in (1, 9):  # neither neighbours nor one ball's laps agree
        assert abs(np.corrcoef(draws[lag:], draws[:-lag])[0, 1]) < 0.2


def test_defect_outside_the_load_zone_is_silent_only_with_clearance():
    def peak(position_deg, clearance_um):
        settings = {"defects": [{"position_deg": position_deg}], "dynamics": {"clearance_um": clearance_um}}
        return np.abs(simulate(bench(**settings, measurement=NOISELESS, seconds=0.1)).acceleration).max()

    assert peak(180, 5) < 0.01 * peak(0, 5)
    assert peak(180, -10) > 0.3 * peak(0, -10)


def drops(**defect):
    """The deepest drop in each of 150 turns of a ball."""
    simulation = bench(rpm=3000, seconds=1.3, defects=[defect])
    released = integrate(simulation, ["bearing.defects[1].released"])["bearing.defects[1].released"]
    turns = np.arange(len(released)) * time_grid(simulation)[0] * 50 * ORDERS["ball"] / 2
    return np.maximum.reduceat(released, np.searchsorted(turns, np.arange(151)))[:-1]


def test_a_tumbling_balls_defect_strays_smoothly_and_no_further_than_it_is_told():
    share = drops(location="ball", tumble_widths=1.5, tumble_turns=5) / drops(location="ball").max()
    aside = np.sqrt(-np.log(share.clip(max=1)))
    assert aside.min() < 0.15
    assert 1.2 < aside.max() <= 1.5
    assert np.abs(np.diff(aside)).max() <= 2 * 1.5 / 5
    assert (drops(location="outer", tumble_widths=3) == drops(location="outer")).all()
