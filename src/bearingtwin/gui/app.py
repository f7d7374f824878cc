"""The server. Other users of a shared machine can reach its port, so every request must carry the token."""

import json
import secrets
import tempfile
from collections.abc import Iterator
from pathlib import Path

from flask import Flask, Response, abort, render_template, request
from jinja2 import ChoiceLoader, PackageLoader

from bearingtwin.bearings import CATALOGUE
from bearingtwin.errors import BearingtwinError
from bearingtwin.gui.actions import Actions, Messages
from bearingtwin.gui.form import MAX_DEFECTS, MAX_SECONDS, simulation_of, upload_of
from bearingtwin.simulation.library import shapes
from bearingtwin.simulation.parameters import Defect, Simulation

MAX_UPLOAD_MB = 200
_POLICY = (
    "default-src 'none'; img-src data:; connect-src 'self'; style-src 'unsafe-inline'; "
    "script-src 'unsafe-inline'; frame-ancestors 'none'"
)


def create_app(token: str, omc: str | None = None) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_UPLOAD_MB * 10**6, TRUSTED_HOSTS=["127.0.0.1", "localhost"])
    app.jinja_loader = ChoiceLoader([PackageLoader(f"bearingtwin.{each}") for each in ("gui", "reporting")])

    @app.before_request
    def authorise() -> None:
        if not secrets.compare_digest(request.args.get("token", "").encode(), token.encode()):
            abort(403, "Open the whole address that `bearingtwin gui` printed, with its token.")

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update({"Content-Security-Policy": _POLICY, "Referrer-Policy": "no-referrer"})
        return response

    @app.get("/")
    def page() -> str:
        limits = {"defects": MAX_DEFECTS, "seconds": MAX_SECONDS, "upload_mb": MAX_UPLOAD_MB}
        choices = {"catalogue": CATALOGUE, "shapes": shapes()}
        return render_template("bench.html", usual=Simulation(), defect=Defect(), limits=limits, **choices)

    @app.post("/<any(simulate, signal, sweep, diagnose):action>")
    def act(action: str) -> Response:
        """Answers with one line of JSON for each message, as the work goes on."""
        scratch = tempfile.TemporaryDirectory()
        form, path, name = request.form.to_dict(), Path(scratch.name, "upload"), None
        if file := request.files.get("file"):
            file.save(path)
            name = file.filename

        def messages() -> Messages:
            actions = Actions(simulation_of(form), omc)
            if action != "diagnose":
                yield from getattr(actions, action)()
            elif name:
                yield from actions.diagnose(path, name, upload_of(form))
            else:
                raise BearingtwinError("file: choose a recording first")

        def lines() -> Iterator[str]:
            with scratch:
                try:
                    yield from (json.dumps(message) + "\n" for message in messages())
                except (BearingtwinError, OSError) as error:
                    yield json.dumps({"errors": str(error).splitlines()}) + "\n"

        return Response(lines(), mimetype="application/x-ndjson")

    return app
