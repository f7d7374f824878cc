"""Follows one sensor from measurement to measurement, and gives its state at each from the past alone."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from bearingtwin.monitoring.baselines import FEWEST, Baseline, decibels
from bearingtwin.monitoring.records import PARTS, PLACES, Measurement
from bearingtwin.monitoring.signs import LEVEL_OF, OF_BEARING, SIGNS, WATCH, signs_of
from bearingtwin.signals.spectra import Floats
from bearingtwin.twin.answers import DAMAGED, SEVERITIES

STATES = STABLE, WATCHED, ALARM = ("stable", "watch", "alarm")
STOPPED = "the level is so low that the machine is stopped, or the sensor has come off"

REFIT = 1.1  # the baseline is fitted again when the history has grown by this factor
CALM = 0.35  # of an alarm's share, below which a sign has gone
PLAIN = 1.5  # a sign of this share need last only three measurements, however dense they are
NEARLY = 0.7  # of an alarm's share, which each level of a run must reach, where levels alone are judged
MOST_WINDOW = 15
CHANCE = 1e-3  # that a run of spikes may have
SILENT_DB, SILENT_RUNNING_DB = 12, 20  # below the usual level; the second where it sounds like a machine
STARTED_DB, STARTED_RUNNING_DB = 14, 26  # above all earlier levels, likewise
SEVERE_DB = (6, 12)  # the rise from which trouble is moderate, and severe


class Status(NamedTuple):
    """What was known of a sensor at one measurement."""

    state: str = STABLE
    fault: str | None = None  # a part of the bearing, or `damaged`. None for trouble that is not a bearing's
    sign: str | None = None  # the one of `signs.SIGNS` that gives the state
    severity: str = "none"  # the worst since the onset
    onset: int | None = None  # the place, among the sensor's measurements, where the sign began
    rise: Floats | None = None  # of each of `records.AMPLITUDES` over the baseline, in decibels
    lasts: bool = True  # false where only this measurement shows the sign, or only earlier ones did
    skipped: str = ""  # why the measurement was passed over. The state is then the one before
    source: str | None = None  # the sensor whose damage this one only picks up


def follow(measurements: Iterable[Measurement]) -> Iterator[Status]:
    """Yield the status of one sensor at each of its measurements, which are in order of time."""
    follower, bearing_id = _Follower(), None
    for place, each in enumerate(measurements):
        if bearing_id and each.visit.bearing_id not in (None, bearing_id):
            follower = _Follower()
        bearing_id = each.visit.bearing_id or bearing_id
        yield follower.add(place, each)


class _History:
    """The measurements of one sample rate and unit that were not in alarm, and their baseline."""

    def __init__(self) -> None:
        self.sound: list[Measurement] = []
        self.louder: list[Measurement] = []  # so much so that the machine may have stood still until then
        self._baseline: Baseline | None = None
        self._fitted = 0

    def baseline(self) -> Baseline | None:
        """The earlier half gives it, less the running-in. So it suits any density, and lags a slow fault."""
        if (count := len(self.sound)) >= max(FEWEST, REFIT * self._fitted):
            self._baseline = Baseline(self.sound[count // 10 : max(FEWEST, count // 2)])
            self._fitted = count
        return self._baseline

    def is_silent(self, measurement: Measurement) -> bool:
        if baseline := self.baseline():
            rise, doubt = baseline.departure(measurement)
            drop_db = -rise[PLACES["rms"]] - doubt
        elif self.sound and not (measurement.running and len(self.sound) < 2):
            drop_db = min(map(_level_db, self.sound)) - _level_db(measurement)
        else:
            return False
        return bool(drop_db > (SILENT_RUNNING_DB if measurement.running else SILENT_DB))

    def has_started(self, measurement: Measurement) -> bool:
        """Whether it is the sound of a machine that stood still in all measurements so far."""
        if not self.sound or measurement.faults or measurement["kurtosis"] > 6:
            return False
        if measurement.running and not any(each.running for each in self.sound[-50:]):
            least_db = STARTED_DB
        elif len(self.sound) <= 2 * FEWEST:
            least_db = STARTED_RUNNING_DB
        else:
            return False
        return _level_db(measurement) > least_db + max(map(_level_db, self.sound[-50:]))


def _level_db(measurement: Measurement) -> float:
    return float(decibels(measurement)[PLACES["rms"]]) - 30 * math.log10(measurement.rpm)


def _alike(sign: str | None, other: str | None) -> bool:
    """Whether two signs are of one trouble."""
    return sign == other or (sign in OF_BEARING and other in OF_BEARING)


class _Follower:
    """One bearing, as one sensor hears it."""

    def __init__(self) -> None:
        self._histories: dict[tuple[float, str], _History] = defaultdict(_History)
        self._status = Status()
        # Of the latest measurements.
        self._shares = self._rises = [(0.0,) * len(SIGNS)] * MOST_WINDOW
        self._spikes = self._run = 0  # high levels that have passed without an alarm; and that have not yet
        # For each sign, a cumulative sum of its excess over `CALM`, and the place where that was last zero.
        self._sums, self._starts = np.zeros(len(SIGNS)), np.zeros(len(SIGNS), int)
        self._count, self._levels_db = 0, list[float]()
        self._named: Status | None = None  # the last alarm that named a part; a bearing does not heal

    def add(self, place: int, measurement: Measurement) -> Status:
        setup = round(math.log2(measurement.sample_rate_hz or 1), 1), measurement.unit
        history = self._histories[setup]
        if measurement.silence or history.is_silent(measurement):
            return self._status._replace(rise=None, skipped=measurement.silence or STOPPED)
        if self._status.state != ALARM and history.has_started(measurement):
            history.louder.append(measurement)
            if len(history.louder) < 2:
                return self._status._replace(rise=None, skipped="far louder than all before; measure again")
            self._histories[setup] = started = _History()
            started.sound, history = history.louder[:1], started
        baseline = history.baseline()
        departure = baseline.departure(measurement) if baseline else None
        signs = signs_of(measurement, baseline, departure)
        self._count += 1
        # A dense series has more chances for a run of odd measurements, and more measurements to spare.
        window = min(3 + 2 * (self._count // 200), MOST_WINDOW)
        self._shares = [*self._shares[1:], signs.shares]
        self._rises = [*self._rises[1:], signs.rises]
        self._note_spikes(signs.shares)
        self._starts[self._sums <= 0] = place
        # Capped, so that a spike is soon forgotten.
        self._sums = (self._sums + np.maximum(signs.shares, signs.rises).clip(0, 1) - CALM).clip(0, window)
        status = self._judged(window, signs.seen, measurement.running is None)
        status = status._replace(rise=departure.rise if departure else None)
        self._status = status._replace(severity=self._severity(status, measurement))
        if status.state != ALARM:
            history.sound.append(measurement)
        elif status.fault in PARTS:
            self._named = self._status
        return self._status

    def _note_spikes(self, shares: tuple[float, ...]) -> None:
        if self._status.state == ALARM:
            self._run = 0
        elif max(shares[len(PARTS) :]) >= 1:
            self._run += 1
        else:
            self._spikes, self._run = self._spikes + self._run, 0

    def _judged(self, window: int, seen: list[str], levels_alone: bool) -> Status:
        shares = np.array(self._shares)
        # A family comes and goes, but chance names no part twice. So most of the window must show a sign.
        lasting = np.maximum(np.median(shares[-window:], axis=0), shares[-3:].min(0) / PLAIN)
        # A level must also be high twice in a row, or as often as this sensor's spikes would hardly be by
        # chance. Where nothing else could show a quick failure, one level may make up for another.
        rate = min(max((self._spikes - 1) / self._count, 1e-9), 0.25)
        run = shares[-max(2, math.ceil(math.log(CHANCE) / math.log(rate))) :]
        least = NEARLY if levels_alone else 1
        in_a_row = np.minimum(np.minimum(lasting, run.min(0)) / least, run.clip(max=2 - least).mean(0))
        lasting[len(PARTS) :] = in_a_row[len(PARTS) :]
        before = self._status
        if lasting.max() >= 1:
            return self._raised(ALARM, lasting, 1)
        if before.state == ALARM and not self._is_calm(str(before.sign), window):
            return before
        if self._named:
            return self._named._replace(state=WATCHED, lasts=False)
        if lasting.max() >= WATCH:
            return self._raised(WATCHED, lasting, WATCH)
        if before.state == WATCHED and before.lasts and lasting[SIGNS.index(str(before.sign))] >= CALM:
            return before
        if seen or shares[-1].max() >= 1:
            return self._raised(WATCHED, shares[-1], WATCH if seen else 1)._replace(lasts=False, fault=None)
        return Status()

    def _raised(self, state: str, shares: Floats, least: float) -> Status:
        """A part that was named stays named when its peaks sink into the noise, and keeps its onset."""
        showing = {sign: share for sign, share in zip(SIGNS, shares.tolist(), strict=True) if share >= least}
        before = self._status if self._status.state == ALARM else self._named or self._status
        parts = [part for part in PARTS if part in showing]
        sign = max(parts, key=showing.__getitem__) if parts else next(iter(showing))
        if before.sign in showing and (before.sign in parts or (not parts and before.sign in OF_BEARING)):
            sign = str(before.sign)
        elif before.state == ALARM and before.sign in PARTS and not parts:
            sign = before.sign
        onset = int(self._starts[SIGNS.index(sign)])
        if before.lasts and before.onset is not None and _alike(before.sign, sign):
            onset = min(onset, before.onset)
        unnamed = DAMAGED if state == ALARM and sign in OF_BEARING else None
        return Status(state, sign if sign in PARTS else unnamed, sign, onset=onset)

    def _is_calm(self, sign: str, window: int) -> bool:
        """An alarm ends only when the levels are back at the baseline, and no part is named."""
        places = [SIGNS.index(name) for name in {sign, "broadband", "impacts"}]
        worst = np.maximum(self._shares, self._rises)[-window:, places].max(1)
        return bool(np.quantile(worst, 0.75) < CALM * (0.5 if sign in PARTS else 1))

    def _severity(self, status: Status, measurement: Measurement) -> str:
        """From how far the level has risen, twice in a row, or from the level itself if its unit is known."""
        name = "high_rms" if status.sign in (*OF_BEARING, None, "level") else LEVEL_OF[str(status.sign)]
        rise_db = 0.0 if status.rise is None else float(np.nan_to_num(status.rise[PLACES[name]]))
        self._levels_db = [*self._levels_db[-1:], rise_db - (0 if name == "high_rms" else SEVERE_DB[1])]
        if status.state == STABLE:
            return "none"
        grades = [1 + sum(min(self._levels_db) >= limit for limit in SEVERE_DB)]
        if status.lasts and (status.fault or status.sign not in OF_BEARING):
            grades.append(SEVERITIES.index(measurement.severity or "none"))
        if self._status.state == status.state == ALARM and _alike(self._status.sign, status.sign):
            grades.append(SEVERITIES.index(self._status.severity))
        return SEVERITIES[max(grades)]
