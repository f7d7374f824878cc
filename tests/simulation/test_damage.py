"""Spalls, wear, waviness, a damaged cage and a skidding ball, against geometry and kinematics."""

import numpy as np
import pytest
from scipy.optimize import brentq
from simulation.helpers import (
    GEOMETRIES,
    NO_SLIP,
    NOISELESS,
    Envelope,
    bench,
    error_percent,
    kinematic_orders,
    kurtosis,
    recorded,
)

from bearingtwin.simulation.overrides import overrides
from bearingtwin.simulation.run import simulate
from bearingtwin.simulation.stepping import time_grid

ORDERS = kinematic_orders(GEOMETRIES[9])
BALL_MM, RACES_MM = 7.94, {"inner": 39.04 - 7.94, "outer": 39.04 + 7.94}


def sunk_mm(location, past_mm):
    """How far a ball has sunk when it rests on an edge of the race that lies `past_mm` behind it."""
    radius, inwards = RACES_MM[location] / 2, 1 if location == "inner" else -1
    edge, centre = radius * np.exp(1j * past_mm / radius), radius + inwards * BALL_MM / 2
    return brentq(lambda sunk: abs(centre - inwards * sunk - edge) - BALL_MM / 2, -1e-9, 1)


@pytest.mark.parametrize("location", RACES_MM)
def test_ball_sinks_into_a_race_defect_until_it_rests_on_both_edges(location):
    simulation = bench(defects=[{"location": location, "width_mm": 1}], seconds=0.02)
    _, released = recorded(simulation, "bearing.defects[1].released")
    assert 1e3 * released.max() == pytest.approx(sunk_mm(location, 0.5), rel=1e-3)


@pytest.mark.parametrize("location", RACES_MM)
def test_ball_pivots_into_a_spall_and_rolls_along_its_floor(location):
    spall = {"location": location, "kind": "spall", "width_mm": 8, "depth_mm": 0.02, "roughness_um": 0}
    simulation = bench(defects=[spall], rpm=600, seconds=0.1, slip=NO_SLIP)
    time, released = recorded(simulation, "bearing.released")
    angle = (
        overrides(simulation)["bearing.cageStart"]
        + (ORDERS["cage"] - (location == "inner")) * 20 * np.pi * time
    )
    aside_mm = np.abs((angle + np.pi / 9) % (2 * np.pi / 9) - np.pi / 9) * RACES_MM[location] / 2
    expected = [min(0.02, sunk_mm(location, np.clip(4 - each, 0, 1))) for each in aside_mm[::7]]
    assert 1e3 * released[::7] == pytest.approx(expected, abs=1e-4)


def test_spall_reaches_several_balls_at_once():
    spall = {"kind": "spall", "width_mm": 50, "depth_mm": 0.001, "roughness_um": 0}
    _, released = recorded(bench(defects=[spall], seconds=0.1), "bearing.released")
    assert released.mean() / 1e-6 == pytest.approx(9 * (50 - 0.2) / (np.pi * RACES_MM["outer"]), rel=0.005)


def test_roughness_has_its_r_m_s_and_its_grain():
    """A quadratic B-spline of independent knots correlates by 13/33 over one knot, and not over three."""
    spall = {"kind": "spall", "width_mm": 15, "depth_mm": 0.005, "roughness_um": 0.4, "grain_mm": 0.05}
    floors, step_mm = [], 0
    for seed in range(6):
        simulation = bench(
            defects=[spall], rpm=300, seconds=0.12, seed=seed, solver={"settle_s": 0}, slip=NO_SLIP
        )
        time, released = recorded(simulation, "bearing.released")
        step_mm = time[1] * ORDERS["cage"] * 5 * np.pi * RACES_MM["outer"]
        start = np.flatnonzero(np.diff(released > 0) & (released[1:] > 0))[0]
        floors.append(1e6 * released[start + round(0.5 / step_mm) : start + round(14.5 / step_mm)] - 5)
    floor = np.concatenate(floors)
    assert floor.mean() == pytest.approx(0, abs=0.04)
    assert floor.std() == pytest.approx(0.4, rel=0.08)
    for grains, expected in {1: 13 / 33, 3: 0}.items():
        lag = round(grains * 0.05 / step_mm)
        assert np.corrcoef(floor[lag:], floor[:-lag])[0, 1] == pytest.approx(expected, abs=0.12)


