"""Sample rates, and how far a file's rounding may have moved them."""

import math
from decimal import Decimal
from typing import NamedTuple

MIN_RATE_HZ, MAX_RATE_HZ = 1, 10_000_000
CLOSE = 1e-3  # rates that differ by less than this share are the same
# A rate or step without a unit counts only from here up: a slower one could be in kilohertz or milliseconds.
SLOWEST_BARE_HZ = 500
# Where a step has only two digits, these are the rates that it may stand for.
_STANDARD_HZ = {base * 2**power for base in (1000, 1024, 1280, 3000, 11_025) for power in range(8)}
_STANDARD_HZ |= set(range(5000, 100_001, 5000))


class Rate(NamedTuple):
    """A sample rate, and the share by which rounding may have moved it."""

    hz: float
    doubt: float = 0.0

    def agrees(self, other: "Rate") -> bool:
        """Tell whether both could be the same rate."""
        return abs(self.hz / other.hz - 1) <= CLOSE + self.doubt + other.doubt


def usual_rate(hz: float, doubt: float) -> float | None:
    """Return a rate that instruments offer, within the doubt: two digits, or a power of two such as 5,120."""
    candidates = [float(f"{hz:.1g}"), float(f"{hz:.2g}")]
    candidates += [ten * 2.0 ** round(math.log2(hz / ten)) for ten in (1000, 100, 10, 1) if hz >= ten]
    nearest = min(candidates, key=lambda each: abs(each - hz))
    return nearest if abs(nearest / hz - 1) <= doubt else None


def rate_of_step(seconds: float, doubt: float = 1e-7) -> Rate | None:
    """Return the roundest rate that a step allows, or None if it is past the limits."""
    if not 0 < seconds < math.inf or not MIN_RATE_HZ <= (hz := 1 / seconds) <= MAX_RATE_HZ:
        return None
    rounded = (float(f"{hz:.{digits}g}") for digits in range(3, 10))
    roundest = usual_rate(hz, doubt) or next((each for each in rounded if abs(each / hz - 1) <= doubt), hz)
    return Rate(roundest, doubt)


def rate_of_printed_step(seconds: float) -> Rate | None:
    """Return the rate of a step that was printed with six decimals or more: 0.000977 stands for 1024 Hz."""
    if not 0 < seconds < math.inf:
        return None
    _, digits, exponent = Decimal(f"{seconds:.12g}").as_tuple()
    doubt = min(0.5 * 10.0 ** min(int(exponent), -6) / seconds, 0.05)
    if not (rate := rate_of_step(seconds, doubt if len(digits) > 1 else 1e-7)):
        return None
    if doubt > 5 * CLOSE and abs(rate.hz * seconds - 1) > 1e-7:
        nearest = min(_STANDARD_HZ, key=lambda hz: abs(hz * seconds - 1))
        return Rate(float(nearest), doubt) if abs(nearest * seconds - 1) <= doubt else None
    return Rate(rate.hz, doubt)


def unless_slow(rate: Rate | None) -> Rate | None:
    """Return a rate that was stated without a unit, if it can only have been in hertz or seconds."""
    return rate if rate and rate.hz >= SLOWEST_BARE_HZ else None
