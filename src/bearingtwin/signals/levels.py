"""The overall levels of a vibration signal, measured a block at a time, and what they mean."""

import math
import re
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from scipy import fft

from bearingtwin.errors import BearingtwinError
from bearingtwin.signals import STANDARD_GRAVITY
from bearingtwin.signals.spectra import Floats

VELOCITY_BAND_HZ = (10.0, 1000.0)  # as ISO 20816 asks, for machines above 600 r/min
FRAME_SECONDS = 1.0

# The r.m.s. velocity in mm/s from which on each of the zones B, C and D holds, by ISO 20816-3. Group 2 is
# from 15 to 300 kW, and group 1 above that.
ZONE_LIMITS_MM_S = {
    "group2-rigid": (1.4, 2.8, 4.5),
    "group2-flexible": (2.3, 4.5, 7.1),
    "group1-rigid": (2.3, 4.5, 7.1),
    "group1-flexible": (3.5, 7.1, 11.0),
}
# Each in m/s², or in m/s for a velocity.
_ACCELERATIONS = {"g": STANDARD_GRAVITY, "mg": STANDARD_GRAVITY / 1e3, "m/s2": 1.0, "mm/s2": 1e-3}
_VELOCITIES = {"mm/s": 1e-3, "m/s": 1.0, "in/s": 0.0254, "ips": 0.0254}


