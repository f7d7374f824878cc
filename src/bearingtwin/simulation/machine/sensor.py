"""The accelerometer: its response, and then its noise, range and converter."""

import math

import numpy as np
from numpy.random import Generator

from bearingtwin.signals.spectra import Floats
from bearingtwin.simulation.machine.settings import Sensor
from bearingtwin.simulation.measurement import Response, second_order

# Without an anti-aliasing filter, the machine is simulated at this rate or more, so 22 kHz still folds back.
ALIASING_RATE_HZ = 50_000


def oversampling(sensor: Sensor, sample_rate_hz: float) -> int:
    """Return how many instants must be simulated for each sample that the sensor takes."""
    return 1 if sensor.anti_aliasing else max(2, math.ceil(ALIASING_RATE_HZ / sample_rate_hz))


def response(sensor: Sensor, hertz: Floats) -> Response:
    """Return the sensor's frequency response: its roll-off, on a mounting that is a damped spring."""
    product: Response = np.ones(len(hertz), np.complex128)
    if sensor.mounting_hz:
        ratio, damping = hertz / sensor.mounting_hz, sensor.mounting_damping_ratio
        product *= (1 + 2j * damping * ratio) * second_order(ratio, damping)
    if sensor.bandwidth_hz:
        product *= second_order(hertz / sensor.bandwidth_hz)
    return product


def digitised(sensor: Sensor, sensed_g: Floats, sample_rate_hz: float, random: Generator) -> Floats:
    """Return the samples with the sensor's white noise, clipped to its range and rounded to its steps."""
    noise_g = 1e-6 * sensor.noise_ug_per_sqrt_hz * math.sqrt(sample_rate_hz / 2)
    samples: Floats = sensed_g + noise_g * random.standard_normal(len(sensed_g))
    if sensor.range_g is None:
        return samples
    if sensor.bits is None:
        return samples.clip(-sensor.range_g, sensor.range_g)
    half = 2 ** (sensor.bits - 1)
    step_g = sensor.range_g / half
    stepped: Floats = step_g * np.rint(samples / step_g).clip(-half, half - 1)
    return stepped
