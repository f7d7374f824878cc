"""What the charts of one channel show. The report draws them with Matplotlib, and the GUI with Plotly."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bearingtwin.monitoring.records import Measurement
from bearingtwin.monitoring.trends import Step
from bearingtwin.signals.spectra import Floats
from bearingtwin.twin.answers import ENVELOPE_LEVELS
from bearingtwin.twin.verdicts import LINES

MOST_SPECTRA = 150  # in a waterfall, which has about as many pixels
RANGE_DB = (20, 40)  # of a waterfall's colours: at least and at most
MAIN, SECOND, BASELINE = "main", "second", "baseline"
# By each chart's title: its unit (None for the measurements' own), and each level's label and look.
_CHARTS: dict[str, tuple[str | None, dict[str, tuple[str, str]]]] = {
    "R.m.s. levels": (None, {"rms": ("overall", SECOND), "high_rms": ("high-frequency", MAIN)}),
    "Envelope at the defect frequencies": (
        None,
        {name: (LINES[part], part) for part, name in ENVELOPE_LEVELS.items()},
    ),
    "Shaft harmonics": (None, {"shaft_2x": ("2×", SECOND), "shaft_1x": ("1×", MAIN)}),
    "Impulsiveness": ("", {"crest_factor": ("crest factor", SECOND), "kurtosis": ("kurtosis", MAIN)}),
    "Velocity, 10 to 1,000 Hz": ("mm/s", {"velocity_mm_s": ("r.m.s.", MAIN)}),
}


class Series(NamedTuple):
    """One level over time."""

    label: str
    look: str  # `MAIN`, `SECOND`, `BASELINE`, or a part of the bearing
    values: Floats  # one for each step: more than zero, or else NaN


class Chart(NamedTuple):
    """Levels that share a logarithmic axis."""

    title: str
    unit: str
    series: list[Series]


class Waterfall(NamedTuple):
    """Envelope spectra that are spread evenly over a history, the earliest first."""

    places: list[int]  # of their measurements among the steps
    levels_db: Floats  # a row for each, in evenly spaced cells from order 0 to the latest's `top_order`
    floor_db: float  # where the colours begin: at the first spectrum's noise floor
    ceiling_db: float
    unit: str
    latest: Measurement


def shown_places(steps: Sequence[Step]) -> list[int]:
    """Return the places of the steps to draw: all that were judged, and are in the unit of the latest."""
    judged = [place for place, step in enumerate(steps) if not step.status.skipped]
    return [place for place in judged if steps[place].measurement.unit == steps[judged[-1]].measurement.unit]


def unit_label(measurement: Measurement) -> str:
    """Return the unit of a measurement's amplitudes, for an axis."""
    return measurement.unit or "the file's unit"


def level_charts(steps: Sequence[Step]) -> list[Chart]:
    """Return the charts of one channel's levels, as far as it has them."""
    if not (places := shown_places(steps)):
        return []

    def series(label: str, look: str, name: str) -> Series:
        values = np.full(len(steps), np.nan)
        values[places] = [
            steps[place].measurement[name] / (steps[place].factor(name) if look == BASELINE else 1)
            for place in places
        ]
        return Series(label, look, np.where(np.isfinite(values) & (values > 0), values, np.nan))

    charts = []
    for title, (unit, levels) in _CHARTS.items():
        lines = [series(label, look, name) for name, (label, look) in levels.items()]
        lines += [series("its baseline", BASELINE, name) for name in levels if levels[name][1] == MAIN]
        if known := [each for each in lines if not np.isnan(each.values).all()]:
            charts.append(
                Chart(title, unit_label(steps[places[-1]].measurement) if unit is None else unit, known)
            )
    return charts


def waterfall_of(steps: Sequence[Step]) -> Waterfall | None:
    """Return the waterfall of one channel, or None if its measurements are too short or lack envelopes."""
    spectra = {
        place: envelope
        for place in shown_places(steps)
        if (envelope := steps[place].measurement.envelope) is not None and envelope.any()
    }
    if not spectra:
        return None
    latest = steps[max(spectra)].measurement
    # Another kind of bearing has another axis of orders.
    places = [place for place in spectra if steps[place].measurement.top_order == latest.top_order]
    picks = np.linspace(0, len(places) - 1, min(len(places), MOST_SPECTRA)).round().astype(int)
    places = [places[pick] for pick in picks]
    levels_db = 20 * np.log10(np.maximum([spectra[place] for place in places], 1e-12), dtype=float)
    floor_db = float(np.median(levels_db[0]))
    ceiling_db = floor_db + float(np.clip(levels_db.max() - floor_db, *RANGE_DB))
    unit = f"dB re 1 {latest.unit}" if latest.unit else "dB"
    return Waterfall(places, levels_db, floor_db, ceiling_db, unit, latest)
