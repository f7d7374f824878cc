"""The step of a time axis, and the rows at which samples are missing.

Rounding and jitter move a stamp, and the next ones come back. A gap leaves every later stamp late. Where
stamps are so coarse that they repeat, the first row of each new stamp is still right to within one sample.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from bearingtwin.data.formats.table import Unreadable
from bearingtwin.data.rates import Rate

Values = NDArray[np.float64]
Rows = NDArray[np.int64]

DAY_S = 86_400
_PERIODS = (3600, DAY_S / 2, DAY_S, 2**32)  # after which clocks turn over: in seconds, or in ticks of 32 bits
_REACH = 256  # stamps on each side of a jump, over which it must last to be a gap
_LEAST_SHIFT = 0.7  # samples; one missing sample shifts the stamps by 1, and rounding by up to half
_DRIFT = 2e-4  # the share by which a sound clock may wander from its mean step
_OTHER_RATE = 3e-3  # the share by which a step must change to be another rate
_NEAR = 8  # stamps on each side of a jump that settle it, where rounding is the only error
_MOST_SENSORS = 8  # that share a stamp; more rows with one round stamp show a coarse clock


@dataclass(frozen=True)
class Pace:
    """How a time or counter column advances."""

    step: float
    doubt: float  # the share by which rounding or jitter may have moved the step
    counter: bool  # it counts rows or packets, and may wrap around
    vague: str = ""  # why the step may not be that of the samples, in words that follow "its time column"
    packet: int = 1  # the rows that a logger stamps together, so that its stamps tell no less than that


def pace_of(times: Values, counter: bool = False) -> Pace | None:
    """Fit the step within the stretches that have no gap, or return None if the column does not advance."""
    rows, stamps = _distinct(np.arange(len(times)), times)
    repeats = len(rows) < 0.99 * np.isfinite(times).sum()
    rows, stamps = _without_partial_start(rows, stamps)
    pace, spans = _fit(rows, stamps, counter, repeats), np.diff(rows)
    if not pace or counter or (packet := int(np.gcd.reduce(spans))) <= _MOST_SENSORS:
        return pace
    uneven = np.abs(steps_of(stamps, counter) / pace.step - spans) > packet / 20
    if uneven.sum() < max(3, 0.1 * len(uneven)):
        return pace  # most stamps have their exact share of the rows, so the others show gaps
    packets = _fit(rows // packet, stamps, counter, bool(spans.max() > packet))
    vague = f"stamps its rows in packets of {packet}, which may be of one sensor or of several"
    return packets and replace(packets, step=packets.step / packet, vague=vague, packet=packet)


def breaks_between(rows: Sequence[int], starts: Sequence[float], rate: Rate) -> tuple[int, ...]:
    """Return the first rows of those segments that do not start when the one before ends.

    Starts that come early as well as late show jitter, and widen the tolerance.
    """
    lengths = np.diff(rows)
    late = np.diff(starts) * rate.hz - lengths
    small = late[np.abs(late) < 0.5 * lengths]
    jitter = min(small.max(initial=0), -small.min(initial=0))
    tolerance = 0.6 + 1e-6 * (rate.hz + lengths) + 3 * jitter  # stamps are rounded to microseconds
    return tuple(np.asarray(rows)[1:][np.abs(late) > tolerance].tolist())


class GapFinder:
    """Finds the rows before which samples are missing or time starts again, a block at a time."""

    def __init__(self, pace: Pace) -> None:
        self._pace = pace
        self._rows, self._stamps = np.empty(0, np.int64), np.empty(0)  # the last distinct stamps
        self._seen = 0  # rows
        self._judged = 0  # the row before which all gaps have been returned
        self._found = False

    def add(self, times: Values) -> list[int]:
        """Take the next stamps, and return the gaps that have become sure.

        Raises:
            Unreadable: if the rate changes.
        """
        stamps, start = np.concatenate([self._stamps, times]), self._seen - len(self._stamps)
        self._seen += len(times)
        if (not len(self._rows) or self._rows[0] == start) and self._is_even(stamps):
            self._stamps = stamps[-2 * _REACH :].copy()
            self._rows = np.arange(self._seen - len(self._stamps), self._seen)
            self._judged = max(self._judged, self._seen - _REACH)
            return []
        rows = np.concatenate([self._rows, np.arange(self._seen - len(times), self._seen)])
        rows, stamps = _distinct(rows, stamps)
        self._rows, self._stamps = rows[-2 * _REACH :].copy(), stamps[-2 * _REACH :].copy()
        return self._judge(rows, stamps, int(rows[-_REACH])) if len(rows) > _REACH else []

    def finish(self) -> list[int]:
        """Return the gaps among the last stamps."""
        return self._judge(self._rows, self._stamps, self._seen)

    def _is_even(self, stamps: Values) -> bool:
        steps, step = np.diff(stamps), self._pace.step
        if not (len(steps) and steps.min() > 0.5 * step and steps.max() < 1.5 * step):
            return False
        return bool((np.abs(np.diff(stamps[::_REACH]) / step - _REACH) < _LEAST_SHIFT).all())

    def _judge(self, rows: Rows, stamps: Values, until: int) -> list[int]:
        start, self._judged = self._judged, max(self._judged, until)
        rows, stamps = _without_partial_start(rows, stamps)
        if len(rows) < 2:
            return []
        packet = self._pace.packet
        late = (steps_of(stamps, self._pace.counter) / self._pace.step - np.diff(rows)) / packet
        shifted, gaps = _lasting(rows // packet, late)
        if len(shifted) and not self._found:
            self._check_rate(rows, stamps, int(shifted[0]), int(shifted[-1]))
        found = rows[gaps][(rows[gaps] >= start) & (rows[gaps] < until)]
        self._found |= bool(len(found))
        return [int(row) for row in found]

    def _check_rate(self, rows: Rows, stamps: Values, first: int, last: int) -> None:
        for start in (first - _REACH, first + _REACH, last - _REACH, last + 1):
            part = slice(max(start, 0), max(start, 0) + _REACH)
            if len(rows[part]) < _REACH // 4:
                continue
            packets = rows[part] // self._pace.packet
            local = _fit(packets, stamps[part], self._pace.counter, len(packets) <= int(np.ptp(packets)))
            step = local.step / self._pace.packet if local else self._pace.step
            if local and abs(step / self._pace.step - 1) > _OTHER_RATE + 3 * local.doubt:
                raise Unreadable(
                    f"its sample rate changes: near sample {rows[part][0]:,} its time column has steps of "
                    f"{step:.4g}, and elsewhere of {self._pace.step:.4g}. "
                    "Save each part as a file of its own"
                )


def _lasting(rows: Rows, late: Values) -> tuple[Rows, Rows]:
    """The positions after which the stamps stay shifted, and the gaps among them.

    `late` is the number of samples by which each step is longer than its rows account for.
    """
    sizes = np.abs(np.concatenate([[0], late]))
    suspect = sizes > 0.5
    suspect[1 :: _REACH // 4] = True  # a change of rate has no jump
    lateness = np.cumsum(np.concatenate([[0], late.clip(-1e5, 1e5)]))
    sums = np.concatenate([[0], np.cumsum(lateness)])
    suspect[_REACH : max(len(sums) - _REACH, 0)] &= (
        np.abs(sums[2 * _REACH :] - 2 * sums[_REACH:-_REACH] + sums[: -2 * _REACH]) > _LEAST_SHIFT * _REACH
    )
    at = np.flatnonzero(suspect)
    first, last = np.maximum(at - _REACH, 0), np.minimum(at + _REACH, len(rows))
    squares = np.concatenate([[0], np.cumsum(lateness**2)])
    before, after = (sums[at] - sums[first]) / (at - first), (sums[last] - sums[at]) / (last - at)
    scatter = squares[last] - squares[first] - before**2 * (at - first) - after**2 * (last - at)
    noise = np.sqrt(scatter.clip(0) / (last - first))
    shift = np.abs(after - before)
    # Rounding shifts stamps by half their own step, which grows where a fixed count of digits is printed.
    earlier = (rows[at] - rows[first]) / (at - first)
    later = (rows[last - 1] - rows[at - 1]) / (last - at)
    ties = (later > 1.9) & (np.abs(later - later.round()) < 0.02)  # samples on the very edge round either way
    floor = _LEAST_SHIFT + 0.35 * ties + 0.5 * np.abs(later - earlier)
    floor += _DRIFT * (rows[last - 1] - rows[first]) / 2
    sharp = (sizes[at] > 0.5 + 25 * np.median(sizes[: 64 * _REACH])) & (shift > 0.4 * sizes[at].clip(max=1e5))
    # Near either end, few stamps tell less: the bound is 8 deviations for one, and 1.5 for a full reach.
    beyond_noise = shift > noise * 8 * np.minimum(at - first, last - at) ** -0.3
    # Under coarse stamps the floor allows for many samples of drift, but drift has no jump.
    stepped = _rise(lateness, at) > 1.1 + 0.5 * np.abs(later - earlier) + _DRIFT * earlier
    stepped &= np.quantile(sizes[: 64 * _REACH], 0.9, method="lower") < 1.1 + _DRIFT * earlier
    shifted = stepped | ((shift > floor) & (sharp | beyond_noise))
    at, sharp = at[shifted], (sharp | stepped)[shifted]
    if not len(at):
        return at, at
    # Jitter beside a gap sees the gap's shift too, so only the largest jumps of each cluster count.
    starts = np.flatnonzero(np.diff(at, prepend=-2 * _REACH) > _REACH)
    largest = np.repeat(np.maximum.reduceat(sizes[at], starts), np.diff(starts, append=len(at)))
    return at, at[sharp | (sizes[at] >= 0.7 * largest)]


def _rise(lateness: Values, at: Rows) -> Values:
    """By how much all the stamps just after each position are later than all those just before it."""
    lowest, highest = np.full(len(at), np.inf), np.full(len(at), -np.inf)
    for away in range(_NEAR):
        lowest = np.minimum(lowest, lateness.take(at + away, mode="clip"))
        highest = np.maximum(highest, lateness.take(at - 1 - away, mode="clip"))
    return np.where((at > 1) & (at < len(lateness) - 1), lowest - highest, 0)  # one stamp may be a stray


def _fit(rows: Rows, stamps: Values, counter: bool, repeats: bool) -> Pace | None:
    steps, spans = steps_of(stamps, counter), np.diff(rows)
    if not len(steps):
        return None
    elapsed, lag = np.concatenate([[0], np.cumsum(steps)]), min(32, len(rows) // 8 + 1)
    each = steps / spans
    lowest, low, usual = np.quantile(each, [0.02, 0.1, 0.5]).tolist()
    if not repeats and lowest > 0.9 * low > 0 and np.mean(each < 1.1 * low) > 0.25:
        usual = low  # gaps only lengthen steps, so a tight cluster of the shortest is the true one
    if not 1e-12 < usual < 1e12 or np.mean(elapsed[lag:] > elapsed[:-lag]) < 0.75:
        return None
    late = np.abs(steps / usual - spans)
    jitter = max(float(np.median(late)) - 0.5 * repeats, 0.0)
    margin = (2.1 if repeats else 0.55) + jitter * float(np.clip(50 * jitter, 6, 25))
    step, scatter, longest = _line(rows, elapsed, late > margin)
    vague = ""
    if repeats and not counter and spans.max() > 1:
        grain, share = float(np.median(steps[spans > 1])), int(np.median(spans))
        always = 1 < share <= _MOST_SENSORS and np.mean(spans == share) > 0.98
        if always or (share > 1 and not _is_grain(grain, stamps, 0.03)):
            vague = f"repeats each stamp about {share} times, as if rows of several sensors took turns"
    elif not counter and _is_grain(step, stamps, 1e-3) and np.sum(np.abs(each / usual - 2) < 0.1) > 2:
        # Stamps of 0, 1, 2, 3, 5, 6, 7, 8 ms are 800 Hz rounded, or 1,000 Hz with every fifth sample missing.
        rounded = _line(rows, elapsed, late > 1.55)
        if rounded[1] < 1.1 * usual and rounded[0] > (1 + _OTHER_RATE) * usual:
            period = rounded[0] / (rounded[0] - step)
            step, scatter, longest = rounded
            if period > 20 or abs(period - round(period)) < 0.02:
                vague = "is either rounded, or skips samples at regular steps"
    if not 1e-12 < step < 1e12:
        return None
    # Errors within a range can tilt a fitted line by up to 1.5 times that range over its length.
    return Pace(step, max(1.5 * max(scatter / step, repeats) / longest, 1e-7), counter, vague)


def _line(rows: Rows, elapsed: Values, cuts: NDArray[np.bool_]) -> tuple[float, float, int]:
    """The slope that the stretches between cuts share, the range of the residuals, and the longest's rows."""
    starts = np.concatenate([[0], np.flatnonzero(cuts) + 1])
    counts = np.diff(starts, append=len(rows))
    x, y = (v - np.repeat(np.add.reduceat(v, starts) / counts, counts) for v in (rows.astype(float), elapsed))
    if not (spread := float(np.einsum("i,i", x, x))):
        return 0.0, math.inf, 1
    slope = float(np.einsum("i,i", x, y)) / spread
    return slope, float(np.ptp(y - slope * x)), int((rows[starts + counts - 1] - rows[starts]).max())


