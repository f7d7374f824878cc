"""Hashes of settings, and random streams that depend on a seed and a purpose alone."""

import hashlib
import json
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from numpy.random import Generator


def digest(*parts: object) -> str:
    """Return sixteen hex digits that identify JSON-like values, on every machine alike."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def stream(seed: int, *purpose: object) -> "Generator":
    """Return a random generator for a seed and a purpose, so that draws for one never shift another's."""
    from numpy.random import default_rng  # here, so that the command line starts without numpy

    return default_rng(int(digest(seed, *purpose), 16))
