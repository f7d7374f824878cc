"""Diagnoses a recording of any bearing, with a detector that has learnt from simulations alone."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from bearingtwin.designations import bearing_choices
from bearingtwin.errors import BearingtwinError
from bearingtwin.signals.levels import LevelMeter, Unit
from bearingtwin.signals.spectra import Floats
from bearingtwin.twin.answers import Diagnosis, EnvelopeSpectrum
from bearingtwin.twin.detector.network import Detector, load_detector
from bearingtwin.twin.detector.orders import PARTS, Orders
from bearingtwin.twin.requests import Declared, KnownBearing
from bearingtwin.twin.rules import Rules
from bearingtwin.twin.stretches import SpeedCurve, cut, examine, unusable
from bearingtwin.twin.verdicts import Case, Examined, conclude

RPM_LIMITS = (30, 30_000)
RATE_LIMITS_HZ = (100, 1e6)
SPEED_POINTS = 256  # at which a measured speed is read in each stretch


def diagnose(
    samples: ArrayLike,
    sample_rate_hz: float,
    rpm: float | ArrayLike,
    bearing: KnownBearing = None,
    *,
    unit: str | None = None,
    declared: Declared | None = None,
    detector: Detector | None = None,
) -> Diagnosis:
    """Return the verdict on one channel of a recording, with its findings and their evidence.

    Args:
        samples: The whole recording: acceleration or velocity, in any unit.
        sample_rate_hz: Its rate.
        rpm: The shaft's speed, which may be up to 15 % off; or a measured speed for each sample.
        bearing: Its geometry, or a designation such as "6309-2Z", or None if it is not known.
        unit: `g`, `m/s2`, `mm/s` or a sensitivity such as `100mV/g`. Without it, the level is not judged.
        declared: The machine's gears, vanes and drive, where they are known.
        detector: In place of the one in the package.

    Raises:
        BearingtwinError: if an argument is impossible.
    """
    signal, speeds = np.asarray(samples), np.asarray(rpm, dtype=np.float64)
    if signal.ndim != 1 or signal.dtype.kind not in "fiu":
        raise BearingtwinError(
            f"samples must be one channel of real numbers, not {signal.dtype} of shape {signal.shape}"
        )
    if speeds.ndim and (speeds.shape != signal.shape or not speeds.size):
        raise BearingtwinError(f"rpm must be one number, or one for each sample, not of shape {speeds.shape}")
    case = case_of(float(speeds.mean()), speeds.ndim > 0, bearing, declared)
    if not np.isfinite(signal).all():
        raise BearingtwinError(f"sample {np.isfinite(signal).argmin()} is not a number")

    def measured(times_s: Floats) -> Floats:
        return speeds.take((times_s * sample_rate_hz).astype(int), mode="clip")

    speed = measured if case.measured else None
    channel = examine_channel(
        "", [signal], sample_rate_hz, Unit.parse(unit) if unit else None, case, speed, detector
    )
    return answer([channel], case)


def case_of(rpm: float, measured: bool, bearing: KnownBearing, declared: Declared | None = None) -> Case:
    """Check and gather what is known beside the signals."""
    if not RPM_LIMITS[0] <= rpm <= RPM_LIMITS[1]:
        raise BearingtwinError(f"rpm must lie between {RPM_LIMITS[0]} and {RPM_LIMITS[1]:,}, not {rpm:g}")
    if isinstance(bearing, str):
        choices = bearing_choices(bearing)
        orders, assumed = Orders.of(choices.bearings), "" if choices.exact else choices.description
    elif bearing is None:
        orders, assumed = Orders.of([]), "not given, so the orders of all common bearings were searched"
    else:
        orders, assumed = Orders.of([bearing]), ""
    return Case(rpm, measured, orders, declared or Declared(), Rules(), assumed)


def examine_channel(
    name: str,
    blocks: Iterable[Floats],
    sample_rate_hz: float,
    unit: Unit | None,
    case: Case,
    speed: SpeedCurve | None = None,
    detector: Detector | None = None,
) -> Examined:
    """Examine a channel of any length, a stretch at a time. `speed` is given where it is measured."""
    lowest, highest = RATE_LIMITS_HZ
    if not lowest <= sample_rate_hz <= highest:
        raise BearingtwinError(
            f"the sample rate must lie between {lowest} and {highest:,.0f} Hz, not {sample_rate_hz:g}"
        )
    channel, meter = Examined(name, sample_rate_hz), LevelMeter(sample_rate_hz, unit)

    def metered() -> Iterator[Floats]:
        for block in blocks:
            meter.add(block)
            yield block

    for start, signal in cut(metered(), sample_rate_hz, speed or (lambda at_s: np.full(len(at_s), case.rpm))):
        times_s = np.linspace(start, start + len(signal), SPEED_POINTS) / sample_rate_hz
        speeds_hz = (speed(times_s) if speed else np.array([case.rpm])) / 60
        if reason := unusable(signal, sample_rate_hz, float(speeds_hz.mean()), case.orders):
            channel.unusable = reason
            continue
        found = examine(
            signal,
            sample_rate_hz,
            start / sample_rate_hz,
            speeds_hz,
            case.orders,
            detector or load_detector(),
        )
        channel.stretches.append(found[0])
        if channel.shown is None or found[0].suspicion > channel.shown[0].suspicion:
            channel.shown = found
    channel.levels = meter.levels()
    return channel


def answer(channels: Sequence[Examined], case: Case) -> Diagnosis:
    """Return the verdict on examined channels, with the evidence of the one that decides it."""
    diagnosis = conclude(channels, case)
    channel = next(each for each in channels if each.name == diagnosis.channel)
    if channel.shown is None:
        return diagnosis
    stretch, (signal, spectra) = channel.shown
    families, orders = stretch.families, case.orders
    chances = stretch.opinion.kinds[:, : len(PARTS)].max(1)
    band = int(families.band[chances.argmax() if chances.max() > 0.3 else families.depth.argmax()])
    shaft_hz = stretch.shaft_hz if case.measured else diagnosis.rpm / 60
    spectrum = EnvelopeSpectrum(
        spectra.bands_hz[band],
        spectra.bin_hz * np.arange(spectra.power.shape[1]),
        np.sqrt(spectra.power[band]),
        {part: orders.spans[part][0] * shaft_hz for part in PARTS} if orders.exact else {},
        shaft_hz,
        signal,
        channel.sample_rate_hz,
        stretch.from_s,
    )
    return replace(diagnosis, spectrum=spectrum)
