"""The bearing's path to the sensor, the broadband noise, the filters and the gain."""

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from bearingtwin.seeding import stream
from bearingtwin.signals.spectra import Floats
from bearingtwin.simulation.parameters import Dynamics, Measurement

Response = NDArray[np.complexfloating]

SHAFT_HARMONICS = 8
RIPPLE_ECHOES, RIPPLE_DELAY_S = 12, 1e-3

# The rest of the machine reaches the sensor through many modes, which blur into one broad hump.
MACHINE_DAMPING_RATIO = 0.3


def measure(
    vibration_g: Floats,
    shaft_rad: Floats,
    sample_rate_hz: float,
    measurement: Measurement,
    dynamics: Dynamics,
    seed: int,
    channel: str,
) -> Floats:
    """Return what an accelerometer records of a bearing's vibration, in g.

    The arguments are those of `machine.recording.record`, but `vibration_g` is at the recording's rate. Each
    `channel` has noise and a path of its own.
    """
    samples = len(vibration_g)
    # A silent margin keeps the path's ringing at the end from wrapping round to the start.
    length = fft.next_fast_len(samples + round(0.2 * sample_rate_hz), real=True)
    hertz = fft.rfftfreq(length, 1 / sample_rate_hz)

    def random(purpose: str) -> np.random.Generator:
        return stream(seed, channel, purpose)

    tones = (
        measurement.shaft_tones_g * _shaft_tones(shaft_rad, random("tones"))
        if measurement.shaft_tones_g
        else 0
    )
    spectrum = fft.rfft(measurement.transmission * vibration_g + tones, length)
    hump = second_order(hertz / dynamics.resonance_hz, MACHINE_DAMPING_RATIO)
    level_g = measurement.machine_noise_g / np.sqrt(np.mean(np.abs(hump) ** 2))
    spectrum += level_g * hump * fft.rfft(random("machine").standard_normal(length))
    spectrum *= filters(hertz, measurement) * _ripple(hertz, measurement.path_ripple_db, random("path"))
    sensed = fft.irfft(spectrum, length)[:samples]
    recorded: Floats = sensed + sensor_noise(samples, measurement, seed, channel)
    return measurement.gain * recorded


def second_order(ratio: Floats, damping_ratio: float = 0.5**0.5) -> Response:
    """Return the response of a second-order lag, at frequencies given as multiples of its own."""
    return np.asarray(1 / (1 - ratio**2 + 2j * damping_ratio * ratio), np.complex128)


def sensor_noise(samples: int, measurement: Measurement, seed: int, channel: str) -> Floats:
    """Return the white noise of one channel, in g."""
    return measurement.sensor_noise_g * stream(seed, channel, "sensor").standard_normal(samples)


def filters(hertz: Floats, measurement: Measurement) -> Response:
    """Return the response of the high-pass and the low-pass filter at the frequencies `hertz`."""
    response: Response = np.ones(len(hertz), np.complex128)
    if measurement.highpass_hz:
        ratio = hertz / measurement.highpass_hz
        response *= second_order(ratio) * -(ratio**2)
    if measurement.lowpass_hz:
        response *= second_order(hertz / measurement.lowpass_hz)
    return response


def _ripple(hertz: Floats, ripple_db: float, random: np.random.Generator) -> Response | float:
    """The exponential of a sum of delays is causal and of minimum phase, as a structure's response is."""
    if not ripple_db:
        return 1.0
    weights = random.standard_normal(RIPPLE_ECHOES)
    weights *= ripple_db * np.log(10) / 20 / np.sqrt(weights @ weights / 2)
    delay = np.exp(-2j * np.pi * hertz * RIPPLE_DELAY_S / RIPPLE_ECHOES * random.uniform(0.5, 1))
    return np.asarray(np.exp(delay * np.polyval(weights, delay)))


def _shaft_tones(shaft_rad: Floats, random: np.random.Generator) -> Floats:
    """Harmonics of the shaft speed, as unbalance and misalignment give, with unit r.m.s."""
    orders = np.arange(1, SHAFT_HARMONICS + 1)
    amplitudes = (random.standard_normal(len(orders)) + 1j * random.standard_normal(len(orders))) / orders
    amplitudes /= np.sqrt(np.sum(np.abs(amplitudes) ** 2) / 2)
    amplitudes[orders * np.diff(shaft_rad).max() >= np.pi] = 0  # These would alias.
    turn = np.exp(1j * shaft_rad)
    tones: Floats = (turn * np.polyval(amplitudes[::-1], turn)).real
    return tones
