"""Each input against a closed form."""

import numpy as np
import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

from bearingtwin import Bearing
from bearingtwin.training.inputs.computing import compute, compute_each, stacked
from bearingtwin.training.inputs.orders import MULTIPLES

TIME = np.arange(4096) / 12_000


def modulated(hertz):
    return np.sin(2 * np.pi * 3000 * TIME) * (1 + 0.8 * np.cos(2 * np.pi * hertz * TIME))


@given(st.floats(1e-9, 1e9), st.floats(-100, 100), st.integers(1, 2000))
def test_time_and_spectrum_of_a_sine_in_any_unit(scale, offset, cycles):
    sine = np.sin(2 * np.pi * cycles * np.arange(4096) / 4096)
    windows = scale * (np.stack([sine, -sine])[None] + offset)
    np.testing.assert_allclose(
        stacked(compute("time", windows, 12_000))[0], np.outer([1, -1], sine) * 2**0.5, atol=1e-4
    )
    spectrum = stacked(compute("spectrum", windows, 12_000))
    assert (spectrum.shape, spectrum.argmax(-1).tolist()) == ((1, 2, 2048), [[cycles, cycles]])


@given(
    st.floats(900, 2400),
    st.sampled_from(["6205", "6203", "UER204"]),
    st.sampled_from(["inner", "outer", "ball"]),
)
def test_a_faults_peak_lies_at_one_on_its_own_axis(rpm, number, fault):
    bearing = Bearing.checked(number)
    window = modulated(bearing.fault_orders[fault] * rpm / 60)[None, None]
    values = compute("orders", window, 12_000, rpm, bearing)[f"{fault}_0"][0]
    assert MULTIPLES[values.argmax()] == pytest.approx(1, abs=0.02)


def test_each_window_is_read_at_its_own_speed():
    speeds = np.array([900.0, 2000, 900])
    windows = np.stack([modulated(toy.BEARING.bpfo * rpm / 60) for rpm in speeds])[:, None]
    outer = compute_each("orders", windows, 12_000, speeds, [toy.BEARING] * 3)["outer_0"]
    assert MULTIPLES[outer.argmax(1)] == pytest.approx(1, abs=0.02)
