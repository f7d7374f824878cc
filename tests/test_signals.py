import pkgutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import hilbert

from bearingtwin import signals
from bearingtwin.signals.resampling import resample
from bearingtwin.signals.spectra import envelope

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


def test_importing_the_signal_processing_does_not_load_scipy_signal():
    modules = ", ".join(f"bearingtwin.signals.{each.name}" for each in pkgutil.iter_modules(signals.__path__))
    loaded = subprocess.check_output([sys.executable, "-c", f"import sys, {modules}; print(*sys.modules)"])
    assert b"bearingtwin.signals.orders" in loaded.split()
    assert not [name for name in loaded.split() if name.startswith((b"scipy.signal", b"bearingtwin.twin"))]
