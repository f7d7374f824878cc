"""The server. Other users of a shared machine can reach its port, so every request must carry the token."""

import secrets
import shutil
import tempfile
from importlib.resources import files
from pathlib import Path

from flask import Flask, Response, abort, render_template, request, send_file, send_from_directory
from werkzeug.datastructures import FileStorage

from bearingtwin.bearings import CATALOGUE
from bearingtwin.gui import limits
from bearingtwin.gui.fields import CHOICES, FIELDS, fields_in
from bearingtwin.gui.jobs import Jobs
from bearingtwin.gui.task import Task
from bearingtwin.simulation.machine.settings import SENSORS
from bearingtwin.simulation.mechanics import MAX_MODES

_HEADERS = {
    # Plotly styles its drawings inline, and makes a picture to save from a blob.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src data: blob:; connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_ACTIONS = "any(channels, diagnose, overlay, trend, report, simulate, signal, sweep)"
_MOST_FIELDS = 500
_NAME_BYTES = 240


def create_app(token: str, jobs: Jobs, omc: str | None = None) -> Flask:
    """Return the application, which answers only requests that carry `token`, and has `jobs` do the work."""
    app = Flask(__name__, static_folder=None)
    app.config.update(
        MAX_CONTENT_LENGTH=(limits.UPLOAD_MB + 1) * 10**6,  # with room for the fields and the files' names
        MAX_FORM_PARTS=limits.FILES + _MOST_FIELDS,
        TRUSTED_HOSTS=["127.0.0.1", "localhost"],
    )

    @app.before_request
    def authorise() -> None:
        # A script's address has the token in its path, where the scripts that it imports inherit it.
        given = (request.view_args or {}).pop("token", None) or request.args.get("token", "")
        if not secrets.compare_digest(given.encode(), token.encode()):
            abort(403, "Open the whole address that `bearingtwin gui` printed, with its token.")
        if request.method == "POST" and request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
            abort(403, "Another site's page may not send requests here.")

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.get("/")
    def page() -> str:
        choices = {"catalogue": CATALOGUE, "sensors": SENSORS, "words": CHOICES, "most_modes": MAX_MODES}
        form = {"fields": FIELDS, "fields_in": fields_in, "limits": limits}
        return render_template("page.html", token=token, **choices, **form)

    @app.get("/static/<token>/<name>")
    def static(name: str) -> Response:
        if name == "plotly.min.js":
            return send_file(str(files("plotly") / "package_data" / name), max_age=86_400)
        return send_from_directory("static", name)

    @app.post(f"/<{_ACTIONS}:action>")
    def act(action: str) -> Response:
        """Answer with one line of JSON for each message, as the work goes on."""
        typed, uploads = request.form.to_dict(), request.files.getlist("file")
        scratch = Path(tempfile.mkdtemp(prefix="bearingtwin-gui-"))
        try:
            saved = [_saved(upload, scratch / str(index)) for index, upload in enumerate(uploads)]
            job = jobs.start(Task(action, typed, saved, scratch, omc))
        except OSError as error:
            shutil.rmtree(scratch)
            abort(Response(f"The server cannot take this on: {error.strerror}.", 507, mimetype="text/plain"))
        response = Response(job.lines(), mimetype="application/x-ndjson")
        response.call_on_close(job.end)
        return response

    return app


def _saved(upload: FileStorage, folder: Path) -> Path:
    """An upload keeps its name, since messages quote it and a trend reads the time from it."""
    name = (
        Path((upload.filename or "").replace("\0", "")).name.encode()[-_NAME_BYTES:].decode(errors="ignore")
    )
    path = folder / (name if name.strip(".") else "recording")
    folder.mkdir()
    upload.save(path)
    return path
