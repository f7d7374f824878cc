"""Speeds from tachometer pulses, against the speeds that made the pulses."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bearingtwin.errors import BearingtwinError
from bearingtwin.signals.speed import speed_from_tacho

RATE = 20_000
TIME = np.arange(3 * RATE) / RATE
SHAPES = {
    "square": lambda phase: 1.0 * (phase < 0.5),
    "narrow": lambda phase: 1.0 * (phase < 0.03),
    "sine": lambda phase: 0.5 * np.sin(2 * np.pi * phase),
    "spikes both ways": lambda phase: np.exp(-30 * phase) - np.exp(-30 * ((phase - 0.4) % 1)),
}


def turns_at(rpm):
    return 0.3 + np.cumsum(np.broadcast_to(rpm, TIME.shape)) / 60 / RATE


@given(
    st.sampled_from(list(SHAPES)),
    st.floats(300, 3000),
    st.sampled_from([1, 2, 4]),
    st.sampled_from([5, -5, 1e-3, -3e4]),
    st.floats(-100, 100),
)
def test_any_level_polarity_and_shape_gives_the_speed_through_noise(shape, rpm, per_turn, gain, offset):
    noise = 0.04 * np.random.default_rng(0).standard_normal(len(TIME))
    pulses = gain * (SHAPES[shape](per_turn * turns_at(rpm) % 1) + noise + offset)
    found = speed_from_tacho(pulses, RATE, per_turn)
    np.testing.assert_allclose(found, np.full(len(TIME), rpm), rtol=0.04 if shape == "sine" else 0.005)
    assert found.mean() == pytest.approx(rpm, rel=0.003)


@pytest.mark.parametrize("missed", [[], [2], [30], [30, 31], [10, 20, 40], [73]])
def test_a_run_up_is_followed_across_missed_pulses(missed):
    rpm = 1200 + 200 * TIME
    turns = turns_at(rpm)
    pulses = (turns % 1 < 0.1) & ~np.isin(turns.astype(int), missed)
    np.testing.assert_allclose(speed_from_tacho(pulses, RATE), rpm, rtol=0.015)


@pytest.mark.parametrize("turn", [0.6, 1.5, 20.2, 20.5, 20.85, 75.2])
@pytest.mark.parametrize("height", [1, 40])
def test_a_stray_pulse_changes_nothing(turn, height):
    turns = turns_at(1500)
    pulses = 1.0 * (turns % 1 < 0.1)
    pulses[np.searchsorted(turns, turn)] = height
    np.testing.assert_allclose(speed_from_tacho(pulses, RATE), 1500, rtol=0.002)


def test_uneven_marks_of_an_encoder_cancel():
    turns = turns_at(900)
    pulses = (12 * turns + 0.2 * np.sin(2 * np.pi * turns)) % 1 < 0.5
    np.testing.assert_allclose(speed_from_tacho(pulses.astype(np.int16), RATE, 12), 900, rtol=0.002)


def test_a_shaft_that_has_stopped_does_not_keep_its_last_speed():
    rpm = np.maximum(1800 - 1200 * TIME, 0)
    found = speed_from_tacho(8 * turns_at(rpm) % 1 < 0.5, RATE, 8)
    np.testing.assert_allclose(found[RATE // 10 : RATE], rpm[RATE // 10 : RATE], rtol=0.01)
    assert found[-1] < 20


NOISE = np.random.default_rng(1).standard_normal(len(TIME))


@pytest.mark.parametrize("pulses", [[], np.zeros(999), NOISE, np.cumsum(NOISE), np.rint(NOISE / 5), TIME > 1])
def test_a_channel_without_pulses_is_refused(pulses):
    with pytest.raises(BearingtwinError, match="holds no train"):
        speed_from_tacho(pulses, RATE)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([0, np.nan], RATE), "finite numbers"),
        ((np.zeros((2, 99)), RATE), "one channel"),
        ((NOISE, 0), "sample rate"),
        ((NOISE, RATE, 0), "pulses per turn"),
        ((NOISE, RATE, 1.5), "pulses per turn"),
    ],
)
def test_impossible_arguments_are_refused(arguments, words):
    with pytest.raises(BearingtwinError, match=words):
        speed_from_tacho(*arguments)
