"""The signs of trouble in one measurement, each as a share of what an alarm needs."""

from statistics import median
from typing import NamedTuple

import numpy as np

from bearingtwin.monitoring.baselines import Baseline, Departure
from bearingtwin.monitoring.records import BANDS, PARTS, PLACES, Measurement
from bearingtwin.twin.answers import DAMAGED, ENVELOPE_LEVELS

# Where several signs show, the first one names the trouble.
SIGNS = (*PARTS, "impacts", "broadband", "1x", "2x", "velocity")
# The level that shows each sign best. The onset and the growth are read from it.
LEVEL_OF = ENVELOPE_LEVELS | {
    "impacts": "high_rms",
    "broadband": "high_rms",
    "1x": "shaft_1x",
    "2x": "shaft_2x",
    "velocity": "velocity_mm_s",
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


def signs_of(measurement: Measurement, baseline: Baseline | None, departure: Departure | None) -> Signs:
    """Weigh a measurement against its sensor's baseline. Without one, a defect is only worth a watch."""
    shares, rises = dict.fromkeys(SIGNS, 0.0), dict.fromkeys(SIGNS, 0.0)
    if baseline and departure:
        rise = departure.rise - departure.doubt

        def share(name: str, least_db: float) -> float:
            return float(np.nan_to_num(rise[PLACES[name]])) / baseline.limit(name, least_db)

        # A load or a neighbour raises the level too. So where the diagnosis could have seen damage and saw
        # none, the level must triple. Else it must double.
        least_db = DOUBLE_DB if measurement.running is None or _is_damaged(measurement) else TRIPLE_DB
        bands = [share(name, least_db) for name in BANDS if not np.isnan(rise[PLACES[name]])]
        rises["broadband"] = max(median(bands or [0]), share("high_rms", least_db + DOUBLE_DB))
        rises["impacts"] = min(share("high_rms", least_db), share("peak", least_db + DOUBLE_DB))
        rises |= {f"{order}x": share(f"shaft_{order}x", TRIPLE_DB) for order in (1, 2)}
        rises |= {part: share(name, DOUBLE_DB) for part, name in ENVELOPE_LEVELS.items()}
        shares |= {name: rises[name] for name in SIGNS[len(PARTS) :]}
        if measurement.verdict == DAMAGED:
            shares["impacts"] = max(shares["impacts"], share("high_rms", DOUBLE_DB / 2))
        louder_db = max(float(np.nan_to_num(departure.rise[PLACES["high_rms"]])), 0)
        for part, name in ENVELOPE_LEVELS.items():
            deeper = float(np.nan_to_num(measurement[f"depth_{part}"])) / max(baseline.depths[part], FAINTEST)
            if part in measurement.faults:
                shares[part] = max(deeper / DEEPER, rises[part] * baseline.limit(name, DOUBLE_DB) / TRIPLE_DB)
            else:  # a trace counts only if its peak has outgrown the rest of the vibration
                shares[part] = min(deeper / DEEPER, rises[part] - louder_db / baseline.limit(name, DOUBLE_DB))
    for part in filter(None, measurement.faults.split("+")):
        shares[part] = max(shares[part], WATCH)
    # Zones are limits only for a machine whose class the user has given.
    limits = {"C": WATCH, "D": 1.0} if measurement.machine_class else {"D": WATCH}
    shares["velocity"] = rises["velocity"] = limits.get(measurement.zone or "", 0.0)
    return Signs(tuple(shares.values()), tuple(rises.values()))


def _is_damaged(measurement: Measurement) -> bool:
    return bool(measurement.faults) or measurement.verdict == DAMAGED
