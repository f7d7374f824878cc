"""Simulate one recording of a bearing on the virtual test bench."""

import argparse
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bearingtwin.cli.bearing_options import add_bearing_options, chosen_bearing
from bearingtwin.errors import BearingtwinError

if TYPE_CHECKING:
    from bearingtwin.simulation.parameters import Simulation

# The option that gives each setting, so that a message can name what the user typed.
OPTIONS = {"rpm": "--rpm", "load_n": "--load", "seconds": "--seconds", "sample_rate_hz": "--rate"}
OPTIONS |= {"seed": "--seed", "width_mm": "--width"}


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    add_bearing_options(parser)
    parser.add_argument("--rpm", type=float, required=True, metavar="N", help="the shaft's speed in r/min")
    parser.add_argument(
        "--fault",
        choices=("healthy", "inner", "outer", "ball", "cage"),
        action="append",
        required=True,
        help="the part that has a defect; repeat the option for several defects",
    )
    parser.add_argument("--output", type=Path, required=True, metavar="FILE", help="a .parquet or .csv file")
    parser.add_argument("--force", action="store_true", help="replace a file that bearingtwin did not write")
    parser.add_argument("--seconds", type=float, metavar="S", help="the length in seconds (default: 2)")
    parser.add_argument("--rate", type=float, metavar="HZ", help="the sample rate (default: 12000)")
    parser.add_argument("--load", type=float, metavar="N", help="the radial load in newtons (default: 1000)")
    parser.add_argument("--width", type=float, metavar="MM", help="the width of each defect (default: 0.36)")
    parser.add_argument(
        "--seed", type=int, metavar="N", help="the random seed of slip and noise (default: 0)"
    )
    parser.add_argument("--bench", action="store_true", help="also simulate the drive and the loading system")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="any other setting, such as dynamics.resonance_hz=4000 or defect.shape=half_sine",
    )
    parser.add_argument(
        "--omc", metavar="PROGRAM", help="your own OpenModelica compiler (default: install one)"
    )


def execute(arguments: argparse.Namespace) -> int:
    """Simulate into the output file, and return the exit status."""
    simulation = _simulation(arguments)

    from bearingtwin.simulation.export import simulate_to_file

    simulate_to_file(simulation, arguments.output, arguments.omc, arguments.force)
    print(
        f"{arguments.output}: simulated, {simulation.label}, {simulation.nominal_rpm:g} r/min, "
        f"{simulation.samples} samples at {simulation.sample_rate_hz:g} Hz, acceleration in g"
    )
    return 0


def _simulation(arguments: argparse.Namespace) -> "Simulation":
    from bearingtwin.simulation.changes import changed
    from bearingtwin.simulation.parameters import Simulation

    locations = [fault for fault in arguments.fault if fault != "healthy"]
    if locations and "healthy" in arguments.fault:
        raise BearingtwinError("--fault healthy cannot go with another fault")
    settings = _given(
        bearing=chosen_bearing(arguments),
        rpm=arguments.rpm,
        load_n=arguments.load,
        defects=[_given(location=location, width_mm=arguments.width) for location in locations],
        seconds=arguments.seconds,
        sample_rate_hz=arguments.rate,
        seed=arguments.seed,
        bench={} if arguments.bench else None,
    )
    changes = dict(_assignment(text) for text in arguments.set)
    try:
        simulation = Simulation.checked(settings)
    except BearingtwinError as error:
        setting = rf"(?m)^(?:defects\.\d+\.)?({'|'.join(OPTIONS)})(?=:)"
        raise BearingtwinError(re.sub(setting, lambda name: OPTIONS[name[1]], str(error))) from None
    return changed(simulation.model_dump(), changes, "--set")


def _given(**settings: Any) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def _assignment(text: str) -> tuple[str, Any]:
    import yaml

    name, equals, value = text.partition("=")
    if not equals:
        raise BearingtwinError(f"--set: write NAME=VALUE, not {text!r:.60}")
    try:
        return name.strip(), yaml.safe_load(value)
    except (yaml.YAMLError, ValueError, RecursionError):
        raise BearingtwinError(f"--set: {name}: {value!r:.60} is not a value as YAML writes them") from None
