"""What is known about a recording, real or simulated, and how a study picks recordings."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache
from typing import Any, Self

from pydantic import ConfigDict, Field, field_validator

from bearingtwin.bearings import FAULTS, Bearing
from bearingtwin.errors import BearingtwinError
from bearingtwin.schema import Settings, Several, unknown
from bearingtwin.seeding import digest

HEALTHY = "healthy"
STATES = (HEALTHY, *FAULTS)  # that can be simulated
_AXES = ("fault_size", "load", "rpm")  # a selection's own keys
_NAMED = ("channel", "bearing_id", "series")  # what `where` finds beside the sheet's own columns


@dataclass(frozen=True)
class Recording:
    """One signal of a rig, with one or several channels: a row of a sheet or catalogue, or a simulation."""

    rig: str
    name: str  # unique within the rig, and safe in a file name
    label: str | None  # several faults are joined by +, as in inner+outer
    rpm: float  # the nominal or mean speed
    bearing: Bearing | None
    fault_size: str | None = None
    load: float | None = None
    clock_position: int | None = None
    series: str | None = None  # shared by files that are consecutive pieces of one recording
    simulated: bool = False
    bearing_id: str | None = None  # names the physical bearing
    channel: str | None = None  # one or several, as the sheet names them
    rpm_range: tuple[float, float] | None = None  # at the start and the end, where the speed changes steadily
    raw: str | None = None  # the SHA-256 of its raw file, or of one that was recorded at the same instants
    # Jobs run again when their arguments' text changes, and editing a note must not train anything again.
    time: datetime | None = field(default=None, repr=False, compare=False)
    attributes: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)

    @property
    def id(self) -> str:
        """The rig and the name, such as `cwru/105`, which no other recording has."""
        return f"{self.rig}/{self.name}"

    @property
    def instants(self) -> str:
        """A key that recordings share if they hold the same instants, whatever their rig, path or channel."""
        return self.raw or (self.name if self.simulated else self.id)

    @property
    def lane(self) -> tuple[str, ...]:
        """A key that the pieces of one channel of a series share. Any other recording has its own."""
        return (self.rig, self.series, (self.channel or "").casefold()) if self.series else (self.id,)

    @property
    def faults(self) -> tuple[str, ...]:
        """Each fault that the label names. A healthy or unlabelled recording has none."""
        return () if self.label in (None, HEALTHY) else tuple(str(self.label).split("+"))

    def geometry(self) -> Bearing:
        """Return the bearing, for a use that cannot do without it."""
        if self.bearing is None:
            raise BearingtwinError(
                f"this study needs the bearing of the rig {self.rig}, and that of {self.name} is not known. "
                "Leave the recording out or, in its row of the sheet, "
                "fill in balls, ball_diameter_mm and pitch_diameter_mm"
            )
        return self.bearing

    def cells(self) -> dict[str, str]:
        """Return all that a selection's `where` can ask for, by the `column_key` of each title."""
        named = {name: value for name in _NAMED if (value := getattr(self, name))}
        return {column_key(title): text for title, text in {**self.attributes, **named}.items()}


