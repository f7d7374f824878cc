"""Follows the uploads as the measurements of one point, as `bearingtwin trend` does."""

import base64
import math
from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bearingtwin.gui.entries import RefusedError
from bearingtwin.gui.recordings import request_of
from bearingtwin.gui.task import Messages, Task
from bearingtwin.gui.wording import sentence, table
from bearingtwin.monitoring import advice
from bearingtwin.monitoring.measuring import measure_file
from bearingtwin.monitoring.records import PARTS, PLACES, Measurement, read_measurements, write_measurements
from bearingtwin.monitoring.routes import RouteFile, Visit
from bearingtwin.monitoring.trends import Step, Trend, judge
from bearingtwin.parallel import in_parallel
from bearingtwin.twin.answers import ENVELOPE_LEVELS
from bearingtwin.twin.verdicts import LINES

POINT = "Measuring point"
MOST_STAGES = 100
MOST_SPECTRA = 200  # in a waterfall, which has about as many pixels
TIMES = {
    "file": "as the files state them",
    "name": "from the files' names",
    "order": "none, so ordered by name",
}
# Each plot's title, its unit (None for the recording's own), and the label and the look of each level.
PLOTS: list[tuple[str, str | None, dict[str, tuple[str, str]]]] = [
    ("R.m.s. levels", None, {"rms": ("overall", "shaft"), "high_rms": ("high-frequency", "main")}),
    (
        "Envelope at the defect frequencies",
        None,
        {ENVELOPE_LEVELS[part]: (LINES[part], part) for part in PARTS},
    ),
    ("Shaft harmonics", None, {"shaft_1x": ("1×", "main"), "shaft_2x": ("2×", "shaft")}),
    ("Impulsiveness", "", {"kurtosis": ("kurtosis", "main"), "crest_factor": ("crest factor", "shaft")}),
    ("Velocity, 10 to 1,000 Hz", "mm/s", {"velocity_mm_s": ("r.m.s.", "main")}),
]


def show_trend(task: Task) -> Messages:
    """Give the point's state in words, and each channel's levels and envelope spectra over time."""
    measurements = yield from _measured(task)
    (trend,) = judge(measurements)
    # The server keeps nothing, so the page holds this table, and sends it back for a report.
    write_measurements(stored := task.scratch / "measurements.parquet", measurements)
    status = trend.status
    facts = {
        "Advice": advice.advice(trend),
        "Severity": status.severity,
        "Times": TIMES[trend.times_from],
    }
    errors = [[each.visit.file, each.error] for each in trend.errors]
    left_out = f", and {len(errors)} that could not be used" if errors else ""
    yield {
        "result": {
            "state": status.state,
            "headline": f"{status.state.capitalize()}: {advice.headline(trend)}",
            "subject": f"{len(trend.history)} measurement{'s' * (len(trend.history) > 1)}{left_out}",
            "summary": advice.reason(trend),
            "facts": facts,
            "tables": [table("Files that could not be used", [], errors)] if errors else [],
            "measurements": base64.b64encode(stored.read_bytes()).decode(),
            "files": [file.name for file in task.files],
            "channel": trend.channel,
            "channels": [_channel(name, steps, trend) for name, steps in trend.channels.items()],
        }
    }


def download_report(task: Task) -> Messages:
    """Give the page of `bearingtwin trend --report`. The upload is the `measurements` that a trend gave."""
    from bearingtwin.monitoring.report import report_page  # Matplotlib is slow to import

    yield {"stage": "Drawing the report"}
    point = task.typed.get("point", "").strip() or POINT
    stored = read_measurements(task.files[0])
    trends = judge(replace(each, visit=each.visit._replace(point=point)) for each in stored)
    yield {"piece": report_page(trends)}
    yield {"download": "trend.html"}


