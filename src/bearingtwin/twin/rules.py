"""The few rules that stand between the detector's probabilities and a verdict.

A rule can withhold a verdict, but never give one. docs/diagnosis.md shows what each is worth.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bearingtwin.signals.levels import iso_zone
from bearingtwin.signals.spectra import Floats
from bearingtwin.twin.detector.families import ELECTRICAL_HZ, REACH, SLIPPING
from bearingtwin.twin.detector.network import KINDS
from bearingtwin.twin.detector.orders import ANY_BEARING, PARTS, Orders
from bearingtwin.twin.requests import Declared
from bearingtwin.twin.stretches import SURE_SHAFT, UNMODULATED, Stretch

RULES = ("trace", "beside", "speed", "harmonic", "impacts", "coverage", "running", "level")

# A height is log(1 + a peak's excess over the noise, in standard deviations), and a score a mean of heights.
TONAL = 7.0  # harmonics that all have this height in the plain spectrum are no trace
SHARP = 2.5  # the mean height of the high harmonics of a damaged cage
IMPULSIVE = 6.0  # the kurtosis below which irregular impacts are a trace
BESIDE_DEPTH = 1 / 3  # the share of the first defect's depth that a second one needs
CLEAR = 2.3  # the score from which a family is surely there, as the shaft's must be to give the speed
FAINTEST = 1.0  # the score below which nothing shows a shaft
UNCONFIRMED = 0.09  # without the shaft's family, the given speed is corrected by no more than this share
MOST_SLIP = 0.06  # between a peak and the frequency that a known speed gives it
LIKE_HARMONIC = 0.5  # a peak is a harmonic of slower impacts if all the lower ones reach this share of it
STRONG_DEPTH, STRONG_PEAKINESS = 0.35, 3.0  # other impacts that pass either could be a defect, or hide one
KNOWN = 0.7  # the probability from which such impacts are put down to another source
POSSIBLE = 0.15  # a family that is no trace rules out `healthy`, with this probability of being the bearing's
HEALTHY_BANDWIDTH_HZ, HEALTHY_REVOLUTIONS = 3000, 16
FASTEST_BPFI_HZ = 700  # bands that are wide enough for faster impacts start above the usual resonances
HIGH_RMS_G = 2.0
COINCIDENCE = 0.004  # a peak this near a multiple of a declared frequency is taken to be one


@dataclass(frozen=True)
class Rules:
    """The thresholds that verdicts need, and the rules that are left out to measure their worth."""

    named: float = 0.8  # that a family is a part's, to name the part
    depth: float = 0.3  # of a family's modulation, up to which it is a trace
    damaged: float = 0.8  # of a defect whose part is not sure, for `damaged`
    healthy: float = 0.5  # of any defect, at the most, for `healthy`
    without: frozenset[str] = frozenset()

    def use(self, rule: str) -> bool:
        """Return whether one of `RULES` applies."""
        return rule not in self.without


class Reading(NamedTuple):
    """The families of one stretch, after the rules."""

    defects: Floats  # (families, PARTS): the probability that each is the defect of each part
    traces: Floats  # the same for families that are too faint
    others: list[str]  # the kind of each family that is not the bearing's, or an empty string
    disturbed: bool  # whether another source is known to strike, so that a high kurtosis is no sign of damage
    doubt: str  # why the speed or other impacts keep the stretch from being `healthy`, if they do


def read(stretch: Stretch, orders: Orders, measured: bool, declared: Declared, rules: Rules) -> Reading:
    """Apply the rules on single families to the detector's opinion of a stretch."""
    families, opinion = stretch.families, stretch.opinion
    known = _declared(stretch, declared)
    harmonic = (stretch.slower > LIKE_HARMONIC) & rules.use("harmonic")
    parts = opinion.kinds[:, : len(PARTS)] * (~harmonic & (known == ""))[:, None]
    wrong_speed = _wrong_speed(stretch) if rules.use("speed") and not measured else ""
    if rules.use("speed"):
        reach = MOST_SLIP if measured else REACH if stretch.speed_range else UNCONFIRMED
        fitting = _near(families.hertz / stretch.shaft_hz, orders, reach)
        if families.shaft_score > CLEAR and not measured:
            fitting |= _near(families.hertz / families.shaft_hz, orders, MOST_SLIP)
        if not measured:
            # At a speed that is far off, one part's family falls on another's. The shaft's family tells.
            rival = stretch.shaft_if[:, : PARTS.index("cage")].max(1, keepdims=True)
            own = np.maximum(stretch.shaft_if, families.shaft_score)
            fitting &= (rival < own + CLEAR) | (families.hertz < stretch.shaft_hz)[:, None]
        parts *= fitting & (not wrong_speed)
    # An inner race's depth lies largely in its sidebands. Only a known geometry vouches for them.
    sidebands = families.sideband_depth * orders.exact * (families.depth >= UNMODULATED)
    whole_depth = np.hypot(families.depth, sidebands)
    weak = ((whole_depth < rules.depth) & (families.tonal < TONAL))[:, None].repeat(len(PARTS), 1)
    # A cage knocks too seldom to give a deep family, and a damaged ball gives a blunt one at the same rate.
    weak[:, PARTS.index("cage")] = families.sharpness < SHARP
    faint = (weak | (opinion.defect < 0.5)[:, None]) & rules.use("trace")
    likeliest = np.array(KINDS)[opinion.kinds.argmax(1)]
    foreign = np.isin(likeliest, KINDS[len(PARTS) : -1])
    others = np.where(known != "", known, np.where(foreign, likeliest, ""))
    if rules.use("beside"):
        # One defect's impacts shake the other parts too, so a second defect must be plain.
        depths = np.where((parts * ~faint).sum(1) >= rules.named, families.depth, 0)
        first = depths.argmax()
        second = np.outer(
            np.arange(len(parts)) != first, np.arange(len(PARTS)) != (parts * ~faint)[first].argmax()
        )
        plain = (parts * opinion.defect[:, None] > rules.named) & (
            families.depth > BESIDE_DEPTH * depths.max()
        )[:, None]
        faint |= second & ~plain & depths.any()
    disturbed, doubt = (
        _other_impacts(stretch, known != "", measured, rules) if rules.use("impacts") else (False, "")
    )
    return Reading(parts * ~faint, parts * faint, others.tolist(), disturbed, wrong_speed or doubt)


