"""From the bearing's vibration to the samples that a sensor on the whole machine records."""

import numpy as np
from scipy import fft

from bearingtwin.seeding import stream
from bearingtwin.signals.resampling import resample
from bearingtwin.signals.spectra import Floats
from bearingtwin.simulation.machine.drawing import completed
from bearingtwin.simulation.machine.sensor import digitised, oversampling, response
from bearingtwin.simulation.machine.settings import Machine, Sensor
from bearingtwin.simulation.machine.sources import Chance, swell, vibration
from bearingtwin.simulation.machine.waves import Clock
from bearingtwin.simulation.measurement import filters, measure, sensor_noise
from bearingtwin.simulation.parameters import Dynamics, Measurement

DEFAULT_MAINS_HZ = 50.0
# The machine runs this long before and after the recording, so that its start and end ring outside it.
LEAD_S, TAIL_S = 0.2, 0.02
# What of `Measurement` belongs to the sensor, and so must wait until the other sources have been added.
_WITHOUT_SENSOR = {"highpass_hz": 0, "lowpass_hz": None, "sensor_noise_g": 0, "gain": 1}


def record(
    vibration_g: Floats,
    shaft_rad: Floats,
    sample_rate_hz: float,
    measurement: Measurement,
    dynamics: Dynamics,
    seed: int,
    channel: str,
    machine: Machine | None = None,
    stride: int = 1,
) -> Floats:
    """Return what a sensor records of a bearing and of the machine around it, in g.

    The machine adds the same vibration whatever the bearing does, so it is no clue to the bearing's state.

    Args:
        vibration_g: The bearing's own vibration, with `stride` values for each sample of the recording.
        shaft_rad: The shaft's angle at each sample of the recording.
        sample_rate_hz: The rate of the recording.
        measurement: The bearing's path, the broadband noise, the filters and the gain.
        dynamics: Its resonance shapes the machine's broadband noise.
        seed: Equal seeds give equal noise, equal impacts and an equal random machine.
        channel: A name. Channels share the machine and its impacts, but not their noise or tones' phases.
        machine: The other sources and the sensor. With None, `measurement` alone applies.
        stride: See `vibration_g`.
    """
    if machine is None:
        vibration_g = resample(vibration_g, stride, 1)
        return measure(vibration_g, shaft_rad, sample_rate_hz, measurement, dynamics, seed, channel)
    machine = completed(machine, seed, sample_rate_hz)
    sensor = machine.sensor or Sensor()
    factor = oversampling(sensor, sample_rate_hz)
    vibration_g, rate_hz = resample(vibration_g, stride, factor), factor * sample_rate_hz
    clock, inside = _clock(shaft_rad, factor, len(vibration_g), rate_hz, machine.mains_hz or DEFAULT_MAINS_HZ)

    mechanical = measurement.model_copy(update=_WITHOUT_SENSOR)
    near = np.zeros(len(clock.turns))
    angle_rad = 2 * np.pi * clock.turns[inside]
    near[inside] = measure(vibration_g, angle_rad, rate_hz, mechanical, dynamics, seed, channel)
    sources = machine.sources.items()
    near *= np.exp(sum(swell(source, clock, stream(seed, "swell", name)) for name, source in sources))
    spectrum = fft.rfft(near)
    for name, source in sources:
        spectrum += vibration(source, clock, Chance(stream(seed, name), stream(seed, name, channel)))

    spectrum *= filters(clock.hertz, measurement) * response(sensor, clock.hertz)
    sensed = fft.irfft(spectrum, len(near))[inside][::factor]
    sensed += sensor_noise(len(sensed), measurement, seed, channel)
    return measurement.gain * digitised(sensor, sensed, sample_rate_hz, stream(seed, channel, "converter"))


def _clock(
    shaft_rad: Floats, factor: int, count: int, rate_hz: float, mains_hz: float
) -> tuple[Clock, slice]:
    """A clock with margins, in which the shaft keeps its first and last speed, and the part between them."""
    lead = round(LEAD_S * rate_hz)
    length = fft.next_fast_len(lead + count + round(TAIL_S * rate_hz), real=True)
    samples, last = (np.arange(length) - lead) / factor, len(shaft_rad) - 1
    angle_rad = np.interp(samples, np.arange(last + 1), shaft_rad)
    angle_rad += np.minimum(samples, 0) * (shaft_rad[1] - shaft_rad[0])
    angle_rad += np.maximum(samples - last, 0) * (shaft_rad[-1] - shaft_rad[-2])
    # A drive that hunts may turn back for a moment, but impacts can be placed only on an angle that grows.
    turns = np.maximum.accumulate(angle_rad) / (2 * np.pi)
    return Clock(rate_hz, turns, mains_hz), slice(lead, lead + count)
