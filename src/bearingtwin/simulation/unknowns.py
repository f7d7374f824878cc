"""`unknowns: true` among a sweep's ranges, which draws what the sweep leaves open as every twin does."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from bearingtwin.simulation.parameters import Simulation
from bearingtwin.simulation.ranges import sweep_ranges

KEY = "unknowns"
_GROUPS = ("defect", "dynamics", "slip", "measurement", "rotor", "surfaces")  # whose settings count singly


def with_unknowns(sweep: Any) -> Any:
    """Return a sweep's unchecked settings, with `ranges.unknowns` replaced by what it stands for.

    A setting that the sweep names in `base`, `grid` or `ranges` is left to it, and a range of None draws
    nothing. Its `forms` yield to the same names, and narrow the shared ranges. Malformed settings pass
    unchanged, for the sweep to report.
    """
    if not (isinstance(sweep, Mapping) and isinstance(own := sweep.get("ranges"), Mapping) and KEY in own):
        return sweep
    base, grid = sweep.get("base", {}), sweep.get("grid", {})
    if not (isinstance(own[KEY], bool) and isinstance(base, Mapping) and isinstance(grid, Mapping)):
        return sweep
    named = [*own, *grid, *_names(base)]
    if not sweep.get("faults"):  # No defect is placed, so none has a position to draw.
        named.append("defect")
    rate_hz = base.get("sample_rate_hz")
    if not isinstance(rate_hz, int | float):
        rate_hz = Simulation.model_fields["sample_rate_hz"].default
    shared = sweep_ranges(rate_hz) if own[KEY] else {}
    kept = {name: spread for name, spread in own.items() if name != KEY and spread is not None}
    if not (isinstance(forms := sweep.get("forms"), Mapping) and forms):
        return {**sweep, "ranges": left_open(shared, named) | kept}

    def completed(form: Any) -> Any:
        if not (isinstance(form, Mapping) and isinstance(ranges := form.get("ranges", {}), Mapping)):
            return form
        drawn = left_open(left_open(shared, ranges) | dict(ranges), named)
        return {**form, "ranges": {name: spread for name, spread in drawn.items() if spread is not None}}

    return {**sweep, "ranges": kept, "forms": {name: completed(form) for name, form in forms.items()}}


def left_open(ranges: Mapping[str, Any], named: Iterable[str]) -> dict[str, Any]:
    """Return the ranges of the settings that are not `named`, and lie in no group that is."""
    taken = tuple(f"{name}." for name in named)
    return {name: spread for name, spread in ranges.items() if not f"{name}.".startswith(taken)}


def _names(base: Mapping[str, Any]) -> Iterator[str]:
    """The dotted name of each setting that `base` gives. Any `machine` there is the whole machine."""
    for name, value in base.items():
        if name == "defects" and isinstance(value, list | tuple):
            name, value = "defect", value[0] if value else {}
        if isinstance(value, Mapping) and name in _GROUPS:
            yield from (f"{name}.{inner}" for inner in value)
        else:
            yield name
