"""From the stretches of every channel to one verdict, with its findings and its reason."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from bearingtwin.bearings import LINE_NAMES
from bearingtwin.recordings import HEALTHY
from bearingtwin.signals.levels import iso_zone
from bearingtwin.twin.answers import (
    DAMAGED,
    DEFECT_NAMES,
    INCONCLUSIVE,
    Coverage,
    Diagnosis,
    Finding,
    OtherFamily,
)
from bearingtwin.twin.detector.network import KINDS
from bearingtwin.twin.detector.orders import PARTS, Orders
from bearingtwin.twin.requests import Declared
from bearingtwin.twin.rules import (
    CLEAR,
    IMPULSIVE,
    MOST_SLIP,
    STRONG_DEPTH,
    Reading,
    Rules,
    doubt_of_coverage,
    doubt_of_level,
    lasting,
    read,
)
from bearingtwin.twin.stretches import PIECES, Shown, Stretch

MOST_CONFIDENCE = 0.99  # simulations cannot vouch for more
LISTED_DEPTH = 0.25  # fainter families of other sources are not worth a mention
LINES = LINE_NAMES | {"cage": "FTF"}
SOURCES = {
    "shaft": "in step with the shaft",
    "electrical": "electrical",
    "gear": "the gear's",
    "vanes": "the vanes'",
    "unexplained": "from another source",
}


@dataclass
class Examined:
    """One channel, as far as it could be examined."""

    name: str
    sample_rate_hz: float
    stretches: list[Stretch] = field(default_factory=list)
    levels: dict[str, float] = field(default_factory=dict)
    unusable: str = ""  # why a stretch was left out
    shown: tuple[Stretch, Shown] | None = None  # the one with the likeliest defect


class Case(NamedTuple):
    """What is known beside the signals."""

    rpm: float
    measured: bool  # whether a tacho gives the speed
    orders: Orders
    declared: Declared
    rules: Rules
    bearing: str  # what is assumed of it, where its geometry is not known


def conclude(channels: Sequence[Examined], case: Case) -> Diagnosis:
    """Return the verdict on all channels. A defect in any one of them, at any time, counts."""
    usable = [_Judged(channel, case) for channel in channels if channel.stretches]
    if not usable:
        first = channels[0]
        source = "measured" if case.measured else "given"
        empty = Diagnosis(INCONCLUSIVE, 0.0, first.unusable, case.rpm, source)
        return replace(empty, channel=first.name, levels=first.levels)
    findings = _surest([found for each in usable for found in each.findings("defects")])
    named = {each.fault for each in findings}
    traces = _surest(
        [found for each in usable for found in each.findings("traces") if found.fault not in named]
    )
    worst = max(usable, key=lambda each: each.damaged + each.unnamed)
    running = [[s for s in each.channel.stretches if s.running] or each.channel.stretches for each in usable]
    coverage = Coverage(
        tuple(each.channel.name for each in usable),
        max(sum(each.to_s - each.from_s for each in stretches) for stretches in running),
        max(each.bandwidth_hz for stretches in running for each in stretches),
    )
    if findings:
        worst = next(each for each in usable if each.channel.name == findings[0].channel)
        verdict, confidence = findings[0].fault, findings[0].confidence
        reason = "; ".join(_described(each, coverage) for each in findings)
    else:
        verdict, reason = _without_findings(usable, worst, coverage, case)
        confidence = {HEALTHY: 1 - worst.damaged, DAMAGED: worst.unnamed}.get(verdict, 0.0)
    if traces:
        peaks = " and ".join(f"{each.line} ({each.found_hz:.1f} Hz)" for each in traces)
        reason += f"; a trace at {peaks} is no stronger than sound bearings show"
    others = tuple(family for each in usable for family in each.other_families())
    for other in others:
        if verdict == HEALTHY and other.depth > STRONG_DEPTH and other.channel == worst.channel.name:
            rate = f"{other.found_hz:.1f} Hz ({other.order:.2f}×)"
            reason += f"; the impacts at {rate} are {SOURCES[other.kind]}"
    rpm, source = worst.speed(findings[0].fault if findings else None)
    velocity = worst.channel.levels.get("velocity_mm_s")
    probabilities = {part: max(each.probability(part, "defects") for each in usable) for part in PARTS}
    return Diagnosis(
        verdict,
        min(confidence, MOST_CONFIDENCE),
        reason,
        rpm,
        source,
        findings,
        traces,
        others,
        coverage,
        case.bearing,
        worst.channel.name,
        worst.channel.levels,
        None if velocity is None else iso_zone(velocity, case.declared.machine_class),
        {HEALTHY: 1 - worst.damaged, **probabilities, "other": max(each.unexplained for each in usable)},
    )


def _without_findings(
    channels: Sequence["_Judged"], worst: "_Judged", coverage: Coverage, case: Case
) -> tuple[str, str]:
    rules = case.rules
    if worst.unnamed >= rules.damaged:
        return DAMAGED, f"the vibration is that of a damaged bearing, but names no part surely{worst.hint()}"
    # One channel that covers enough will do, but a doubt about the impacts or the level of any one counts.
    lacking = [doubt_of_coverage(each.channel.stretches, case.orders, rules) for each in channels]
    doubts = [
        *(doubt_of_level(each.channel.levels, case.declared, rules) for each in channels),
        *(reading.doubt for each in channels for reading in each.readings),
        lacking[0] if all(lacking) else None,
    ]
    if doubt := next(filter(None, doubts), None):
        return INCONCLUSIVE, f"no bearing defect detected, but {doubt}"
    if max(max(each.damaged, each.unnamed) for each in channels) > rules.healthy:
        return INCONCLUSIVE, f"there are signs of damage, too weak to be sure of{worst.hint()}; measure again"
    where = f" of {', '.join(coverage.channels)}" if any(coverage.channels) else ""
    reach = f"up to {coverage.bandwidth_hz / 1000:.1f} kHz"
    return HEALTHY, f"no bearing defect detected, in {coverage.seconds:.3g} s{where}, {reach}"


def _irregular(stretch: Stretch, case: Case) -> float:
    """Without a geometry, a neighbour's faint family could pass for a race's: only a ball's signs count."""
    probability = stretch.opinion.damaged if case.orders.exact else stretch.opinion.rolling
    return probability * (stretch.kurtosis > IMPULSIVE or not case.rules.use("trace"))


