"""Tells time and counter columns from signals, and reads the rate and any gap from them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bearingtwin.data.formats.table import Block, Unreadable
from bearingtwin.data.rates import Rate, rate_of_step, time_unit

Values = NDArray[np.float64]

_TIME = {"t", "time", "times", "timestamp", "datetime", "seconds", "zeit", "temps", "tiempo", "时间"}
_COUNTER = {"index", "idx", "counter", "row", "id"}
_SLOWEST_HZ = 500  # of a time column without a unit: a slower one could as well be in milliseconds
_REACH = 256  # rows on each side of a jump, over which it must last to be a gap
_DAY = 86_400


@dataclass(frozen=True)
class Clock:
    """The column that orders a table's rows, or the columns of hours, minutes, seconds and microseconds."""

    columns: tuple[int, ...]
    step: float
    doubt: float
    unit: float | None  # in seconds, where it is known
    counts: bool  # rows, and not time

    @property
    def rate(self) -> Rate | None:
        if self.counts or self.doubt > 0.01 or (self.unit is None and self.step * _SLOWEST_HZ > 1.001):
            return None
        return rate_of_step(self.step * (self.unit or 1), self.doubt)

    def allows(self, rate: Rate) -> bool:
        units = [self.unit] if self.unit else [_DAY, 60, 1, 1e-3, 1e-6, 1e-9]
        rates = [Rate(1 / (self.step * unit), self.doubt) for unit in units]
        return self.counts or self.doubt > 0.1 or any(rate.agrees(each) for each in rates)

    def jumps(self, times: Values) -> NDArray[np.intp]:
        """The rows before which samples are missing, or time starts again. A counter may wrap around."""
        found = _jumps(times, self.step)
        steps = times[found] - times[found - 1]
        return found[steps > 0 if self.counts else np.abs(steps + _DAY) > 1]


def times_of(block: Block) -> Values:
    if len(block) == 1:
        return np.asarray(block[0], dtype=np.float64)
    return np.asarray(np.array([3600, 60, 1, 1e-6]) @ np.array(block, dtype=np.float64))


def find_axes(names: Sequence[str], head: Sequence[Values], timed: bool) -> tuple[set[int], Clock | None]:
    """The columns that are no signal, and the best clock among them. `timed` tables state their rate."""
    axes: set[int] = set()
    clocks = []
    for first in range(len(head) - 3):
        if _is_time_of_day(head[first : first + 4]):
            axes |= set(columns := tuple(range(first, first + 4)))
            clocks.append(_clock(columns, times_of(head[first : first + 4]), 1.0, counts=False))
    for column, (name, values) in enumerate(zip(names, head, strict=True)):
        words = re.findall(r"[^\W\d_]+", name.casefold())
        named = {word for word in words if not time_unit(word)} or set(words)
        values = values[np.isfinite(values)]
        if column in axes or not (_rises(values, timed) or (named and named <= _TIME | _COUNTER)):
            continue
        if {"frequency", "freq", "hz"} & named and column == 0:
            raise Unreadable(f"it holds a spectrum, not a time signal: its axis is {name!r}")
        axes.add(column)
        unit = next(filter(None, map(time_unit, reversed(words))), None)
        if unit or named & _TIME or column == 0:
            counts = unit is None and bool((values == values.round()).all())
            clocks.append(_clock((column,), values, unit, counts))
    return axes, min(filter(None, clocks), key=lambda clock: (clock.counts, not clock.rate), default=None)


def _rises(values: Values, timed: bool) -> bool:
    """Vibration falls as often as it rises. Time stamps may repeat, and counters may wrap around."""
    steps = np.diff(values)
    if len(steps) >= 2 and steps.min() > 0 and np.ptp(steps) < 0.01 * steps.min():
        return True
    return not timed and len(steps) >= 32 and bool((steps > 0).sum() > 10 * (steps < 0).sum() + 1)


def _is_time_of_day(columns: Sequence[Values]) -> bool:
    return all(
        ((values >= 0) & (values <= most) & (values == values.round())).all()
        for values, most in zip(columns, (24, 59, 60, 1e6), strict=True)
    ) and (_rises(columns[3], timed=False) and bool((np.diff(columns[2]) == 0).mean() > 0.9))


def _clock(columns: tuple[int, ...], times: Values, unit: float | None, counts: bool) -> Clock | None:
    lag = max(1, len(times) // 8)
    step = float(np.median(times[lag:] - times[:-lag])) / lag if len(times) > 1 else 0.0
    if not 1e-12 < step < 1e12:
        return None
    if len(jumps := _jumps(times, step)):
        times = max(np.split(times, jumps), key=len)
    if len(times) < 2:
        return None
    rows = np.arange(len(times)) - (len(times) - 1) / 2
    centred = times - times[0] - (times - times[0]).mean()
    step = float((rows * centred).sum() / (rows * rows).sum())
    if not 1e-12 < step < 1e12:
        return None
    doubt = float(np.ptp(centred - step * rows)) / (step * (len(times) - 1))
    return Clock(columns, step, max(doubt, 1e-7), unit, counts)


def _jumps(times: Values, step: float) -> NDArray[np.intp]:
    """Rounded or jittery stamps jump too, but only a gap leaves all later rows shifted."""
    steps = np.diff(times)
    if not len(steps) or (steps.min() > 0.5 * step and steps.max() < 1.5 * step):
        return np.empty(0, np.intp)
    changes = np.flatnonzero(steps) + 1
    repeats = np.diff(changes, prepend=0, append=len(times))
    covered = np.maximum(repeats[:-1], repeats[1:])
    sizes = steps[changes - 1] / step
    odd = (sizes > 1.1 * covered + 0.4) | (sizes < -0.5)
    rows, sizes, covered = changes[odd], sizes[odd], covered[odd]
    lateness = np.concatenate([[0], np.nancumsum((times - times[0]) / step - np.arange(len(times)))])
    first, last = np.maximum(rows - _REACH, 0), np.minimum(rows + _REACH, len(times))
    shift = (lateness[last] - lateness[rows]) / (last - rows) - (lateness[rows] - lateness[first]) / (
        rows - first
    )
    lasting = np.abs(shift) > np.maximum(0.7, 0.4 * np.abs(sizes))
    # Close to either end, too few rows tell a small gap from rounding, or a run of equal stamps is cut short.
    margin = np.minimum(rows, len(times) - rows)
    inside = (margin >= _REACH) | ((covered == 1) & (np.abs(sizes) > 2.5))
    return np.asarray(rows[lasting & inside])
