"""Trends as JSON, and as a flat table with one row a measurement."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, TextIO

from bearingtwin.monitoring.advice import advice, reason
from bearingtwin.monitoring.records import LEVELS, Measurement
from bearingtwin.monitoring.states import Status
from bearingtwin.monitoring.trends import Step, Trend
from bearingtwin.printing import rounded, write_table

CSV_COLUMNS = (
    *("asset", "point", "file", "time", "channel", "state", "fault", "sign", "severity", "source", "skipped"),
    *("verdict", "confidence", "rpm", "load", "bearing_id", "zone", "signal_unit", *LEVELS, "error"),
)


def summary(trend: Trend) -> dict[str, Any]:
    """Return a point's object of `trend --json`, without its history."""
    onset, growth = trend.onset, trend.growth
    return {
        "asset": trend.asset or None,
        "point": trend.point,
        **_status(trend.status),
        "onset": onset and (_time(onset) or onset.measurement.visit.file),
        "onset_file": onset and onset.measurement.visit.file,
        "growth": growth and rounded(growth._asdict()),
        "channel": trend.channel or None,
        "reason": reason(trend),
        "advice": advice(trend),
        "times_from": trend.times_from,
        "channels": [
            {"channel": name, **_status(steps[-1].status)} for name, steps in trend.channels.items()
        ],
        "columns": dict(trend.history[-1].measurement.visit.columns) if trend.history else {},
        "errors": [_failed(each) for each in trend.errors],
    }


def entry(step: Step) -> dict[str, Any]:
    """Return a measurement's object in the `history` of `trend --json`."""
    measurement, visit = step.measurement, step.measurement.visit
    return {
        "file": visit.file,
        "time": _time(step),
        **_status(step.status),
        "skipped": step.status.skipped or None,
        "channel": measurement.channel,
        "verdict": measurement.verdict or None,
        "confidence": round(measurement.confidence, 3),
        "rpm": round(measurement.rpm, 1) or None,
        "load": visit.load,
        "bearing_id": visit.bearing_id,
        "zone": measurement.zone,
        "signal_unit": measurement.unit or None,
        "levels": rounded(measurement.levels),
        "columns": dict(visit.columns),
    }


def write_json(file: TextIO, trends: Sequence[Trend]) -> None:
    """Write a list with one object a point. It is streamed, with one line a measurement."""
    file.write("[")
    for number, trend in enumerate(trends):
        opening = json.dumps(summary(trend), indent=2).removesuffix("\n}")
        file.write(f'{"," * bool(number)}\n{opening},\n  "history": [')
        for place, step in enumerate(trend.history):
            file.write(f"{',' * bool(place)}\n    {json.dumps(entry(step))}")
        file.write("\n  ]\n}")
    file.write("\n]\n")


def write_csv(file: TextIO, trends: Sequence[Trend]) -> None:
    """Write one row for each channel of each measurement, and for each file that could not be read."""

    def rows() -> Iterator[dict[str, Any]]:
        for trend in trends:
            names = {"asset": trend.asset, "point": trend.point}
            for step in [step for steps in trend.channels.values() for step in steps] or trend.history:
                yield names | (cells := entry(step)) | cells["levels"]
            yield from (names | _failed(each) for each in trend.errors)

    visits = (
        each.visit
        for trend in trends
        for each in (*(step.measurement for step in trend.history), *trend.errors)
    )
    write_table(
        file, CSV_COLUMNS, list(dict.fromkeys(title for visit in visits for title in visit.columns)), rows()
    )


def _status(status: Status) -> dict[str, Any]:
    return {name: getattr(status, name) for name in ("state", "fault", "sign", "severity", "source")}


def _time(step: Step) -> str | None:
    return step.time.isoformat() if step.time else None


def _failed(measurement: Measurement) -> dict[str, Any]:
    return {
        "file": measurement.visit.file,
        "error": measurement.error,
        "columns": dict(measurement.visit.columns),
    }
