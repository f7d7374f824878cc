"""The equations and the solver, against a closed form, a plain integration and converged runs."""

import numpy as np
import pytest
from simulation.helpers import GEOMETRIES, NO_SLIP, NOISELESS, bench, error_percent, recorded
from simulation.reference import G, Reference

from bearingtwin.simulation.compiler import compiled
from bearingtwin.simulation.executable import execute
from bearingtwin.simulation.overrides import overrides
from bearingtwin.simulation.run import simulate
from bearingtwin.simulation.stepping import time_grid
from bearingtwin.simulation.toolchain import VERSION


@pytest.mark.parametrize("load_n", [200, 5000])
@pytest.mark.parametrize("balls", GEOMETRIES)
def test_static_deflection_is_hertzian(balls, load_n):
    """With one ball under the load and no clearance, F = K (δ cos α)^1.5 cos α Σ cos^2.5 ψ."""
    dynamics = {"clearance_um": 0, "shaft_stiffness_n_per_m": 0}
    simulation = bench(bearing=GEOMETRIES[balls], load_n=load_n, dynamics=dynamics, slip=NO_SLIP)
    at_rest = overrides(simulation) | {"speedCommand.offset": 0, "bearing.cageStart": 0}
    result = execute(
        compiled("bearing-0"), VERSION, at_rest, ["bearing.body.ys", "bearing.body.yp"], 2e-5, 7500
    )
    deflection = result["bearing.body.yp"][-1] - result["bearing.body.ys"][-1]
    shares = np.sum(np.maximum(0, np.cos(2 * np.pi * np.arange(balls) / balls)) ** 2.5)
    tilt = np.cos(np.radians(simulation.bearing.contact_angle_deg)) ** 2.5
    expected = ((load_n + 1.2638 * G) / (1.89e10 * tilt * shares)) ** (2 / 3)
    print(f"relative error {abs(deflection / expected - 1):.1e}")
    assert deflection == pytest.approx(expected, rel=1e-6)
    assert result["bearing.body.yp"][-1] == pytest.approx(
        -(load_n + (1.2638 + 12.638 + 1) * G) / 1.51e7, rel=1e-6
    )


CASES = {
    "one defect": {"defects": [{"location": "outer", "position_deg": 30}], "dynamics": {"clearance_um": 3}},
    "three defects": {
        "bearing": GEOMETRIES[13],
        "dynamics": {"resonance_hz": 2200, "damping_ratio": 0.03},
        "defects": [
            {"location": "inner", "shape": "half_sine", "position_deg": -70, "width_mm": 0.5},
            {"location": "outer", "shape": "ramps", "position_deg": 355, "width_mm": 0.6, "depth_mm": 0.003},
            {"location": "ball", "ball": 5, "position_deg": 40},
        ],
    },
    "a wheel on two rows of tapered rollers, spalled": {
        "bearing": GEOMETRIES[13],
        "construction": {"element": "tapered", "rows": 2, "turning_ring": "outer", "roller_length_mm": 11},
        "load_n": 4000,
        "axial_load_n": 900,
        "dynamics": {"shaft_mass_kg": 8, "shaft_damping_ns_per_m": 15_000, "clearance_um": -1},
        "defects": [
            {"location": "outer", "kind": "spall", "width_mm": 30, "depth_mm": 0.002, "edge_mm": 1, "row": 2},
            {"location": "inner", "width_mm": 0.5, "position_deg": 20},
        ],
    },
    "a loose, unbalanced machine with a damaged cage and a deep spall": {
        "load_n": 100,
        "rotor": {"unbalance_g_mm": 9000, "misalignment_n": 150, "phase_deg": 100, "looseness_um": 15},
        "defects": [
            {"location": "cage", "ball": 9, "position_deg": 40, "knock_n": 200},
            {"location": "inner", "kind": "spall", "width_mm": 7},
        ],
    },
    "uneven and worn surfaces, under thrust, with three modes": {
        "bearing": GEOMETRIES[13],
        "axial_load_n": 1500,
        "surfaces": {
            **{"inner_waviness_um": 0.3, "inner_waves": 27, "outer_waviness_um": 0.4, "outer_waves": 40},
            **{"ball_waviness_um": 0.2, "ball_waves": 6, "ball_scatter_um": 1, "roughness_um": 0.1},
        },
        "defects": [
            {"location": "outer", "kind": "wear", "roughness_um": 0.15, "grain_mm": 0.5},
            {
                "location": "ball",
                "kind": "spall",
                "width_mm": 4,
                "depth_mm": 0.001,
                "edge_mm": 0.5,
                "ball": 2,
            },
        ],
        "modes": [
            {"frequency_hz": 900, "direction_deg": 90},
            {"frequency_hz": 1700, "direction_deg": -20, "mass_kg": 4},
            {"frequency_hz": 4200, "damping_ratio": 0.05},
        ],
    },
}


