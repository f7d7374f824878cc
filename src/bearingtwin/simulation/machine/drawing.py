"""Random machines, drawn by seed from stated ranges."""

from collections.abc import Mapping
from typing import Any

from numpy.random import Generator

from bearingtwin.seeding import stream
from bearingtwin.simulation.machine.settings import Machine
from bearingtwin.simulation.ranges import Part, Ranges, machine_ranges
from bearingtwin.simulation.sweep import Range


def draw_machine(seed: int, parts: Mapping[str, Part]) -> Machine:
    """Return a machine with every setting drawn. Changing one part's ranges leaves the other parts alone.

    Args:
        seed: Equal seeds give equal machines.
        parts: For each part of `Machine`, the share of machines that have it, and its settings' ranges.
            `simulation.ranges.machine_ranges` gives the usual ones.
    """
    settings: dict[str, Any] = {"mains_hz": float(stream(seed, "draw", "mains").choice([50, 60]))}
    for name, part in parts.items():
        random = stream(seed, "draw", name)
        if random.random() < part.share:
            settings[name] = drawn(part.ranges, random)
    return Machine.checked(settings, "the machine's ranges")


def completed(machine: Machine, seed: int, sample_rate_hz: float) -> Machine:
    """Return the machine that a simulation with this seed and rate has, with its `random` parts drawn."""
    if machine.random is None:
        return machine
    given = {name: part for name, part in machine if part is not None and name != "random"}
    return draw_machine(seed, machine_ranges(machine.random, sample_rate_hz)).model_copy(update=given)


def drawn(ranges: Ranges, random: Generator) -> dict[str, Any]:
    """Return one value from each of `ranges`."""
    return {name: Range.checked(spread, name).quantile(random.random()) for name, spread in ranges.items()}