class Unit(NamedTuple):
    """What one unit of a signal is: `scale` m/s², or `scale` m/s if it `is_velocity`."""

    scale: float
    is_velocity: bool = False

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `g`, `m/s2` or `mm/s`, or for a signal in volts a sensitivity such as `100mV/g`.

        Raises:
            BearingtwinError: for any other text, such as `V` alone.
        """
        plain = re.sub(r"[\s()^*]", "", text[:40].lower()).replace("²", "2").replace("/s/s", "/s2")
        sensitivity = re.fullmatch(r"(\d+(?:[.,]\d+)?)(m?)v/(.+)", plain)
        name = sensitivity[3] if sensitivity else plain
        volts = (
            float(sensitivity[1].replace(",", ".")) * (1e-3 if sensitivity[2] else 1) if sensitivity else 1
        )
        if volts and (scale := _ACCELERATIONS.get(name) or _VELOCITIES.get(name)):
            return cls(scale / volts, name in _VELOCITIES)
        raise BearingtwinError(
            f"the unit {text[:40]!r} is not g, m/s2, mm/s or a sensitivity such as 100mV/g"
        )


class LevelMeter:
    """Takes a signal of any length in blocks, and keeps only a few sums and one frame of it."""

    def __init__(self, sample_rate_hz: float, unit: Unit | None = None) -> None:
        self._rate_hz, self._unit = sample_rate_hz, unit
        self._frame = fft.next_fast_len(max(16, round(FRAME_SECONDS * sample_rate_hz)), real=True)
        self._origin, self._lowest, self._highest = math.nan, math.inf, -math.inf
        self._sums = np.zeros(5)  # of the powers 0 to 4 of each sample less the origin
        self._held: Floats = np.empty(0)
        self._band_squares: list[float] = []

    def add(self, block: Floats) -> None:
        if not len(block):
            return
        if math.isnan(self._origin):  # near the mean, so that a large offset costs no precision
            self._origin = float(block.mean(dtype=np.float64))
        values = block.astype(np.float64) - self._origin
        squares = values * values
        self._sums += (
            len(values),
            values.sum(),
            squares.sum(),
            (squares * values).sum(),
            (squares * squares).sum(),
        )
        self._lowest, self._highest = min(self._lowest, values.min()), max(self._highest, values.max())
        if self._unit:
            self._held = np.concatenate([self._held, values])
            while len(self._held) >= self._frame:
                self._band_squares.append(self._velocity_square(self._held[: self._frame]))
                self._held = self._held[self._frame // 2 :]

    def levels(self) -> dict[str, float]:
        """Return the levels of all that was added.

        `rms` and `peak` are about the mean and in the signal's own unit. Noise has a `kurtosis` of 3. Where
        the unit is known, `velocity_mm_s` is the r.m.s. velocity from 10 to 1,000 Hz, and an acceleration
        also has `rms_g` and `peak_g`. A signal too short to hold 10 Hz has no velocity.
        """
        if not self._sums[0]:
            return {}
        _, mean, second, third, fourth = self._sums / self._sums[0]
        variance = max(second - mean**2, 0.0) if self._highest > self._lowest else 0.0
        levels = {"rms": math.sqrt(variance), "peak": max(self._highest - mean, mean - self._lowest)}
        if variance:
            levels["crest_factor"] = levels["peak"] / levels["rms"]
            levels["kurtosis"] = (
                fourth - 4 * mean * third + 6 * mean**2 * second - 3 * mean**4
            ) / variance**2
        if unit := self._unit:
            if not unit.is_velocity:
                levels |= {
                    f"{name}_g": levels[name] * unit.scale / STANDARD_GRAVITY for name in ("rms", "peak")
                }
            if self._band_squares or len(self._held) >= 2 * self._rate_hz / VELOCITY_BAND_HZ[0]:
                squares = self._band_squares or [self._velocity_square(self._held)]
                levels["velocity_mm_s"] = 1e3 * unit.scale * math.sqrt(np.mean(squares))
        return {name: float(value) for name, value in levels.items()}

    def _velocity_square(self, frame: Floats) -> float:
        """The mean square within the band, in the signal's unit, times seconds if it is an acceleration.

        A taper spreads a tone over several bins, and over the band's edge. So each bin's power is put back
        at the frequency that its phase shows, which makes a tone's velocity exact.
        """
        bin_hz = self._rate_hz / len(frame)
        bins = min(len(frame) // 2, round(VELOCITY_BAND_HZ[1] / bin_hz) + 4)
        tapered, slope = fft.rfft((frame - frame.mean()) * _hann_and_slope(len(frame)))[:, :bins]
        squares = np.abs(tapered) ** 2
        shift = (slope * tapered.conj()).imag / np.maximum(squares, np.finfo(float).tiny)
        hertz, power = bin_hz * (np.arange(bins) - shift.clip(-3, 3)), squares * 16 / 3 / len(frame) ** 2
        inside = (hertz >= 0.995 * VELOCITY_BAND_HZ[0]) & (hertz <= 1.005 * VELOCITY_BAND_HZ[1])
        if self._unit and self._unit.is_velocity:
            return float(power[inside].sum())
        return float((power[inside] / (2 * np.pi * hertz[inside]) ** 2).sum())


@lru_cache(2)
def _hann_and_slope(count: int) -> Floats:
    angle = np.arange(count) * (2 * np.pi / count)
    return np.asarray([(1 - np.cos(angle)) / 2, np.sin(angle) / 2])


def iso_zone(velocity_mm_s: float, machine_class: str | None) -> str | None:
    """Give the ISO 20816-3 zone: A as new, B fit for long service, C for a limited time, D damaging.

    Args:
        velocity_mm_s: The r.m.s. velocity from 10 to 1,000 Hz.
        machine_class: A key of `ZONE_LIMITS_MM_S`. Without one, there is a zone only where every class
            gives the same, and else None.
    """
    if machine_class is not None and machine_class not in ZONE_LIMITS_MM_S:
        raise BearingtwinError(
            f"the machine class {machine_class!r} is not one of {', '.join(ZONE_LIMITS_MM_S)}"
        )
    classes = [machine_class] if machine_class else ZONE_LIMITS_MM_S
    zones = {"ABCD"[sum(velocity_mm_s >= limit for limit in ZONE_LIMITS_MM_S[each])] for each in classes}
    return zones.pop() if len(zones) == 1 else None
