"""Grids and seeded samples over any setting of a simulation."""

import itertools
import math
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from bearingtwin.schema import Settings
from bearingtwin.seeding import digest
from bearingtwin.simulation.changes import changed
from bearingtwin.simulation.parameters import Defect, Location, Simulation
from bearingtwin.simulation.unknowns import left_open, with_unknowns

MAX_POINTS = 100_000

Fault = Literal["healthy", Location]
Values = Annotated[tuple[Any, ...], Field(min_length=1)]


class Range(Settings):
    """The distribution of one sampled setting."""

    uniform: tuple[float, float] | None = None
    log_uniform: tuple[float, float] | None = None
    choice: Values | None = None

    @model_validator(mode="after")
    def _one_distribution(self) -> Self:
        if [self.uniform, self.log_uniform, self.choice].count(None) != 2:
            raise ValueError("give one of uniform, log_uniform and choice")
        if self.choice is None and self.limits[0] > self.limits[1]:
            raise ValueError("give the lower limit first")
        if self.log_uniform and self.log_uniform[0] <= 0:
            raise ValueError("log_uniform needs limits above zero")
        return self

    @property
    def limits(self) -> tuple[Any, ...]:
        """The two ends of the range, or every choice."""
        return self.uniform or self.log_uniform or self.choice or ()

    def quantile(self, share: float) -> Any:
        """Return the value that a uniform draw from [0, 1) stands for."""
        if self.choice:
            return self.choice[int(share * len(self.choice))]
        low, high = self.limits
        value = low + (high - low) * share if self.uniform else low * (high / low) ** share
        # Rounding hides the last bits of a power, which differ between machines and would change the key.
        return min(max(float(f"{value:.9g}"), low), high)


class Form(Settings):
    """One way in which some faults show themselves, as ranges that belong together."""

    faults: Annotated[tuple[Fault, ...], Field(min_length=1)] | None = None  # None stands for all
    ranges: dict[str, Range] = Field(default_factory=dict)


class Sweep(Settings):
    """`samples` simulations for each fault and each point of `grid`, with `ranges` drawn anew for each.

    A point depends on its own settings and its sample's number alone, so a sweep that grows keeps its points.
    The samples of a fault take its `forms` in turn. These draw only what `grid` and `ranges` leave open.
    """

    base: Simulation = Field(default_factory=Simulation)
    faults: Annotated[tuple[Fault, ...], Field(min_length=1)] | None = None
    grid: dict[str, Values] = Field(default_factory=dict)
    samples: int = Field(default=1, ge=1)
    ranges: dict[str, Range] = Field(default_factory=dict)
    forms: dict[str, Form] = Field(default_factory=dict)
    seed: int = Field(default=0, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _with_unknowns(cls, given: Any) -> Any:
        return with_unknowns(given)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        count = len(self.faults or [None]) * math.prod(map(len, self.grid.values())) * self.samples
        if count > MAX_POINTS:
            raise ValueError(f"faults × grid × samples gives {count:,} points; the limit is {MAX_POINTS:,}")
        if self.faults and len(self.base.defects) > 1:
            raise ValueError("with faults, base.defects may hold one defect at most: the pattern for each")
        for name in self.grid.keys() & self.ranges.keys():
            raise ValueError(f"{name} is in both grid and ranges")
        drawn = (name for fault in self.faults or [None] for form in self._forms_of(fault) for name in form)
        for name in (*self.grid, *drawn):
            if self.faults and (name.split(".")[0] == "defects" or name == "defect.location"):
                raise ValueError(f"{name} cannot be swept with faults, which place one defect; use defect.*")
            if name.split(".")[0] == "defect" and not self.faults and len(self.base.defects) != 1:
                raise ValueError(f"{name} needs faults, or exactly one defect in base.defects")
        return self

    def points(self) -> list[Simulation]:
        """Return every simulation of the sweep, once, each with a seed of its own."""
        points = []
        for anchor, settings, forms in self._grid_points():
            for sample, ranges in zip(range(self.samples), itertools.cycle(forms)):
                drawn = {
                    name: spread.quantile(_bits(self.seed, anchor, sample, name) / 2**52)
                    for name, spread in ranges.items()
                }
                seed = _bits(self.seed, anchor, sample, repr(sorted(drawn.items())))
                points.append(changed(settings, drawn | {"seed": seed}, "ranges"))
        return points

    def _grid_points(self) -> Iterator[tuple[str, dict[str, Any], list[dict[str, Range]]]]:
        """The key and settings of each distinct grid point, and the ranges of each of its forms."""
        seen = set()
        for fault in self.faults or [None]:
            base = self._base_for(fault)
            grid = _applicable(self.grid, fault)
            forms = [_applicable(ranges, fault) for ranges in self._forms_of(fault)]
            for index, values in enumerate(itertools.product(*grid.values())):
                point = changed(base, dict(zip(grid, values, strict=True)), "grid")
                key, settings = point.key, point.model_dump()
                if index == 0:
                    for ranges in forms:
                        _check_limits(settings, ranges)
                if key not in seen:
                    seen.add(key)
                    yield key, settings, forms

    def _forms_of(self, fault: Fault | None) -> list[dict[str, Range]]:
        """All the ranges of each form that applies to a fault, or of the first form if none does."""
        forms = [*self.forms.values()] or [Form()]
        own = [form for form in forms if form.faults is None or fault in form.faults] or forms[:1]
        return [left_open(form.ranges, (*self.grid, *self.ranges)) | self.ranges for form in own]

    def _base_for(self, fault: Fault | None) -> dict[str, Any]:
        base = self.base.model_dump()
        if fault is not None:
            pattern = (self.base.defects or [Defect()])[0].model_dump()
            base["defects"] = [] if fault == "healthy" else [pattern | {"location": fault}]
        return base


def _applicable(named: dict[str, Any], fault: Fault | None) -> dict[str, Any]:
    return {
        name: item for name, item in named.items() if fault != "healthy" or name.split(".")[0] != "defect"
    }


def _check_limits(settings: dict[str, Any], ranges: dict[str, Range]) -> None:
    """Refuse an impossible limit now, and not only when a later sample comes near it."""
    medians = {name: spread.quantile(0.5) for name, spread in ranges.items()}
    for name, spread in ranges.items():
        for limit in spread.limits:
            changed(settings, medians | {name: limit}, "ranges")


def _bits(*parts: object) -> int:
    """A random number of 52 bits, which a float holds exactly."""
    return int(digest(*parts)[:13], 16)