class Selection(Settings):
    """The recordings of one rig that have any of the listed values. An empty list accepts every value.

    `where` does the same for `channel`, `bearing_id`, `series` and the sheet's own columns. So does `among`,
    but its values stay together as one condition.
    """

    model_config = ConfigDict(coerce_numbers_to_str=True)  # a rig may be called 2

    rig: str
    fault_size: Several[str] = ()
    load: Several[float] = ()
    rpm: Several[float] = ()
    clock_position: Several[int] = (6,)
    where: dict[str, Several[str]] = Field(default_factory=dict)
    among: dict[str, Several[str]] = Field(default_factory=dict)

    @field_validator("where", "among", mode="before")
    @classmethod
    def _as_typed(cls, given: Any) -> Any:
        """YAML reads `yes` and 2024-05-01 as other things than text."""
        if not isinstance(given, dict):
            return given
        lists = {title: each if isinstance(each, list | tuple) else [each] for title, each in given.items()}
        return {title: [str(value) for value in values] for title, values in lists.items()}

    @property
    def name(self) -> str:
        """Such as `cwru_0.007in_load1`."""
        parts = [
            self.rig,
            *(_plain(size) for size in self.fault_size),
            *(f"load{load:g}" for load in self.load),
            *(f"{rpm:g}rpm" for rpm in self.rpm),
            *(f"at{hour}" for hour in self.clock_position if self.clock_position != (6,)),
            *(
                f"{column_key(title)}-{_plain(each)}"
                for title, values in self.where.items()
                for each in values
            ),
            *(f"{column_key(title)}-{_together(values)}" for title, values in self.among.items()),
        ]
        return "_".join(parts)

    def conditions(self) -> Iterator[Self]:
        """Yield one selection for each combination of the listed values, with speed varying fastest."""
        lists = [*self.where.values(), *(getattr(self, axis) for axis in _AXES)]
        choices: list[list[tuple[Any, ...]]] = [[(value,) for value in each] or [()] for each in lists]
        for values in itertools.product(*choices):
            axes = dict(zip(_AXES, values[len(self.where) :], strict=True))
            yield self.model_copy(update={**axes, "where": dict(zip(self.where, values, strict=False))})

    def pick(
        self, recordings: Iterable[Recording], classes: Sequence[str], tested: bool = False
    ) -> tuple[Recording, ...]:
        """Return the matching recordings, which must cover every class. A healthy one matches any fault size.

        Those that are to be `tested` may be unlabelled, and need not cover the classes if any is. A class
        such as `inner 0.007 in` names a fault and its size, and its recordings get it as their label.
        """
        sized = {_plain(label): label for label in classes}
        recordings = [
            replace(each, label=label)
            if each.fault_size and (label := sized.get(_plain(f"{each.label} {each.fault_size}")))
            else each
            for each in recordings
        ]
        chosen = [each for each in recordings if each.label in classes or (tested and each.label is None)]
        chosen = self._where(chosen)
        for axis in (*_AXES, "clock_position"):
            values = [_plain(getattr(recording, axis)) for recording in chosen]
            wanted = {_plain(value): value for value in getattr(self, axis)}
            if wanted and (any(values) or axis in _AXES):
                self._refuse_absent(axis, wanted, set(values))
                chosen = [
                    each for each, value in zip(chosen, values, strict=True) if value in {*wanted, None}
                ]
        labels = {recording.label for recording in chosen}
        if None not in labels and (missing := [label for label in classes if label not in labels]):
            raise BearingtwinError(f"{self.name} has no recording of the class {missing[0]}")
        return tuple(chosen)

    def _where(self, recordings: list[Recording]) -> list[Recording]:
        """An empty cell matches nothing. But a column that no healthy recording fills applies to faults."""
        cells = {recording: recording.cells() for recording in recordings} if self.where or self.among else {}
        for title, listed in (*self.where.items(), *self.among.items()):
            values = {each: _meant(own.get(column_key(title))) for each, own in cells.items()}
            if not any(values.values()):
                titles = [
                    *dict.fromkeys(name.casefold() for each in cells for name in each.attributes),
                    *_NAMED,
                ]
                others = [name for name in titles if column_key(name) != column_key(title)]
                raise BearingtwinError(f"rig {self.rig}: where: {unknown('or empty column', title, others)}")
            if wanted := {_meant(value): value for value in listed}:
                self._refuse_absent(title, wanted, set(values.values()))
                spared = not any(value for each, value in values.items() if each.label == HEALTHY)
                recordings = [r for r in recordings if values[r] in wanted or (spared and r.label == HEALTHY)]
        return recordings

    def _refuse_absent(self, key: str, wanted: Mapping[Any, object], present: set[Any]) -> None:
        if absent := sorted(wanted.keys() - present):
            raise BearingtwinError(
                f"rig {self.rig} has no recording with {key} {wanted[absent[0]]}; "
                f"it has {', '.join(sorted(present - {None})[:12]) or 'none'}"
            )


@lru_cache(4096)
def column_key(title: str) -> str:
    """Return a spelling in which titles are equal, whatever their case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", title.casefold())


def _together(values: Sequence[str]) -> str:
    plain = [*map(_plain, values)]
    return "+".join(plain) if len(plain) <= 3 else f"{len(plain)}-{digest(plain)[:4]}"


def _plain(value: Any) -> Any:
    """A spelling in which equal values are equal, whatever their spaces, case or decimal mark."""
    if isinstance(value, str):
        return "".join(value.lower().replace(",", ".").split())
    return None if value is None else f"{value:g}"


def _meant(cell: str | None) -> str | None:
    """The same for a cell of any kind: 2.50 is 2.5, and YAML's true is a sheet's yes."""
    if cell is None:
        return None
    plain = re.sub(r"^(-?\d+\.\d*?)0*$", lambda number: number[1].rstrip("."), _plain(cell))
    return {"true": "yes", "on": "yes", "false": "no", "off": "no"}.get(plain, plain)
