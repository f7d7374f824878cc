"""The signal processing, against closed forms and textbook signals."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from twin.machines import Machine, orders

from bearingtwin.bearings import FAULTS, Bearing
from bearingtwin.errors import BearingtwinError
from bearingtwin.signals.envelopes import candidate_bands
from bearingtwin.signals.orders import order_spectrum
from bearingtwin.signals.tones import find_tones
from bearingtwin.signals.tracking import at_steady_speed, follow_speed
from bearingtwin.twin.evidence import bearing_envelopes, gather_evidence, window_features
from bearingtwin.twin.families import bearing_with_orders, families, similar_bearing, top_order
from bearingtwin.twin.windows import window_families

BEARING = Bearing.checked("6205")
# Rolling elements, ball over pitch diameter, r/min, sample rate, seconds.
MACHINES = [(7, 0.28, 300, 5000, 5), (9, 0.2, 1500, 100_000, 1), (20, 0.11, 6000, 20_000, 0.5)]


def bearing_of(balls, ratio):
    return Bearing(balls=balls, ball_diameter_mm=5, pitch_diameter_mm=5 / ratio)


def envelopes_of(machine, signal, bearing=BEARING, error=1):
    return bearing_envelopes(signal[None], machine.rate, error * machine.rpm / 60, bearing)


@given(st.integers(7, 20), st.floats(0.03, 0.155))
def test_catalogue_orders_and_the_similar_bearing_keep_the_kinematics(balls, ratio):
    expected = orders(balls, ratio)
    for bearing in (bearing_with_orders(expected["outer"], expected["inner"]), bearing_of(balls, ratio)):
        found = families(similar_bearing(bearing))
        assert [found[name].order for name in FAULTS] == pytest.approx(
            [expected[f] for f in FAULTS], rel=4e-3
        )
        assert found["outer"].order * np.exp(2 * found["outer"].reach) <= 1.000001 * found["inner"].order


@pytest.mark.parametrize(
    ("bpfo", "bpfi", "words"),
    [(5.4, 3.6, "below --bpfi"), (107.4, 162.2, "not in Hz"), (3.3, 5.2, "add up"), (1, 8, "no bearing has")],
)
def test_impossible_orders_are_refused(bpfo, bpfi, words):
    with pytest.raises(BearingtwinError, match=words):
        bearing_with_orders(bpfo, bpfi)


@given(st.floats(1000, 1e6), st.floats(50, 5000))
def test_bands_lie_below_nyquist_and_are_wide_enough(rate_hz, narrowest_hz):
    (lowest, highest), *parts = candidate_bands(rate_hz, narrowest_hz)
    assert 0 < lowest < highest < rate_hz / 2
    assert all(lowest <= low <= high - narrowest_hz and high <= highest for low, high in parts)


@pytest.mark.parametrize("revolutions", [3, 24, 100])
def test_a_sine_in_the_envelope_gives_its_order_and_amplitude(revolutions):
    turns = np.arange(100 * revolutions) / 100
    spectrum = order_spectrum(0.3 * np.sin(2 * np.pi * 4.37 * turns)[None], revolutions, 20, 3)
    assert spectrum.orders[spectrum.power.argmax()] == pytest.approx(4.37, abs=spectrum.step)
    assert spectrum.power.max() ** 0.5 == pytest.approx(0.3, rel=0.08)


def test_kurtosis_is_three_for_noise_and_follows_the_closed_form_when_it_swells():
    machine = Machine(rate=2400, seconds=40)
    assert envelopes_of(machine, machine.noise()).kurtosis == pytest.approx(3, abs=0.15)
    swelling = machine.noise(0) * (1 + 0.8 * np.cos(2 * np.pi * 2 * machine.turns))
    expected = 3 * (1 + 3 * 0.8**2 + 3 * 0.8**4 / 8) / (1 + 0.8**2 / 2) ** 2
    assert envelopes_of(machine, swelling).kurtosis[0, 0] == pytest.approx(expected, rel=0.05)


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize(("balls", "ratio", "rpm", "rate", "seconds"), MACHINES)
def test_the_band_and_line_are_found_under_gear_tones_at_a_wrong_speed(
    balls, ratio, rpm, rate, seconds, fault
):
    machine, bearing = Machine(rpm, rate, seconds, balls=balls, ratio=ratio), bearing_of(balls, ratio)
    signal = (
        machine.sound()
        + 4 * machine.gear()
        + machine.fault(fault, 0.01, jitter=0.003, resonance_hz=0.3 * rate)
    )
    envelopes = envelopes_of(machine, signal, bearing, error=1.04)
    evidence = gather_evidence(envelopes, bearing)
    low_hz, high_hz = envelopes.bands_hz[evidence.band[0]]
    assert low_hz < 0.3 * rate < high_hz
    assert evidence.combs[fault].order[0] == pytest.approx(0.99 * machine.orders[fault] / 1.04, rel=0.004)
    assert max(FAULTS, key=lambda name: evidence.combs[name].score[0]) == fault


@pytest.mark.parametrize(("gain", "offset"), [(1e-25, 0), (1e25, 0), (-3, 1e4)])
@pytest.mark.parametrize("features", [window_families, window_features])
def test_features_ignore_the_unit_and_the_other_windows(features, gain, offset):
    machine = Machine(seconds=1)
    windows = (machine.sound() + machine.fault("inner"))[: 4 * 2048].reshape(4, -1)
    together = features(windows, 12_000, 1750, BEARING)
    alone = features(gain * windows[2:3] + offset, 12_000, 1750, BEARING)
    for name, values in alone.items():
        assert values[0] == pytest.approx(together[name][2], abs=2e-3), name


@given(st.sampled_from([256, 301, 2048]), st.floats(1, 200), st.sampled_from([1000, 12_000, 200_000]))
def test_any_window_that_the_config_allows_has_finite_features(samples, revolutions, rate):
    rpm = 60 * revolutions * rate / samples
    windows = np.zeros((3, samples))
    windows[1], windows[2, 100] = np.random.default_rng(0).standard_normal(samples), 1
    for features in (window_families, window_features):
        assert np.isfinite(list(features(windows, rate, rpm, BEARING).values())).all()


def test_a_rising_speed_is_followed_and_its_lines_come_back():
    steady = Machine(seconds=4)
    machine = steady.speeding_up(0.15)
    envelopes = envelopes_of(machine, machine.sound() + machine.fault("outer"))
    speed = follow_speed(envelopes.values[0, 0], envelopes.revolutions, top_order(BEARING))
    assert speed == pytest.approx(np.linspace(0.925, 1.075, len(speed)), abs=0.012)
    before, after = (
        gather_evidence(e, BEARING).combs["outer"] for e in (envelopes, at_steady_speed(envelopes, speed))
    )
    assert after.score[0] > before.score[0] + 1
    assert after.order[0] == pytest.approx(BEARING.bpfo, rel=0.005)


@pytest.mark.parametrize("seed", range(4))
def test_noise_and_steady_lines_give_no_change_of_speed(seed):
    machine = Machine(seconds=1 + seed, seed=seed)
    for signal in (machine.noise(), machine.sound() + machine.fault("inner")):
        envelopes = envelopes_of(machine, signal)
        speed = follow_speed(envelopes.values[0, 0], envelopes.revolutions, top_order(BEARING))
        assert speed is None or np.ptp(speed) < 0.02


@pytest.mark.parametrize("mains_hz", [49.93, 60.05])
def test_hum_is_told_from_the_shaft(mains_hz):
    machine = Machine(rpm=1412)
    running = find_tones(machine.sound() + 3 * machine.hum(mains_hz), machine.rate, 24, 0.1)
    assert (running.mains_hz, running.shaft_hz) == pytest.approx((mains_hz, 1412 / 60), rel=1e-3)
    assert running.running
    assert not find_tones(machine.noise() + 30 * machine.hum(mains_hz), machine.rate, 24, 0.1).running


def test_a_shaft_in_step_with_the_mains_runs_only_if_there_is_more_than_hum():
    machine = Machine(rpm=3000)
    assert find_tones(machine.sound(), machine.rate, 50, 0.1).running
    assert not find_tones(0.1 * machine.noise() + machine.hum(), machine.rate, 50, 0.1).running