def _wrong_speed(stretch: Stretch) -> str:
    """Why the given speed seems far off: a shaft shows elsewhere, and far more clearly than here."""
    far, own_score = stretch.far_shaft, stretch.families.shaft_score
    ratio = far.hertz / stretch.families.shaft_hz
    if math.isclose(ratio, 2, rel_tol=SLIPPING) and own_score > FAINTEST:
        return ""  # a misaligned shaft's second harmonic is often its tallest
    if far.score > max(SURE_SHAFT, own_score * (1 if math.isclose(ratio, 0.5, rel_tol=SLIPPING) else 2)):
        return f"a shaft turns at {60 * far.hertz:,.0f} r/min, and none at the given speed; check the speed"
    return ""


def _other_impacts(
    stretch: Stretch, declared: NDArray[np.bool_], measured: bool, rules: Rules
) -> tuple[bool, str]:
    """Whether another source is known to strike, and why other impacts keep the stretch from being `healthy`.

    Impacts whose source is known leave no doubt: those that are declared, interference, those at a
    multiple of the line frequency, and at a sure speed those of a drive, of vanes or of plungers.
    """
    families, kinds, knock = stretch.families, stretch.opinion.kinds, stretch.knock
    strong, peaky = families.depth > STRONG_DEPTH, stretch.peakiness > STRONG_PEAKINESS
    first, order = stretch.slower <= LIKE_HARMONIC, families.hertz / families.shaft_hz
    electrical, of_shaft = (kinds[:, KINDS.index(kind)] > KNOWN for kind in ("electrical", "shaft"))
    too_slow = order < ANY_BEARING["outer"][0]
    # Vanes and a drive's pulses are known by their order alone, which a defect has too at a wrong speed.
    sure_speed = measured or families.shaft_score > max(SURE_SHAFT, stretch.far_shaft.score)
    placed = first & of_shaft & ~too_slow & sure_speed
    of_line = np.abs(families.hertz[:, None] / ELECTRICAL_HZ - 1).min(1) < COINCIDENCE
    electrical &= stretch.flat | of_line | sure_speed
    explained_hz = families.hertz[strong & (declared | electrical | placed)]
    disturbed = len(explained_hz) > 0

    def unexplained(hertz: Floats) -> NDArray[np.bool_]:
        """Whether each is neither a harmonic of an explained family, nor one half of it, nor close beside."""
        ratios = np.maximum(hertz[:, None] / explained_hz, explained_hz / hertz[:, None])
        return np.asarray((np.abs(ratios / np.rint(ratios) - 1) > MOST_SLIP / 2).all(1))

    # A large defect of the inner race strikes mostly once a turn, as it passes the load.
    if knock.score > CLEAR and peaky and unexplained(np.array([knock.hertz]))[0]:
        return True, (
            f"there is impacting at {knock.hertz / families.shaft_hz:.1f}×, in step with the shaft, which "
            "could be a defect or hide one; look for looseness, a rub or a worn coupling"
        )
    # Noise that merely swells once or twice a turn is common, and hides nothing.
    left = (
        strong & first & unexplained(families.hertz) & ~(of_shaft & too_slow & (families.shaft_score > CLEAR))
    )
    left |= (kinds[:, : len(PARTS)].sum(1) > POSSIBLE) & (families.depth > rules.depth)
    if left.any():
        deepest = (families.depth * left).argmax()
        return disturbed, (
            f"there are impacts at {families.hertz[deepest]:.1f} Hz ({order[deepest]:.2f}×) that fit no "
            "part of this bearing surely; check the speed and the bearing, look at its neighbours, or "
            "declare gears and vanes"
        )
    if peaky and not disturbed:
        return False, "there are irregular impacts, as from dirt, cavitation or a damaged ball; measure again"
    return disturbed, ""


