"""Judges the measurements of any number of points, and gives each point's state now and at every time."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from bearingtwin.monitoring.records import PLACES, Measurement
from bearingtwin.monitoring.signs import LEVEL_OF, OF_BEARING
from bearingtwin.monitoring.sources import Sensor, trace_sources
from bearingtwin.monitoring.states import STABLE, STATES, WATCHED, Status, follow
from bearingtwin.monitoring.times import natural_key, read_alike
from bearingtwin.twin.answers import SEVERITIES

MOST_FOR_SLOPE = 200


class Step(NamedTuple):
    """One measurement of one channel, and what was known of that channel then."""

    time: datetime | None
    measurement: Measurement
    status: Status


class Growth(NamedTuple):
    """How fast a level has grown since the onset, at one speed and load."""

    level: str
    db: float  # in each `per`
    per: str  # `day`, or `measurement` where there are no times


@dataclass(frozen=True)
class Trend:
    """One measuring point. Its state is that of its worst channel, at the latest measurement."""

    asset: str
    point: str
    times_from: str  # sheet, file or name; or `order`, where only the order of the measurements is known
    history: list[Step]  # one for each file that could be read, from the channel that was worst then
    channels: dict[str, list[Step]]
    channel: str  # the worst one now
    status: Status
    onset: Step | None  # the first measurement that showed the present sign
    growth: Growth | None
    errors: list[Measurement]  # the files that could not be read, or not be placed in time

    @property
    def name(self) -> str:
        """The asset and the point, for people."""
        return _name(self.asset, self.point)


def judge(measurements: Iterable[Measurement]) -> list[Trend]:
    """Return the trend of each point, in the order in which the points first appear.

    The measurements may come in any order. The state at a time depends only on those up to that time, and
    only on those of the same asset. So assets may be judged apart, but the points of one must come together.
    """
    grouped: dict[tuple[str, str], list[Measurement]] = defaultdict(list)
    for each in measurements:
        grouped[each.visit.asset, each.visit.point].append(each)
    points = [_Point(*names, own) for names, own in grouped.items()]
    machines: dict[tuple[object, ...], list[Sensor]] = defaultdict(list)
    for point in points:
        # A count cannot be compared with a time.
        machines[point.asset, not point.asset and point.point, point.times_from == "order"] += (
            point.sensors.values()
        )
    for sensors in machines.values():
        trace_sources(sensors)
    return [point.trend() for point in points]


def by_urgency(trends: Iterable[Trend]) -> list[Trend]:
    """Return the trends by state, then by severity, then by how fast they grow, the most urgent first."""
    return sorted(
        trends, key=lambda each: (_rank(each.status), each.growth.db if each.growth else 0), reverse=True
    )


def _rank(status: Status) -> tuple[int, bool, int, bool]:
    return (
        STATES.index(status.state),
        not status.source,
        SEVERITIES.index(status.severity),
        bool(status.fault),
    )


def _name(asset: str, point: str) -> str:
    return f"{asset}: {point}" if asset and asset != point else point


class _Point:
    def __init__(self, asset: str, point: str, measurements: Sequence[Measurement]) -> None:
        self.asset, self.point = asset, point
        self.errors = [each for each in measurements if each.error]
        by_file: dict[str, list[Measurement]] = defaultdict(list)
        for each in measurements:
            if not each.error:
                by_file[each.visit.file].append(each)
        self.times_from, times = _times([own[0] for own in by_file.values()])
        self.times = dict(zip(by_file, times, strict=True))
        for file in [file for file in by_file if self.times_from != "order" and not self.times[file]]:
            problem = f"{file}: it has no time, unlike the other files of {point}; fill in its time"
            self.errors.append(Measurement(by_file.pop(file)[0].visit, error=problem))
        counted = all(own[0].visit.age is not None for own in by_file.values())
        self.files = sorted(by_file, key=natural_key)
        self.files.sort(key=lambda file: self.times[file] or (counted and by_file[file][0].visit.age) or 0)
        self.sensors: dict[str, Sensor] = {}
        names: list[str] = []
        for place, file in enumerate(self.files):
            own, time = by_file[file], self.times[file]
            moment = (time - datetime.min).total_seconds() / 86400 if time else place
            # Some loggers name each file's channels after the file, and a tacho's standstill has none.
            if own[0].channel and (len(own) != len(names) or any(each.channel in names for each in own)):
                names = [each.channel for each in own]
            for name, each in zip(names, own if own[0].channel else own * len(names), strict=False):
                sensor = self.sensors.setdefault(name, Sensor(name, [], [], []))
                sensor.measurements.append(each)
                sensor.moments.append(moment)
        self.by_file = by_file
        for name, sensor in self.sensors.items():
            sensor.name = f"{point}, {name}" if len(self.sensors) > 1 else point
            sensor.statuses = list(follow(sensor.measurements))

    def trend(self) -> Trend:
        channels = {
            name: [
                Step(self.times[each.visit.file], each, status)
                for each, status in zip(sensor.measurements, sensor.statuses, strict=True)
            ]
            for name, sensor in self.sensors.items()
        }
        worst: dict[str, tuple[str, Step]] = {}
        for name, steps in channels.items():
            for step in steps:
                file = step.measurement.visit.file
                if file not in worst or _weight(step) > _weight(worst[file][1]):
                    worst[file] = name, step
        history = [
            worst[file][1] if file in worst else Step(self.times[file], own, Status(skipped=own.silence))
            for file in self.files
            for own in self.by_file[file][:1]
        ]
        judged = any(not step.status.skipped for step in history)
        channel, status = "", Status(WATCHED, skipped="no measurement could be judged")
        if judged:
            channel = max(channels, key=lambda name: _weight(channels[name][-1]))
            status = channels[channel][-1].status
        onset = None if status.onset is None else channels[channel][status.onset]
        growth = _growth(channels[channel], status) if judged else None
        return Trend(
            self.asset,
            self.point,
            self.times_from,
            history,
            channels,
            channel,
            status,
            onset,
            growth,
            self.errors,
        )


def _weight(step: Step) -> tuple[object, ...]:
    rise = step.status.rise
    return (
        *_rank(step.status),
        not step.status.skipped,
        0 if rise is None else np.nan_to_num(rise[PLACES["high_rms"]]),
    )


def _times(files: Sequence[Measurement]) -> tuple[str, list[datetime | None]]:
    """The files' own times are used only if all have one, and then from where they tell most apart."""
    given = [each.visit.time for each in files]
    if all(given) and given:
        return "sheet", given
    sources = [
        ("file", read_alike([each.stamp for each in files])),
        ("name", read_alike([PurePath(each.visit.file).name for each in files])),
        ("name", read_alike([each.visit.file for each in files])),
    ]
    whole = [
        (name, times) for name, times in sources if all(times) and len(set(times)) >= min(2, len(times) or 1)
    ]
    name, times = max(whole, key=lambda source: len(set(source[1])), default=("order", [None] * len(files)))
    if any(given):
        return "sheet", [own or other for own, other in zip(given, times, strict=True)]
    return name, list(times)


def _growth(steps: Sequence[Step], status: Status) -> Growth | None:
    """The median of the slopes between all pairs of measurements (Theil and Sen), since the onset."""
    if status.state == STABLE or status.onset is None or status.sign is None:
        return None
    # A part's peak stops growing long before its damage does, so a bearing is followed by its whole level.
    name = (
        "high_rms"
        if status.sign in OF_BEARING
        else "rms"
        if status.sign == "velocity"
        else LEVEL_OF[status.sign]
    )
    first, timed = max(status.onset - 1, 0), steps[-1].time is not None
    pairs = [
        (
            (step.time - datetime.min).total_seconds() / 86400 if step.time else place,
            step.status.rise[PLACES[name]],
        )
        for place, step in enumerate(steps[first:])
        if step.status.rise is not None and not np.isnan(step.status.rise[PLACES[name]])
    ]
    if len(pairs) < 3:
        return None
    moments, rises = np.array(pairs[:: -(-len(pairs) // MOST_FOR_SLOPE)]).T
    spans = moments - moments[:, None]
    slopes = (rises - rises[:, None])[spans > 0] / spans[spans > 0]
    return Growth(name, float(np.median(slopes)), "day" if timed else "measurement") if len(slopes) else None
