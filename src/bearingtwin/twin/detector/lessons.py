"""Turns random machines into the network's training rows: described families, with their true kinds."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from bearingtwin.seeding import stream
from bearingtwin.signals.spectra import Floats
from bearingtwin.twin.detector.families import propose
from bearingtwin.twin.detector.machines import Example, random_machine
from bearingtwin.twin.detector.network import KINDS
from bearingtwin.twin.detector.orders import ANY_BEARING, PARTS, Orders
from bearingtwin.twin.detector.pool import BenchRuns
from bearingtwin.twin.detector.spectra import rows_of, spectra_of

# How wrong the given speed is: the largest error of its logarithm, and the share of recordings.
SPEED_ERRORS = {0.003: 0.4, 0.015: 0.25, 0.04: 0.16, 0.09: 0.11, 0.2: 0.05, 0.6: 0.03}
FASTEST = 0.35  # the spectra reach no further than a given speed with this error needs


class Lessons(NamedTuple):
    """Recordings along the first axis, and their families along the second."""

    features: Floats
    kinds: NDArray[np.int64]  # indices of `KINDS`
    defects: NDArray[np.bool_]  # whether the family is that of a defect, and not of a blemish
    damaged: NDArray[
        np.bool_
    ]  # (recordings, 2): whether the bearing has any defect, and one of a ball or the cage

    def save(self, path: Path) -> None:
        """Write the lessons as a NumPy archive."""
        with path.open("wb") as file:
            np.savez(file, self.features.astype(np.float16), *self[1:])

    @classmethod
    def load(cls, paths: Sequence[Path]) -> "Lessons":
        """Read and join what `save` wrote."""
        parts = []
        for path in paths:
            with np.load(path) as stored:
                parts.append([stored[name] for name in stored.files])
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def lessons_from(runs: BenchRuns, number: int, machines: int, seed: int) -> Lessons:
    """Return the lessons of `machines` random machines around one bearing.

    Each recording is described up to four times, with another error of the speed: twice with the bearing's
    geometry, then with ranges for its orders, and with no bearing at all.
    """
    rows = []
    for machine in range(machines):
        random = stream(seed, "detector", "machine", number, machine)
        example = random_machine(runs, random)
        exact = Orders.of([example.bearing])
        vague = _vague(exact, random), Orders(ANY_BEARING)
        wide = Orders({part: (exact.spans[part][0], vague[0].spans[part][1]) for part in PARTS})
        kept = rows_of(example.signal, example.sample_rate_hz, example.shaft_hz, wide)
        spectra = spectra_of(kept, example.shaft_hz, wide)
        # Without a geometry, another bearing's defect is as good an answer as this one's.
        strangers = [each.order for each in example.sources if each.kind == "unexplained"]
        clear = [
            each
            for each in vague[random.integers(2) :]
            if not any(each.spans["outer"][0] < order < each.spans["inner"][1] for order in strangers)
        ]
        for orders in (exact, exact, *clear):
            largest = random.choice(list(SPEED_ERRORS), p=list(SPEED_ERRORS.values()))
            given_hz = example.shaft_hz * math.exp(random.uniform(-largest, min(largest, FASTEST)))
            families = propose(spectra, given_hz, orders)
            revolutions = spectra.seconds * example.shaft_hz
            truths = [_truth(example, each / example.shaft_hz, revolutions) for each in families.hertz]
            parts = {source.kind for source in example.sources if source.defect}
            damaged = bool(parts), bool(parts & {"ball", "cage"})
            rows.append((families.features, *zip(*truths, strict=True), damaged))
    return Lessons(*map(np.array, zip(*rows, strict=True)))


def _vague(exact: Orders, random: Generator) -> Orders:
    """What is known from a designation's boundary dimensions."""
    spans, width = {}, random.uniform(0.1, 0.55)
    below = random.random()
    for part, (order, _) in exact.spans.items():
        own = width / 4 if part == "cage" else width
        share = np.clip(below + random.uniform(-0.2, 0.2), 0, 1)
        spans[part] = (order * math.exp(-share * own), order * math.exp((1 - share) * own))
    return Orders(spans)


def _truth(example: Example, order: float, revolutions: float) -> tuple[int, bool]:
    """The kind of the family at `order`, and whether it is a defect's."""
    claims = [(1.0, "none", False)]
    for source in example.sources:
        # Any harmonic of the shaft or the mains is theirs. Of the other sources, only the first counts.
        multiple = max(1, round(order / source.order)) if source.kind in ("shaft", "electrical") else 1
        slack = {"ball": 0.012, "shaft": 0.002, "electrical": 0.002}.get(source.kind, 0.005)
        miss = abs(order - multiple * source.order) / (slack * order + 0.4 / revolutions)
        claims.append((miss, source.kind, source.defect))
        if source.kind == "ball" and source.defect:
            # A damaged ball passes through the load zone once in each turn of the cage.
            claims.append((abs(order - example.bearing.ftf) / (0.012 + 0.4 / revolutions), "ball", True))
    # Of the sources that fit, a defect comes before any other.
    _, kind, defect = min(claims, key=lambda claim: (claim[0] > 1, not claim[2], claim[0]))
    return KINDS.index(kind), defect


def write_lessons(path: Path, runs: Path, number: int, machines: int, seed: int) -> None:
    """Put one bearing's stored runs into random machines, and store their lessons."""
    lessons_from(BenchRuns.load(runs), number, machines, seed).save(path)
