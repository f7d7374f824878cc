"""What puts a point's files in order: the times in their names, or else the names themselves."""

import re


def natural_key(name: str) -> tuple[list[str | int], str]:
    """Return a key that sorts names as people do, with `run2` before `run10`."""
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], name
