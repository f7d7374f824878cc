"""From the test bench's fields to a simulation. A field's name is its setting's dotted name."""

from typing import Any

from pydantic import BaseModel, Field

from bearingtwin.gui import limits
from bearingtwin.gui.entries import EMPTY, Entries
from bearingtwin.gui.fields import field_of
from bearingtwin.simulation.parameters import Simulation

_COMMANDS = ("rpm", "load_n")  # each is a number, or a ramp that starts at that number


class _Limits(BaseModel):
    seconds: float = Field(default=0, le=limits.SECONDS)
    sample_rate_hz: float = Field(default=0, le=limits.RATE_HZ)
    defects: list[Any] = Field(default=[], max_length=limits.DEFECTS)


def simulation_of(entries: Entries, **fixed: Any) -> Simulation:
    """Return the form's simulation, in which `fixed` settings take the place of their fields.

    Raises:
        RefusedError: with every field that is empty, out of range or at odds with another.
    """
    settings: dict[str, Any] = {}
    ramps: dict[str, dict[str, str]] = {}
    for name in entries.typed:
        group, _, last = name.rpartition(".")
        if not (field := field_of(name)) or name.split(".")[0] in {*fixed, "bearing"}:
            continue
        read = entries.text if field.choices else entries.number
        if (value := read(name, "" if field.optional else EMPTY)) is None:
            _group(settings, "" if field.optional or group in _COMMANDS else group)
        else:
            (ramps.setdefault(group, {}) if group in _COMMANDS else _group(settings, group))[last] = value
    for name, ramp in ramps.items():
        if "end" in ramp and entries.checked(Simulation, {name: ramp["end"]}, f"{name}.end"):
            settings[name] = ramp | {"start": settings.get(name, ramp["end"])}
    for name in settings.keys() & {"defects", "modes"}:
        settings[name] = [*settings[name].values()]
    if (sensor := entries.text("sensor")) not in (None, "own"):
        _group(settings, "machine")["sensor"] = sensor
    if "bearing" not in fixed and (bearing := entries.text("catalogue") or entries.bearing()):
        settings["bearing"] = bearing
    entries.checked(_Limits, settings)
    simulation = entries.checked(Simulation, settings | fixed)
    entries.problems = {name.removesuffix(".start"): text for name, text in entries.problems.items()}
    entries.settle()
    assert simulation
    return simulation


def _group(settings: dict[str, Any], dotted_name: str) -> dict[str, Any]:
    """The group of that name, which is added if it is not there yet."""
    for name in filter(None, dotted_name.split(".")):
        settings = settings.setdefault(name, {})
    return settings
