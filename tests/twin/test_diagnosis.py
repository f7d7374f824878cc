"""Verdicts of the shipped detector on signals that the simulator had no part in."""

import re
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import loadmat
from scipy.signal import resample_poly
from twin.machines import Machine, scenes

from bearingtwin.bearings import Bearing
from bearingtwin.errors import BearingtwinError
from bearingtwin.twin.detector.network import KINDS, Opinion
from bearingtwin.twin.diagnosis import answer, case_of, diagnose, examine_channel
from bearingtwin.twin.requests import Declared
from bearingtwin.twin.rules import lasting

BEARING = Bearing.checked("6205")
# Here `inconclusive` is an honest answer too.
HARD = ("outer, 10 dB below the noise", "healthy, with noise that swells near BPFO")


@pytest.mark.parametrize("scene", scenes(Machine()))
@pytest.mark.parametrize(("rpm", "rate", "error"), [(1750, 12_000, 0.97), (930, 25_600, 1.03)])
def test_verdicts_with_the_speed_three_per_cent_off(scene, rpm, rate, error):
    truth, make = scenes(Machine(rpm, rate, seconds=4))[scene]
    result = diagnose(make(), rate, error * rpm, BEARING)
    if scene == HARD[0] and result.verdict == "healthy":
        # Sound bearings show families as faint as this one, so a trace is an honest answer.
        assert [each.fault for each in result.traces] == ["outer"]
        return
    assert result.verdict in ({truth, "inconclusive"} if scene in HARD else {truth}), result.reason
    assert (result.confidence == 0) if result.verdict == "inconclusive" else (0.5 < result.confidence < 1)
    if result.verdict != "inconclusive":
        assert result.rpm == pytest.approx(rpm, rel=0.015)


@pytest.mark.parametrize("fault", ["inner", "outer", "ball"])
@pytest.mark.parametrize("factor", [0.3, 0.55, 0.66, 0.8, 0.88, 1.13, 1.3, 1.5, 2.4])
def test_a_wrong_speed_gives_neither_healthy_nor_another_part(fault, factor):
    machine = Machine(rpm=1750 * factor, seconds=2)
    result = diagnose(machine.sound() + machine.fault(fault), 12_000, 1750, BEARING)
    assert result.verdict in (fault, "damaged", "inconclusive"), result.reason
    if 0.85 < factor < 1.15:
        assert (result.verdict, result.speed_source) == (fault, "inferred")
        assert result.rpm == pytest.approx(machine.rpm, rel=0.005)


def verdict_of_a_detector_sure_of(part, signal, machine, rpm):
    """A stand-in takes every family for a defect of `part`, or for nothing, as the worst detector might."""

    def opinion(features):
        kinds = np.eye(len(KINDS))[[KINDS.index(part)] * len(features)]
        return Opinion(kinds, np.ones(len(features)), float(part != "none"), float(part == "ball"))

    return diagnose(signal, machine.rate, rpm, BEARING, detector=SimpleNamespace(opinion=opinion)).verdict


@given(
    st.floats(800, 2100),
    st.floats(0.94, 1.06),
    st.sampled_from([0.5, 1, 2]),
    st.floats(0.7, 5),
    st.floats(0, 0.015),
    st.booleans(),
)
def test_a_knock_in_step_with_the_shaft_is_no_fault_whatever_the_detector_says(
    rpm, error, per_turn, level, jitter, shaft_tones
):
    machine = Machine(rpm, seconds=2, seed=round(rpm))
    signal = (
        machine.noise() + shaft_tones * machine.shaft() + level * machine.impacts(per_turn, jitter=jitter)
    )
    for part in ("none", "inner", "outer", "ball"):
        assert verdict_of_a_detector_sure_of(part, signal, machine, error * rpm) == "inconclusive", part


