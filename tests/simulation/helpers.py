"""Shared by the simulator's tests. They print what they measure, which `pytest -rP` shows."""

import numpy as np
from scipy import signal

from bearingtwin.simulation.parameters import Simulation
from bearingtwin.simulation.run import integrate
from bearingtwin.simulation.stepping import time_grid

NOISELESS = {"sensor_noise_g": 0, "machine_noise_g": 0, "highpass_hz": 0, "transmission": 1}
NO_SLIP = {"jitter_rad": 0}

GEOMETRIES = {
    7: {"balls": 7, "ball_diameter_mm": 11.5, "pitch_diameter_mm": 43.5},
    9: {"balls": 9, "ball_diameter_mm": 7.94, "pitch_diameter_mm": 39.04},
    13: {"balls": 13, "ball_diameter_mm": 8.0, "pitch_diameter_mm": 46.0, "contact_angle_deg": 25},
}


def bench(**settings):
    return Simulation.checked(settings)


def kinematic_orders(geometry, turning_ring="inner"):
    """From rolling with no slip: a ball's centre moves half as fast as the race that turns."""
    ball, pitch = geometry["ball_diameter_mm"], geometry["pitch_diameter_mm"]
    across = ball * np.cos(np.radians(geometry.get("contact_angle_deg", 0)))
    races = {"inner": pitch - across, "outer": pitch + across}
    cage = races.pop(turning_ring) / 2 / pitch
    ((still_ring, still_race),) = races.items()
    balls, spin = geometry["balls"], cage * still_race / ball
    return {"cage": cage, still_ring: balls * cage, turning_ring: balls * (1 - cage), "ball": 2 * spin}


def recorded(simulation, *variables):
    """The time and each of the model's variables at every step of the recording, without the settling."""
    values, step_s = integrate(simulation, variables), time_grid(simulation)[0]
    steps = round(simulation.solver.settle_s / step_s) + np.arange(round(simulation.seconds / step_s))
    return steps * step_s, *(values[name][steps] for name in variables)


class Envelope:
    """An envelope spectrum from scipy alone, finely interpolated, on an axis of shaft orders."""

    def __init__(self, samples, rpm, rate_hz=12_000):
        envelope = np.abs(signal.hilbert(samples - samples.mean()))
        hertz, power = signal.periodogram(envelope, rate_hz, "hann", nfft=16 * len(samples))
        self.orders, self.amplitudes = hertz / (rpm / 60), np.sqrt(power)

    def peak(self, order, within):
        """The order of the highest point within a distance of `order`, and its height over the median."""
        near = np.flatnonzero(np.abs(self.orders - order) < within)
        highest = near[self.amplitudes[near].argmax()]
        floor = np.median(self.amplitudes[np.abs(self.orders - order) < 2])
        return self.orders[highest], self.amplitudes[highest] / floor


def error_percent(values, reference):
    return 100 * np.linalg.norm(values - reference) / np.linalg.norm(reference)


def kurtosis(samples):
    return np.mean((samples - samples.mean()) ** 4) / samples.var() ** 2
