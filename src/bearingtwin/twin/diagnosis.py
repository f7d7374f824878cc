"""Diagnoses one recording from its bearing's twin alone."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft
from threadpoolctl import threadpool_limits

from bearingtwin.bearings import FAULTS, Bearing
from bearingtwin.errors import BearingtwinError
from bearingtwin.signals.envelopes import Envelopes, candidate_bands, standardised
from bearingtwin.signals.spectra import Floats
from bearingtwin.signals.tones import find_tones
from bearingtwin.signals.tracking import at_steady_speed, follow_speed
from bearingtwin.twin.classifier import CLASSES, Classifier
from bearingtwin.twin.evidence import bearing_envelopes, gather_evidence
from bearingtwin.twin.families import FEWEST_REVOLUTIONS, REACH, top_order
from bearingtwin.twin.judgement import INCONCLUSIVE, Findings, judge
from bearingtwin.twin.store import twin_for

RPM_LIMITS = (30, 30_000)
RATE_LIMITS_HZ = (100, 1e6)
# Only this much of a recording is analysed, from its start.
MOST_REVOLUTIONS, MOST_SAMPLES = 256, 2**21
FEWEST_SAMPLES = 1024
LOWEST_RATE_HZ = 2500
WIDEST_SPEED_RANGE = 0.2
# A few hundred simulated examples cannot vouch for more.
MOST_CONFIDENCE = 0.99


@dataclass(frozen=True)
class EnvelopeSpectrum:
    """The evidence, to draw."""

    band_hz: tuple[float, float]  # that was demodulated
    hertz: Floats
    depth: Floats  # of the modulation
    lines_hz: dict[str, float]  # each fault's first line: where it was found, or else where it is expected


@dataclass(frozen=True)
class Diagnosis:
    verdict: str  # healthy, inner, outer, ball or inconclusive
    confidence: float  # that the verdict is right; zero for inconclusive
    reason: str
    rpm: float  # refined from the signal where it shows the speed, else as given
    seconds: float = 0  # that were analysed
    probabilities: dict[str, float] = field(default_factory=dict)
    spectrum: EnvelopeSpectrum | None = None


def seconds_analysed(rpm: float) -> float:
    """A diagnosis needs no more of a recording than this."""
    if not RPM_LIMITS[0] <= rpm <= RPM_LIMITS[1]:
        raise BearingtwinError(f"rpm must lie between {RPM_LIMITS[0]} and {RPM_LIMITS[1]:,}, not {rpm:g}")
    return MOST_REVOLUTIONS * 60 / rpm


def diagnose(
    samples: ArrayLike,
    sample_rate_hz: float,
    rpm: float,
    bearing: Bearing,
    *,
    omc: str | None = None,
    progress: bool = False,
) -> Diagnosis:
    """`samples` is acceleration in any unit, and `rpm` may be off by a few per cent.

    The first call for a bearing and a range of speed builds its twin, and shows a bar if `progress` is set.
    """
    signal, shaft_hz = _checked(samples, sample_rate_hz, rpm), rpm / 60
    if reason := _unusable(signal, sample_rate_hz, shaft_hz, bearing):
        return Diagnosis(INCONCLUSIVE, 0.0, reason, rpm)
    # The products here are small, and idle threads of the matrix library would spin between them.
    with threadpool_limits(1, "blas"):
        return _analysed(signal, sample_rate_hz, rpm, bearing, lambda: twin_for(bearing, rpm, omc, progress))


def _analysed(
    signal: Floats, sample_rate_hz: float, rpm: float, bearing: Bearing, twin: Callable[[], Classifier]
) -> Diagnosis:
    shaft_hz = rpm / 60
    signal = standardised(signal[: fft.prev_fast_len(len(signal), real=True)])
    seconds = len(signal) / sample_rate_hz
    envelopes = bearing_envelopes(signal[None], sample_rate_hz, shaft_hz, bearing)
    if (speed := _speed(signal, envelopes, bearing)) is not None:
        if np.ptp(speed) > WIDEST_SPEED_RANGE:
            reason = f"the speed varies by {100 * np.ptp(speed):.0f} %, too much to follow; use a steady part"
            return Diagnosis(INCONCLUSIVE, 0.0, reason, rpm, seconds)
        envelopes = at_steady_speed(envelopes, speed)
    evidence = gather_evidence(envelopes, bearing)
    shares = twin().probabilities(evidence.matrix)[0]
    probabilities = dict(zip(CLASSES, shares.tolist(), strict=True))
    tones = find_tones(signal, sample_rate_hz, shaft_hz, REACH)
    findings = Findings(bearing, shaft_hz, envelopes, evidence, tones, probabilities)
    verdict, reason = judge(findings)

    orders = bearing.fault_orders
    found = {verdict: findings.line(verdict).hertz} if verdict in FAULTS else {}
    refined_hz = tones.shaft_hz or (found[verdict] / orders[verdict] if found else shaft_hz)
    spectrum = EnvelopeSpectrum(
        envelopes.bands_hz[evidence.band[0]],
        evidence.spectrum.orders * shaft_hz,
        np.sqrt(evidence.spectrum.power[0]),
        {fault: order * refined_hz for fault, order in orders.items()} | found,
    )
    confidence = min(probabilities.get(verdict, 0.0), MOST_CONFIDENCE)
    return Diagnosis(verdict, confidence, reason, 60 * refined_hz, seconds, probabilities, spectrum)


def _checked(samples: ArrayLike, sample_rate_hz: float, rpm: float) -> Floats:
    """The part that is analysed."""
    seconds, (lowest, highest) = seconds_analysed(rpm), RATE_LIMITS_HZ
    if not lowest <= sample_rate_hz <= highest:
        raise BearingtwinError(
            f"the sample rate must lie between {lowest} and {highest:,.0f} Hz, not {sample_rate_hz:g}"
        )
    given = np.asarray(samples)
    if given.ndim != 1 or given.dtype.kind not in "fiu":
        raise BearingtwinError(
            f"samples must be one channel of real numbers, not {given.dtype} of shape {given.shape}"
        )
    signal = given[: min(MOST_SAMPLES, int(seconds * sample_rate_hz))].astype(np.float64)
    if not np.isfinite(signal).all():
        raise BearingtwinError(f"sample {np.isfinite(signal).argmin()} is not a number")
    return signal


def _unusable(signal: Floats, sample_rate_hz: float, shaft_hz: float, bearing: Bearing) -> str | None:
    low_hz, high_hz = candidate_bands(sample_rate_hz, math.inf)[0]
    if sample_rate_hz < LOWEST_RATE_HZ or high_hz - low_hz < 1.4 * bearing.bpfi * shaft_hz:
        return (
            f"a sample rate of {sample_rate_hz:g} Hz is too low to hold this bearing's impacts at this speed"
        )
    needed = max(FEWEST_REVOLUTIONS / shaft_hz, FEWEST_SAMPLES / sample_rate_hz)
    if (seconds := len(signal) / sample_rate_hz) < needed:
        return f"the recording is too short: it lasts {seconds:.3g} s, and this speed needs {needed:.3g} s"
    if np.ptp(signal) == 0:
        return "the signal is constant: the machine is stopped or the sensor is not connected"
    return None


def _speed(signal: Floats, envelopes: Envelopes, bearing: Bearing) -> Floats | None:
    """Impacts show the speed best. Without them, the shaft's and the gears' tones may."""
    impacts = envelopes.values[0, envelopes.kurtosis[0].argmax()]
    speed = follow_speed(impacts, envelopes.revolutions, top_order(bearing))
    if speed is None:
        slow = fft.irfft(fft.rfft(signal)[: len(impacts) // 2 + 1], len(impacts))
        speed = follow_speed(slow, envelopes.revolutions, top_order(bearing))
    return speed
