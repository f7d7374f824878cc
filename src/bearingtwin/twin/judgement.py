"""From the classifier's probabilities to a verdict. A check here can withhold one, but never change it."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from bearingtwin.bearings import FAULTS, LINE_NAMES, Bearing
from bearingtwin.recordings import HEALTHY
from bearingtwin.signals.envelopes import Envelopes
from bearingtwin.signals.orders import LINE_WIDTH, order_spectrum, slower_train
from bearingtwin.signals.tones import MAINS_HZ, Tones, is_multiple, peak_near
from bearingtwin.twin.classifier import OTHER
from bearingtwin.twin.evidence import Evidence
from bearingtwin.twin.families import HARMONICS, top_order

INCONCLUSIVE = "inconclusive"
SURE = 0.65  # the least probability for a verdict
IMPULSIVE = 5.0  # a kurtosis above this is never healthy
# Sound bearings show lines up to this depth, but with no more kurtosis than this in their band.
BLEMISH_DEPTH, BLEMISH_KURTOSIS = 0.3, 4.2
# Nor is a lower one beside a clear comb, at the shaft's orders or at any other.
SHAFT_KURTOSIS, SHAFT_SCORE = 3.4, 1.5
ANY_KURTOSIS, ANY_SCORE, ANY_DEPTH = 3.8, 2.5, 0.25
SLOW_ORDER = 0.25  # impacts that come and go more slowly than this are not those of a race
FOREMOST = 0.97  # a fault's comb with this share of the best comb's score is that comb
LEAST_SHARE_OF_TALLEST = 0.5  # that a fault's first line must reach
# A line is a harmonic of slower impacts if all the lower harmonics reach this share of it. Those of a knock
# reach 0.8 or more, and those that a race fault's sidebands mimic stay under 0.25.
LIKE_HARMONIC = 0.5
SLOWEST_KNOCK = 0.45  # in orders: a rub can strike every second turn
LIKE_SHAFT = 0.8  # a shaft's comb with this share of a fault's score explains the lines as well
SIDEBAND_MARGIN = 0.15  # of the logarithm of a ball fault's sidebands over what lies between them
COINCIDENCE = 0.0012  # a line this near a multiple of the mains or the shaft is taken to be one
PLACES = {"inner": "an inner-race", "outer": "an outer-race", "ball": "a ball"}


class Line(NamedTuple):
    """The first line of a fault's family."""

    hertz: float
    depth: float
    prominence: float  # of its amplitude over the floor
    harmonics: int  # how many of the family's lines stand clear of the floor


@dataclass(frozen=True)
class Findings:
    bearing: Bearing
    shaft_hz: float  # as given
    envelopes: Envelopes
    evidence: Evidence
    tones: Tones
    probabilities: dict[str, float]
    _lines: dict[str, Line] = field(default_factory=dict, init=False)

    @property
    def kurtosis(self) -> float:
        return float(self.envelopes.kurtosis.max())

    def line(self, fault: str) -> Line:
        if fault not in self._lines:
            self._lines[fault] = self._measured(fault)
        return self._lines[fault]

    def _measured(self, fault: str) -> Line:
        spectrum, order = self.evidence.spectrum, float(self.evidence.combs[fault].order[0])
        bins = spectrum.bins(order * np.arange(1, HARMONICS + 1))
        ratios = spectrum.power[0, bins] / spectrum.floor[0, bins]
        # Noise seldom reaches this ratio, which falls as more spectra are averaged.
        clear = 1.5 + 3 / spectrum.blocks**0.5 + 3 / spectrum.blocks
        revolutions = self.envelopes.revolutions
        cycles = peak_near(self.envelopes.values[0, self.evidence.band[0]], order * revolutions, LINE_WIDTH)
        return Line(
            cycles / revolutions * self.shaft_hz,
            float(np.sqrt(spectrum.power[0, bins[0]])),
            float(np.sqrt(ratios[0])),
            int((ratios > clear).sum()) if ratios[0] > clear else 0,
        )

    def tallest_line(self) -> tuple[float, float]:
        """The frequency and depth of the tallest line in the most impulsive band, at whatever order."""
        envelope = self.envelopes.values[0, self.envelopes.kurtosis[0].argmax()]
        revolutions = self.envelopes.revolutions
        spectrum = order_spectrum(envelope, revolutions, top_order(self.bearing), self.bearing.bpfo)
        power = np.where(spectrum.orders > self.bearing.bpfo, spectrum.power - spectrum.floor, 0)
        cycles = peak_near(envelope, spectrum.orders[power.argmax()] * revolutions, LINE_WIDTH)
        return cycles / revolutions * self.shaft_hz, float(np.sqrt(power.max()))

    def from_mains(self, hertz: float) -> bool:
        """Motors and rectifiers pulse at twice the mains frequency, even where no hum is picked up."""
        if self.tones.mains_hz and is_multiple(hertz, self.tones.mains_hz, COINCIDENCE):
            return True
        return any(abs(hertz / (2 * mains_hz) - 1) <= COINCIDENCE for mains_hz in MAINS_HZ)

    def from_shaft(self, hertz: float) -> bool:
        return self.tones.shaft_hz is not None and is_multiple(hertz, self.tones.shaft_hz, COINCIDENCE)


