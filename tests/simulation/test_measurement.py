import numpy as np
import pytest
from scipy import signal
from simulation.helpers import NOISELESS, error_percent

from bearingtwin.simulation.measurement import measure
from bearingtwin.simulation.parameters import Dynamics, Measurement

RATE_HZ = 12_000
TIME = np.arange(4 * RATE_HZ) / RATE_HZ
SILENCE = np.zeros_like(TIME)


def measured(vibration, seed=0, channel="vertical", shaft_hz=25, **settings):
    measurement = Measurement.checked(NOISELESS | settings)
    return measure(vibration, 2 * np.pi * shaft_hz * TIME, RATE_HZ, measurement, Dynamics(), seed, channel)


@pytest.mark.parametrize("source", ["sensor_noise_g", "machine_noise_g", "shaft_tones_g"])
def test_each_source_has_its_stated_level(source):
    assert measured(SILENCE, **{source: 0.2}, gain=3).std() == pytest.approx(0.6, rel=0.02)


def test_noise_is_the_same_whatever_the_bearing_does():
    vibration, noise = np.sin(2 * np.pi * 3000.5 * TIME), {"sensor_noise_g": 0.1, "machine_noise_g": 0.1}
    added = measured(vibration, **noise, transmission=0.5) - measured(SILENCE, **noise)
    assert added == pytest.approx(0.5 * vibration, abs=1e-9)


@pytest.mark.parametrize("other", [{"seed": 1}, {"channel": "horizontal"}])
def test_seeds_and_channels_have_independent_noise(other):
    noise = {"sensor_noise_g": 0.1, "machine_noise_g": 0.1}
    assert abs(np.corrcoef(measured(SILENCE, **noise), measured(SILENCE, **noise, **other))[0, 1]) < 0.02


@pytest.mark.parametrize("kind", ["highpass", "lowpass"])
def test_filters_are_second_order_butterworth(kind):
    hertz = 700
    _, (response,) = signal.freqs(*signal.butter(2, 1000, kind, analog=True), [hertz])
    expected = (response * np.exp(2j * np.pi * hertz * TIME)).real
    filtered = measured(np.cos(2 * np.pi * hertz * TIME), **{f"{kind}_hz": 1000})
    assert error_percent(filtered[2000:-2000], expected[2000:-2000]) < 0.1


def test_path_ripple_has_its_stated_size_and_rings_after_an_impact():
    impact = signal.unit_impulse(len(TIME), 1000)
    responses = np.array([measured(impact, seed, path_ripple_db=6) for seed in range(20)])
    assert np.sqrt(np.mean((20 * np.log10(np.abs(np.fft.rfft(responses)))) ** 2)) == pytest.approx(
        6, rel=0.25
    )
    assert np.sum(responses[:, :995] ** 2) < 0.02 * np.sum(responses**2)


def test_shaft_tones_lie_on_harmonics_and_do_not_alias():
    spectrum = np.abs(np.fft.rfft(measured(SILENCE, shaft_hz=1100, shaft_tones_g=1)))
    assert list(np.flatnonzero(spectrum > 1e-6 * spectrum.max()) / 4) == [1100, 2200, 3300, 4400, 5500]