@pytest.mark.parametrize("location", ["inner", "outer"])
@pytest.mark.parametrize(
    "damage",
    [{"kind": "wear"}, {"kind": "spall", "width_mm": 25, "depth_mm": 0.002, "edge_mm": 3}],
    ids=["wear", "spall"],
)
def test_rough_race_gives_its_line_without_sharp_impacts(damage, location):
    run = simulate(bench(defects=[damage | {"location": location}], seconds=1)).acceleration
    sharp = simulate(bench(defects=[{"location": location}], seconds=1)).acceleration
    line, height = Envelope(run, 1797).peak(ORDERS[location], within=0.25)
    print(f"line error {100 * abs(line / ORDERS[location] - 1):.3f} %, height {height:.0f}")
    print(f"kurtosis {kurtosis(run):.1f}, against {kurtosis(sharp):.1f} for a local defect")
    assert line == pytest.approx(ORDERS[location], rel=0.005)
    assert height > 5
    assert kurtosis(run) < 0.4 * kurtosis(sharp)


def test_rough_races_give_a_sound_bearing_a_faint_line():
    simulation = bench(surfaces={"roughness_um": 0.03})
    run = simulate(simulation).acceleration
    line, height = Envelope(run, 1797).peak(ORDERS["outer"], within=0.25)
    print(f"height {height:.1f}, kurtosis {kurtosis(run):.2f}")
    assert simulation.label == "healthy"
    assert line == pytest.approx(ORDERS["outer"], rel=0.005)
    assert 4 < height < 40
    assert kurtosis(run) == pytest.approx(3, abs=0.5)


@pytest.mark.parametrize(
    ("surfaces", "order", "share"),
    [
        ({"outer_waviness_um": 0.1, "outer_waves": 17}, 2 * ORDERS["outer"], 1),
        ({"outer_waviness_um": 0.1, "outer_waves": 10}, ORDERS["outer"], 1),
        ({"inner_waviness_um": 0.1, "inner_waves": 10}, ORDERS["inner"] + 1, 1),
        ({"inner_waviness_um": 0.1, "inner_waves": 17}, 2 * ORDERS["inner"] - 1, 1),
        ({"inner_waviness_um": 0.1, "inner_waves": 13}, 13 * (1 - ORDERS["cage"]), 0),
    ],
)
def test_only_waves_one_more_or_fewer_than_a_multiple_of_the_balls_move_the_shaft(surfaces, order, share):
    """Wardle's orders. Turning slowly and unloaded, the shaft moves by the waviness's own amplitude."""
    dynamics = {"clearance_um": -15, "shaft_mass_kg": 0.3}
    simulation = bench(surfaces=surfaces, load_n=0, rpm=600, seconds=0.4, dynamics=dynamics, slip=NO_SLIP)
    time, shaft, housing = recorded(simulation, "bearing.body.xs", "bearing.body.xp")
    window = np.hanning(len(time))
    amplitude = 2 * abs(np.average((shaft - housing) * np.exp(-20j * np.pi * order * time), weights=window))
    assert amplitude / 0.1e-6 == pytest.approx(share, abs=0.005)
    assert (shaft - housing).std() < 0.1e-6 * (0.72 * share + 0.01)


@pytest.mark.parametrize(
    ("surfaces", "orders"),
    [
        ({"ball_scatter_um": 1}, [ORDERS["cage"]]),
        ({"ball_waviness_um": 0.2, "ball_waves": 4}, 2 * ORDERS["ball"] + np.array([-1, 1]) * ORDERS["cage"]),
    ],
)
def test_unequal_or_wavy_balls_move_the_shaft_at_their_orders(surfaces, orders):
    simulation = bench(surfaces=surfaces, load_n=0, rpm=3000, seconds=0.5, slip=NO_SLIP)
    time, shaft, housing = recorded(simulation, "bearing.body.xs", "bearing.body.xp")
    spectrum = np.abs(np.fft.rfft((shaft - housing) * np.hanning(len(time)), 32 * len(time)))
    assert np.abs(spectrum.argmax() / (32 * 0.5 * 50) / np.array(orders) - 1).min() < 0.005