def _is_grain(step: float, stamps: Values, tolerance: float) -> bool:
    """Whether rounding these stamps to decimals, or to float32, could have made this step."""
    if not 0 < step < math.inf:
        return False
    grains = [
        10.0 ** round(math.log10(step)),
        *np.abs(np.spacing(stamps[[0, -1]].astype(np.float32))).tolist(),
    ]
    return any(abs(grain / step - 1) < tolerance for grain in grains)


def _distinct(rows: Rows, stamps: Values) -> tuple[Rows, Values]:
    """The first row of each stamp. Some loggers stamp only one row of each block."""
    if not (finite := np.isfinite(stamps)).all():
        rows, stamps = rows[finite], stamps[finite]
    new = np.diff(stamps, prepend=np.nan) != 0
    return rows[new], stamps[new]


def _without_partial_start(rows: Rows, stamps: Values) -> tuple[Rows, Values]:
    """A recording starts at any time within its first coarse stamp."""
    partial = int(len(rows) > 1 and rows[0] == 0 and np.diff(rows[:3]).max() > 1)
    return rows[partial:], stamps[partial:]


def steps_of(stamps: Values, counter: bool) -> Values:
    """Return the steps of a clock or a counter, in which turning over or wrapping around is no step back."""
    steps = np.diff(stamps)
    if len(back := np.flatnonzero(steps < -1)):
        fall = -steps[back]
        if counter:
            wraps = (np.log2(fall + 1) % 1 == 0) | (np.log10(fall + 1) % 1 == 0)
            steps[back[wraps]] = 1
        else:
            for period in _PERIODS:
                steps[back[np.abs(fall - period) < max(60, 1e-5 * period)]] += period
    return steps