@pytest.mark.parametrize(("fault", "order"), [("inner", 5.02), ("inner", 5.95), ("outer", 3.92)])
def test_a_fault_beside_a_harmonic_of_the_shaft_is_not_taken_for_a_knock(fault, order):
    machine = Machine()
    signal = machine.sound() + 2 * machine.impacts(order, modulator=1, depth=1, jitter=0.003)
    assert verdict_of_a_detector_sure_of(fault, signal, machine, 1750) == fault


def test_two_defects_are_both_found_at_their_kinematic_frequencies():
    machine = Machine(seconds=4)
    signal = machine.sound() + machine.fault("inner", jitter=0.003)
    signal += machine.fault("outer", jitter=0.003, resonance_hz=1500)
    findings = diagnose(signal, 12_000, 1720, BEARING).findings
    expected = {
        fault: pytest.approx(machine.orders[fault] * 1750 / 60, rel=0.004) for fault in ("inner", "outer")
    }
    assert {each.fault: each.found_hz for each in findings} == expected
    assert {each.fault: each.expected_hz for each in findings} == expected


def test_an_inferred_speed_is_not_drawn_towards_the_given_one():
    machine = Machine(rpm=1480, seconds=1.5)
    result = diagnose(machine.noise() + 3 * machine.shaft(1), 12_000, 1500, BEARING)
    assert (result.speed_source, result.rpm) == ("inferred", pytest.approx(1480, abs=4))


def test_a_late_defect_is_found_with_its_start():
    machine = Machine(rpm=1200, seconds=24)
    signal = machine.sound() + 1.5 * machine.fault("outer") * (machine.time > 15)
    (finding,) = diagnose(signal, 12_000, 1200, BEARING).findings
    assert (finding.fault, finding.from_s, finding.to_s) == ("outer", pytest.approx(15, abs=0.5), 24)


@pytest.mark.parametrize("bearing", [None, "SKF 6309-2Z/C3"])
@pytest.mark.parametrize("scene", ["healthy", "inner", "outer"])
def test_a_bearing_whose_geometry_is_not_known_is_still_judged(bearing, scene):
    machine = Machine(seconds=4, balls=8, ratio=0.24)
    result = diagnose(scenes(machine)[scene][1](), 12_000, 1750, bearing)
    # With no bearing at all, only sidebands speak for the inner race, and an outer race can have them too.
    assert result.verdict in ({scene, "damaged"} if (scene, bearing) == ("inner", None) else {scene})
    assert result.bearing
    assert all(each.expected_hz is None for each in result.findings)


def test_a_measured_speed_follows_a_run_up():
    machine = Machine(rpm=1200, seconds=12).speeding_up(1.0)
    rpm = 60 * np.gradient(machine.turns, machine.time)
    result = diagnose(machine.noise() + machine.fault("inner"), 12_000, rpm, BEARING)
    assert (result.verdict, result.speed_source) == ("inner", "measured")
    assert result.findings[0].order == pytest.approx(machine.orders["inner"], rel=0.01)


def test_harmonics_of_bpfo_without_any_ringing_are_a_defect():
    machine = Machine(seconds=4)
    tones = machine.tones(machine.orders["outer"] * machine.turns, [3] * 7)
    assert diagnose(machine.sound() + tones, 12_000, 1750, BEARING).verdict == "outer"


def test_impacts_of_a_plunger_pump_are_no_defect_and_are_named():
    machine, bearing = Machine(seconds=4), Bearing.checked("6203")
    signal = machine.sound() + machine.impacts(5, jitter=0)
    unknown = diagnose(signal, 12_000, 1750, bearing)
    assert (unknown.verdict, [each.kind for each in unknown.other_families]) == ("healthy", ["shaft"])
    assert "(5.00×) are in step with the shaft" in unknown.reason
    declared = diagnose(signal, 12_000, 1750, bearing, declared=Declared(vanes=(5,)))
    assert (declared.verdict, declared.other_families[0].kind) == ("healthy", "vanes")