@pytest.mark.parametrize("turning_ring", ["inner", "outer"])
def test_damaged_cage_knocks_once_a_lap(turning_ring):
    simulation = bench(defects=[{"location": "cage"}], construction={"turning_ring": turning_ring}, rpm=3000)
    order = kinematic_orders(GEOMETRIES[9], turning_ring)["cage"]
    spectrum = Envelope(simulate(simulation).acceleration, 3000)
    for harmonic in (1, 2, 5):
        line, height = spectrum.peak(harmonic * order, within=0.15)
        print(f"line error {100 * abs(line / order / harmonic - 1):.3f} %, height {height:.0f}")
        assert line == pytest.approx(harmonic * order, rel=0.005)
        assert height > 5


def test_stray_ball_pushes_the_shaft_aside():
    """A preloaded ball that is λ from its place leaves 2 Q sin(λ/2), against a stiffness of Z k / 2."""
    cage = {"location": "cage", "play_percent": 20, "knock_n": 0}
    dynamics = {"clearance_um": -20, "shaft_mass_kg": 0.3}
    simulation = bench(defects=[cage], load_n=0, seconds=0.1, dynamics=dynamics, slip=NO_SLIP)
    _, shaft, housing = recorded(simulation, "bearing.body.xs", "bearing.body.xp")
    lag = 0.2 * (2 * np.pi / 9 - 2 * np.arcsin(7.94 / 39.04))
    assert np.abs(shaft - housing).max() == pytest.approx(
        2 * np.sin(lag / 2) * 20e-6 / (1.5 * 9 / 2), rel=0.02
    )


@pytest.mark.parametrize("skid_deg", [0, 20])
def test_skidding_balls_defect_strikes_early_or_late_by_its_r_m_s_angle(skid_deg):
    ball = {"location": "ball", "width_mm": 1, "edge_mm": 1, "skid_deg": skid_deg, "skid_turns": 3}
    time, released = recorded(
        bench(defects=[ball], rotor={"phase_deg": 1}, rpm=6000, seconds=2), "bearing.released"
    )
    edges = np.flatnonzero(np.diff(np.concatenate([[0], released > 0, [0]]))).reshape(-1, 2)[1:-1]
    strikes = np.array([np.average(time[slice(*edge)], weights=released[slice(*edge)]) for edge in edges])
    half_turns = strikes * 100 * ORDERS["ball"]
    late_deg = 180 * (half_turns - np.round(half_turns))
    print(f"{late_deg.std():.1f} degrees")
    assert np.all(np.diff(np.round(half_turns)) == 1)
    assert late_deg.std() == pytest.approx(skid_deg, rel=0.15, abs=0.1)


@pytest.mark.parametrize(
    "settings",
    [
        {"defects": [{"kind": "spall", "width_mm": 6}]},
        {"defects": [{"location": "inner", "kind": "spall", "width_mm": 12, "depth_mm": 0.002}]},
        {"defects": [{"location": "ball", "kind": "wear", "grain_mm": 0.1}]},
        {"defects": [{"location": "ball", "width_mm": 0.18, "skid_deg": 180, "skid_turns": 3}]},
        {"defects": [{"location": "cage", "width_mm": 0.15}]},
        {"surfaces": {"inner_waviness_um": 0.1, "inner_waves": 100, "roughness_um": 0.05}},
        {"defects": [{}], "construction": {"element": "cylindrical"}},
        {"defects": [{}], "construction": {"element": "spherical", "rows": 2}, "bearing": GEOMETRIES[13]},
        {"defects": [{}], "modes": [{"frequency_hz": 5000, "mass_kg": 1}, {"frequency_hz": 11_000}]},
    ],
)
def test_default_step_is_within_two_percent_of_a_converged_run(settings):
    settings = settings | {"rpm": 3000, "measurement": NOISELESS, "seconds": 0.06}
    default = bench(**settings, solver={"settle_s": 0.03})
    fine = bench(**settings, solver={"settle_s": 0.03, "rate_hz": 4 / time_grid(default)[0]})
    error = error_percent(simulate(default).acceleration, simulate(fine).acceleration)
    print(f"{error:.2f} %")
    assert error < 2
