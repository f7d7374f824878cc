"""What is known about a recording, real or simulated, and how a study picks recordings."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from pydantic import ConfigDict

from bearingtwin.bearings import FAULTS, Bearing
from bearingtwin.errors import BearingtwinError
from bearingtwin.schema import Settings, Several

HEALTHY = "healthy"
STATES = (HEALTHY, *FAULTS)  # that can be simulated


@dataclass(frozen=True)
class Recording:
    rig: str
    name: str  # unique within the rig, and safe in a file name
    label: str | None
    rpm: float
    bearing: Bearing | None
    fault_size: str | None = None
    load: float | None = None
    clock_position: int | None = None
    series: str | None = None  # shared by files that are consecutive pieces of one recording
    simulated: bool = False
    bearing_id: str | None = None  # names the physical bearing

    @property
    def id(self) -> str:
        return f"{self.rig}/{self.name}"

    def geometry(self) -> Bearing:
        """The bearing, for a use that cannot do without it."""
        if self.bearing is None:
            raise BearingtwinError(
                f"this study needs the bearing of the rig {self.rig}. In each of its rows of the sheet, "
                "fill in bearing, or balls, ball_diameter_mm and pitch_diameter_mm"
            )
        return self.bearing


_AXES = ("fault_size", "load", "rpm")


class Selection(Settings):
    """The recordings of one rig that have any of the listed values. An empty list accepts every value."""

    model_config = ConfigDict(coerce_numbers_to_str=True)  # a rig may be called 2

    rig: str
    fault_size: Several[str] = ()
    load: Several[float] = ()
    rpm: Several[float] = ()
    clock_position: Several[int] = (6,)

    @property
    def name(self) -> str:
        """Such as `cwru_0.007in_load1`."""
        parts = [
            self.rig,
            *(_plain(size) for size in self.fault_size),
            *(f"load{load:g}" for load in self.load),
            *(f"{rpm:g}rpm" for rpm in self.rpm),
            *(f"at{hour}" for hour in self.clock_position if self.clock_position != (6,)),
        ]
        return "_".join(parts)

    def conditions(self) -> Iterator[Self]:
        """One selection for each combination of the listed values, with speed varying fastest."""
        axes = [[(value,) for value in getattr(self, axis)] or [()] for axis in _AXES]
        for values in itertools.product(*axes):
            yield self.model_copy(update=dict(zip(_AXES, values, strict=True)))

    def pick(
        self, recordings: Iterable[Recording], classes: Sequence[str], tested: bool = False
    ) -> tuple[Recording, ...]:
        """The matching recordings, which must cover every class. A healthy bearing matches any fault size.

        Those that are to be `tested` may be unlabelled, and need not cover the classes if any is.
        """
        chosen = [each for each in recordings if each.label in classes or (tested and each.label is None)]
        for axis in (*_AXES, "clock_position"):
            wanted = {_plain(value): value for value in getattr(self, axis)}
            present = {
                _plain(value) for recording in chosen if (value := getattr(recording, axis)) is not None
            }
            if wanted and (present or axis in _AXES) and (absent := sorted(wanted.keys() - present)):
                raise BearingtwinError(
                    f"rig {self.rig} has no recording with {axis} {wanted[absent[0]]}; "
                    f"it has {', '.join(sorted(present)[:12]) or 'none'}"
                )
            chosen = [r for r in chosen if not wanted or _plain(getattr(r, axis)) in {*wanted, None}]
        labels = {recording.label for recording in chosen}
        if None not in labels and (missing := [label for label in classes if label not in labels]):
            raise BearingtwinError(f"{self.name} has no recording of the class {missing[0]}")
        return tuple(chosen)


def _plain(value: Any) -> Any:
    """A spelling in which equal values are equal, whatever their spaces, case or decimal mark."""
    if isinstance(value, str):
        return "".join(value.lower().replace(",", ".").split())
    return None if value is None else f"{value:g}"
