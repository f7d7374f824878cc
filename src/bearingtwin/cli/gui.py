"""Diagnose, trend and simulate in a web page that is served on this machine."""

import argparse
import logging
import secrets
import signal
from importlib.util import find_spec

from bearingtwin.errors import BearingtwinError

LOOPBACK = "127.0.0.1"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=0, metavar="N", help="default: any that is free")
    parser.add_argument(
        "--omc", metavar="PROGRAM", help="your own OpenModelica compiler (default: install one)"
    )


def execute(arguments: argparse.Namespace) -> int:
    if not 0 <= arguments.port < 2**16:
        raise BearingtwinError("--port must lie between 0 and 65535")
    if not (find_spec("flask") and find_spec("plotly")):
        raise BearingtwinError("the page needs the extra `gui`: in a checkout, pip install '.[gui]'")

    from werkzeug.serving import make_server

    from bearingtwin.gui.app import create_app
    from bearingtwin.gui.jobs import Jobs

    token = secrets.token_urlsafe(24)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # its list of requests would hold the token
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Jobs() as jobs:
        server = make_server(LOOPBACK, arguments.port, create_app(token, jobs, arguments.omc), threaded=True)
        address = f"http://{LOOPBACK}:{server.server_port}/?token={token}"
        print(f"Open {address}\nPress Ctrl+C to stop.", flush=True)
        server.serve_forever()
    return 0
