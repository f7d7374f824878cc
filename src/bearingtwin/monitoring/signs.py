"""The signs of trouble in one measurement, each as a share of what an alarm needs."""

from typing import NamedTuple

import numpy as np

from bearingtwin.monitoring.baselines import Baseline, Departure
from bearingtwin.monitoring.records import PARTS, PLACES, Measurement
from bearingtwin.recordings import HEALTHY
from bearingtwin.twin.answers import DAMAGED, DEFECT_LIMITS_G, ENVELOPE_LEVELS, SEVERITIES

# Where several signs show, the first one names the trouble.
SIGNS = (*PARTS, "impacts", "broadband", "1x", "2x", "level")
# The level that shows each sign best. The onset and the growth are read from it.
LEVEL_OF = ENVELOPE_LEVELS | {
    "impacts": "high_rms",
    "broadband": "broadband",
    "1x": "shaft_1x",
    "2x": "shaft_2x",
    "level": "rms",
}
OF_BEARING = SIGNS[: SIGNS.index("1x")]
WATCH = 0.5  # of an alarm's share

DOUBLE_DB, TRIPLE_DB = 6.0, 9.5
DEEPER = 1.5  # times its usual depth, a family is new or has grown
FAINTEST = 0.1  # the depth that is taken as usual where there was no family


class Signs(NamedTuple):
    """One number for each of `SIGNS`. From 1 it is enough for an alarm, if it lasts."""

    shares: tuple[float, ...]
    rises: tuple[float, ...]  # the same from the levels alone, whether or not the diagnosis bears them out
    seen: list[str]  # the signs that the diagnosis of this measurement shows by itself


def signs_of(measurement: Measurement, baseline: Baseline | None, departure: Departure | None) -> Signs:
    """Weigh a measurement against its sensor's baseline, if it has one yet."""
    rises = dict.fromkeys(SIGNS, 0.0)
    # Zones are limits only for a machine whose class the user has given.
    zones = {"C": WATCH, "D": 1.0} if measurement.machine_class else {"D": WATCH}
    loud = measurement.unit == "g" and measurement["rms"] >= DEFECT_LIMITS_G[-1]
    rises["level"] = max(zones.get(measurement.zone or "", 0.0), WATCH * loud)
    shares = dict(rises)
    if baseline and departure:
        rise = np.nan_to_num(departure.rise - departure.doubt)

        def share(name: str, least_db: float) -> float:
            return float(rise[PLACES[name]]) / baseline.limit(name, least_db)

        least_db = _least_rise_db(measurement)
        rises["broadband"] = max(share("broadband", least_db), share("high_rms", least_db + DOUBLE_DB))
        rises["impacts"] = min(share("high_rms", least_db), share("peak", least_db + DOUBLE_DB))
        if measurement.verdict == DAMAGED:
            rises["impacts"] = max(rises["impacts"], share("high_rms", DOUBLE_DB))
        # A neighbour at a like speed, or a resonance, can raise 1× fourfold. 2× is often so faint that any
        # tone can outdo it, so only the velocity makes that an alarm.
        rises["1x"] = share("shaft_1x", 3 * DOUBLE_DB)
        rises["2x"] = min(share("shaft_2x", 3 * DOUBLE_DB), 0.9)
        rises |= {part: share(name, DOUBLE_DB) for part, name in ENVELOPE_LEVELS.items()}
        shares = dict(rises)
        louder_db = max(float(np.nan_to_num(departure.rise[PLACES["high_rms"]])), 0)
        for part, name in ENVELOPE_LEVELS.items():
            depth, usual = float(np.nan_to_num(measurement[f"depth_{part}"])), baseline.depths[part]
            deeper = depth / max(usual, FAINTEST) / DEEPER
            if part in measurement.faults:
                shares[part] = max(deeper, share(name, TRIPLE_DB), float(not usual))
            else:
                # A trace also deepens when other noise falls, and its peak also grows with the load. A
                # defect does both, and much of one may make up for a little of the other.
                outgrown = max(rises[part] - louder_db / baseline.limit(name, DOUBLE_DB), 0)
                shares[part] = min(deeper * outgrown, (1.5 * deeper) ** 2, (2 * outgrown) ** 2)
    # A defect that was there from the start is watched, unless its level is severe already.
    for sign in _seen(measurement):
        shares[sign] = max(shares[sign], 1.0 if measurement.severity == SEVERITIES[-1] else WATCH)
    return Signs(tuple(shares.values()), tuple(rises.values()), _seen(measurement))


def _least_rise_db(measurement: Measurement) -> float:
    """A load or a neighbour raises the level too. So it counts for less where the diagnosis can tell."""
    if measurement.running is None or _seen(measurement):  # too short for a diagnosis, or borne out by it
        return DOUBLE_DB
    if measurement.orders and {"unexplained", "electrical"} & set(measurement.others.split("+")):
        return TRIPLE_DB + DOUBLE_DB  # another source's impacts are in it
    return 2 * DOUBLE_DB if measurement.verdict == HEALTHY else TRIPLE_DB


def _seen(measurement: Measurement) -> list[str]:
    return (
        measurement.faults.split("+")
        if measurement.faults
        else ["impacts"] * (measurement.verdict == DAMAGED)
    )
