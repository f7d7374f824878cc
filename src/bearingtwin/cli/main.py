"""Entry point of the `bearingtwin` command."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from bearingtwin.errors import BearingtwinError

# Each names a module here with `configure(parser)` and `execute(arguments) -> int`.
COMMANDS = ("run", "init", "inspect", "simulate", "diagnose", "trend", "predict", "compare", "gui")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command that `argv` names, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # the locale's encoding may lack a letter of the user's
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    parser = argparse.ArgumentParser(
        prog="bearingtwin", description="Diagnose rolling-bearing faults when labelled fault data is scarce."
    )
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        command = import_module(f"bearingtwin.cli.{name}")
        subparser = subparsers.add_parser(
            name, help=command.__doc__, description=command.__doc__, allow_abbrev=False
        )
        subparser.set_defaults(execute=command.execute)
        command.configure(subparser)
    arguments, others = parser.parse_known_args(argv)
    if others and "others" not in arguments:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    arguments.others = others
    try:
        return int(arguments.execute(arguments))
    except (BearingtwinError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
