"""Follows the uploads as the measurements of one point, as `bearingtwin trend` does."""

import base64
import math
from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import Any

from bearingtwin.gui.entries import RefusedError
from bearingtwin.gui.recordings import request_of
from bearingtwin.gui.task import Messages, Task
from bearingtwin.gui.wording import sentence, table
from bearingtwin.monitoring import advice
from bearingtwin.monitoring.charts import Chart, Waterfall, level_charts, waterfall_of
from bearingtwin.monitoring.measuring import measure_file
from bearingtwin.monitoring.records import Measurement, read_measurements, write_measurements
from bearingtwin.monitoring.routes import RouteFile, Visit
from bearingtwin.monitoring.trends import Step, Trend, judge
from bearingtwin.parallel import in_parallel
from bearingtwin.twin.verdicts import LINES

POINT = "Measuring point"
MOST_STAGES = 100
TIMES = {
    "file": "as the files state them",
    "name": "from the files' names",
    "order": "none, so ordered by name",
}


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
    yield {
        "result": {
            "state": status.state,
            "headline": f"{status.state.capitalize()}: {advice.headline(trend)}",
            "subject": f"{len(trend.history)} measurement{'s' * (len(trend.history) > 1)}",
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
    numbers = trend.numbers
    places = [step.time.isoformat() if step.time else numbers[step.measurement.visit.file] for step in steps]
    onset = steps[-1].status.onset
    return {
        "name": name,
        "state": steps[-1].status.state,
        "places": places,
        "onset": None if onset is None else places[onset],
        "steps": [_step(step) for step in steps],
        "plots": [_plot(chart) for chart in level_charts(steps)],
        "waterfall": (waterfall := waterfall_of(steps)) and _waterfall(waterfall),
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


def _plot(chart: Chart) -> dict[str, Any]:
    series = [
        # JSON has no NaN.
        {
            "name": label,
            "look": look,
            "values": [float(f"{each:.4g}") if each > 0 else None for each in values],
        }
        for label, look, values in chart.series
    ]
    return {"title": chart.title, "unit": chart.unit, "series": series}


def _waterfall(waterfall: Waterfall) -> dict[str, Any]:
    orders = waterfall.latest.calculated_orders
    return {
        "rows": waterfall.places,
        "db": waterfall.levels_db.round(1).tolist(),
        "floor_db": waterfall.floor_db,
        "ceiling_db": waterfall.ceiling_db,
        "unit": waterfall.unit,
        "top_order": waterfall.latest.top_order,
        "cursors": [{"part": part, "name": LINES[part], "order": order} for part, order in orders.items()],
    }
