"""Rollers, two rows, a turning outer ring and axial load, against closed forms and kinematics."""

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
)
from simulation.reference import G

from bearingtwin.simulation.compiler import compiled
from bearingtwin.simulation.contact import loaded_bearing
from bearingtwin.simulation.executable import execute
from bearingtwin.simulation.overrides import overrides
from bearingtwin.simulation.run import simulate
from bearingtwin.simulation.toolchain import VERSION

WEIGHT_N = 1.2638 * G
BUILDS = {
    "cylindrical": (GEOMETRIES[7], {"element": "cylindrical"}),
    "tapered": (GEOMETRIES[13], {"element": "tapered", "roller_length_mm": 12}),
    "spherical": (GEOMETRIES[13], {"element": "spherical", "rows": 2}),
    "two rows of balls": (GEOMETRIES[9], {"rows": 2}),
    "a wheel": (GEOMETRIES[9], {"turning_ring": "outer"}),
}


def at_rest(**settings):
    """The radial and the axial deflection, with an element right under the load and no clearance."""
    simulation = bench(**settings, dynamics={"clearance_um": 0, "shaft_stiffness_n_per_m": 0}, slip=NO_SLIP)
    still = overrides(simulation) | {"speedCommand.offset": 0, "bearing.cageStart": 0}
    names = ["bearing.body.ys", "bearing.body.yp", "bearing.axial.z"]
    ys, yp, z = execute(compiled(simulation.structure), VERSION, still, names, 2e-5, 7500).values()
    return yp[-1] - ys[-1], z[-1]


def squeeze_m(force_n, length_mm):
    """Palmgren's law for a roller's two contacts, or Hertz's for a ball."""
    return 2 * 3.84e-5 * force_n**0.9 / length_mm**0.8 / 1e3 if length_mm else (force_n / 1.89e10) ** (2 / 3)


@pytest.mark.parametrize("load_n", [300, 8000])
@pytest.mark.parametrize(
    ("build", "length_mm"), [("cylindrical", 11.5), ("tapered", 12), ("two rows of balls", 0)]
)
def test_radial_deflection(build, length_mm, load_n):
    """The element at ψ carries cos^n ψ times as much as the one under the load."""
    geometry, construction = BUILDS[build]
    count = geometry["balls"] * construction.get("rows", 1)
    shares = np.sum(
        np.maximum(0, np.cos(2 * np.pi * np.arange(count) / count)) ** (19 / 9 if length_mm else 2.5)
    )
    tilt = np.cos(np.radians(geometry.get("contact_angle_deg", 0)))
    expected = squeeze_m((load_n + WEIGHT_N) / shares / tilt, length_mm) / tilt
    radial, axial = at_rest(bearing=geometry, construction=construction, load_n=load_n)
    print(f"relative error {abs(radial / expected - 1):.1e}")
    assert radial == pytest.approx(expected, rel=1e-4)
    assert axial == 0


@pytest.mark.parametrize(
    ("construction", "length_mm"), [({}, 0), (BUILDS["tapered"][1], 12), (BUILDS["spherical"][1], 8)]
)
def test_axial_deflection(construction, length_mm):
    """Each element of the first row carries F / (Z sin α). Only the shaft's weight disturbs that."""
    lean = np.sin(np.radians(25))
    _, axial = at_rest(bearing=GEOMETRIES[13], construction=construction, load_n=0, axial_load_n=3000)
    expected = squeeze_m(3000 / 13 / lean, length_mm) / lean
    print(f"relative error {abs(axial / expected - 1):.1e}")
    assert axial == pytest.approx(expected, rel=1e-4)


