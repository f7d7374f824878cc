"""Tells, among the sensors of one machine, which is on the damaged bearing and which only pick it up."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

import numpy as np

from bearingtwin.monitoring.records import PARTS, PLACES, Measurement
from bearingtwin.monitoring.signs import OF_BEARING
from bearingtwin.monitoring.states import ALARM, WATCHED, Status
from bearingtwin.twin.answers import ENVELOPE_LEVELS

LOUDER = 1.4  # by this factor the source must be stronger, until it has been found
SAME_FREQUENCY = 0.03


@dataclass
class Sensor:
    """One channel of one point, over time."""

    name: str  # for people
    measurements: list[Measurement] = field(default_factory=list)
    moments: list[float] = field(default_factory=list)  # rising: in days, as an age, or else as a count
    statuses: list[Status] = field(default_factory=list)


class _Heard(NamedTuple):
    """The trouble that a sensor hears at one time."""

    status: Status
    moment: float
    unit: str
    added: float  # the r.m.s. that has come on top of the baseline, in the high band
    peak: float  # the same in the envelope, at the frequency of the named part
    order: float
    hertz: float


def trace_sources(sensors: Sequence[Sensor]) -> None:
    """Mark each status that a stronger alarm on another sensor explains, at that time or before.

    Impacts reach every bearing of a machine at the same frequency, but weaker. So such a sensor is left at
    `watch`, with no fault and with its `source`. One that names a part at another frequency keeps its alarm.
    """
    if len(sensors) < 2:
        return
    # A sensor's second measurement of one date is later than every sensor's first.
    events = sorted(
        ((moment, place - bisect_left(each.moments, moment)), number, place)
        for number, each in enumerate(sensors)
        for place, moment in enumerate(each.moments)
    )
    heard: dict[int, _Heard] = {}
    sources: dict[int, int | None] = {}
    pending: list[tuple[int, int]] = []
    for at, (instant, number, place) in enumerate(events):
        sensor = sensors[number]
        if sensor.statuses[place].sign not in OF_BEARING:
            heard.pop(number, None)
            sources.pop(number, None)
        elif not sensor.statuses[place].skipped:
            heard[number] = _heard(sensor, place, heard.get(number))
        pending.append((number, place))
        if at + 1 < len(events) and events[at + 1][0] == instant:
            continue
        # Measurements of one instant all count for each other.
        found = []
        for number, place in pending:
            if own := heard.get(number):
                before = sources.get(number)
                others = [
                    n
                    for n in heard
                    if n != number
                    and sources.get(n) is None
                    and _explains(heard[n], own, 1 if n == before else LOUDER)
                ]
                gone = own.status.state == WATCHED and own.status.fault and not own.status.lasts
                source = max(others, key=lambda n: heard[n].added, default=before if gone else None)
                found.append((number, place, source, gone and not others))
        for number, place, source, over in found:
            sources[number] = source
            if source is not None:
                status = sensors[number].statuses[place]
                clear = Status(rise=status.rise, skipped=status.skipped)
                picked_up = status._replace(
                    state=WATCHED, fault=None, severity="none", source=sensors[source].name
                )
                sensors[number].statuses[place] = clear if over else picked_up
        pending = []


def _heard(sensor: Sensor, place: int, before: _Heard | None) -> _Heard:
    """Each level is the median of the last three measurements, or the latest if only that shows trouble."""
    status, latest = sensor.statuses[place], sensor.measurements[place]
    span = slice(max(place - 2 * status.lasts, 0), place + 1)
    recent = [
        pair
        for pair in zip(sensor.measurements[span], sensor.statuses[span], strict=True)
        if not pair[1].skipped
    ]

    def added(name: str) -> float:
        rises = [(each[name], np.inf if own.rise is None else own.rise[PLACES[name]]) for each, own in recent]
        squares = [level**2 * (1 if np.isnan(rise) else 1 - 10 ** (-rise / 10)) for level, rise in rises]
        return float(median(np.sqrt(np.nan_to_num(squares).clip(min=0))))

    moment = sensor.moments[place]
    if status.sign not in PARTS:
        return _Heard(status, moment, latest.unit, added("high_rms"), 0.0, np.nan, np.nan)
    orders = [order for each, _ in recent if not np.isnan(order := each[f"order_{status.sign}"])]
    order = orders[-1] if orders else before.order if before else np.nan
    peak = added(ENVELOPE_LEVELS[str(status.sign)])
    return _Heard(status, moment, latest.unit, added("high_rms"), peak, order, order * latest.rpm / 60)


def _explains(other: _Heard, own: _Heard, factor: float) -> bool:
    # On a route, the source may be a few minutes short of the second measurement that its alarm needs.
    due = not other.status.lasts and not other.status.fault and other.moment < own.moment
    as_bad = other.status.state == ALARM or due or (own.status.state != ALARM and other.status.fault)
    if other.unit != own.unit or not as_bad:
        return False
    if own.status.sign not in PARTS:
        return other.added > factor * own.added
    same = any(
        abs(one / two - 1) < SAME_FREQUENCY
        for one, two in ((other.order, own.order), (other.hertz, own.hertz))
    )
    # Late damage has lost its peaks to the noise, and is then told by its level.
    sunk = other.added > 2 * factor * own.added and other.added > own.peak
    outdone = own.added > 2 * other.added and own.added > other.peak
    return same and (sunk or (other.peak > factor * own.peak and not outdone))
