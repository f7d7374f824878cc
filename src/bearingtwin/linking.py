"""Groups of things that are linked, directly or through others."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def linked(pairs: Iterable[tuple[T, T]]) -> dict[T, T]:
    """Map each member of the pairs to one member of its group, which stands for the whole group.

    SciPy's `DisjointSet` does the same, but takes longer to import than a whole study takes to plan.
    """
    parents: dict[T, T] = {}

    def root(member: T) -> T:
        while (parent := parents.setdefault(member, member)) != member:
            parents[member] = parents[parent]
            member = parent
        return member

    for first, second in pairs:
        parents[root(second)] = root(first)
    return {member: root(member) for member in list(parents)}
