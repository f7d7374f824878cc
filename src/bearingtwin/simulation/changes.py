"""Changes to a simulation's settings, given by dotted names such as `dynamics.resonance_hz`."""

from typing import Any

from bearingtwin.errors import BearingtwinError
from bearingtwin.schema import unknown
from bearingtwin.simulation.parameters import Bench, Simulation


def changed(settings: dict[str, Any], changes: dict[str, Any], origin: str) -> Simulation:
    """Apply `changes` to a dumped simulation; errors start with `origin`. `defect` means `defects.0`."""
    for name in sorted(changes):  # A whole group comes before the settings within it.
        path = name.split(".")
        if path[0] == "defect":
            path[:1] = ["defects", "0"]
        if path[0] == "bench" and len(path) > 1 and settings["bench"] is None:
            settings = settings | {"bench": Bench().model_dump()}
        try:
            settings = _replaced(settings, path, changes[name])
        except LookupError as error:
            raise BearingtwinError(f"{origin}: {name}: {error.args[0]}") from None
    return Simulation.checked(settings, origin)


def _replaced(group: Any, path: list[str], value: Any) -> Any:
    """A copy of nested settings with one value replaced. Validation refuses a last name that is unknown."""
    if not path:
        return value
    name, *rest = path
    if isinstance(group, dict):
        if rest and name not in group:
            raise LookupError(unknown("group of settings", name, [*group]))
        return group | {name: _replaced(group.get(name), rest, value)}
    if not isinstance(group, list | tuple):
        raise LookupError(f"{group!r:.40} is a single value, with no setting {name!r}")
    if name not in map(str, range(len(group))):
        raise LookupError(f"there is no defect {name}: the bearing has {len(group)}, counted from 0")
    return [_replaced(item, rest, value) if str(at) == name else item for at, item in enumerate(group)]