def _surest(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """Each part once, from the channel that shows it best, and the strongest first."""
    ranked = sorted(findings, key=lambda each: -each.depth * each.confidence)
    return tuple(each for at, each in enumerate(ranked) if each.fault not in [f.fault for f in ranked[:at]])


def _described(finding: Finding, coverage: Coverage) -> str:
    calculated = f"calculated {finding.expected_hz:.1f} Hz" if finding.expected_hz else "geometry not known"
    brief = finding.to_s - finding.from_s < 0.9 * coverage.seconds
    return (
        f"{DEFECT_NAMES[finding.fault]}: {finding.line} at {finding.found_hz:.1f} Hz ({calculated})"
        + (f" in {finding.channel}" if len(coverage.channels) > 1 else "")
        + (f", from {finding.from_s:.1f} to {finding.to_s:.1f} s" if brief else "")
    )


class _Judged:
    """One channel after the rules."""

    def __init__(self, channel: Examined, case: Case) -> None:
        self.channel, self.case = channel, case
        stretches = channel.stretches
        self.readings = [
            read(each, case.orders, case.measured, case.declared, case.rules) for each in stretches
        ]
        self.pairs: list[tuple[Stretch, Reading]] = list(zip(stretches, self.readings, strict=True))
        self.damaged = lasting([each.opinion.damaged for each in stretches])
        # Impacts with no clear family, or a strong family of whichever part.
        disturbed = any(reading.disturbed for reading in self.readings)
        self.unnamed = lasting(
            [
                max(0 if disturbed else _irregular(each, case), reading.defects.sum(1).max())
                for each, reading in self.pairs
            ]
        )
        unexplained = KINDS.index("unexplained")
        self.unexplained = lasting([each.opinion.kinds[:, unexplained].max() for each in stretches])

    def probability(self, part: str, table: str) -> float:
        return lasting([float(self._column(reading, part, table).max()) for reading in self.readings])

    def findings(self, table: str) -> list[Finding]:
        """The parts that the table `defects` or `traces` of the readings names."""
        sure = [part for part in PARTS if self.probability(part, table) >= self.case.rules.named]
        return [self._finding(part, table) for part in sure]

    def hint(self) -> str:
        part = max(PARTS, key=lambda each: self.probability(each, "defects"))
        if self.probability(part, "defects") > 0.4:
            return f" (likeliest: {DEFECT_NAMES[part]})"
        rolling = max(each.opinion.rolling for each in self.channel.stretches)
        return " (likeliest: a rolling element or the cage)" if rolling > 0.5 else ""

    def speed(self, part: str | None) -> tuple[float, str]:
        """The speed in r/min, and where it comes from. That of a named part is where it shows best."""
        if self.case.measured:
            return self.case.rpm, "measured"
        if part:
            stretch, family = self._clearest(part, "defects")
            return self._speed_with(part, stretch, family)
        clearest = max(self.channel.stretches, key=lambda each: each.families.shaft_score).families
        clear = clearest.shaft_score > CLEAR
        return (60 * clearest.shaft_hz, "inferred") if clear else (self.case.rpm, "given")

    def other_families(self) -> list[OtherFamily]:
        """The deepest family of each kind."""
        deepest: dict[str, OtherFamily] = {}
        for stretch, reading in self.pairs:
            families = stretch.families
            for kind, hertz, depth in zip(reading.others, families.hertz, families.depth, strict=True):
                if kind and depth > (deepest[kind].depth if kind in deepest else LISTED_DEPTH):
                    order = float(hertz / families.shaft_hz)
                    deepest[kind] = OtherFamily(kind, self.channel.name, float(hertz), order, float(depth))
        return list(deepest.values())

    @staticmethod
    def _column(reading: Reading, part: str, table: str) -> np.ndarray:
        return np.asarray(getattr(reading, table)[:, PARTS.index(part)])

    def _clearest(self, part: str, table: str) -> tuple[Stretch, int]:
        stretch, reading = max(self.pairs, key=lambda pair: self._column(pair[1], part, table).max())
        return stretch, int(self._column(reading, part, table).argmax())

    def _line(self, part: str, stretch: Stretch, family: int) -> str:
        return "cage" if stretch.families.hertz[family] < stretch.shaft_hz else part

    def _speed_with(self, part: str, stretch: Stretch, family: int) -> tuple[float, str]:
        """The shaft's own harmonics give the speed, unless they contradict the family."""
        families = stretch.families
        if self.case.measured:
            return 60 * stretch.shaft_hz, "measured"
        low, high = self.case.orders.spans[self._line(part, stretch, family)]
        implied_hz = float(np.clip(families.shaft_hz, *(families.hertz[family] / [high, low])))
        if families.shaft_score > CLEAR and abs(implied_hz / families.shaft_hz - 1) < MOST_SLIP / 2:
            return 60 * families.shaft_hz, "inferred"
        return (60 * implied_hz, "inferred") if low == high else (60 * stretch.shaft_hz, "given")

    def _finding(self, part: str, table: str) -> Finding:
        stretch, family = self._clearest(part, table)
        line, shaft_hz = self._line(part, stretch, family), self._speed_with(part, stretch, family)[0] / 60
        found_hz, orders = float(stretch.families.hertz[family]), self.case.orders
        times_s: list[float] = []
        for each, reading in self.pairs:
            if (column := self._column(reading, part, table)).max() > 0.5:
                course = each.course[column.argmax()]
                (present,) = np.nonzero(course >= 0.4 * np.sort(course)[-3])
                shares = np.array([present[0], present[-1] + 1]) / PIECES
                times_s += (each.from_s + shares * (each.to_s - each.from_s)).tolist()
        return Finding(
            part,
            min(self.probability(part, table), MOST_CONFIDENCE),
            self.channel.name,
            LINES[line],
            orders.spans[line][0] * shaft_hz if orders.exact else None,
            found_hz,
            found_hz / shaft_hz,
            float(stretch.families.depth[family]),
            stretch.bands_hz[family],
            min(times_s, default=stretch.from_s),
            max(times_s, default=stretch.to_s),
        )
