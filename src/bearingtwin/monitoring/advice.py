"""A trend in words: what was found, and what to do about it."""

import math
from pathlib import PurePath

from bearingtwin.monitoring.baselines import FEWEST
from bearingtwin.monitoring.records import PARTS, PLACES
from bearingtwin.monitoring.signs import LEVEL_OF, OF_BEARING
from bearingtwin.monitoring.states import ALARM, STABLE
from bearingtwin.monitoring.trends import Growth, Step, Trend
from bearingtwin.twin.answers import DAMAGED, DEFECT_NAMES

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
TROUBLES = DEFECT_NAMES | {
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


def headline(trend: Trend) -> str:
    """Return the trouble in a few words."""
    status = trend.status
    if status.source:
        return f"picks up {status.source}"
    if status.sign is None:
        return "no change" if status.state == STABLE else "not judged"
    if status.fault is None and status.sign in PARTS:
        return f"possible {TROUBLES[status.sign]}"
    return (
        "bearing damage of an unknown part"
        if status.fault and status.sign not in PARTS
        else TROUBLES[status.sign]
    )


def reason(trend: Trend) -> str:
    """Return what the state rests on, with its figures."""
    status, steps = trend.status, trend.channels.get(trend.channel, [])
    judged = [step for step in steps if not step.status.skipped]
    if not judged:
        causes = [*(step.status.skipped for step in trend.history), *(each.error for each in trend.errors)]
        return f"No measurement could be judged: {causes[0]}."
    several = len(trend.channels) > 1
    if status.sign:
        where, since = f" in {trend.channel}" * several, f", since {when(trend.onset)}" if trend.onset else ""
        sentences = [f"{headline(trend)}{where}{since}", *_figures(trend, judged[-1])]
    elif judged[-1].status.rise is None:
        sentences = [f"there is no baseline yet: it needs {FEWEST} earlier measurements"]
    else:
        sentences = [f"the levels are at their baseline, after {len(judged)} measurements"]
    if echoes := [
        name for name, own in trend.channels.items() if own[-1].status.source and not status.source
    ]:
        sentences.append(f"it is picked up more weakly in {', '.join(echoes)}")
    silent = {name: own[-1].status.skipped for name, own in trend.channels.items() if own[-1].status.skipped}
    if len(silent) == len(trend.channels):
        sentences.append(f"the latest measurement was passed over: {status.skipped}")
    else:
        sentences += [
            f"at the latest measurement, {name} was passed over: {why}" for name, why in silent.items()
        ]
    return ". ".join(map(_capital, sentences)) + "."


def growth_words(growth: Growth | None) -> str:
    """Return the time in which a level doubles, or an empty string if it does not grow."""
    if growth is None or growth.db <= 0:
        return ""
    span, unit = 20 * math.log10(2) / growth.db, growth.per
    if unit == "day" and span < 2:
        span, unit = (24 * span, "hour") if span > 1 / 12 else (1440 * span, "minute")
    return f"doubles in {span:,.{int(span < 10)}f} {unit}s"


def _figures(trend: Trend, latest: Step) -> list[str]:
    sign, rise, measurement = str(trend.status.sign), latest.status.rise, latest.measurement
    names = dict.fromkeys([LEVEL_OF[sign], *(["high_rms"] if sign in OF_BEARING else [])])
    factors = [
        f"the {LEVEL_NAMES[name]} is {10 ** (rise[PLACES[name]] / 20):.1f} times its baseline"
        for name in names
        if rise is not None and name in LEVEL_NAMES and not math.isnan(rise[PLACES[name]])
    ]
    sentences = [", and ".join(factors)] if factors else []
    if trend.growth and (words := growth_words(trend.growth)):
        sentences.append(f"the {LEVEL_NAMES[trend.growth.level]} {words}")
    if measurement.zone in ("C", "D"):
        velocity = measurement["velocity_mm_s"]
        sentences.append(f"the velocity is {velocity:.1f} mm/s, in zone {measurement.zone} of ISO 20816-3")
    if sign not in OF_BEARING:
        damaged = measurement.faults or measurement.verdict == DAMAGED
        sentences.append(f"besides, {measurement.reason}" if damaged else "no bearing defect shows")
    return sentences


def advice(trend: Trend) -> str:
    """Return one sentence on what to do."""
    status = trend.status
    if status.source:
        return f"No work on this bearing: it picks up {status.source}, so measure it again after that repair."
    if status.sign is None:
        if status.state != STABLE or any(steps[-1].status.skipped for steps in trend.channels.values()):
            return "Check the sensors and the files, and measure while the machine runs."
        return "No action: keep to the usual interval."
    if not status.lasts and status.fault:
        return "The levels are back down, but a bearing does not heal: unless it is new, measure more often."
    if not status.lasts:
        return "Only one measurement shows it: check the sensor's mounting, and measure again soon."
    if status.sign in _CHECKS:
        return f"{_CHECKS[status.sign]}{'' if status.state == ALARM else ', at the next opportunity'}."
    if status.state == ALARM:
        return f"{_REPAIRS[status.severity]}."
    if status.fault:
        return "A defect shows, but has not clearly grown: check the lubrication, and measure more often."
    return "Check whether the load or a neighbour has changed, check the lubrication, and measure more often."


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
