"""Forces that turn with the shaft, looseness, the housing's modes and the tacho, against closed forms."""

import numpy as np
import pytest
from simulation.helpers import GEOMETRIES, NO_SLIP, Envelope, bench, kinematic_orders, recorded
from simulation.reference import G

from bearingtwin.simulation.run import simulate

BPFO = kinematic_orders(GEOMETRIES[9])["outer"]


@pytest.mark.parametrize(
    ("rotor", "order", "force_n"),
    [
        ({"unbalance_g_mm": 5000}, 1, 5e-3 * (2 * np.pi * 20) ** 2),
        ({"turning_load_n": 200}, 1, 200),
        ({"misalignment_n": 120}, 2, 120),
    ],
)
def test_turning_force_shakes_the_housing_as_one_mass_on_a_spring(rotor, order, force_n):
    """Far below their own modes, and with a tight bearing, shaft and resonator move with the housing."""
    simulation = bench(rpm=1200, rotor=rotor | {"phase_deg": 30}, dynamics={"clearance_um": -20}, seconds=0.2)
    time, height = recorded(simulation, "bearing.body.yp")
    omega = 2 * np.pi * 20 * order
    stiffness = 1.51e7 + 4.24e4 + 1j * omega * (2210.7 + 1376.8) - omega**2 * (12.638 + 1.2638 + 1)
    found = 2 * np.mean(height * np.exp(-1j * omega * time))
    expected = -force_n * np.exp(1j * np.radians(30)) / stiffness
    print(f"error {100 * abs(found / expected - 1):.2f} %")
    assert found == pytest.approx(expected, rel=0.005)


@pytest.mark.parametrize(("rotor", "spacing"), [({"turning_load_n": 500}, 1), ({"misalignment_n": 500}, 2)])
def test_turning_force_gives_an_outer_fault_sidebands(rotor, spacing):
    settings = {"defects": [{"width_mm": 0.53}], "dynamics": {"clearance_um": 0}, "load_n": 600, "seconds": 1}
    spectrum = Envelope(simulate(bench(**settings, rotor=rotor)).acceleration, 1797)
    line, height = spectrum.peak(BPFO, 0.25)
    assert line == pytest.approx(BPFO, rel=0.005)
    for side in (-spacing, spacing):
        sideband, sideband_height = spectrum.peak(line + side, 0.1)
        print(f"sideband share {sideband_height / height:.2f}")
        assert sideband - line == pytest.approx(side, abs=0.02)
        assert sideband_height > 0.2 * height


@pytest.mark.parametrize(("force_n", "lifts"), [(200, False), (600, True)])
def test_loose_housing_rises_by_its_gap_once_the_force_outweighs_the_load(force_n, lifts):
    dynamics = {"housing_damping_ns_per_m": 30_000, "shaft_stiffness_n_per_m": 0}
    rotor = {"turning_load_n": force_n, "looseness_um": 40}
    _, height = recorded(
        bench(rpm=120, load_n=100, rotor=rotor, dynamics=dynamics, seconds=0.3), "bearing.body.yp"
    )
    spring_m = (force_n - 100 - (12.638 + 1.2638 + 1) * G) / 1.51e7
    assert height.max() == pytest.approx(spring_m + 40e-6 * lifts, abs=0.05e-6)


def test_modes_add_their_accelerance_to_each_channel():
    modes = [
        {"frequency_hz": 700, "direction_deg": 90, "mass_kg": 20, "damping_ratio": 0.05},
        {"frequency_hz": 1900, "direction_deg": 30, "mass_kg": 5, "damping_ratio": 0.04},
        {"frequency_hz": 4400, "direction_deg": 0, "mass_kg": 8, "damping_ratio": 0.06},
    ]
    simulation = bench(modes=modes, defects=[{"location": "inner"}], seconds=0.5, sample_rate_hz=96_000)
    names = ["bearing.fx", "bearing.fy", "horizontalAcceleration", "acceleration"]
    time, *signals = recorded(simulation, *names, "der(bearing.body.vxp)", "der(bearing.body.vyb)")
    spectra = np.fft.rfft(np.array(signals) * np.hanning(len(time)))[:, 100:3000]
    hertz, expected = 2.0 * np.arange(100, 3000), 0
    for mode in modes:
        shape = np.array(
            [np.sin(np.radians(mode["direction_deg"])), np.cos(np.radians(mode["direction_deg"]))]
        )
        ratio = hertz / mode["frequency_hz"]
        accelerance = -(ratio**2) / mode["mass_kg"] / (1 - ratio**2 + 2j * mode["damping_ratio"] * ratio)
        expected = expected + np.outer(shape, accelerance * (shape @ spectra[:2]))
    errors = np.linalg.norm(spectra[2:4] - spectra[4:] - expected, axis=1) / np.linalg.norm(expected, axis=1)
    print(f"errors {100 * errors} %")
    assert errors.max() < 0.05


def test_soft_mode_bends_far_under_the_load_without_squeezing_the_balls():
    modes = [{"frequency_hz": 50, "direction_deg": 0, "mass_kg": 10, "damping_ratio": 0.5}]
    simulation = bench(modes=modes, dynamics={"shaft_stiffness_n_per_m": 0}, seconds=0.05)
    _, bend = recorded(simulation, "bearing.modes[1].q")
    assert bend.mean() == pytest.approx(-(1000 + 1.2638 * G) / (10 * (2 * np.pi * 50) ** 2), rel=1e-3)


@pytest.mark.parametrize("pulses", [1, 24])
def test_tacho_rises_as_each_mark_passes(pulses):
    rpm = {"start": 600, "end": 1800, "over_s": 1}
    run = simulate(
        bench(rpm=rpm, tacho_pulses_per_turn=pulses, seconds=1, solver={"settle_s": 0.05}, slip=NO_SLIP)
    )
    before = np.flatnonzero((run.tacho[:-1] < 2.5) & (run.tacho[1:] >= 2.5))
    time = (before + (2.5 - run.tacho[before]) / np.diff(run.tacho)[before]) / 12_000
    marks = pulses * (10 * (time + 0.05) + 10 * time**2)
    assert len(marks) in (20 * pulses - 1, 20 * pulses)
    assert marks == pytest.approx(round(marks[0]) + np.arange(len(marks)), abs=1e-4)
    assert (run.tacho.min(), run.tacho.max()) == (0, 5)


def test_machine_adds_its_tones_to_both_channels():
    run = simulate(bench(rpm=1200, machine={"gear": {"teeth": 31, "level_g": 1}}, seconds=0.5))
    for channel in (run.acceleration, run.horizontal_acceleration):
        assert 2 * np.abs(np.fft.rfft(channel)).argmax() % (31 * 20) == 0
        assert channel.std() == pytest.approx(1, rel=0.2)