def test_axial_load_moves_a_single_row_only_beyond_the_thrust_that_the_radial_load_induces():
    shares = np.maximum(0, np.cos(2 * np.pi * np.arange(13) / 13))
    induced_n = (
        (2000 + WEIGHT_N) * np.tan(np.radians(25)) * np.sum(shares ** (10 / 9)) / np.sum(shares ** (19 / 9))
    )
    settings = {"bearing": GEOMETRIES[13], "construction": {"element": "tapered"}, "load_n": 2000}
    assert at_rest(**settings, axial_load_n=0.98 * induced_n)[1] == 0
    assert at_rest(**settings, axial_load_n=1.02 * induced_n)[1] > 0


def test_axial_load_opens_a_deep_groove_bearings_contact_angle():
    """The centres of the two grooves are 0.05 ball diameters apart, and the load shifts one axially."""
    apart_m, radial_m = 0.05 * 7.94e-3, 0.05 * 7.94e-3 - 5e-6

    def thrust_n(shift_m):
        distance_m = np.hypot(radial_m, shift_m)
        return 9 * 1.89e10 * max(0, distance_m - apart_m) ** 1.5 * shift_m / distance_m

    angle_deg = np.degrees(np.arctan(brentq(lambda shift_m: thrust_n(shift_m) - 2000, 0, 1e-3) / radial_m))
    simulation = bench(axial_load_n=2000, dynamics={"clearance_um": 5}, defects=[{}], slip=NO_SLIP, seconds=1)
    assert loaded_bearing(simulation).contact_angle_deg == pytest.approx(angle_deg, rel=1e-4)
    order = kinematic_orders(GEOMETRIES[9] | {"contact_angle_deg": angle_deg})["outer"]
    assert order > 1.005 * simulation.bearing.bpfo
    assert Envelope(simulate(simulation).acceleration, 1797).peak(order, 0.25)[0] == pytest.approx(
        order, rel=1e-3
    )


@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("location", ["inner", "outer", "ball"])
def test_fault_line_and_sidebands_lie_where_kinematics_puts_them(location, build):
    geometry, construction = BUILDS[build]
    turning = construction.get("turning_ring", "inner")
    run = simulate(
        bench(
            bearing=geometry,
            construction=construction,
            defects=[{"location": location, "row": construction.get("rows", 1)}],
            dynamics={"clearance_um": 0, "shaft_mass_kg": 5, "shaft_damping_ns_per_m": 8000},
            load_n=3000,
            rpm=1800,
            seconds=0.7,
            slip=NO_SLIP,
        )
    )
    spectrum, orders = Envelope(run.acceleration, 1800), kinematic_orders(geometry, turning)
    line, height = spectrum.peak(orders[location], within=0.25)
    print(f"line error {100 * abs(line / orders[location] - 1):.3f} %, height {height:.0f}")
    assert line == pytest.approx(orders[location], rel=0.005)
    assert height > 8
    if spacing := {turning: 1, "ball": orders["cage"]}.get(location):
        sideband, sideband_height = spectrum.peak(line + spacing, within=0.2)
        assert sideband - line == pytest.approx(spacing, abs=0.02)
        assert sideband_height > 0.25 * height
    else:
        assert spectrum.peak(line + 1, within=0.05)[1] < 0.15 * height


def test_axial_load_silences_the_row_that_it_unloads():
    def level(row):
        settings = {"bearing": GEOMETRIES[13], "construction": {"rows": 2}, "dynamics": {"clearance_um": 0}}
        simulation = bench(
            **settings, axial_load_n=3000, defects=[{"row": row}], measurement=NOISELESS, seconds=0.1
        )
        return simulate(simulation).acceleration.std()

    assert level(2) < 0.02 * level(1)


@pytest.mark.parametrize("location", ["inner", "outer", "ball"])
def test_general_bearing_with_nothing_added_is_the_papers(location):
    settings = {
        "bearing": GEOMETRIES[13],
        "defects": [{"location": location, "tumble_widths": 1}],
        "seconds": 0.2,
    }
    papers, general = bench(**settings), bench(**settings, rotor={"phase_deg": 1})
    assert papers.structure != general.structure
    assert error_percent(simulate(general).acceleration, simulate(papers).acceleration) < 1e-3
