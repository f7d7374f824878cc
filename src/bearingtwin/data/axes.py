"""Tells time and counter columns from signals, and gives each signal the clock that belongs to it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bearingtwin.data.formats.table import Block, Column, Unreadable
from bearingtwin.data.rates import Rate, rate_of_step, unless_slow
from bearingtwin.data.timing import DAY_S, Pace, Values, pace_of
from bearingtwin.data.units import bracketed, is_part_of, time_unit, words_of

_TIME = {"t", "time", "times", "timestamp", "datetime", "seconds", "zeit", "temps", "tiempo", "时间"}
_COUNTER = {"index", "idx", "counter", "row", "id"}
_SPECTRUM = {"frequency", "freq", "hz", "order", "orders"}
_OTHER_AXES = {"angle", "deg", "phase", "rev", "revs", "revolutions", "rpm", "speed", "position", "distance"}


class NotASignal(Unreadable):
    """A table's axis is not time."""


@dataclass(frozen=True)
class Clock:
    """The column that orders a table's rows, or the columns of hours, minutes, seconds and microseconds."""

    columns: tuple[int, ...]
    pace: Pace
    unit: float | None  # in seconds, where it is known
    timeless: bool  # it counts rows, or is in a unit that is not understood

    @property
    def rate(self) -> Rate | None:
        """The sample rate, if the column leaves no doubt about it."""
        if self.timeless or self.pace.vague or self.pace.doubt > 0.01:
            return None
        rate = rate_of_step(self.pace.step * (self.unit or 1), self.pace.doubt)
        return rate if self.unit else unless_slow(rate)

    @property
    def why_no_rate(self) -> str:
        """Words that follow "its time column", or none for a counter."""
        if self.timeless:
            return ""
        return self.pace.vague or ("is too uneven or coarse" if self.unit else "has no unit")

    def allows(self, rate: Rate) -> bool:
        """Tell whether the column could have been sampled at this rate, in any unit that it may have."""
        units = [self.unit] if self.unit else [DAY_S, 60, 1, 1e-3, 1e-6, 1e-9]
        rates = [Rate(1 / (self.pace.step * unit), self.pace.doubt) for unit in units]
        return self.timeless or self.pace.doubt > 0.1 or any(rate.agrees(each) for each in rates)


def times_of(block: Block) -> Values:
    """Return the stamps that a clock's columns hold."""
    if len(block) == 1:
        return np.asarray(block[0], dtype=np.float64)
    return np.asarray(np.array([3600, 60, 1, 1e-6]) @ np.array(block, dtype=np.float64))


def is_axis(column: Column, values: Values, timed: bool = False) -> bool:
    """Tell a time or counter column by its title or its values. `timed` tables state their rate."""
    named = _named(column)
    if named and named <= _TIME | _COUNTER:
        return True
    values = values[np.isfinite(values)]
    return (column.unit == "s" and bool((np.diff(values) >= 0).all())) or _rises(values, timed)


def likeliest_times(columns: Sequence[Column], head: Block) -> Values | None:
    """Return the stamps of the column that is most surely time, even if they repeat or start again."""
    numbers = {position: head[position] for position, column in enumerate(columns) if not column.text}
    for clock in _times_of_day(numbers):
        return times_of([head[position] for position in clock.columns])
    axes = [position for position, values in numbers.items() if is_axis(columns[position], values)]
    return head[min(axes, key=lambda position: not _named(columns[position]) & _TIME)] if axes else None


def find_signals(columns: Sequence[Column], head: Block, timed: bool) -> dict[int, tuple[Clock, ...]]:
    """Return the positions of the signals, each with the clocks that time it, the best first.

    Raises:
        Unreadable: if the axis is not time, or the rows are not in order of time.
    """
    numbers = {position: head[position] for position, column in enumerate(columns) if not column.text}
    clocks = list(_times_of_day(numbers))
    for position in [position for clock in clocks for position in clock.columns]:
        del numbers[position]
    axes = [position for position, values in numbers.items() if is_axis(columns[position], values, timed)]
    first = min(numbers, default=0) if not clocks else -1
    clocks += filter(None, (_clock(columns[p], p, numbers[p], p == first) for p in axes))
    for position in axes if all(clock.timeless for clock in clocks) else ():
        named = _named(columns[position])
        if named & _SPECTRUM if position == first else named <= _SPECTRUM | {"f"} and named:
            raise NotASignal(
                f"it holds a spectrum, not a time signal: its axis is {columns[position].name!r}. "
                "Export the time waveform"
            )
    signals = [position for position in numbers if position not in axes]
    return {position: _best(_own(position, signals, clocks, columns)) for position in signals}


