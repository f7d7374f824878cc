"""A trend in words: what was found, and what to do about it."""

import math
from pathlib import PurePath

from bearingtwin.monitoring.baselines import FEWEST
from bearingtwin.monitoring.records import PARTS
from bearingtwin.monitoring.signs import LEVEL_OF, OF_BEARING
from bearingtwin.monitoring.states import ALARM, STABLE, Status
from bearingtwin.monitoring.trends import Growth, Step, Trend
from bearingtwin.recordings import HEALTHY
from bearingtwin.twin.answers import DAMAGED, DEFECT_NAMES, SEVERITIES

LEVEL_NAMES = {
    "rms": "overall r.m.s.",
    "high_rms": "high-frequency r.m.s.",
    "broadband": "broadband level",
    "peak": "peak",
    "shaft_1x": "level at 1×",
    "shaft_2x": "level at 2×",
    "envelope_bpfo": "envelope at BPFO",
    "envelope_bpfi": "envelope at BPFI",
    "envelope_2bsf": "envelope at 2×BSF",
    "envelope_ftf": "envelope at FTF",
}
_TROUBLES = DEFECT_NAMES | {
    "impacts": "growing impacts",
    "broadband": "a rise of the broadband level",
    "1x": "growth at 1×",
    "2x": "growth at 2×",
    "level": "a high overall level",
}
_CHECKS = {
    "1x": "Check the balance: look for deposits or lost parts on the rotor, a bent shaft or a soft foot",
    "2x": "Check the alignment, the coupling and the holding-down bolts",
    "level": "Check the balance, the alignment, the foundation and the lubrication",
}
_REPAIRS = {
    "slight": "Check the lubrication, order a spare bearing, and measure more often",
    "moderate": "Plan to replace the bearing at the next stop, and measure more often until then",
    "severe": "Replace the bearing as soon as the machine can be stopped",
}


def when(step: Step) -> str:
    """Return the time of a measurement for people, or its file where it has none."""
    if step.time is None:
        return PurePath(step.measurement.visit.file).name
    return f"{step.time:%Y-%m-%d %H:%M}".removesuffix(" 00:00")


def trouble(status: Status) -> str:
    """Return what a status shows in a few words, or an empty string if it shows no trouble."""
    if status.source:
        return f"picks up {status.source}"
    if status.sign is None:
        return ""
    if status.sign in PARTS:
        return f"{'' if status.fault else 'possible '}{_TROUBLES[status.sign]}"
    return "bearing damage of an unknown part" if status.fault else _TROUBLES[status.sign]


def headline(trend: Trend) -> str:
    """Return a point's trouble in a few words, or why it has none."""
    if not trend.judged:
        return "not judged"
    return trouble(trend.status) or ("no clear rise" if _has_baseline(trend) else "no baseline yet")


def reason(trend: Trend) -> str:
    """Return what the state rests on, with its figures."""
    status, judged = trend.status, trend.judged
    if not judged:
        causes = [*(step.status.skipped for step in trend.history), *(each.error for each in trend.errors)]
        return f"No measurement could be judged: {causes[0].rstrip('.')}."
    if status.sign:
        where = f" in {trend.channel}" * (len(trend.channels) > 1)
        since = f", since {when(trend.onset)}" if trend.onset else ""
        sentences = [f"{headline(trend)}{where}{since}", *_figures(trend, judged[-1])]
    elif _has_baseline(trend):
        sentences = [f"no level has clearly risen above its baseline, after {len(judged)} measurements"]
    else:
        sentences = [f"there is no baseline yet: it needs {FEWEST} earlier measurements"]
    echoes = [name for name, own in trend.channels.items() if own[-1].status.source]
    if echoes and not status.source:
        sentences.append(f"it is picked up more weakly in {', '.join(echoes)}")
    return ". ".join(map(_capital, [*sentences, *_gaps(trend)])) + "."


def _has_baseline(trend: Trend) -> bool:
    return trend.judged[-1].status.rise is not None


def _gaps(trend: Trend) -> list[str]:
    """Why the state may be out of date."""
    silent = {name: own[-1].status.skipped for name, own in trend.channels.items() if own[-1].status.skipped}
    if len(silent) == len(trend.channels):
        gaps = [f"the latest measurement was passed over: {trend.status.skipped}"]
    else:
        gaps = [f"at the latest measurement, {name} was passed over: {why}" for name, why in silent.items()]
    if (last := when(trend.steps[-1])) != when(trend.history[-1]):
        gaps.append(f"the latest measurement of {trend.channel} is that of {last}")
    if count := len(trend.errors):
        gaps.append(f"{count:,} further file{'s' * (count > 1)} could not be used")
    return gaps


def growth_words(growth: Growth | None) -> str:
    """Return the time in which a level doubles, or an empty string if it does not grow."""
    if growth is None or growth.db <= 0:
        return ""
    span, unit = 20 * math.log10(2) / growth.db, growth.per
    if unit == "day" and span < 2:
        span, unit = (24 * span, "hour") if span > 1 / 12 else (1440 * span, "minute")
    return f"doubles in {span:,.{int(span < 10)}f} {unit}s"


def _figures(trend: Trend, latest: Step) -> list[str]:
    sign, measurement = str(trend.status.sign), latest.measurement
    names = dict.fromkeys([LEVEL_OF[sign], *(["high_rms"] if sign in OF_BEARING else [])])
    factors = [
        f"the {LEVEL_NAMES[name]} is {factor:.1f} times its baseline"
        for name in names
        if not math.isnan(factor := latest.factor(name))
    ]
    sentences = [", and ".join(factors)] if factors else []
    if trend.growth and (words := growth_words(trend.growth)):
        sentences.append(f"the {LEVEL_NAMES[trend.growth.level]} {words}")
    if measurement.zone in ("C", "D"):
        velocity = measurement["velocity_mm_s"]
        sentences.append(f"the velocity is {velocity:.1f} mm/s, in zone {measurement.zone} of ISO 20816-3")
    if sign in OF_BEARING:
        return sentences
    if measurement.faults or measurement.verdict == DAMAGED:
        return [*sentences, f"besides, {measurement.reason}"]
    if measurement.verdict == HEALTHY:
        return [*sentences, "no bearing defect was detected"]
    return [*sentences, "the diagnosis of the bearing is inconclusive"]


def advice(trend: Trend) -> str:
    """Return one sentence on what to do."""
    status = trend.status
    if status.source:
        return f"No work on this bearing: it picks up {status.source}, so measure it again after that repair."
    if status.sign is None:
        if status.state != STABLE or any(steps[-1].status.skipped for steps in trend.channels.values()):
            return "Check the sensors and the files, and measure while the machine runs."
        if not _has_baseline(trend):
            return "Measure again, until there is a baseline to compare with."
        return "No action: keep to the usual interval."
    if not status.lasts and status.fault:
        return "The levels are back down, but a bearing does not heal: unless it is new, measure more often."
    if not status.lasts:
        return "Only one measurement shows it: check the sensor's mounting, and measure again soon."
    if status.sign in _CHECKS:
        urgent = status.state == ALARM or status.severity == SEVERITIES[-1]
        return f"{_CHECKS[status.sign]}{'' if urgent else ', at the next opportunity'}."
    if status.state == ALARM:
        return f"{_REPAIRS[status.severity]}."
    if status.fault:
        return "A defect shows, but has not clearly grown: check the lubrication, and measure more often."
    return "Check whether the load or a neighbour has changed, check the lubrication, and measure more often."


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
