"""Changes to a simulation's settings, given by dotted names such as `dynamics.resonance_hz`."""

from typing import Any

from bearingtwin.errors import BearingtwinError
from bearingtwin.schema import unknown
from bearingtwin.simulation.parameters import Simulation


def changed(settings: dict[str, Any], changes: dict[str, Any], origin: str) -> Simulation:
    """Apply `changes` to a dumped simulation; errors start with `origin`. `defect` means `defects.0`."""
    for name in sorted(changes):  # A whole group comes before the settings within it.
        path = name.split(".")
        if path[0] == "defect":
            path[:1] = ["defects", "0"]
        if len(path) > 1 and path[0] not in settings:
            raise BearingtwinError(f"{origin}: {name}: {unknown('group of settings', path[0], [*settings])}")
        try:
            settings = _replaced(settings, path, changes[name], "")
        except LookupError as error:
            raise BearingtwinError(f"{origin}: {name}: {error.args[0]}") from None
    return Simulation.checked(settings, origin)


def _replaced(group: Any, path: list[str], value: Any, group_name: str) -> Any:
    """A copy of nested settings with one value replaced. Validation refuses a name that is unknown.

    Naming a setting of a group that is absent, such as `bench` or `machine.gear`, adds that group.
    """
    if not path:
        return value
    name, *rest = path
    if group is None or isinstance(group, dict):
        group = group or {}
        return group | {name: _replaced(group.get(name), rest, value, name)}
    if not isinstance(group, list | tuple):
        raise LookupError(f"{group!r:.40} is a single value, with no setting {name!r}")
    if name not in map(str, range(len(group))):
        item = group_name.removesuffix("s")
        raise LookupError(f"there is no {item} {name}: `{group_name}` lists {len(group)}, counted from 0")
    return [_replaced(item, rest, value, name) if str(at) == name else item for at, item in enumerate(group)]