def _measured(task: Task) -> Generator[dict[str, Any], None, list[Measurement]]:
    request, _ = request_of(task)
    for name, count in Counter(file.name for file in task.files).items():
        if count > 1:
            raise RefusedError({"file": f"{count} files are called {name}. Choose those of one folder."})
    listed = [RouteFile(Visit("", POINT, file.name), request._replace(path=file)) for file in task.files]
    measurements: list[Measurement] = []
    for done, found in enumerate(in_parallel(measure_file, listed)):
        if not done % math.ceil(len(listed) / MOST_STAGES):
            yield {"stage": f"Measured {done + 1} of {len(listed)} files"}
        measurements += [
            replace(each, error=task.without_folders(each.error), silence=task.without_folders(each.silence))
            for each in found
        ]
    if all(each.error for each in measurements):
        raise RefusedError({"file": measurements[0].error})
    return measurements


def _channel(name: str, steps: Sequence[Step], trend: Trend) -> dict[str, Any]:
    numbers = {step.measurement.visit.file: number for number, step in enumerate(trend.history, start=1)}
    places = [step.time.isoformat() if step.time else numbers[step.measurement.visit.file] for step in steps]
    unit = next((step.measurement.unit for step in steps[::-1] if not step.status.skipped), "")
    # A stopped machine's levels, or those in another unit, would only squeeze the rest.
    shown = np.array([not step.status.skipped and step.measurement.unit == unit for step in steps])
    plots = []
    for title, own_unit, levels in PLOTS:
        series = []
        for level, (label, look) in levels.items():
            values = np.where(shown, [step.measurement[level] for step in steps], np.nan)
            series.append({"name": label, "look": look, "values": _listed(values)})
            if look == "main" and own_unit is None:
                rises_db = [
                    np.nan if each.status.rise is None else each.status.rise[PLACES[level]] for each in steps
                ]
                usual = _listed(values / 10 ** (np.array(rises_db) / 20))
                series.append({"name": f"baseline of {label}", "look": "baseline", "values": usual})
        if series := [each for each in series if any(each["values"])]:
            label = (unit or "in the file's unit") if own_unit is None else own_unit
            plots.append({"title": title, "unit": label, "series": series})
    onset = steps[-1].status.onset
    return {
        "name": name,
        "state": steps[-1].status.state,
        "places": places,
        "onset": None if onset is None else places[onset],
        "steps": [_step(step) for step in steps],
        "plots": plots,
        "waterfall": _waterfall(steps, np.flatnonzero(shown).tolist(), unit),
    }


def _step(step: Step) -> dict[str, str]:
    measurement, status = step.measurement, step.status
    return {
        "file": measurement.visit.file,
        "time": f"{step.time:%Y-%m-%d %H:%M:%S}" if step.time else "",
        "state": status.state,
        "speed": f"{measurement.rpm:.0f}" if measurement.rpm else "",
        "remark": sentence(f"passed over: {status.skipped}" if status.skipped else measurement.reason),
    }


def _waterfall(steps: Sequence[Step], shown: list[int], unit: str) -> dict[str, Any] | None:
    """The envelope spectra of the `shown` steps in decibels, and the calculated orders."""
    spectra = {
        at: each for at in shown if (each := steps[at].measurement.envelope) is not None and each.any()
    }
    if not spectra:
        return None
    picks = np.linspace(0, len(spectra) - 1, min(len(spectra), MOST_SPECTRA)).round().astype(int)
    rows = np.array([*spectra])[picks].tolist()
    latest = steps[rows[-1]].measurement
    levels_db = 20 * np.log10(np.maximum([spectra[at] for at in rows], 1e-12), dtype=float)
    orders = zip(PARTS, latest.orders.split(), strict=False)
    return {
        "rows": rows,
        "db": levels_db.round(1).tolist(),
        "floor_db": float(np.median(levels_db[0])),
        "unit": f"dB re 1 {unit}" if unit else "dB",
        "top_order": latest.top_order,
        "cursors": [{"part": part, "name": LINES[part], "order": float(order)} for part, order in orders],
    }


def _listed(values: np.ndarray) -> list[float | None]:
    """JSON has no NaN, and a logarithmic axis no zero."""
    return [float(f"{value:.4g}") if 0 < value < np.inf else None for value in values]