def test_pulses_of_the_mains_neither_hide_a_defect_nor_pass_for_one():
    machine = Machine(rpm=1400, seconds=4)
    signal = machine.sound() + 2 * machine.ring(np.arange(0, 4, 0.01), 1, resonance_hz=1400)
    sound = diagnose(signal, 12_000, 1400, BEARING)
    assert (sound.verdict, sound.other_families[0].kind) == ("healthy", "electrical")
    assert diagnose(signal + machine.fault("outer"), 12_000, 1400, BEARING).verdict == "outer"


@pytest.mark.parametrize("order", [2.1, 3.3, 4.4])
def test_interference_in_the_cable_neither_hides_a_defect_nor_passes_for_one(order):
    machine = Machine(rate=48_000, seconds=2)
    bursts = np.exp(6 * (np.cos(2 * np.pi * order * machine.turns) - 1)) * machine.noise(0)
    signal = machine.sound() + 4 * bursts
    for bearing in (BEARING, None):
        sound = diagnose(signal, 48_000, 1750, bearing)
        assert (sound.verdict, sound.other_families[0].kind) == ("healthy", "electrical"), sound.reason
    assert diagnose(signal + machine.fault("inner"), 48_000, 1750, BEARING).verdict == "inner"


@pytest.mark.parametrize("order", [2.04, 4.07, 6.1])
def test_a_defect_at_a_wrong_speed_does_not_pass_for_a_drives_pulses(order):
    machine = Machine(seconds=2)
    signal = machine.noise() + machine.fault("outer", jitter=0.001)
    assert diagnose(signal, 12_000, 1750 * machine.orders["outer"] / order, BEARING).verdict != "healthy"


@pytest.mark.parametrize("factor", [0.66, 1.5, 2])
def test_a_shaft_far_from_the_given_speed_is_named_and_gives_no_verdict(factor):
    machine = Machine(seconds=4)
    signal = machine.sound() * (1 + machine.tones(machine.turns, [0.15, 0.1, 0.05]))
    assert diagnose(signal, 12_000, 1750, BEARING).verdict == "healthy"
    result = diagnose(signal, 12_000, factor * 1750, BEARING)
    assert result.verdict == "inconclusive"
    assert float(re.search(r"turns at ([\d,]+)", result.reason)[1].replace(",", "")) == pytest.approx(
        1750, abs=9
    )


