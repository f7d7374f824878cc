"""The options that name a bearing, shared by every command that needs one."""

import argparse
from typing import TYPE_CHECKING

from bearingtwin.errors import BearingtwinError

if TYPE_CHECKING:
    from bearingtwin.bearings import Bearing

REQUIRED = ("--balls", "--ball-diameter", "--pitch-diameter")


def add_bearing_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("bearing", "give a catalogue number, or the dimensions")
    group.add_argument("--bearing", metavar="NUMBER", help="a catalogue number, such as 6205")
    group.add_argument("--balls", type=int, metavar="N", help="the number of rolling elements")
    group.add_argument("--ball-diameter", type=float, metavar="MM")
    group.add_argument("--pitch-diameter", type=float, metavar="MM", help="of the circle of ball centres")
    group.add_argument("--contact-angle", type=float, metavar="DEG", help="default: 0")


def chosen_bearing(arguments: argparse.Namespace) -> "Bearing":
    from bearingtwin.bearings import Bearing

    options = {
        "--balls": ("balls", arguments.balls),
        "--ball-diameter": ("ball_diameter_mm", arguments.ball_diameter),
        "--pitch-diameter": ("pitch_diameter_mm", arguments.pitch_diameter),
        "--contact-angle": ("contact_angle_deg", arguments.contact_angle),
    }
    given = {option: setting for option, setting in options.items() if setting[1] is not None}
    if arguments.bearing is not None:
        if given:
            raise BearingtwinError(f"--bearing fixes the dimensions, so it cannot go with {', '.join(given)}")
        return Bearing.checked(arguments.bearing)
    if missing := [option for option in REQUIRED if option not in given]:
        raise BearingtwinError(f"name the bearing with --bearing, or give its {', '.join(missing)}")
    return Bearing.checked(dict(given.values()))
