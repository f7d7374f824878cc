"""The equations and the solver, against a closed form, a plain integration and converged runs."""

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from simulation.helpers import GEOMETRIES, NO_SLIP, NOISELESS, bench, error_percent, kinematic_orders

from bearingtwin.simulation.compiler import compiled
from bearingtwin.simulation.executable import execute
from bearingtwin.simulation.overrides import overrides
from bearingtwin.simulation.run import integrate, simulate
from bearingtwin.simulation.stepping import time_grid
from bearingtwin.simulation.toolchain import VERSION

G = 9.80665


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


def plain_model(simulation):
    """The paper's equations in its own coordinates, with every ball checked against every defect."""
    body, geometry = simulation.dynamics, simulation.bearing.model_dump()
    n, orders = geometry["balls"], kinematic_orders(geometry)
    tilt = np.cos(np.radians(geometry["contact_angle_deg"]))
    d_b, d_p = geometry["ball_diameter_mm"] / 1e3, geometry["pitch_diameter_mm"] / 1e3
    d_i, d_o = d_p - d_b * tilt, d_p + d_b * tilt
    m_s, m_p, m_r = body.shaft_mass_kg, body.housing_mass_kg, body.resonator_mass_kg
    k_s, k_p = body.shaft_stiffness_n_per_m, body.housing_stiffness_n_per_m
    r_s, r_p = body.shaft_damping_ns_per_m, body.housing_damping_ns_per_m
    k_r = (2 * np.pi * body.resonance_hz) ** 2 / (1 / m_r + 1 / m_p)
    r_r = 2 * body.damping_ratio * k_r / (2 * np.pi * body.resonance_hz)
    places = overrides(simulation)["bearing.cageStart"] - np.pi / 2 + 2 * np.pi * np.arange(n) / n

    def share(defect, angle, diameter):
        width, edge = defect.width_mm / 1e3, defect.edge_mm / 1e3
        from_centre = (
            np.abs((angle + np.pi) % (2 * np.pi) - np.pi) / (2 * np.arcsin(width / diameter)) * width
        )
        if defect.shape == "half_sine":
            return np.sin(np.pi * np.maximum(0, width / 2 - from_centre) / width)
        if defect.shape == "ramps":
            return np.interp(from_centre, [width / 2 - edge, width / 2], [1, 0])
        inside = np.interp(from_centre, [(width - edge) / 2, (width + edge) / 2], [1, 0])
        return 3 * inside**2 - 2 * inside**3

    def released(defect, theta, shaft):
        def sag(diameter):
            return diameter / 2 * (1 - np.cos(np.arcsin(defect.width_mm / 1e3 / diameter)))

        position, depth = np.radians(defect.position_deg), defect.depth_mm / 1e3
        if defect.location == "ball":
            spin = orders["ball"] / 2 * shaft + position
            outer = min(depth, sag(d_b) - sag(d_o)) * share(defect, spin, d_b)
            inner = min(depth, sag(d_b) + sag(d_i)) * share(defect, spin - np.pi, d_b)
            return (outer + inner) * (np.arange(n) == defect.ball - 1)
        turned, diameter = (shaft, d_i) if defect.location == "inner" else (0, d_o)
        return min(depth, sag(d_b)) * share(defect, theta - (position - np.pi / 2 + turned), diameter)

    def rates(t, state):
        xs, ys, xp, yp, yb, vxs, vys, vxp, vyp, vyb = state
        shaft = simulation.rpm * np.pi / 30 * t
        theta = places + orders["cage"] * shaft
        delta = ((xs - xp) * np.cos(theta) + (ys - yp) * np.sin(theta) - body.clearance_um / 1e6) * tilt
        delta -= sum(released(defect, theta, shaft) for defect in simulation.defects)
        force = body.hertz_stiffness_n_per_m1_5 * np.maximum(delta, 0) ** 1.5 * tilt
        fx, fy = force @ np.cos(theta), force @ np.sin(theta)
        return [
            *state[5:],
            -(r_s * vxs + k_s * xs + fx) / m_s,
            -(r_s * vys + k_s * ys + fy + simulation.load_n) / m_s - G,
            -(r_p * vxp + k_p * xp - fx) / m_p,
            -((r_p + r_r) * vyp + (k_p + k_r) * yp - r_r * vyb - k_r * yb - fy) / m_p - G,
            -(r_r * (vyb - vyp) + k_r * (yb - yp)) / m_r - G,
        ]

    return rates


@pytest.mark.parametrize(
    "settings",
    [
        {"defects": [{"location": "outer", "position_deg": 30}], "dynamics": {"clearance_um": 3}},
        {
            "bearing": GEOMETRIES[13],
            "dynamics": {"resonance_hz": 2200, "damping_ratio": 0.03},
            "defects": [
                {"location": "inner", "shape": "half_sine", "position_deg": -70, "width_mm": 0.5},
                {
                    "location": "outer",
                    "shape": "ramps",
                    "position_deg": 355,
                    "width_mm": 0.6,
                    "depth_mm": 0.003,
                },
                {"location": "ball", "ball": 5, "position_deg": 40},
            ],
        },
    ],
    ids=["one defect", "three defects"],
)
def test_bare_bearing_matches_a_plain_integration(settings):
    simulation = bench(**settings, rpm=2400, seconds=0.06, slip=NO_SLIP, solver={"settle_s": 0})
    states = [f"bearing.body.{name}" for name in ("xs", "ys", "xp", "yp", "yb")]
    ours = integrate(simulation, [*states, "acceleration", "horizontalAcceleration"])
    time, rates = np.arange(len(ours["acceleration"])) * time_grid(simulation)[0], plain_model(simulation)
    start = [ours[name][0] for name in states] + [0] * 5
    tolerances = {"rtol": 1e-6, "atol": [1e-12] * 5 + [1e-8] * 5, "max_step": 2e-5}
    solution = solve_ivp(rates, time[[0, -1]], start, t_eval=time, **tolerances)
    expected = np.array([rates(t, state) for t, state in zip(time, solution.y.T, strict=True)])
    errors = [
        error_percent(ours["acceleration"], expected[:, 9]),
        error_percent(ours["horizontalAcceleration"], expected[:, 7]),
    ]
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
