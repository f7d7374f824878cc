"""Whether two folders of results agree, and what differs in how they were made."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from bearingtwin.errors import BearingtwinError
from bearingtwin.reporting.provenance import NAME, read_provenance
from bearingtwin.tables.results import PREDICTIONS, RUN

ABSENT = "(none)"
SKIPPED = ("made.date", "rerun.")  # the first always differs, and the second repeats the settings


@dataclass(frozen=True)
class Comparison:
    """How the runs of one study at one scale differ between two folders."""

    name: str
    only_first: int  # runs
    only_second: int
    same: int  # runs in which every window got the same prediction
    different: int
    changes: dict[str, tuple[Any, Any]]  # settings, inputs, code and software

    @property
    def agrees(self) -> bool:
        """Whether both have the same runs, with the same predictions."""
        return not (self.only_first or self.only_second or self.different)


def compare(first: Path, second: Path) -> list[Comparison]:
    """Compare each study that either folder holds.

    A folder may be a work folder, its results/, a study's folder in that, or one scale of a study.
    """
    left, right = _studies(first), _studies(second)
    if len(left) == len(right) == 1 and left.keys() != right.keys():
        return [_compare(f"{next(iter(left))} and {next(iter(right))}", *left.values(), *right.values())]
    return [_compare(name, left.get(name), right.get(name)) for name in sorted(left | right)]


def _studies(folder: Path) -> dict[str, Path]:
    for pattern in ("results/*/*/", "*/*/", "*/", ""):
        if found := [path.parent for path in folder.resolve().glob(pattern + NAME)]:
            return {f"{path.parent.name}/{path.name}": path for path in found}
    raise BearingtwinError(f"{folder} holds no finished study")


def _compare(name: str, first: Path | None, second: Path | None) -> Comparison:
    left, right = (_predictions(folder) if folder else {} for folder in (first, second))
    shared = left.keys() & right.keys()
    same = sum(left[run].equals(right[run]) for run in shared)
    changes = {}
    if first and second:
        before, after = (dict(_leaves(read_provenance(folder / NAME))) for folder in (first, second))
        pairs = {key: (before.get(key, ABSENT), after.get(key, ABSENT)) for key in before | after}
        changes = {
            key: pair for key, pair in pairs.items() if pair[0] != pair[1] and not key.startswith(SKIPPED)
        }
    return Comparison(
        name, len(left) - len(shared), len(right) - len(shared), same, len(shared) - same, changes
    )


def _predictions(folder: Path) -> dict[tuple[Any, ...], pa.Table]:
    """The rows of each run, which lie together."""
    path = folder / "predictions.parquet"
    keys = [*RUN, *({"setup"} & set(pq.read_schema(path).names))]
    table = PREDICTIONS.read(path, [*keys, "recording", "start", "label", "predicted"])
    changed = [pc.not_equal(table[name][1:], table[name][:-1]).to_numpy() for name in keys]
    edges = [0, *np.flatnonzero(np.any(changed, axis=0)) + 1, len(table)]
    return {
        tuple(table[name][start].as_py() for name in keys): table[start:stop]
        for start, stop in pairwise(edges)
    }


def _leaves(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        value = dict(enumerate(value))
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _leaves(item, f"{key}.{name}" if key else name)
    else:
        yield key, value
