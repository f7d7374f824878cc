"""A signal's level, and what is wrong with it, measured a block at a time."""

import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

MIN_CLIPPED = 5  # samples at an extreme; a quantised signal can reach its own a few times by chance
FLAT_SAMPLES = 1024  # a recorder that drops out writes zeros, or holds its last value


class Finding(NamedTuple):
    """One thing that is wrong with a recording: its kind, whether it stops a run, and a description."""

    problem: str
    stops: bool  # the run
    detail: str


@dataclass
class Health:
    """Running statistics of one channel. All but `missing` count only its finite samples."""

    count: int = 0
    mean: float = 0.0
    squares: float = 0.0  # of the deviations from the mean
    lowest: float = math.inf
    highest: float = -math.inf
    at_lowest: int = 0
    at_highest: int = 0
    missing: int = 0
    first_missing: int = 0
    gaps: int = 0
    first_gap: int = 0
    flat: int = 0  # samples in whole stretches of FLAT_SAMPLES equal ones

    @property
    def rms(self) -> float:
        """The root mean square about the mean."""
        return math.sqrt(self.squares / max(self.count, 1))

    def watch(self, blocks: Iterable[Samples]) -> Iterator[Samples]:
        """Measure the blocks as they pass."""
        for block in blocks:
            self.add(block)
            yield block

    def add(self, block: Samples) -> None:
        """Take the next samples into the statistics."""
        if not (finite := np.isfinite(block)).all():
            if not self.missing:
                self.first_missing = self.count + int(finite.argmin())
            self.missing += len(block) - int(finite.sum())
            block = block[finite]
        if not len(block):
            return
        stretches = block[: len(block) // FLAT_SAMPLES * FLAT_SAMPLES].reshape(-1, FLAT_SAMPLES)
        suspects = stretches[stretches[:, 0] == stretches[:, -1]]
        self.flat += FLAT_SAMPLES * int((suspects == suspects[:, :1]).all(axis=1).sum())
        if (low := float(block.min())) <= self.lowest:
            self.at_lowest = self.at_lowest * (low == self.lowest) + int(np.count_nonzero(block == low))
            self.lowest = low
        if (high := float(block.max())) >= self.highest:
            self.at_highest = self.at_highest * (high == self.highest) + int(np.count_nonzero(block == high))
            self.highest = high
        deviations = block.astype(np.float64)
        deviations -= (mean := float(deviations.mean()))
        total, shift = self.count + len(block), mean - self.mean
        self.squares += float(np.einsum("i,i", deviations, deviations))
        self.squares += shift**2 * self.count * len(block) / total
        self.mean += shift * len(block) / total
        self.count = total

    def add_gaps(self, positions: Collection[int]) -> None:
        """Record the samples before which the time axis has a gap. They replace any earlier ones."""
        self.gaps, self.first_gap = len(positions), min(positions, default=0)

    def holes(self, sample_rate_hz: float | None) -> Iterator[Finding]:
        """Yield the faults that make the samples unfit for any use: NaN and gaps."""

        def at(sample: int) -> str:
            return f"sample {sample:,}" + (f" ({sample / sample_rate_hz:.4g} s)" if sample_rate_hz else "")

        if self.missing:
            what = "1 sample is" if self.missing == 1 else f"{self.missing:,} samples are"
            yield Finding("NaN", True, f"{what} NaN, infinite or empty, first at {at(self.first_missing)}")
        if self.gaps:
            what = "a gap" if self.gaps == 1 else f"{self.gaps:,} gaps, the first"
            yield Finding("gap", True, f"its time axis has {what} before {at(self.first_gap)}")

    def findings(self, sample_rate_hz: float | None) -> Iterator[Finding]:
        """Yield all that is wrong with the samples. The rate, if known, lets a message give times."""
        yield from self.holes(sample_rate_hz)
        if self.lowest == self.highest:
            yield Finding("constant", True, f"the signal is constant, at {self.lowest:g}")
            return
        if self.flat:
            yield Finding("dropout", False, f"the signal stands still for {self.flat:,} samples or more")
        if (most := max(self.at_lowest, self.at_highest)) >= MIN_CLIPPED:
            limit = self.highest if most == self.at_highest else self.lowest
            yield Finding(
                "clipping", False, f"it is clipped: {most:,} samples lie at its extreme of {limit:.4g}"
            )
