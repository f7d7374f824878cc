"""Classify new recordings with a model that a study has trained."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from bearingtwin.cli.bearing_options import add_bearing_options, chosen_bearing
from bearingtwin.errors import BearingtwinError

if TYPE_CHECKING:
    from bearingtwin.data.readers import Signal

MAX_SECONDS = 600


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    parser.epilog = (
        f"The first {MAX_SECONDS} s of each file are cut into windows, and the class that most windows get "
        "is the answer."
    )
    parser.add_argument("model", type=Path, metavar="MODEL", help="a .safetensors file under results/")
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="a recording, in any format")
    parser.add_argument("--rate", type=float, metavar="HZ", help="the sample rate, where a file states none")
    parser.add_argument(
        "--channel",
        metavar="NAME_OR_INDEX",
        help="the channel to read, or such as X,Y,Z for a model of several; indices start at 0",
    )
    parser.add_argument(
        "--rpm",
        type=float,
        metavar="N",
        help="the shaft's speed in r/min. A model that reads fault frequencies needs it, and the bearing",
    )
    parser.add_argument("--network", metavar="FILE.py:Class", help="the model's network, if it is your own")
    parser.add_argument(
        "--json", action="store_true", help="print JSON: a list with one object for each file"
    )
    add_bearing_options(parser)


def execute(arguments: argparse.Namespace) -> int:
    """Print the class of each file, and return the exit status. A bad file does not stop the others."""
    from bearingtwin.data.sheet_columns import QUANTITIES
    from bearingtwin.evaluation.prediction import predict
    from bearingtwin.training.device import use_device
    from bearingtwin.training.model import Model

    use_device("cpu")
    model, bearing = Model.load(arguments.model, arguments.network), None
    if model.needs_bearing:
        lowest, highest, _ = QUANTITIES["rpm"]
        if arguments.rpm is None or not lowest <= arguments.rpm <= highest:
            raise BearingtwinError(
                f"a {model.card.method} model needs --rpm, from {lowest:g} to {highest:,.0f}, and the bearing"
            )
        bearing = chosen_bearing(arguments)
    rows = []
    for path in arguments.files:
        try:
            signal = _read(path, arguments.channel, arguments.rate)
            result = predict(model, signal.samples, signal.sample_rate_hz, arguments.rpm, bearing)
        except (BearingtwinError, OSError) as error:
            where = "" if str(path) in str(error) else f"{path}: "
            print(f"error: {where}{error}", file=sys.stderr)
            continue
        read = {"file": str(path), "channel": signal.channel} | ({"note": signal.note} if signal.note else {})
        rows.append({**read, **vars(result), "trained_on": model.card.trained_on})
        if not arguments.json:
            shares = ", ".join(f"{label} {share:.0%}" for label, share in result.shares.items())
            print(f"{path}: {result.predicted} ({result.windows} windows: {shares}), {signal.source}")
    if arguments.json:
        print(json.dumps(rows, indent=2))
    return 0 if len(rows) == len(arguments.files) else 1


def _read(path: Path, wanted: str | None, rate_hz: float | None) -> "Signal":
    """The channels that `wanted` names, as the rows of one signal."""
    import numpy as np

    from bearingtwin.data.channels import list_channels
    from bearingtwin.data.ingest import choose_several
    from bearingtwin.data.readers import read_channel, read_signal

    if not (wanted or "").strip():
        return read_signal(path, None, rate_hz, MAX_SECONDS)
    signals = [
        read_channel(each, rate_hz, MAX_SECONDS) for each in choose_several(list_channels(path), wanted)
    ]
    names = ", ".join(each.channel for each in signals)
    if len({(each.sample_rate_hz, len(each.samples)) for each in signals}) > 1:
        raise BearingtwinError(f"{path}: {names} differ in rate or length, so they are not one recording")
    return replace(signals[0], samples=np.stack([each.samples for each in signals]), channel=names)