def _own(signal: int, signals: list[int], clocks: list[Clock], columns: Sequence[Column]) -> list[Clock]:
    """Where each signal has a time column, that bears its name or stands before it."""
    timers = sorted((clock for clock in clocks if not clock.timeless), key=lambda clock: clock.columns)
    if len(timers) < 2:
        return clocks

    def bears_name(clock: Clock) -> bool:
        rest = [w for w in words_of(columns[clock.columns[0]].name) if w not in _TIME and not time_unit(w)]
        return is_part_of(" ".join(rest), columns[signal].name)

    if len(named := list(filter(bears_name, timers))) == 1:
        return named
    if timers[0].columns[0] < signals[0] and timers[-1].columns[0] < signals[-1]:
        nearest = max(clock.columns[0] for clock in timers if clock.columns[0] < signal)
        start = max((other for other in signals if other < nearest), default=-1)
        return [clock for clock in clocks if start < clock.columns[0] < signal]
    return clocks


def _best(clocks: Sequence[Clock]) -> tuple[Clock, ...]:
    """The finest clock, and beside an uneven one also a counter, which shows the smallest gap."""
    ranked = sorted(clocks, key=lambda clock: (clock.timeless, not clock.rate, clock.pace.doubt))
    if not ranked or any(each.rate and not ranked[0].allows(each.rate) for each in ranked):
        return ()  # they disagree, and nothing says which is this signal's
    counters = [clock for clock in ranked[1:] if clock.pace.counter and ranked[0].pace.doubt > 1e-5]
    return (ranked[0], *counters[:1])


def _named(column: Column) -> set[str]:
    """The words of a column's title, without numbers and units of time."""
    words = {"time"} if column.stamps else {word for word in words_of(column.name) if not word.isdigit()}
    return {word for word in words if not time_unit(word)} or words


def _clock(column: Column, position: int, values: Values, first: bool) -> Clock | None:
    named = _named(column)
    unit, foreign = _unit(column)
    if not (unit or named & (_TIME | _COUNTER) or first):
        return None
    whole = unit is None and bool((np.nan_to_num(values) % 1 == 0).all())
    if pace := pace_of(values, counter=whole and not named & _TIME):
        return Clock((position,), pace, unit, whole or foreign or bool(named & (_OTHER_AXES | _SPECTRUM)))
    # A lone `T` may be a temperature, and a stamp that changes once or never tells nothing.
    if named & _TIME and column.name != "T" and len(np.unique(values)) > 8:
        raise Unreadable(f"its rows are not in order of time. Sort them by {column.name!r}, earliest first")
    return None


def _unit(column: Column) -> tuple[float | None, bool]:
    """A column's unit in seconds, and whether it has one that is no plain unit of time, such as `10 us`."""
    if column.unit:
        return time_unit(column.unit), not time_unit(column.unit)
    if notes := bracketed(column.name):
        unit = next(filter(None, map(time_unit, notes)), None)
        return unit, not unit
    if re.search(r"\b(?:10+|1e-?\d+) ?[^\W\d]+$", column.name.replace("_", " ")):
        return None, True
    return next(filter(None, map(time_unit, reversed(words_of(column.name)))), None), False


def _rises(values: Values, timed: bool) -> bool:
    """Vibration falls as often as it rises. Time stamps may repeat, and counters may wrap around."""
    steps = np.diff(values)
    if len(steps) >= 2 and steps.min() > 0 and (np.ptp(steps) < 0.01 * steps.min() or len(steps) >= 32):
        return True
    return not timed and len(steps) >= 32 and bool((steps > 0).sum() > 10 * (steps < 0).sum() + 1)


def _times_of_day(numbers: dict[int, Values]) -> Iterator[Clock]:
    for first in numbers:
        columns = tuple(range(first, first + 4))
        parts = [numbers[column] for column in columns if column in numbers]
        if len(parts) == 4 and _is_time_of_day(parts) and (pace := pace_of(times_of(parts))):
            yield Clock(columns, pace, 1.0, timeless=False)


def _is_time_of_day(columns: Sequence[Values]) -> bool:
    return all(
        ((values >= 0) & (values <= most) & (values == values.round())).all()
        for values, most in zip(columns, (24, 59, 60, 1e6), strict=True)
    ) and (_rises(columns[3], timed=False) and bool((np.diff(columns[2]) == 0).mean() > 0.9))
