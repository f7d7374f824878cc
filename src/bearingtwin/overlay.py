"""How one layer of settings lies over another."""

from collections.abc import Mapping
from typing import Any

# A preset may remove an entry of these that the user's settings have removed already.
OPTIONAL_ENTRIES = ("cases", "samples_per_class")
# An entry of this is one distribution, which cannot be merged with another.
WHOLE_ENTRIES = "ranges"


def overlay(under: Mapping[str, Any], over: Mapping[str, Any], section: str = "") -> dict[str, Any]:
    """Return the settings `under` with those of `over` laid on them.

    Mappings merge, `null` removes a key, and anything else replaces, as does a whole range of a sweep.
    `section` is the key under which both mappings stand.
    """
    merged = dict(under)
    for key, value in over.items():
        if value is None and (key in under or section in OPTIONAL_ENTRIES):
            merged.pop(key, None)
        elif isinstance(value, Mapping) and isinstance(under.get(key), Mapping) and section != WHOLE_ENTRIES:
            merged[key] = overlay(under[key], value, key)
        else:
            merged[key] = value
    return merged
