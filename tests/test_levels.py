import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bearingtwin.errors import BearingtwinError
from bearingtwin.signals.levels import LevelMeter, Unit, iso_zone


def measured(signal, rate=5120, unit=None, blocks=1):
    meter = LevelMeter(rate, unit and Unit.parse(unit))
    for block in np.array_split(signal, blocks):
        meter.add(block)
    return meter.levels()


@given(st.floats(15, 950), st.floats(0.6, 4), st.integers(1, 9))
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