@pytest.mark.parametrize("case", CASES)
def test_bare_bearing_matches_a_plain_integration(case):
    simulation = bench(**CASES[case], rpm=2400, seconds=0.03, slip=NO_SLIP, solver={"settle_s": 0})
    states = [f"bearing.body.{name}" for name in ("xs", "ys", "xp", "yp", "yb")]
    if simulation.is_general:
        states += ["bearing.axial.z", *(f"bearing.modes[{n + 1}].q" for n in range(len(simulation.modes)))]
    time, *ours = recorded(simulation, "acceleration", "horizontalAcceleration", *states)
    start = [values[0] for values in ours[2:]] + [0] * (not simulation.is_general)
    expected = Reference(simulation).sensed(time, start)
    # The start's own transient is the same in any model, and would hide an error in what comes after it.
    errors = [error_percent(a[time > 0.008], b[time > 0.008]) for a, b in zip(ours, expected, strict=False)]
    print("vertical {:.2f} %, horizontal {:.2f} %".format(*errors))
    assert max(errors) < 2


@pytest.mark.parametrize("shape", ["rectangle", "half_sine", "ramps"])
@pytest.mark.parametrize(
    ("location", "width_mm", "rpm"),
    [
        ("inner", 0.18, 3000),
        ("outer", 0.18, 3000),
        ("ball", 0.18, 3000),
        ("outer", 0.05, 6000),
        ("inner", 0.53, 500),
    ],
)
def test_default_step_is_within_two_percent_of_a_converged_run(location, width_mm, rpm, shape):
    defects = [{"location": location, "width_mm": width_mm, "shape": shape}]
    settings = {"rpm": rpm, "defects": defects, "measurement": NOISELESS, "seconds": 150 / rpm}
    default = bench(**settings, solver={"settle_s": 0.03})
    fine = bench(**settings, solver={"settle_s": 0.03, "rate_hz": 5 / time_grid(default)[0]})
    error = error_percent(simulate(default).acceleration, simulate(fine).acceleration)
    print(f"{error:.2f} %")
    assert error < 2


def test_whole_bench_agrees_with_a_variable_step_solver():
    settings = {
        "rpm": 3000,
        "defects": [{"width_mm": 0.18}],
        "measurement": NOISELESS,
        "seconds": 0.1,
        "bench": {},
    }
    reference = simulate(bench(**settings, solver={"method": "dassl", "tolerance": 1e-9, "rate_hz": 192_000}))
    error = error_percent(simulate(bench(**settings)).acceleration, reference.acceleration)
    print(f"{error:.2f} %")
    assert error < 2


@pytest.mark.parametrize("resonance_hz", [1500, 5000])
def test_impacts_ring_the_resonator(resonance_hz):
    # The shaft's damper quiets the other mode, in which the shaft bounces on the balls.
    dynamics = {"resonance_hz": resonance_hz, "damping_ratio": 0.02, "shaft_damping_ns_per_m": 20_000}
    run = simulate(bench(defects=[{"width_mm": 0.18}], dynamics=dynamics, seconds=0.5))
    strongest_hz = 2 * np.abs(np.fft.rfft(run.acceleration)).argmax()
    assert strongest_hz == pytest.approx(resonance_hz, rel=0.08)
