"""A sensor's usual levels at any speed and load, learnt from its own earlier measurements."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bearingtwin.monitoring.records import AMPLITUDES, PARTS, PLACES, Measurement
from bearingtwin.signals.spectra import Floats

FEWEST = 3  # measurements that make a baseline
MOST = 300  # of them are fitted, evenly spread
# What is assumed until the measurements show better: the powers of the speed and of the load that a level
# follows, and how far off each may be. Unbalance forces grow with the square of the speed, and more so
# below a resonance.
POWERS = np.array(
    [[2.5 if name.startswith("shaft") else 1.5 for name in AMPLITUDES], [0.0] * len(AMPLITUDES)]
)
POWER_DOUBTS = np.array([1.0, 1.0])
SCATTER_DB = 1.5  # against which the assumed powers are weighed
LIGHTEST_LOAD = 0.2  # as a share of the heaviest; an idle machine still vibrates


class Departure(NamedTuple):
    """How each of `AMPLITUDES` of one measurement compares with the baseline, in decibels."""

    rise: Floats  # over the level that is usual at this speed and load; NaN where either is lacking
    doubt: float  # what of that may be owed to a speed or load at which the baseline was not measured


def decibels(measurement: Measurement) -> Floats:
    """Return each of `AMPLITUDES` in decibels above one of its unit."""
    return np.asarray(20 * np.log10(np.maximum(measurement.numbers[: len(AMPLITUDES)], 1e-30), dtype=float))


class Baseline:
    """A robust fit of each level to the speed and the load, on logarithmic axes.

    Attributes:
        reach: For each of `AMPLITUDES`, the rise in decibels that sound measurements do not reach.
        depths: For each part, the depth of its family that nine in ten measurements stay below.
    """

    def __init__(self, measurements: Sequence[Measurement]) -> None:
        measurements = measurements[:: -(-len(measurements) // MOST)]
        loads = [abs(each.visit.load) for each in measurements if each.visit.load is not None]
        self._heaviest, self._usual_load = max(loads, default=0) or 1, float(np.median(loads or [0]))
        self._conditions = np.array([self._condition(each) for each in measurements])
        self._centre = self._conditions.mean(0)
        conditions = self._conditions - self._centre
        levels = np.array([decibels(each) for each in measurements])
        known = np.isfinite(levels)
        # What the assumed powers leave is fitted by ridge regression, with outliers pulled in each round.
        left = levels - conditions @ POWERS
        ridge = np.linalg.inv(conditions.T @ conditions + np.diag((SCATTER_DB / POWER_DOUBTS) ** 2))
        change = np.zeros_like(POWERS)
        for _ in range(4):
            residuals = left - conditions @ change
            residuals -= _quantile(residuals, 0.5)
            bound = 3 * np.maximum(1.48 * _quantile(np.abs(residuals), 0.5), SCATTER_DB / 2)
            change = ridge @ conditions.T @ np.nan_to_num(conditions @ change + residuals.clip(-bound, bound))
        self._powers, residuals = POWERS + change, left - conditions @ change
        self._usual = np.where(known.sum(0) >= FEWEST, _quantile(residuals, 0.5), np.nan)
        residuals -= self._usual
        # Four standard deviations of the scatter, which is taken between neighbours so that growth is none.
        # The second term covers what changes slowly, such as a load that is not told.
        scatter = 1.05 * _quantile(np.abs(np.diff(residuals, axis=0)), 0.5)
        self.reach = np.fmax(4 * scatter, 2 * _quantile(residuals, 0.9))
        depths = np.nan_to_num([[each[f"depth_{part}"] for part in PARTS] for each in measurements])
        self.depths = dict(zip(PARTS, np.quantile(depths, 0.9, axis=0).tolist(), strict=True))

    def departure(self, measurement: Measurement) -> Departure:
        """Compare a measurement with what is usual at its speed and load."""
        condition = self._condition(measurement)
        usual = self._usual + (condition - self._centre) @ self._powers
        distance = (np.abs(self._conditions - condition) @ POWER_DOUBTS).min()
        return Departure(decibels(measurement) - usual, float(1.5 * distance))

    def limit(self, name: str, least_db: float) -> float:
        """Return the rise of a level that counts: `least_db`, or more where the level scatters more."""
        return float(np.fmax(least_db, self.reach[PLACES[name]]))

    def _condition(self, measurement: Measurement) -> Floats:
        load = self._usual_load if measurement.visit.load is None else abs(measurement.visit.load)
        return np.asarray(20 * np.log10([measurement.rpm, LIGHTEST_LOAD + load / self._heaviest]))


def _quantile(values: Floats, share: float) -> Floats:
    """Of each column's numbers, or NaN if it has none. `numpy.nanquantile` loops, and warns of those."""
    ordered, place = np.sort(values, axis=0), share * np.maximum(np.isfinite(values).sum(0) - 1, 0)
    below, above = (ordered[side(place).astype(int), np.arange(len(place))] for side in (np.floor, np.ceil))
    return np.asarray(below + (place % 1) * (above - below))