def lasting(probabilities: Sequence[float]) -> float:
    """Return the probability for a whole channel, from those of its stretches in their order.

    Among many stretches one will look suspect by chance. So a long recording needs several in a row, or one
    that is that much surer.
    """
    count = len(probabilities)
    run = 1 + int(math.log(count, 4) + 1e-9)
    in_a_row = np.convolve(probabilities, np.ones(run) / run, "valid").max()
    return float(max(in_a_row, 1 - count * (1 - max(probabilities))))


def doubt_of_coverage(stretches: Sequence[Stretch], orders: Orders, rules: Rules) -> str | None:
    """The rules `running` and `coverage`: why one channel's stretches are too little for `healthy`."""
    running = [each for each in stretches if each.running or not rules.use("running")]
    if not running:
        return "the machine seems to be stopped: the recording holds only mains hum or featureless noise"
    if not rules.use("coverage"):
        return None
    if (bandwidth_hz := max(each.bandwidth_hz for each in running)) < HEALTHY_BANDWIDTH_HZ:
        return (
            f"the recording reaches only {bandwidth_hz:,.0f} Hz, and a defect often rings higher; "
            "record at 8 kHz or more"
        )
    if (bpfi_hz := orders.impact_orders[1] * min(each.shaft_hz for each in running)) > FASTEST_BPFI_HZ:
        return f"at a BPFI of {bpfi_hz:,.0f} Hz, a defect's impacts may ring into each other and stay unseen"
    if (turns := sum((each.to_s - each.from_s) * each.shaft_hz for each in running)) < HEALTHY_REVOLUTIONS:
        return f"{turns:.0f} revolutions are too few to rule one out; record {HEALTHY_REVOLUTIONS} or more"
    return None


def doubt_of_level(levels: dict[str, float], declared: Declared, rules: Rules) -> str | None:
    """The rule `level`: a worn-out bearing may give no peaks at all, but only loud noise."""
    if not rules.use("level"):
        return None
    if (rms_g := levels.get("rms_g", 0)) > HIGH_RMS_G:
        return f"the level is high, at {rms_g:.1f} g r.m.s., as that of a worn-out or dry bearing is"
    if iso_zone(velocity := levels.get("velocity_mm_s", 0), declared.machine_class) == "D":
        return (
            f"the velocity of {velocity:.1f} mm/s lies in zone D of ISO 20816-3; look for unbalance or wear"
        )
    return None


def _near(order: Floats, orders: Orders, reach: float) -> NDArray[np.bool_]:
    """For each family and part: whether the family lies within `reach` of the part's order."""
    low, high = np.array([orders.spans[part] for part in PARTS]).T
    near = (order[:, None] > low * math.exp(-reach)) & (order[:, None] < high * math.exp(reach))
    # A damaged ball may show at the cage's rate instead of its own.
    near[:, PARTS.index("ball")] |= near[:, PARTS.index("cage")]
    return np.asarray(near)


def _declared(stretch: Stretch, declared: Declared) -> NDArray[np.str_]:
    """The declared source of each family, or an empty string."""
    families = stretch.families
    bases = [("gear", teeth * families.shaft_hz) for teeth in declared.gear_teeth]
    bases += [("vanes", count * families.shaft_hz) for count in declared.vanes]
    bases += [("electrical", 2 * declared.drive_hz)] if declared.drive_hz else []
    known = np.full(len(families.hertz), "", "U12")
    for kind, base_hz in bases:
        known[_multiple(families.hertz, base_hz, stretch)] = kind
    return known


def _multiple(hertz: Floats, base_hz: float, stretch: Stretch) -> NDArray[np.bool_]:
    miss_hz = np.abs(hertz - np.rint(hertz / base_hz).clip(min=1) * base_hz)
    return np.asarray(miss_hz < COINCIDENCE * hertz + 0.3 / (stretch.to_s - stretch.from_s))
