"""What a run returns, and how it fails."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from simulation.helpers import GEOMETRIES, NOISELESS, bench, error_percent

from bearingtwin.errors import BearingtwinError
from bearingtwin.simulation.compiler import compiled
from bearingtwin.simulation.executable import execute, read_result
from bearingtwin.simulation.run import integrate, simulate
from bearingtwin.simulation.toolchain import VERSION


def test_same_seed_gives_the_same_signal_even_in_parallel():
    simulations = [bench(defects=[{}], seconds=0.2, seed=seed) for seed in (7, 7, 8)]
    with ThreadPoolExecutor(2) as threads:
        first, again, other = threads.map(simulate, simulations)
    assert np.array_equal(first.acceleration, again.acceleration)
    assert np.array_equal(first.horizontal_acceleration, again.horizontal_acceleration)
    assert error_percent(other.acceleration, first.acceleration) > 50


@settings(max_examples=12)
@given(seconds=st.floats(0.01, 0.1), rate_hz=st.floats(1000, 100_000), settle_s=st.floats(0, 0.05))
def test_every_channel_has_exactly_the_samples_asked_for(seconds, rate_hz, settle_s):
    run = simulate(
        bench(defects=[{}], seconds=seconds, sample_rate_hz=rate_hz, solver={"settle_s": settle_s})
    )
    for channel in vars(run).values():
        assert channel.shape == (round(seconds * rate_hz),)
        assert np.isfinite(channel).all()
    assert run.time == pytest.approx(np.arange(len(run.time)) / rate_hz)


def test_resonance_above_the_nyquist_frequency_does_not_alias():
    def power_near_4_khz(rate_hz):
        dynamics = {"resonance_hz": 8000, "damping_ratio": 0.005}
        run = simulate(
            bench(
                defects=[{}], dynamics=dynamics, measurement=NOISELESS, seconds=0.25, sample_rate_hz=rate_hz
            )
        )
        spectrum = np.fft.rfft(run.acceleration * np.hanning(len(run.time))) / len(run.time)
        return np.sum(np.abs(spectrum[3800 // 4 : 4200 // 4]) ** 2)

    assert power_near_4_khz(12_000) == pytest.approx(power_near_4_khz(48_000), rel=0.05)


def test_acceleration_is_in_g():
    simulation = bench(defects=[{}], measurement=NOISELESS, seconds=0.1, sample_rate_hz=96_000)
    si = integrate(simulation, ["acceleration"])["acceleration"][9600:][:9600]
    assert simulate(simulation).acceleration == pytest.approx(si / 9.80665, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("bearing.clearence", r"'bearing.clearence'; did you mean 'bearing.clearance'"),
        ("bearing.defects[2].width", r"unknown model parameter 'bearing.defects\[2\].width'"),
        ("bearing.nDefects", "'bearing.nDefects' is fixed when the model is compiled"),
        ("bearing.body.K_R", "'bearing.body.K_R' is fixed"),
    ],
)
def test_override_that_would_be_ignored_is_an_error(name, message):
    with pytest.raises(BearingtwinError, match=message):
        execute(compiled("bearing-1"), VERSION, {name: 2}, ["acceleration"], 2e-5, 10)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"bearing.geometry.nBalls": 30}, "geometry: nBalls balls"),
        ({"bearing.defects[1].shape": "star"}, "shape: .* star"),
        (
            {
                "bearing.defects[1].width": 7e-3,
                "bearing.defects[1].edge": 7e-3,
                "bearing.geometry.nBalls": 13,
            },
            "width:",
        ),
    ],
)
def test_library_checks_its_own_parameters(parameters, message):
    with pytest.raises(BearingtwinError, match=message):
        execute(compiled("bearing-1"), VERSION, parameters, ["acceleration"], 2e-5, 1000)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"load_n": 1e6}, "diverged.*load_n"),
        ({"axial_load_n": 1e6, "bearing": GEOMETRIES[13]}, "diverged.*axial_load_n"),
        ({"bench": {"force_gain_per_n": 0.002}}, "diverged.*bench.force_gain_per_n"),
        (
            {"bench": {"speed_gain_v_s_per_rad": 20, "speed_integral_time_s": 0.001}},
            "diverged.*bench.speed_gain",
        ),
        ({"solver": {"rate_hz": 5000}, "sample_rate_hz": 5000}, "solver.rate_hz: the run would diverge"),
        ({"seconds": 300, "rpm": 20_000}, "seconds: .* past the limit"),
    ],
)
def test_run_that_cannot_succeed_names_the_setting(given, message):
    with pytest.raises(BearingtwinError, match=message):
        simulate(bench(defects=[{}], **given))


def test_executable_that_cannot_start_says_why(tmp_path):
    copy = shutil.copytree(compiled("bearing-1").parent, tmp_path / "model") / "Bench"
    copy.chmod(0o644)
    with pytest.raises(BearingtwinError, match="Permission denied"):
        execute(copy, VERSION, {}, ["acceleration"], 2e-5, 10)


def test_unknown_variable_is_an_error():
    with pytest.raises(BearingtwinError, match="no variable 'torque'"):
        integrate(bench(seconds=0.01), ["torque"])


@pytest.mark.parametrize("content", [b"", b"\0\0\0\0\x09\0\0\0\x09\0\0\0\0\0\0\0\x02\0\0\0a\0cut"])
def test_result_that_is_cut_short_is_an_error(tmp_path, content):
    (tmp_path / "result.mat").write_bytes(content)
    with pytest.raises(BearingtwinError, match="cut short"):
        read_result(tmp_path / "result.mat", ["time"])
