import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from twin.machines import Machine

from bearingtwin.errors import BearingtwinError
from bearingtwin.signals.levels import LevelMeter, Unit, iso_zone
from bearingtwin.signals.lines import LineMeter
from bearingtwin.twin.diagnosis import diagnose


def measured(signal, rate=5120, unit=None, blocks=1):
    meter = LevelMeter(rate, unit and Unit.parse(unit))
    for block in np.array_split(signal, blocks):
        meter.add(block)
    return meter.levels()


@given(st.floats(10, 1000), st.floats(0.4, 4), st.integers(1, 9))
def test_a_tones_velocity_is_its_acceleration_over_its_angular_frequency(hertz, seconds, blocks):
    time = np.arange(int(5120 * seconds)) / 5120
    outside = 3 + np.sin(2 * np.pi * 2000 * time)
    tone_g, wanted = 0.5 * np.sin(2 * np.pi * hertz * time), 0.5 * 9806.65 / (2 * np.pi * hertz) / 2**0.5
    for unit, scale in {"g": 1, "m/s²": 9.80665, "100 mV/g": 0.1, "10,2mV/(m/s2)": 0.0102 * 9.80665}.items():
        levels = measured(scale * (tone_g + outside), unit=unit, blocks=blocks)
        assert levels["velocity_mm_s"] == pytest.approx(wanted, rel=0.01)
        assert levels["rms_g"] == pytest.approx((0.125 + 0.5) ** 0.5, rel=0.01)
    assert measured(tone_g, unit="mm/s")["velocity_mm_s"] == pytest.approx(0.5 / 2**0.5, rel=0.01)


@given(st.integers(0, 99), st.integers(1, 20), st.floats(-1e6, 1e6))
def test_blocks_give_the_statistics_of_the_whole(seed, blocks, offset):
    signal = offset + np.random.default_rng(seed).exponential(size=500)
    peak, rms = np.abs(signal - signal.mean()).max(), signal.std()
    wanted = {
        "rms": rms,
        "peak": peak,
        "crest_factor": peak / rms,
        "kurtosis": stats.kurtosis(signal, fisher=False),
    }
    assert measured(signal, blocks=blocks) == pytest.approx(wanted, rel=1e-6)


def test_no_level_is_made_up():
    assert measured(np.full(100, 3.3), unit="g") == pytest.approx(
        dict.fromkeys(["rms", "peak", "rms_g", "peak_g"], 0)
    )
    for text in ("V", "0mV/g", "counts", ""):
        with pytest.raises(BearingtwinError, match="sensitivity"):
            Unit.parse(text)


def test_zones():
    assert [iso_zone(velocity, "group2-rigid") for velocity in (1, 2, 4, 5)] == [*"ABCD"]
    assert iso_zone(5, "group1-flexible") == "B"
    assert [iso_zone(velocity, None) for velocity in (1, 2, 5, 10, 12)] == ["A", None, None, None, "D"]


@given(st.floats(10, 60), st.floats(3, 9), st.floats(0.1, 0.9), st.integers(1, 3))
def test_lines_are_those_of_a_modulated_carrier_and_two_tones(shaft_hz, order, depth, stretches):
    angle = 2 * np.pi * np.arange(48_000) / 16_000
    carrier = 0.5 * (1 + depth * np.cos(order * shaft_hz * angle)) * np.sin(4000 * angle)
    signal = 7 + 2 * np.sin(shaft_hz * angle) + 0.3 * np.cos(2 * shaft_hz * angle) + carrier
    meter = LineMeter(16_000, 32)
    for stretch in np.array_split(signal, stretches):
        meter.add(stretch, 1.05 * shaft_hz, 0.09, {"peak": order * shaft_hz})
    levels, high = meter.levels(), 0.5 * (1 + depth**2 / 2) ** 0.5
    wanted = {"shaft_1x": 2, "shaft_2x": 0.3, "peak": 0.5 * depth, "high_rms": high, "band_4000_hz": high}
    assert {name: 2**0.5 * levels[name] for name in wanted} == pytest.approx(wanted, rel=0.01)
    assert meter.envelope().argmax() / 8 * 1.05 == pytest.approx(order, abs=0.2)
    assert meter.envelope().max() == pytest.approx(levels["peak"], rel=0.16)


def test_a_diagnosis_states_its_severity_by_the_level_and_only_with_a_unit():
    machine = Machine(seconds=1.5)
    faulty = machine.noise() + 2 * machine.fault("outer")
    results = [diagnose(scale * faulty, 12_000, 1750, "6205", unit="g") for scale in (0.05, 0.3, 1.5)]
    assert [each.severity for each in results] == ["slight", "moderate", "severe"]
    assert [each.confidence for each in results] == pytest.approx([results[0].confidence] * 3, abs=0.01)
    assert results[0].levels["envelope_bpfo"] > 5 * results[0].levels["envelope_bpfi"]
    unknown = diagnose(faulty, 12_000, 1750, "6205")
    assert (unknown.severity, unknown.zone, "velocity_mm_s" in unknown.levels) == (None, None, False)