@pytest.mark.parametrize(("rate", "stored_at"), [(2560, 2560), (5120, 5120), (5120, 25_600)])
def test_healthy_needs_bandwidth_whatever_the_stored_rate(rate, stored_at):
    signal = Machine(rate=rate, seconds=4).sound()
    wide = np.fft.irfft(np.fft.rfft(signal), len(signal) * stored_at // rate)
    result = diagnose(wide, stored_at, 1750, BEARING)
    assert (result.verdict, "reaches only" in result.reason) == ("inconclusive", True)


@pytest.mark.parametrize(("gain", "verdict"), [(0.01, "healthy"), (3, "inconclusive")])
def test_healthy_needs_a_low_level_where_the_unit_is_known(gain, verdict):
    assert diagnose(gain * Machine().sound(), 12_000, 1750, BEARING, unit="g").verdict == verdict


def test_impacts_that_come_too_fast_to_be_seen_are_not_healthy():
    machine = Machine(5990, 51_200, 1, balls=20, ratio=0.11)
    bearing = Bearing(balls=20, ball_diameter_mm=8, pitch_diameter_mm=8 / 0.11)
    assert diagnose(machine.sound() + machine.fault("outer"), 51_200, 5990, bearing).verdict != "healthy"


def test_one_suspect_stretch_among_many_is_chance_but_a_run_or_a_certainty_is_not():
    quiet = [0.0] * 100
    assert lasting([0.9]) == pytest.approx(0.9)
    assert lasting([*quiet, 0.9, *quiet]) < 0.3
    assert lasting([*quiet, *[0.9] * 4]) == pytest.approx(0.9)
    assert lasting([*quiet, 1.0]) == 1


def test_memory_does_not_grow_with_the_length_of_a_recording():
    block, case, peaks = (
        Machine(rpm=1800, seconds=4).sound().astype(np.float32),
        case_of(1800, False, BEARING),
        [],
    )
    for count in (12, 24):
        tracemalloc.start()
        result = answer([examine_channel("", (block for _ in range(count)), 12_000, None, case)], case)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert (result.verdict, result.seconds) == ("healthy", pytest.approx(4 * count))
    assert peaks[1] - peaks[0] < 4 * block.nbytes


def test_a_stopped_machine_whose_buzz_sits_on_bpfo_is_no_fault():
    machine = Machine()
    buzz = 0.1 * machine.noise() + machine.hum() + machine.ring(np.arange(0, 3, 0.01), 1)
    result = diagnose(buzz, 12_000, 60 * 100 / BEARING.bpfo, BEARING)
    assert result.verdict == "inconclusive"
    assert not result.findings


@pytest.mark.parametrize(
    ("signal", "rate", "words"),
    [
        (np.sin(np.arange(3000)), 12_000, "too short"),
        ([], 12_000, "too short"),
        (np.ones(50_000, int), 12_000, "constant"),
        (np.sin(np.arange(5000)), 1000, "too low"),
    ],
)
def test_unusable_recordings_are_inconclusive(signal, rate, words):
    result = diagnose(signal, rate, 1750, BEARING)
    assert (result.verdict, result.confidence) == ("inconclusive", 0)
    assert words in result.reason


@pytest.mark.parametrize(
    ("signal", "rate", "rpm", "words"),
    [
        ([0, 1, np.nan], 12_000, 1750, "sample 2 is not a number"),
        (np.zeros((2, 9000)), 12_000, 1750, "one channel"),
        (["a"], 12_000, 1750, "real numbers"),
        ([0, 1], 0, 1750, "sample rate"),
        ([0, 1], 12_000, np.nan, "rpm"),
        ([0, 1], 12_000, [1750] * 3, "one for each sample"),
    ],
)
def test_bad_arguments_are_refused(signal, rate, rpm, words):
    with pytest.raises(BearingtwinError, match=words):
        diagnose(signal, rate, rpm, BEARING)


def test_the_unit_does_not_matter():
    """The fault is too faint for a sure verdict, so its probabilities would show any effect of the unit."""
    machine = Machine()
    signal = machine.sound() + 0.4 * machine.fault("inner")
    first, *others = (diagnose(gain * (signal + 50), 12_000, 1750, BEARING) for gain in (1, 1e-30, -1e30))
    assert "BPFI" in first.reason or "inner" in first.reason
    for other in others:
        assert other.probabilities == pytest.approx(first.probabilities, abs=1e-3)
        assert (other.verdict, other.rpm) == (first.verdict, pytest.approx(first.rpm))


@pytest.mark.parametrize(
    ("number", "rate", "allowed"),
    [
        (97, 48_000, "healthy"),
        (105, 12_000, "inner"),
        (234, 12_000, "outer"),
        (222, 12_000, "ball damaged inconclusive"),
    ],
)
def test_cwru_without_load(number, rate, allowed, real_data):
    signal = loadmat(real_data / "cwru" / f"{number}.mat")[f"X{number:03}_DE_time"].ravel()
    assert diagnose(signal, rate, 1797, BEARING).verdict in allowed.split()


def test_a_real_defect_is_not_put_down_to_vanes_on_a_shaft_that_its_sidebands_suggest(real_data):
    """At 0.6 times the true speed, BPFO is the sixth order, and a peak of the cage passes for the shaft's."""
    signal = loadmat(real_data / "cwru" / "131.mat")["X131_DE_time"].ravel()[:48_000]
    assert diagnose(signal, 12_000, 0.66 * 1772, BEARING).verdict in ("damaged", "inconclusive")


@pytest.mark.parametrize("rate", [2560, 3200, 5120])
def test_a_real_defect_at_a_low_rate_is_never_healthy(rate, real_data):
    signal = resample_poly(loadmat(real_data / "cwru" / "130.mat")["X130_DE_time"].ravel(), rate, 12_000)
    assert diagnose(signal, rate, 1797, BEARING).verdict in ("outer", "inconclusive")
