"""Classify new recordings with a model that a study has trained."""

import argparse
import json
import sys
from pathlib import Path

from bearingtwin.cli.bearing_options import add_bearing_options, chosen_bearing
from bearingtwin.errors import BearingtwinError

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
        help="the channel to read, where a file has several; indices start at 0",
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
    from bearingtwin.data.readers import read_signal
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
            signal = read_signal(path, arguments.channel, arguments.rate, MAX_SECONDS)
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