def judge(findings: Findings) -> tuple[str, str]:
    """The verdict and its reason."""
    (best, probability), (second, _) = sorted(findings.probabilities.items(), key=lambda item: -item[1])[:2]
    if not findings.tones.running and best not in FAULTS and findings.kurtosis < IMPULSIVE:
        mains_hz = findings.tones.mains_hz
        held = f"{mains_hz:.0f} Hz mains hum and noise" if mains_hz else "featureless noise"
        return INCONCLUSIVE, f"the machine seems to be stopped: the recording holds only {held}"
    if best == OTHER:
        return INCONCLUSIVE, _unexplained(findings)
    if probability < SURE:
        names = [
            PLACES[name] + " fault" if name in PLACES else name for name in (best, second) if name != OTHER
        ]
        return INCONCLUSIVE, f"the evidence fits no class well; nearest is {', then '.join(names)}"
    if doubt := _doubt_of_health(findings) if best == HEALTHY else _doubt_of_fault(findings, best):
        return INCONCLUSIVE, doubt
    seen = "no fault's lines stand out" if best == HEALTHY else _described(findings, best)
    return best, f"{seen}; kurtosis {findings.kurtosis:.1f}"


def _doubt_of_health(findings: Findings) -> str | None:
    features, kurtosis = findings.evidence.features, findings.kurtosis
    if kurtosis > ANY_KURTOSIS:
        hertz, depth = findings.tallest_line()
        foreign = depth > ANY_DEPTH and not findings.from_mains(hertz) and not findings.from_shaft(hertz)
        if foreign or features["any_score"][0] > ANY_SCORE or kurtosis > IMPULSIVE:
            return _unexplained(findings)
    if kurtosis > SHAFT_KURTOSIS and features["shaft_score"][0] > SHAFT_SCORE:
        return "something knocks faintly once a turn, as looseness does, and may hide a fault"
    fault = _foremost_fault(findings)
    return fault and _faint(findings, fault)


def _foremost_fault(findings: Findings) -> str | None:
    """The fault whose comb is the clearest of all, unless the mains or the shaft explains it."""
    features = findings.evidence.features
    fault = max(FAULTS, key=lambda name: features[f"{name}_score"][0])
    line = findings.line(fault)
    foremost = features[f"{fault}_share_of_any"][0] > FOREMOST
    if (
        foremost
        and line.harmonics >= 2
        and not findings.from_mains(line.hertz)
        and not findings.from_shaft(line.hertz)
    ):
        return fault
    return None


def _doubt_of_fault(findings: Findings, fault: str) -> str | None:
    line, features, spectrum = findings.line(fault), findings.evidence.features, findings.evidence.spectrum
    if not line.harmonics or features[f"{fault}_share_of_tallest"][0] < LEAST_SHARE_OF_TALLEST:
        return f"the impacts suggest {PLACES[fault]} fault, but its line does not stand out"
    if knock := _knock_behind(findings, fault):
        return knock
    caged = features["ball_sidebands1"][0] > features["ball_between_sidebands"][0] + SIDEBAND_MARGIN
    if fault == "ball":
        if not caged:
            return "there is a line near a ball fault's, but without the cage's sidebands; check the speed"
    elif caged and abs(findings.line("ball").hertz / line.hertz - 1) < COINCIDENCE:
        return f"the line at {line.hertz:.1f} Hz fits both {PLACES[fault]} and a ball fault of this bearing"
    elif line.depth**2 < spectrum.power[0, spectrum.orders < SLOW_ORDER].max():
        return "the impacts come and go, as those of a ball fault do, but its line does not stand out"
    band_kurtosis = findings.envelopes.kurtosis[0, findings.evidence.band[0]]
    if line.depth < BLEMISH_DEPTH and band_kurtosis < BLEMISH_KURTOSIS:
        return _faint(findings, fault)
    if findings.from_mains(line.hertz):
        return f"the line at {line.hertz:.1f} Hz is a multiple of the mains, so it may be electrical"
    one_of_many = features["shaft_score"][0] > LIKE_SHAFT * features[f"{fault}_score"][0]
    if findings.from_shaft(line.hertz) and (one_of_many or findings.kurtosis < IMPULSIVE):
        return f"the line at {line.hertz:.1f} Hz is a harmonic of the shaft, so it may not be the bearing's"
    return None


def _knock_behind(findings: Findings, fault: str) -> str | None:
    """A knock has a harmonic near every fault's line, with neighbours that pass for sidebands.

    This reads the envelope alone, so it needs neither the exact speed nor tones of the shaft.
    """
    order, hertz = float(findings.evidence.combs[fault].order[0]), findings.line(fault).hertz
    # A ball's defect may strike one race harder than the other, which gives it a line at half its order.
    divisors = range(3 if fault == "ball" else 2, int(order / SLOWEST_KNOCK) + 1)
    number, share = slower_train(findings.evidence.spectrum, order, divisors)
    if share < LIKE_HARMONIC:
        return None
    return (
        f"the peak at {hertz:.1f} Hz is only harmonic {number} of impacts at {hertz / number:.1f} Hz "
        f"({order / number:.1f}× the given speed); check the speed, and look for looseness or a rub"
    )


def _unexplained(findings: Findings) -> str:
    fault = _foremost_fault(findings)
    return (
        f"there are impacts (kurtosis {findings.kurtosis:.1f}) that fit no fault of this bearing well"
        + (f", although {_described(findings, fault)}" if fault else "")
        + "; check the speed and the bearing, and look for knocks from other parts"
    )


def _faint(findings: Findings, fault: str) -> str:
    return f"{_described(findings, fault)}, but that is too little to call a fault; measure again later"


def _described(findings: Findings, fault: str) -> str:
    line = findings.line(fault)
    return (
        f"{LINE_NAMES[fault]} at {line.hertz:.1f} Hz stands {line.prominence:.0f} times "
        f"above the floor, with {line.harmonics} of {HARMONICS} harmonics clear"
    )
