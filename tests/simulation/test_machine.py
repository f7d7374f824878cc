"""The machine around the bearing and its sensor, against closed forms. Nothing here needs OpenModelica."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal, special, stats

from bearingtwin.errors import BearingtwinError
from bearingtwin.signals.resampling import resample
from bearingtwin.simulation.machine.drawing import completed, draw_machine
from bearingtwin.simulation.machine.recording import record
from bearingtwin.simulation.machine.settings import SENSORS, Machine
from bearingtwin.simulation.measurement import measure
from bearingtwin.simulation.parameters import Dynamics, Measurement
from bearingtwin.simulation.ranges import Part, choice, machine_ranges

RATE_HZ, SECONDS, SHAFT_HZ = 24_000, 4, 23
BARE = Measurement(transmission=1, highpass_hz=0, sensor_noise_g=0, machine_noise_g=0)
SOURCES = [name for name in machine_ranges("loud", RATE_HZ) if name != "sensor"]


def recorded(machine, bearing=np.zeros_like, rate=RATE_HZ, stride=1, seed=0, channel="a", **options):
    """`bearing` gives the bearing's vibration, and `turns` the shaft's angle, at any times."""
    time = np.arange(SECONDS * rate * stride) / (rate * stride)
    shaft_rad = 2 * np.pi * options.get("turns", lambda t: SHAFT_HZ * t)(time[::stride])
    settings = options.get("measurement", BARE), Dynamics(), seed, channel
    return record(bearing(time), shaft_rad, rate, *settings, Machine.checked(machine), stride)


def amplitudes(samples):
    """By frequency in steps of 1 / SECONDS."""
    return np.abs(np.fft.rfft(samples)) * 2 / len(samples)


def peaks_hz(samples):
    spectrum = amplitudes(samples)
    return set(np.flatnonzero(spectrum > 1e-3 * spectrum.max()) / SECONDS)


def tone(hertz, amplitude=1):
    return lambda time: amplitude * np.sin(2 * np.pi * hertz * time)


def impact_times(samples, apart=24):
    envelope = np.abs(signal.hilbert(samples))
    return signal.find_peaks(envelope, 0.15 * envelope.max(), distance=apart)[0] / RATE_HZ


@pytest.mark.parametrize("name", SOURCES)
def test_each_source_has_its_stated_level(name):
    power = [np.mean(recorded({name: {"level_g": 0.7}}, seed=seed) ** 2) for seed in range(8)]
    assert np.sqrt(np.mean(power)) == pytest.approx(0.7, rel=0.12 if name == "knocks" else 0.03)


@pytest.mark.parametrize(
    ("machine", "expected"),
    [
        ({"gear": {"teeth": 31, "modulation": 0}}, {31 * 23 * k for k in (1, 2, 3, 4)}),
        ({"gear": {"teeth": 20, "shaft_order": 0.5, "modulation": 0}}, {230, 460, 690, 920}),
        ({"vanes": {"count": 5}}, {115, 230, 345}),
        ({"coupling": {"harmonics": 6}}, {23 * k for k in range(1, 7)}),
        ({"hum": {"harmonics": 4}}, {50, 100, 150, 200}),
        ({"mains_hz": 60, "hum": {"harmonics": 5, "even": 0}}, {60, 180, 300}),
        (
            {"inverter": {"switching_hz": 5000}},
            {f + side * 92 for f in (5000, 10_000) for side in (-1, 0, 1)},
        ),
    ],
)
def test_tones_lie_where_the_kinematics_put_them(machine, expected):
    assert peaks_hz(recorded(machine)) == expected


def test_a_gears_sidebands_have_half_the_depth_of_its_modulation():
    spectrum = amplitudes(recorded({"gear": {"teeth": 20, "modulation": 0.4, "resonance_hz": 1e5}}))
    sidebands = spectrum[SECONDS * SHAFT_HZ * np.array([18, 19, 21, 22])]
    assert sidebands / spectrum[SECONDS * SHAFT_HZ * 20] == pytest.approx([0.1, 0.2, 0.2, 0.1], rel=0.01)


def test_each_source_has_a_path_of_its_own():
    def spectrum(resonance_hz):
        path = {"harmonics": 100, "resonance_hz": resonance_hz, "damping_ratio": 0.05}
        return amplitudes(recorded({"coupling": path, "hum": {"harmonics": 3}}))

    first, second, hertz = spectrum(900), spectrum(1e5), SHAFT_HZ * np.arange(1, 101)
    ratio = first[SECONDS * hertz] / second[SECONDS * hertz] * np.hypot(1 - (hertz / 900) ** 2, hertz / 9000)
    assert ratio == pytest.approx(ratio[0], rel=0.01)
    assert first[SECONDS * 50] == pytest.approx(second[SECONDS * 50], rel=1e-3)


@pytest.mark.parametrize(
    ("machine", "rate_hz"),
    [
        ({"looseness": {"per_turn": 2}}, 46),
        ({"second_bearing": {"order": 4.37, "jitter": 0}}, 4.37 * 23),
        ({"mains_hz": 60, "mains_pulses": {"per_cycle": 6}}, 360),
    ],
)
def test_impacts_come_at_their_rate(machine, rate_hz):
    assert np.diff(impact_times(recorded(machine)))[1:-1] == pytest.approx(1 / rate_hz, abs=1.5 / RATE_HZ)


def test_an_impact_rings_as_a_damped_sine_and_follows_a_run_up():
    def turns(time):
        return 5 * time + time**2

    samples = recorded({"looseness": {"resonance_hz": 1500, "damping_ratio": 0.03}}, turns=turns)
    at_s = impact_times(samples, 600)
    assert np.diff(turns(at_s)) == pytest.approx(1, abs=0.003)
    ringing = samples[round(at_s[3] * RATE_HZ) + 20 :][:150]
    # A damped sine obeys x[n] = 2 r cos(w) x[n - 1] - r² x[n - 2], with the pole r exp(iw).
    a, b = np.linalg.lstsq(np.stack([ringing[1:-1], ringing[:-2]], 1), ringing[2:])[0]
    pole = np.log(np.roots([1, -a, -b])[0]) * RATE_HZ
    assert (abs(pole) / (2 * np.pi), -pole.real / abs(pole)) == pytest.approx((1500, 0.03), rel=0.01)


def test_a_second_bearing_slips_and_is_modulated_by_the_shaft():
    intervals = np.diff(impact_times(recorded({"second_bearing": {"order": 4, "jitter": 0.03}})))
    assert intervals.std() / intervals.mean() == pytest.approx(0.03, rel=0.15)
    power = amplitudes(recorded({"second_bearing": {"order": 9.3, "jitter": 0, "modulation": 0.6}}) ** 2)
    assert power[SECONDS * SHAFT_HZ] / (power[0] / 2) == pytest.approx(2 * 0.6 / (1 + 0.6**2 / 2), rel=0.06)


def test_knocks_are_a_poisson_process():
    knocks = {"knocks": {"rate_hz": 20, "spread": 0}}
    times = [impact_times(recorded(knocks, seed=seed)) for seed in range(6)]
    assert stats.kstest(np.concatenate([np.diff(each) for each in times]), "expon", (0, 1 / 20)).pvalue > 0.05


@pytest.mark.parametrize(("name", "hertz"), [("vanes", 7 * 23), ("hum", 100), ("second_bearing", 92)])
def test_a_swell_modulates_the_bearing_at_its_sources_rate(name, hertz):
    source = {"level_g": 0, "swell": 0.3} | ({"order": 4} if name == "second_bearing" else {})
    gain = recorded({name: source}, np.ones_like)
    assert amplitudes(np.log(gain))[SECONDS * hertz] == pytest.approx(0.3, rel=0.01)
    if name == "vanes":
        assert gain.mean() == pytest.approx(special.i0(0.3), rel=0.003)


def test_every_state_of_the_bearing_gets_the_same_machine():
    machine, noisy = {name: {} for name in SOURCES}, Measurement(transmission=1, highpass_hz=0)
    faulty, sound = (recorded(machine, each, measurement=noisy) for each in (tone(3000), np.zeros_like))
    assert faulty - sound == pytest.approx(tone(3000)(np.arange(len(sound)) / RATE_HZ), abs=1e-9)


def test_channels_share_their_impacts_but_not_their_phases():
    assert recorded({"knocks": {}}, channel="a") == pytest.approx(recorded({"knocks": {}}, channel="b"))
    assert abs(np.corrcoef([recorded({"coupling": {"falloff": 0}}, channel=c) for c in "ab"])[0, 1]) < 0.8


def test_without_a_machine_the_measurement_stands_alone_and_an_empty_one_adds_nothing():
    vibration, shaft_rad = np.random.default_rng(0).standard_normal(48_000), np.arange(12_000) / 80
    settings = 12_000, Measurement(path_ripple_db=3, shaft_tones_g=0.1, gain=2), Dynamics(), 5, "a"
    plain = measure(resample(vibration, 4, 1), shaft_rad, *settings)
    np.testing.assert_array_equal(record(vibration, shaft_rad, *settings, None, 4), plain)
    empty = record(vibration, shaft_rad, *settings, Machine(), 4)
    np.testing.assert_allclose(empty[1500:-100], plain[1500:-100], atol=1e-3)


@pytest.mark.parametrize("hertz", [300, 2000, 5000])
def test_the_sensor_has_the_response_of_its_mounting_and_its_bandwidth(hertz):
    sensor = {"mounting_hz": 2000, "mounting_damping_ratio": 0.08, "bandwidth_hz": 4000}
    ratio = hertz / 2000
    transmissibility = np.sqrt((1 + (0.16 * ratio) ** 2) / ((1 - ratio**2) ** 2 + (0.16 * ratio) ** 2))
    found = amplitudes(recorded({"sensor": sensor}, tone(hertz)))[SECONDS * hertz]
    assert found == pytest.approx(transmissibility / np.sqrt(1 + (hertz / 4000) ** 4), rel=0.002)


def test_what_lies_above_half_the_rate_folds_back_only_without_an_anti_aliasing_filter():
    def spectrum(**sensor):
        machine = {"sensor": sensor, "vanes": {"count": 100, "level_g": 1, "resonance_hz": 1e5}}
        return amplitudes(recorded(machine, tone(3050), rate=1600, stride=20))

    assert spectrum().max() < 0.002
    folded = spectrum(anti_aliasing=False)
    assert folded[SECONDS * (2 * 1600 - 3050)] == pytest.approx(1, rel=0.002)
    assert np.sum(folded[SECONDS * np.array([700, 200, 500])] ** 2) > 0.1  # 2,300, 4,600 and 6,900 Hz
    slow = spectrum(anti_aliasing=False, bandwidth_hz=800)
    assert slow[SECONDS * 700] / folded[SECONDS * 700] == pytest.approx((1 + (23 / 8) ** 4) ** -0.5, rel=0.01)


def test_ringing_beyond_the_recorded_band_is_lost_and_not_made_up_for():
    knocks = {"knocks": {"level_g": 1, "resonance_hz": 9000, "damping_ratio": 0.02, "rate_hz": 200}}
    # Far below its resonance, a mode passes the share 4ζf / (π f0) of its power.
    expected = np.sqrt(4 * 0.02 * 800 / (np.pi * 9000))
    assert recorded(knocks, rate=1600).std() == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize("rate", [1600, 100_000])
def test_the_sensors_noise_has_its_stated_density(rate):
    density = signal.welch(recorded({"sensor": {"noise_ug_per_sqrt_hz": 300}}, rate=rate), rate)[1]
    assert np.sqrt(density[2:-1].mean()) == pytest.approx(300e-6, rel=0.03)


def test_the_converter_clips_and_has_the_textbook_signal_to_noise_ratio():
    clean = recorded({}, tone(997.25, 1.99))
    stepped = recorded({"sensor": {"range_g": 2, "bits": 10}}, tone(997.25, 1.99))
    assert 20 * np.log10(clean.std() / (stepped - clean).std()) == pytest.approx(6.02 * 10 + 1.76, abs=0.3)
    loud = recorded({"sensor": {"range_g": 2, "bits": 4}}, tone(997.25, 5))
    assert list(np.unique(loud)) == list(np.arange(-8, 8) / 4)
    assert recorded({"sensor": {"range_g": 1}}, tone(997.25, 1.99)) == pytest.approx(clean.clip(-1, 1))


@given(st.integers(0, 2**62), st.sampled_from(["quiet", "loud"]), st.sampled_from([1000, 1600, 100_000, 1e6]))
def test_any_random_machine_gives_a_finite_recording_that_its_seed_repeats(seed, kind, rate):
    shaft_rad, machine = np.arange(50) * (2 * np.pi * 25 / rate), Machine.checked(kind)
    if rate < 1e6:
        first, second = (
            record(np.zeros(148), shaft_rad, rate, Measurement(), Dynamics(), seed, "a", each, 3)
            for each in (machine, completed(machine, seed, rate))
        )
        assert (first.shape, np.isfinite(first).all(), np.array_equal(first, second)) == ((50,), True, True)
    assert completed(machine, seed, rate) != completed(machine, seed + 1, rate)


def test_parts_are_drawn_as_often_as_stated_and_a_given_part_stays():
    parts = machine_ranges("loud", RATE_HZ)
    machines = [draw_machine(seed, parts) for seed in range(400)]
    for name, part in parts.items():
        assert np.mean([getattr(each, name) is not None for each in machines]) == pytest.approx(
            part.share, abs=0.07
        )
    geared = draw_machine(7, parts | {"gear": Part(1, {"teeth": choice(40)})})
    assert geared == completed(Machine.checked({"random": "loud", "gear": {"teeth": 40}}), 7, RATE_HZ)
    assert geared.gear.teeth == 40


@pytest.mark.parametrize("name", SENSORS)
def test_a_named_sensor_records_within_its_range(name):
    samples = recorded({"sensor": name}, tone(100, 1000), rate=2000)
    assert -samples.min() == SENSORS[name]["range_g"]


@pytest.mark.parametrize(
    ("machine", "words"),
    [
        ({"gears": {}}, "did you mean 'gear'"),
        ({"sensor": "analyzer"}, "did you mean 'analyser'"),
        ({"sensor": {"bits": 12}}, "bits needs range_g"),
        ({"knocks": {"level_g": -1}}, "knocks.level_g"),
        ("noisy", "'quiet' or 'loud'"),
    ],
)
def test_bad_settings_are_named(machine, words):
    with pytest.raises(BearingtwinError, match=words):
        Machine.checked(machine)


def test_the_settings_and_ranges_import_no_numpy():
    code = "import sys, bearingtwin.simulation.ranges; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
