import numpy as np
import plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy import BEARING

from bearingtwin.errors import BearingtwinError
from bearingtwin.features.extraction import NAMES, extract


def test_the_names_follow_the_papers_tables():
    assert len(set(NAMES)) == len(NAMES) == 157
    firsts = {1: "mean", 4: "kurtosis", 13: "shape_factor", 14: "bpfi_1x_1", 22: "bpfo_1x_1", 30: "bsf_1x_1"}
    for number, name in (firsts | {38: "bpfi_2x_1", 118: "bpfo_5x_1", 157: "bsf_6x_8"}).items():
        assert NAMES[number - 1] == name


@given(
    st.integers(0, 999), st.integers(2048, 4100), st.integers(900, 3000), st.sampled_from(["envelope", "raw"])
)
def test_features_match_a_plain_calculation(seed, samples, rpm, spectrum):
    windows = (np.random.default_rng(seed).gamma(2, size=(3, samples)) - 1).astype(np.float32)
    expected = [plain.features(window.astype(float), 12000, rpm, BEARING, spectrum) for window in windows]
    np.testing.assert_allclose(
        extract(windows, 12000, rpm, BEARING, spectrum), expected, rtol=1e-4, atol=1e-6
    )


def test_a_carrier_modulated_at_bpfo_shows_in_the_envelope_alone():
    time = np.arange(12000) / 12000
    rpm = 100 * 60 / BEARING.bpfo
    window = (1 + 0.5 * np.cos(2 * np.pi * 100 * time)) * np.sin(2 * np.pi * 3000 * time)
    envelope, raw = (extract(window[None], 12000, rpm, BEARING, kind)[0, 13:] for kind in ("envelope", "raw"))
    assert NAMES[13 + envelope.argmax()] in ("bpfo_1x_4", "bpfo_1x_5")
    assert envelope.max() == pytest.approx(0.5)
    assert raw.max() < 1e-6


@pytest.mark.parametrize("value", [0, 0.1, -3e8])
def test_a_constant_window_gives_finite_features(value):
    row = extract(np.full((1, 4096), value, np.float32), 12000, 1750, BEARING, "envelope")[0]
    features = dict(zip(NAMES, row, strict=True))
    assert np.isfinite(row).all()
    assert features["standard_deviation"] == features["kurtosis"] == 0


def test_lines_past_the_nyquist_frequency_are_refused():
    with pytest.raises(BearingtwinError, match="sample_rate_hz of 1000 is too low"):
        extract(np.ones((1, 4096)), 1000, 1797, BEARING, "raw")
