"""`unknowns: true` among a sweep's ranges, which draws what the sweep leaves open as every twin does."""

from collections.abc import Iterator, Mapping
from typing import Any

from bearingtwin.simulation.parameters import Simulation
from bearingtwin.simulation.ranges import sweep_ranges

KEY = "unknowns"


def with_unknowns(sweep: Any) -> Any:
    """Return a sweep's unchecked settings, with `ranges.unknowns` replaced by what it stands for.

    A setting that the sweep names in `base`, `grid` or `ranges` is left to it, and a range of None draws
    nothing. Malformed settings pass unchanged, for the sweep to report.
    """
    if not (isinstance(sweep, Mapping) and isinstance(own := sweep.get("ranges"), Mapping) and KEY in own):
        return sweep
    base, grid = sweep.get("base", {}), sweep.get("grid", {})
    if not (isinstance(own[KEY], bool) and isinstance(base, Mapping) and isinstance(grid, Mapping)):
        return sweep
    named = [f"{name}." for name in (*own, *grid, *_names(base))]
    if not sweep.get("faults"):  # No defect is placed, so none has a position to draw.
        named.append("defect.")
    rate_hz = base.get("sample_rate_hz")
    if not isinstance(rate_hz, int | float):
        rate_hz = Simulation.model_fields["sample_rate_hz"].default
    shared = {
        name: spread
        for name, spread in sweep_ranges(rate_hz).items()
        if own[KEY] and not f"{name}.".startswith(tuple(named))
    }
    kept = {name: spread for name, spread in own.items() if name != KEY and spread is not None}
    return {**sweep, "ranges": shared | kept}


def _names(base: Mapping[str, Any]) -> Iterator[str]:
    """The dotted name of each setting that `base` gives. Any `machine` there is the whole machine."""
    for name, value in base.items():
        if name == "defects" and isinstance(value, list | tuple):
            name, value = "defect", value[0] if value else {}
        if isinstance(value, Mapping) and name in ("defect", "dynamics", "slip", "measurement"):
            yield from (f"{name}.{inner}" for inner in value)
        else:
            yield name
