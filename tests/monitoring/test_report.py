"""What the report and its charts hold, for histories that are written down directly."""

from dataclasses import replace

import numpy as np
import pytest
from monitoring.test_states import DEFECT, SOUND, series, taken

from bearingtwin.monitoring import report
from bearingtwin.monitoring.charts import level_charts, waterfall_of
from bearingtwin.monitoring.records import Measurement
from bearingtwin.monitoring.routes import Visit
from bearingtwin.monitoring.trends import judge


@pytest.fixture
def undrawn(monkeypatch):
    monkeypatch.setattr(report, "_pictures", lambda trend: {"trends": {"Chart": ""}})


def test_the_page_names_no_folder_of_this_machine_and_still_tells_the_points_apart(tmp_path, undrawn):
    (home := tmp_path / "Ann Smith").mkdir()
    measurements = [
        replace(each, visit=each.visit._replace(file=f"{home}/data/{point}/{day}.wav"))
        for point, case in {"a/DE": DEFECT, "b/DE": DEFECT | {"peak": 5, "gain": 1}}.items()
        for day, each in enumerate(series(SOUND, (3, case), point=f"{home}/data/{point}"))
    ]
    measurements.append(Measurement(Visit("", "fan", "x.wav"), error=f"cannot read {home}/x.wav: 3 mm/s"))
    page = report.report_page(judge(measurements), [f"{home}/route.csv, row 2: rpm is empty"])
    assert "Smith" not in page
    for words in ("pump: b/DE", "picks up a/DE", ">a/DE/22.wav", "read x.wav: 3 mm/s", ">route.csv, row 2"):
        assert words in page


def test_a_long_report_draws_every_point_in_trouble_and_says_which_it_leaves_out(undrawn, monkeypatch):
    monkeypatch.setattr(report, "MOST_DRAWN", 1)
    cases = {"a": {}, "b": DEFECT, "c": {}, "d": DEFECT}
    page = report.report_page(judge(taken(0, point=point, **case) for point, case in cases.items()))
    assert [f"Chart of pump: {point}" in page for point in cases] == [False, True, False, True]
    assert "the last 2 of the stable points have no charts" in page


def test_a_report_of_nothing_lists_its_problems():
    assert "<li>row 2 is bad</li>" in report.report_page([], ["row 2 is bad"])


def test_charts_leave_out_what_cannot_share_their_axes():
    ones = {"envelope": np.ones(4, np.float32), "top_order": 20, "unit": "g"}
    odd = [{"envelope": 0 * ones["envelope"]}, {"top_order": 30}, {"unit": "mm/s"}, {"silence": "dead"}]
    (trend,) = judge(series(*[(1, case) for case in odd], (5, {"gain": 1}), **ones))
    waterfall = waterfall_of(trend.steps)
    assert (waterfall.places, waterfall.floor_db, waterfall.ceiling_db) == ([4, 5, 6, 7, 8], 0, 20)
    overall, _, baseline = level_charts(trend.steps)[0].series
    nan = np.nan
    assert overall.values == pytest.approx([1, 1, nan, nan, *[1] * 5], rel=0.1, nan_ok=True)
    assert baseline.values == pytest.approx([*[nan] * 5, *[1] * 4], rel=0.1, nan_ok=True)
