"""Show the channels, rate, length and level that bearingtwin reads from each file."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from bearingtwin.errors import BearingtwinError

if TYPE_CHECKING:
    from bearingtwin.data.channels import Channel

PLOTTED_SECONDS = 60
HEADERS = ("index", "channel", "rate (Hz)", "samples", "seconds", "mean", "RMS", "min", "max", "unit")


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a recording, in any format")
    parser.add_argument(
        "--channel", metavar="NAME_OR_INDEX", help="show only this channel; indices start at 0"
    )
    parser.add_argument("--rate", type=float, metavar="HZ", help="the sample rate, where a file states none")
    parser.add_argument(
        "--plot",
        type=Path,
        nargs="?",
        const=Path(),
        metavar="WHERE",
        help=f"also plot the first {PLOTTED_SECONDS} s of one channel with its spectrum and envelope "
        "spectrum, into this folder or .png file (default: the current folder)",
    )
    parser.add_argument(
        "--force", action="store_true", help="let a plot replace a file that bearingtwin did not write"
    )


def execute(arguments: argparse.Namespace) -> int:
    """Print a table for each file, and return the exit status. A bad file does not stop the others."""
    from bearingtwin.data.channels import choose, list_channels

    status, drawn = 0, list[Path]()
    for path in arguments.files:
        try:
            channels = list_channels(path)
            shown = channels if arguments.channel is None else [choose(channels, arguments.channel)]
            print(f"{path}: {channels[0].format}\n{_table(channels, shown, arguments.rate)}")
            if arguments.plot:
                drawn.append(_plot(path, arguments, drawn))
            print()
        except BearingtwinError as error:
            print(f"error: {error}", file=sys.stderr)
            status = 1
    return status


def _table(channels: list["Channel"], shown: list["Channel"], given_hz: float | None) -> str:
    from tabulate import tabulate

    from bearingtwin.data.readers import measure

    readable = [channel for channel in shown if not channel.table.fault or len(shown) == 1]
    rates = {
        channel: channel.sample_rate_hz(given_hz) if given_hz is not None or channel.stated_rate() else None
        for channel in readable
    }
    healths = dict(zip(readable, measure(readable), strict=True))
    rows, notes = [], []
    for channel in shown:
        if channel not in healths:
            rows.append([str(channels.index(channel)), channel.name, "not read"])
            notes.append(channel.table.fault)
            continue
        rate, health = rates[channel], healths[channel]
        count = health.count + health.missing
        name = "".join(letter if letter.isprintable() else "?" for letter in channel.name)
        timing = (
            [f"{rate:.7g}", f"{count:,}", f"{count / rate:.5g}"] if rate else ["not stated", f"{count:,}", ""]
        )
        levels = [f"{level:.4g}" for level in (health.mean, health.rms, health.lowest, health.highest)]
        if channel.offset:
            notes.append(f"{name}: an offset of {channel.offset:.15g} is taken off every sample")
        levels = levels if health.count else [""] * 4
        rows.append([str(channels.index(channel)), name, *timing, *levels, channel.unit or ""])
        notes += [f"{name}: {finding.detail}" for finding in health.findings(rate)]
    alignment = ["right", "left", *["right"] * (len(HEADERS) - 2)]
    return "\n".join([tabulate(rows, HEADERS, disable_numparse=True, colalign=alignment), *notes])


def _plot(path: Path, arguments: argparse.Namespace, drawn: list[Path]) -> Path:
    from bearingtwin.data.readers import read_signal
    from bearingtwin.plots.figure import save_for_user
    from bearingtwin.plots.recording import recording_figure

    signal = read_signal(path, arguments.channel, arguments.rate, PLOTTED_SECONDS)
    picture: Path = arguments.plot
    if picture.suffix.lower() not in (".png", ".pdf", ".svg"):
        picture /= f"{path.name}.png"
    if picture in drawn:  # files of one name, from different folders
        picture = picture.with_stem(f"{picture.stem}.{len(drawn) + 1}")
    save_for_user(recording_figure(path.name, signal), picture, arguments.force)
    print(f"Plot of channel {signal.channel}{f' ({signal.note})' if signal.note else ''}: {picture}")
    return picture
