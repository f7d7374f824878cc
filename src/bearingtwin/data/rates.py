"""Sample rates as files state them: by name, as a rate or a step, and often rounded."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

MIN_RATE_HZ, MAX_RATE_HZ = 1, 10_000_000
CLOSE = 1e-3  # rates that differ by less than this share are the same
SECONDS = {"s": 1.0, "sec": 1.0, "second": 1.0, "ms": 1e-3, "msec": 1e-3, "millisecond": 1e-3, "us": 1e-6}
SECONDS |= {"μs": 1e-6, "usec": 1e-6, "microsecond": 1e-6, "ns": 1e-9, "nanosecond": 1e-9}
SECONDS |= {"min": 60.0, "minute": 60.0, "h": 3600.0, "hour": 3600.0}

# Neither "rate" nor "frequency" alone: data sets use both for the shaft's speed.
_RATE = (
    r"sampl(?:e|ing) ?(?:rate|freq(?:uency)?)|samples per second|scan rate|fs|sr|abtastrate|采样(?:频率|率)"
)
_STEP = r"dt|delta ?[xt]|x axis step|(?:sampl(?:e|ing)|time) ?(?:interval|period|step)"
_STATEMENT = re.compile(
    rf"(?:^|[\t#%;,(])\s*(?:(?P<rate>{_RATE})|{_STEP}) ?[(\[]?(?P<before>[^\W\d]+(?:/s)?)?[)\]]?[\s:=：]+"
    r"(?P<number>\d+(?:[ ']\d{3})*(?:[.,]\d+)*(?:e[+-]?\d+)?)\s*(?P<after>[^\W\d]+(?:/s)?)?",
    re.MULTILINE,
)
_HERTZ = {"hz": 1.0, "s/s": 1.0, "sps": 1.0, "khz": 1e3, "k": 1e3, "ks/s": 1e3, "ksps": 1e3, "mhz": 1e6}


class Rate(NamedTuple):
    hz: float
    doubt: float = 0.0  # the share by which rounding may have moved it

    def agrees(self, other: "Rate") -> bool:
        return abs(self.hz / other.hz - 1) <= CLOSE + self.doubt + other.doubt


def rate_of_step(seconds: float, doubt: float = 1e-7) -> Rate | None:
    """The roundest rate that the step allows. Instruments sample at round rates, or at powers of two."""
    if not 0 < seconds < math.inf or not MIN_RATE_HZ <= (hz := 1 / seconds) <= MAX_RATE_HZ:
        return None
    rounded = [float(f"{hz:.{digits}g}") for digits in range(1, 10)]
    candidates = [*rounded[:3], 2.0 ** round(math.log2(hz)), *rounded[3:]]
    return Rate(next((each for each in candidates if abs(each / hz - 1) <= doubt), hz), doubt)


def rate_of_printed_step(seconds: float) -> Rate | None:
    """For a step that was written as text, with six decimals or more: 0.000977 stands for 1024 Hz."""
    if not 0 < seconds < math.inf:
        return None
    _, digits, exponent = Decimal(f"{seconds:.12g}").as_tuple()
    doubt = min(0.5 * 10.0 ** min(int(exponent), -6) / seconds, 0.05)
    rate = rate_of_step(seconds, doubt if len(digits) > 1 else 1e-7)
    return rate and Rate(rate.hz, doubt)


def stated_rates(lines: Iterable[str]) -> list[Rate]:
    """The different rates that lines such as `Sample Rate: 25.6 kHz` or `dt = 2e-5` state."""
    found: list[Rate] = []
    text = "\n".join(line[:500] for line in lines).casefold().replace("_", " ")
    for match in _STATEMENT.finditer(text):
        rate = _rate(match)
        if rate and not any(rate.agrees(other) for other in found):
            found.append(rate)
    return found


def stated_rate(lines: Iterable[str]) -> Rate | None:
    """The rate, if the lines state exactly one."""
    rates = stated_rates(lines)
    return rates[0] if len(rates) == 1 else None


def time_unit(word: str) -> float | None:
    """In seconds."""
    return SECONDS.get(word) or SECONDS.get(word.removesuffix("s"))


def _rate(match: re.Match[str]) -> Rate | None:
    scale_of = _HERTZ.get if match["rate"] else time_unit
    if match["before"] and not scale_of(match["before"]):
        return None
    scale = scale_of(match["before"] or match["after"] or "") or 1.0
    number = re.sub("[ ']", "", match["number"])
    if match["rate"] and scale == 1 and (grouped := re.fullmatch(r"([1-9]\d?)[.,](\d{3})([.,]\d+)?", number)):
        number = "".join(grouped.groups(""))  # nobody samples vibration at 25.600 Hz
    if number.count(".") + number.count(",") > 1:
        return None
    value = float(number.replace(",", ".")) * scale
    if not match["rate"]:
        return rate_of_printed_step(value)
    # A small rate without a unit may be in kilohertz, or be something else with the same short name.
    lowest = MIN_RATE_HZ if scale_of(match["before"] or match["after"] or "") else 500
    return Rate(round(value, 6)) if lowest <= value <= MAX_RATE_HZ else None
