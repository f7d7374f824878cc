"""Judges the measurements of any number of points, and gives each point's state now and at every time."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from bearingtwin.data.dates import read_alike
from bearingtwin.monitoring.records import AMPLITUDES, PLACES, Measurement
from bearingtwin.monitoring.signs import LEVEL_OF, OF_BEARING
from bearingtwin.monitoring.sources import Sensor, trace_sources
from bearingtwin.monitoring.states import STABLE, STATES, WATCHED, Status, follow
from bearingtwin.monitoring.times import natural_key
from bearingtwin.twin.answers import SEVERITIES

MOST_FOR_SLOPE = 200


class Step(NamedTuple):
    """One measurement of one channel, and what was known of that channel then."""

    time: datetime | None
    measurement: Measurement
    status: Status

    def factor(self, name: str) -> float:
        """Return how many times its baseline a level is, or NaN where it has none."""
        if self.status.rise is None or name not in AMPLITUDES:
            return math.nan
        return float(10 ** (self.status.rise[PLACES[name]] / 20))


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
        return f"{self.asset}: {self.point}" if self.asset and self.asset != self.point else self.point

    @property
    def steps(self) -> list[Step]:
        """Those of the worst channel."""
        return self.channels.get(self.channel, [])

    @property
    def judged(self) -> list[Step]:
        """Those of `steps` that were not passed over."""
        return [step for step in self.steps if not step.status.skipped]

    @property
    def numbers(self) -> dict[str, int]:
        """Each file's number in order of time, from 1. It stands in for a time that is not known."""
        return {step.measurement.visit.file: number for number, step in enumerate(self.history, start=1)}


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
        # Times, ages and counts cannot be compared with each other.
        machines[point.asset, not point.asset and point.point, point.clock] += point.sensors.values()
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


class _Point:
    """The files of one point in order of time, and each of its channels followed through them."""

    def __init__(self, asset: str, point: str, measurements: Sequence[Measurement]) -> None:
        self.asset, self.point = asset, point
        self.errors = [each for each in measurements if each.error]
        files: dict[str, list[Measurement]] = defaultdict(list)
        for each in measurements:
            if not each.error:
                files[each.visit.file].append(each)
        self.times_from, times = _times([own[0] for own in files.values()])
        self.times = dict(zip(files, times, strict=True))
        for file in [file for file in files if self.times_from != "order" and not self.times[file]]:
            problem = f"{file}: it has no time, unlike the other files of {point}; fill in its time"
            self.errors.append(Measurement(files.pop(file)[0].visit, error=problem))
        ordered = sorted(files, key=natural_key)
        self.clock, moments = _moments([(self.times[file], files[file][0].visit.age) for file in ordered])
        moment_of = dict(zip(ordered, moments, strict=True))
        self.files = {file: files[file] for file in sorted(ordered, key=moment_of.__getitem__)}
        self.sensors: dict[str, Sensor] = defaultdict(lambda: Sensor(point))
        for file, named in _by_channel(self.files):
            for name, each in named.items():
                self.sensors[name].measurements.append(each)
                self.sensors[name].moments.append(moment_of[file])
        for name, sensor in self.sensors.items():
            sensor.name += f", {name}" * (len(self.sensors) > 1)
            sensor.statuses = list(follow(sensor.measurements))

    def trend(self) -> Trend:
        channels: dict[str, list[Step]] = defaultdict(list)
        by_file: dict[str, dict[str, Step]] = defaultdict(dict)
        for name, sensor in self.sensors.items():
            for each, status in zip(sensor.measurements, sensor.statuses, strict=True):
                channels[name].append(Step(self.times[each.visit.file], each, status))
                by_file[each.visit.file][name] = channels[name][-1]
        history, latest = [], dict[str, Step]()
        for file, (first, *_) in self.files.items():
            latest |= by_file[file]
            unheard = Step(self.times[file], first, Status(skipped=first.silence))
            step = max(by_file[file].values(), key=_weight, default=unheard)
            # A worse channel may have files of its own.
            if _rank((worst := max([step, *latest.values()], key=_weight)).status) > _rank(step.status):
                step = step._replace(status=worst.status._replace(rise=None, skipped=step.status.skipped))
            history.append(step)
        channel, status, onset, growth = "", Status(WATCHED, skipped="nothing could be judged"), None, None
        if any(not step.status.skipped for steps in channels.values() for step in steps):
            channel = max(latest, key=lambda name: (_weight(latest[name]), _judged_count(channels[name])))
            status = latest[channel].status
            onset = None if status.onset is None else channels[channel][status.onset]
            growth = _growth(channels[channel], status)
        return Trend(
            self.asset,
            self.point,
            self.times_from,
            history,
            dict(channels),
            channel,
            status,
            onset,
            growth,
            self.errors,
        )


def _by_channel(files: dict[str, list[Measurement]]) -> Iterator[tuple[str, dict[str, Measurement]]]:
    """Each file's measurements, by the name under which their channel is followed."""
    uses = Counter(each.channel for own in files.values() for each in own)
    names: list[str] = []
    for file, own in files.items():
        if not own[0].channel and own[0].silence:  # the tacho showed a standstill, which holds for all
            yield file, dict.fromkeys(names, own[0])
            continue
        # Some loggers name the channels after the file. They are then followed by their place in it.
        if len(own) != len(names) or any(uses[each.channel] > 1 for each in own):
            names = [each.channel for each in own]
        yield file, dict(zip(names, own, strict=True))


def _moments(files: Sequence[tuple[datetime | None, float | None]]) -> tuple[str, list[float]]:
    """What orders the files, of which each has a time and an age or lacks them, and its value for each."""
    times = [_days(time) for time, _ in files if time]
    ages = [age for _, age in files if age is not None]
    if len(times) == len(files):
        return "time", times
    return ("age", ages) if len(ages) == len(files) else ("count", [*range(len(files))])


def _days(time: datetime) -> float:
    return (time - datetime(2000, 1, 1)).total_seconds() / 86400


def _judged_count(steps: Sequence[Step]) -> int:
    return sum(not step.status.skipped for step in steps)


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
    name = "high_rms" if status.sign in OF_BEARING else LEVEL_OF[status.sign]
    first, timed = max(status.onset - 1, 0), steps[-1].time is not None
    pairs = [
        (_days(step.time) if step.time else place, step.status.rise[PLACES[name]])
        for place, step in enumerate(steps[first:])
        if step.status.rise is not None and not np.isnan(step.status.rise[PLACES[name]])
    ]
    if len(pairs) < 3:
        return None
    moments, rises = np.array(pairs[:: -(-len(pairs) // MOST_FOR_SLOPE)]).T
    spans = moments - moments[:, None]
    slopes = (rises - rises[:, None])[spans > 0] / spans[spans > 0]
    return Growth(name, float(np.median(slopes)), "day" if timed else "measurement") if len(slopes) else None
