"""One offline page on all points, the most urgent first, to attach to a work order."""

import base64
import io
import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from jinja2 import Environment, PackageLoader
from markupsafe import Markup
from matplotlib.figure import Figure

from bearingtwin.folders import folder_remover
from bearingtwin.monitoring import advice
from bearingtwin.monitoring.records import AMPLITUDES, BANDS
from bearingtwin.monitoring.states import STABLE
from bearingtwin.monitoring.trends import Step, Trend, by_urgency
from bearingtwin.parallel import in_parallel
from bearingtwin.plots.trend import spectrum_figures, trend_figures

DPI = 170
MOST_PROBLEMS, MOST_CHANGES = 50, 8
MOST_DRAWN = 50  # points, past which the stable ones get no charts, so that the page can still be mailed
_OTHER_LEVELS = {"velocity_mm_s": "velocity", "crest_factor": "crest factor", "kurtosis": "kurtosis"}


class _Level(NamedTuple):
    name: str
    now: str
    usual: str
    factor: str


def report_page(trends: Sequence[Trend], problems: Sequence[str] = (), forks: bool = False) -> str:
    """Return the report as HTML that needs no other file, and names no folder of this machine.

    Args:
        trends: Of measurements that have their envelopes; without those, the spectra are left out.
        problems: What else could not be read, such as rows of the sheet. The trends' own errors are added.
        forks: Whether several processes may draw the figures.
    """
    ranked = by_urgency(trends)
    without_folders = folder_remover(name for trend in ranked for name in _names(trend))
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: without_folders(value) if type(value) is str else value,
    )
    environment.globals.update(advice=advice, levels=_levels, changes=_changes, most_changes=MOST_CHANGES)
    drawn = ranked[: max(MOST_DRAWN, sum(trend.status.state != STABLE for trend in ranked))]
    listed = list(dict.fromkeys([*problems, *(each.error for trend in ranked for each in trend.errors)]))
    timed = {step.time: step for trend in ranked for step in trend.history[-1:] if step.time}
    return environment.get_template("report.html").render(
        points=list(zip_longest(ranked, (in_parallel if forks else map)(_pictures, drawn))),
        undrawn=len(ranked) - len(drawn),
        counts=Counter(trend.status.state for trend in ranked),
        latest=timed[max(timed)] if timed else None,
        problems=listed[:MOST_PROBLEMS],
        more_problems=max(0, len(listed) - MOST_PROBLEMS),
    )


def _names(trend: Trend) -> list[str]:
    """All that may be a path: a point is named after its folder."""
    return [trend.point, *trend.numbers, *(each.visit.file for each in trend.errors)]


def _pictures(trend: Trend) -> dict[str, dict[str, Markup]]:
    groups = {"trends": trend_figures(trend), "spectra": spectrum_figures(trend)}
    return {
        name: {caption: _embedded(each) for caption, each in group.items()} for name, group in groups.items()
    }


def _embedded(figure: Figure) -> Markup:
    figure.savefig(file := io.BytesIO(), format="png", dpi=DPI)
    return Markup(f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}")


def _levels(step: Step) -> list[_Level]:
    """A measurement's levels beside those that are usual at its speed and load."""
    measurement, rows = step.measurement, []
    for name, value in measurement.levels.items():
        if name in BANDS:
            continue
        unit = measurement.unit if name in AMPLITUDES else "mm/s" * (name == "velocity_mm_s")
        factor, zone = step.factor(name), f", zone {measurement.zone}" if measurement.zone else ""
        usual = ("", "") if math.isnan(factor) else (f"{value / factor:.3g} {unit}", f"{factor:.1f}")
        now = f"{value:.3g} {unit}{zone * (name == 'velocity_mm_s')}"
        rows.append(_Level((advice.LEVEL_NAMES | _OTHER_LEVELS)[name], now, *usual))
    return rows


def _changes(steps: Sequence[Step]) -> list[Step]:
    """The measurements at which the state, the trouble or the severity changed."""
    marks = [(step.status.state, advice.trouble(step.status), step.status.severity) for step in steps]
    return [step for step, (before, mark) in zip(steps[1:], pairwise(marks), strict=True) if mark != before]
