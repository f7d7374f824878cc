import pkgutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import hilbert

from bearingtwin import signals
from bearingtwin.signals.orders import order_spectrum
from bearingtwin.signals.resampling import resample
from bearingtwin.signals.spectra import band_envelope, envelope

RATES = st.sampled_from([8000, 20000, 25600, 44100, 48000, 51200])


def tone(hertz, rate, samples):
    return np.sin(2 * np.pi * hertz * np.arange(samples) / rate + 1)


@given(RATES, st.floats(0.01, 0.85), st.integers(9000, 12000))
def test_a_tone_in_the_passband_keeps_its_amplitude_and_phase(rate, share, samples):
    hertz = share * min(rate, 12000) / 2
    resampled = resample(tone(hertz, rate, samples), rate, 12000)
    assert len(resampled) == (samples - 1) * 12000 // rate + 1
    np.testing.assert_allclose(resampled[200:-200], tone(hertz, 12000, len(resampled))[200:-200], atol=1e-3)


@pytest.mark.parametrize("rate", [20000, 48000, 51200])
@pytest.mark.parametrize("hertz", [6100, 7000, 9900])
def test_a_tone_above_the_new_nyquist_frequency_does_not_alias(rate, hertz):
    assert np.abs(resample(tone(hertz, rate, rate), rate, 12000)[200:-200]).max() < 1e-3


@given(st.integers(16, 300))
def test_the_envelope_is_that_of_the_analytic_signal(samples):
    signal = np.random.default_rng(samples).standard_normal(samples)
    np.testing.assert_allclose(envelope(signal + 5), np.abs(hilbert(signal - signal.mean())), atol=1e-9)


def test_a_bands_envelope_is_its_modulation_wherever_the_band_lies():
    time = np.arange(8000) / 8000
    signal = (1 + 0.5 * np.cos(2 * np.pi * 7 * time)) * np.cos(2 * np.pi * 3000 * time) + tone(
        500, 8000, 8000
    )
    found = band_envelope(np.fft.rfft(signal)[2950:3030], 200) * 2 * 200 / 8000
    np.testing.assert_allclose(found, 1 + 0.5 * np.cos(2 * np.pi * 7 * time[::40]), atol=1e-9)


@pytest.mark.parametrize(("revolutions", "starts"), [(5, [0]), (24, [0]), (50, [0, 433, 866, 1300])])
def test_the_order_spectrum_is_the_mean_over_tapered_blocks(revolutions, starts):
    """Stored models rest on these values: a Tukey window sampled between its points, and padding by three."""
    series, length = np.random.default_rng(0).standard_normal(50 * revolutions), 50 * min(revolutions, 24)
    from_end = np.minimum(np.arange(length), np.arange(length)[::-1]) + 0.5
    taper = np.sin(np.pi * np.minimum(0.5, from_end / (length * min(1, revolutions / 24)))) ** 2
    blocks = [np.fft.rfft(series[start : start + length] * taper, 3 * length) for start in starts]
    expected = np.mean(np.abs(blocks) ** 2, axis=0) * (2 / taper.sum()) ** 2
    np.testing.assert_allclose(
        order_spectrum(series, revolutions, 20, 3).power[:240], expected[:240], rtol=1e-4
    )


def test_importing_the_signal_processing_does_not_load_scipy_signal():
    modules = ", ".join(f"bearingtwin.signals.{each.name}" for each in pkgutil.iter_modules(signals.__path__))
    loaded = subprocess.check_output([sys.executable, "-c", f"import sys, {modules}; print(*sys.modules)"])
    assert b"bearingtwin.signals.orders" in loaded.split()
    assert not [name for name in loaded.split() if name.startswith((b"scipy.signal", b"bearingtwin.twin"))]
