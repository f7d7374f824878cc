"""Diagnoses a recording of any bearing, with a detector that has learnt from simulations alone."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from bearingtwin.designations import bearing_choices
from bearingtwin.errors import BearingtwinError
from bearingtwin.signals.levels import LevelMeter, Unit, iso_zone
from bearingtwin.signals.lines import PEAK_REACH, LineMeter
from bearingtwin.signals.spectra import Floats
from bearingtwin.twin.answers import (
    DAMAGED,
    DEFECT_LIMITS_G,
    ENVELOPE_LEVELS,
    SEVERITIES,
    Diagnosis,
    EnvelopeSpectrum,
)
from bearingtwin.twin.detector.network import Detector, load_detector
from bearingtwin.twin.detector.orders import PARTS, Orders
from bearingtwin.twin.requests import Declared, KnownBearing
from bearingtwin.twin.rules import CLEAR, Rules
from bearingtwin.twin.stretches import SpeedCurve, Stretch, cut, examine, unusable
from bearingtwin.twin.verdicts import Case, Examined, conclude

RPM_LIMITS = (30, 30_000)
RATE_LIMITS_HZ = (100, 1e6)
SPEED_POINTS = 256  # at which a measured speed is read in each stretch
SPEED_REACH = 0.09  # by which share a speed may be off, unless a tacho or the shaft's harmonics confirm it


@dataclass
class Metered(Examined):
    """An examined channel, with what a trend needs beside its verdict."""

    unit: Unit | None = None
    envelope: Floats = field(default_factory=lambda: np.empty(0))  # of `LineMeter`, up to `shown_order`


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
        rpm: The shaft's speed, to within about 10 %; or a measured speed for each sample.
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
) -> Metered:
    """Examine a channel of any length, a stretch at a time. `speed` is given where it is measured."""
    lowest, highest = RATE_LIMITS_HZ
    if not lowest <= sample_rate_hz <= highest:
        raise BearingtwinError(
            f"the sample rate must lie between {lowest} and {highest:,.0f} Hz, not {sample_rate_hz:g}"
        )
    channel, meter = Metered(name, sample_rate_hz, unit=unit), LevelMeter(sample_rate_hz, unit)
    lines = LineMeter(sample_rate_hz, shown_order(case.orders))

    def metered() -> Iterator[Floats]:
        for block in blocks:
            meter.add(block)
            yield block

    for start, signal in cut(metered(), sample_rate_hz, speed or (lambda at_s: np.full(len(at_s), case.rpm))):
        times_s = np.linspace(start, start + len(signal), SPEED_POINTS) / sample_rate_hz
        speeds_hz = (speed(times_s) if speed else np.array([case.rpm])) / 60
        if reason := unusable(signal, sample_rate_hz, float(speeds_hz.mean()), case.orders):
            channel.unusable = reason
            lines.add(signal, *_frequencies(None, float(speeds_hz.mean()), case))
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
        lines.add(signal, *_frequencies(found[0], found[0].shaft_hz, case))
        if channel.shown is None or found[0].suspicion > channel.shown[0].suspicion:
            channel.shown = found
    channel.levels, channel.envelope = meter.levels() | lines.levels(), lines.envelope()
    return channel


def shown_order(orders: Orders) -> float:
    """Return the order up to which a trend keeps the envelope spectrum: past three harmonics of any part."""
    return 3.4 * max(max(low for low, _ in orders.spans.values()), orders.spans["inner"][1] / 2)


def _frequencies(
    stretch: Stretch | None, shaft_hz: float, case: Case
) -> tuple[float, float, dict[str, float]]:
    """The shaft's speed, how far off it may be, and each part's frequency: as found, or else calculated."""
    confirmed = case.measured
    if stretch and not confirmed and stretch.families.shaft_score > CLEAR:
        shaft_hz, confirmed = stretch.families.shaft_hz, True
    peaks_hz = {}
    for column, part in enumerate(PARTS):
        (low, high), name = case.orders.spans[part], ENVELOPE_LEVELS[part]
        if case.orders.exact:
            peaks_hz[name] = low * shaft_hz
        if stretch:
            hertz = stretch.families.hertz
            chances = stretch.opinion.kinds[:, column] * (hertz > 0.8 * low * shaft_hz)
            if (chances := chances * (hertz < 1.2 * high * shaft_hz)).max() > 0.5:
                peaks_hz[name] = float(hertz[chances.argmax()])
    return shaft_hz, 2 * PEAK_REACH if confirmed else SPEED_REACH, peaks_hz


def graded(diagnosis: Diagnosis, case: Case) -> Diagnosis:
    """Return the diagnosis with the zone of its velocity, and with the severity that its levels give.

    Zone C is moderate, and zone D severe. A bearing defect is at least slight, and rises with the r.m.s.
    acceleration. Without a unit, nothing says how strong the vibration is, so there is no severity.
    """
    velocity, rms_g = diagnosis.levels.get("velocity_mm_s"), diagnosis.levels.get("rms_g")
    if velocity is None and rms_g is None:
        return diagnosis
    zone = None if velocity is None else iso_zone(velocity, case.declared.machine_class)
    # Where the class is not known, the velocity counts as it would on the most tolerant machine.
    grade = {"C": 2, "D": 3}.get(zone or iso_zone(velocity or 0, "group1-flexible") or "", 0)
    if diagnosis.findings or diagnosis.verdict == DAMAGED:
        grade = max(grade, 1 + sum((rms_g or 0) >= limit for limit in DEFECT_LIMITS_G))
    elif (rms_g or 0) >= DEFECT_LIMITS_G[-1]:
        grade = max(grade, 2)
    return replace(diagnosis, zone=zone, severity=SEVERITIES[grade])


def answer(channels: Sequence[Examined], case: Case) -> Diagnosis:
    """Return the verdict on examined channels, with the evidence of the one that decides it."""
    diagnosis = graded(conclude(channels, case), case)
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
