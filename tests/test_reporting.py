"""The report's statistics, t-SNE, wide tables, and the record of how to make it again."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.manifold import TSNE, trustworthiness

from bearingtwin.evaluation.tsne import tsne
from bearingtwin.plots.figure import new_figure, save
from bearingtwin.plots.settings import Plots
from bearingtwin.reporting.chapters import _table_order
from bearingtwin.reporting.facts import StudyFacts, TaskFacts
from bearingtwin.reporting.findings import findings
from bearingtwin.reporting.formats import markdown
from bearingtwin.reporting.held_out import caveats
from bearingtwin.reporting.leads import paired_lead
from bearingtwin.reporting.markup import MOST_ROWS, blocks
from bearingtwin.reporting.names import condition_title
from bearingtwin.reporting.origin import commit_of_checkout, commit_of_install
from bearingtwin.tables.results import PREDICTIONS, RUNS
from bearingtwin.workflow import config, reports, results
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.targets import TARGETS

WINDOWS = 400


def study_with(folder, wrong, label="a", right_name="a"):
    """`wrong` gives for each method and seed which windows it gets wrong."""
    starts = 10 * np.arange(WINDOWS)
    trace = {"task": "t", "recording": "r", "file": "f", "start": starts, "stop": starts + 10, "label": label}
    rest = {"simulated": False, "confidence": 1.0}
    windows = pd.concat(
        pd.DataFrame(
            {**trace, **rest, "method": method, "seed": seed, "predicted": np.where(mask, "b", right_name)}
        )
        for method, masks in wrong.items()
        for seed, mask in enumerate(masks)
    )
    PREDICTIONS.write(folder / "predictions.parquet", windows.to_dict("list"))
    right = windows.assign(accuracy=windows["predicted"] == right_name)
    runs = right.groupby(["task", "method", "seed"], as_index=False)["accuracy"].mean()
    runs = runs.assign(test_data="real", majority_accuracy=0.5)
    RUNS.write(
        folder / "runs.parquet", {name: [None] * len(runs) for name in RUNS.columns} | runs.to_dict("list")
    )
    return StudyFacts(
        "cross_rig", folder, folder, {("", "t"): TaskFacts((), ("a", "b"), "r", "")}, {}, []
    ), runs


def every(step):
    return np.arange(WINDOWS) % 4 < step


@pytest.mark.parametrize("names", [("a", "a"), ("a class that the source lacks", "unknown")])
def test_where_only_the_seeds_differ_the_interval_is_students(tmp_path, names):
    steps = [1, 2, 2, 3, 1]
    study, runs = study_with(tmp_path, {"x": [every(0)] * 5, "y": [*map(every, steps)]}, *names)
    expected = stats.ttest_1samp(np.array(steps) / 4, 0)
    lead = paired_lead(study, *(own for _, own in runs.groupby("method")))
    assert lead[1:] == pytest.approx([*expected.confidence_interval(), expected.pvalue])


@pytest.mark.parametrize(
    ("second", "winner", "certainty"),
    [
        ([every(1)], "The best method is x", "One seed cannot tell it from y: it is 25.0 points ahead"),
        (
            [every(1), every(3)],
            "The best method is x",
            "The 2 seeds cannot tell it from y: it is 50.0 points",
        ),
        (
            [every(1), every(2)] * 3,
            "The best method is x",
            "The 6 seeds can tell it from y: it is 37.5 points",
        ),
        (
            [np.arange(WINDOWS) == 7] * 6,
            "The best method is x",
            "The 6 seeds cannot tell",
        ),  # one window decides
        ([every(0)] * 2, "No method wins: x and y tie", "The 2 seeds cannot tell the two apart."),
    ],
)
def test_a_finding_says_what_the_seeds_can_tell(tmp_path, second, winner, certainty):
    (finding,) = findings(*study_with(tmp_path, {"x": [every(0)] * len(second), "y": second}))
    assert finding.winner.startswith(winner)
    assert finding.certainty.startswith(certainty)


def test_results_say_whether_their_rig_shaped_the_study():
    assert [each.verdict for each in caveats("cross_rig", ["uestc"])] == ["not blind"]
    assert [each.verdict for each in caveats("twin", ["uestc"])] == ["not held out"]
    assert "all-healthy" in caveats("twin", ["uestc"], all_healthy=True)[-1].reason
    assert caveats("twin", ["pump"], all_healthy=True) == []


def test_our_tsne_keeps_neighbours_as_well_as_scikit_learns():
    random = np.random.default_rng(0)
    features = (random.normal(0, 2, (5, 12)).repeat(30, 0) + random.normal(size=(150, 12))).astype("f")
    ours, theirs = tsne(features), TSNE(max_iter=500, random_state=0).fit_transform(features)
    assert trustworthiness(features, ours) > trustworthiness(features, theirs) - 0.01
    assert (ours == tsne(features)).all()


@pytest.mark.parametrize(
    "features", [np.zeros((9, 3)), np.eye(2), np.arange(6.0)[:, None], np.eye(3).repeat(5, 0) * 1e30]
)
def test_tsne_of_degenerate_features_is_finite(features):
    points = tsne(features.astype("f"))
    assert points.shape == (len(features), 2)
    assert np.isfinite(points).all()


@pytest.mark.parametrize("values", [[100, 100], [0, 100], [99.9, 97]])
def test_an_axis_of_accuracy_stays_between_0_and_100(tmp_path, values):
    figure = new_figure("title", False, 2, 2)
    (axes := figure.add_subplot(ylabel="balanced accuracy (%)")).plot(values)
    save(figure, tmp_path / "figure.png", Plots(class_colours={}, dpi=50))
    low, high = axes.get_ylim()
    assert 0 <= low <= min(values) <= max(values) <= high <= 100


words = st.text(st.characters(categories=["L", "N", "P", "S"], max_codepoint=0x17F), min_size=1, max_size=30)


@given(st.lists(words, min_size=2, max_size=30, unique=True))
def test_any_text_survives_a_table_of_any_width(cells):
    table = pd.DataFrame([cells], columns=[f"c{number}" for number in range(len(cells))])
    parts = blocks(markdown(table))
    found = {top.text: cell.text for part in parts for top, cell in zip(part.header, *part.rows, strict=True)}
    assert found == table.iloc[0].to_dict()


def test_a_name_of_many_digits_is_broken_like_any_other():
    (table,) = blocks(markdown(pd.DataFrame({"file": ["1" * 120], "class": ["outer"]})))
    assert table.rows[0][0].is_long


def test_further_tables_keep_their_order_however_the_folder_lists_them():
    paths = [Path(f"{name}.md") for name in ("predictions", "table5", "table6", "ranks", "data_check")]
    listed = paths[::-1]
    assert sorted(listed, key=lambda path: _table_order(path, [])) == paths


def test_a_table_says_which_rows_it_leaves_out():
    (table,) = blocks("| a |\n|---|\n" + "| 1 |\n" * (MOST_ROWS + 1))
    assert (len(table.rows), table.remark) == (MOST_ROWS, "These are the first 5,000 of 5,001 rows.")


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("cwru_0.007in_load1", "CWRU, 0.007 in, load 1"),
        ("my_rig_1200rpm+1500rpm", "my_rig, 1200 r/min + 1500 r/min"),
        ("hit_copy", "hit_copy"),
    ],
)
def test_conditions_are_put_in_words(name, title):
    assert condition_title(name) == title


@pytest.mark.parametrize("target", ["quick", "twin"])
def test_a_reports_settings_give_the_same_jobs_under_other_defaults(tmp_path, monkeypatch, target):
    """The provenance holds each setting, and the hash of each method's job."""

    def described(plan):
        studies = [plan.study(*each) for each in TARGETS[target].items()]
        return [
            (results.provenance(each).calls[0].arguments[1:3], each.grid(), each.plots()) for each in studies
        ]

    changes = {
        "sim_to_real": {"calibration": None},
        "cross_rig": {"seeds": 1},
        "quick": {"sim_to_real": {"cases": {"d": None}}},
    }
    plan = Plan(config.load_config([], changes))
    (tmp_path / "rerun.yaml").write_text(reports.report_page(plan, target).calls[0].arguments[3].config)
    other = config.DEFAULTS.read_text().replace("steps: ", "steps: 1").replace("seeds: ", "seeds: 1")
    other = other.replace("seconds: 6", "seconds: 6, load_n: 900", 1).replace("samples: 8", "samples: 7")
    (tmp_path / "defaults.yaml").write_text(other)
    monkeypatch.setattr(config, "DEFAULTS", tmp_path / "defaults.yaml")
    assert described(Plan(config.load_config([tmp_path / "rerun.yaml"]))) == described(plan)


def test_a_checkouts_commit_says_whether_the_product_was_changed(tmp_path):
    def git(*arguments):
        command = ["git", "-c", "user.name=x", "-c", "user.email=x@example.org", *arguments]
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, check=True
        ).stdout.strip()

    git("init")
    assert commit_of_checkout(tmp_path) == {"commit": None}
    (tmp_path / "Snakefile").write_text("rule")
    git("add", ".")
    git("commit", "-m", "first")
    (tmp_path / "notes.txt").write_text("mine")
    assert commit_of_checkout(tmp_path) == {"commit": git("rev-parse", "HEAD"), "uncommitted_changes": False}
    (tmp_path / "Snakefile").write_text("another")
    assert commit_of_checkout(tmp_path)["uncommitted_changes"]


@pytest.mark.parametrize(
    ("url", "more"),
    [
        ("file:///home/me/code", {}),
        ("https://me:word@example.org/bt.git", {"repository": "https://example.org/bt.git"}),
    ],
)
def test_an_install_from_git_knows_its_commit_and_keeps_what_is_private(tmp_path, url, more):
    (info := Path(tmp_path, "bearingtwin-1.dist-info")).mkdir()
    assert commit_of_install(tmp_path) == {"commit": None}
    (info / "direct_url.json").write_text(
        json.dumps({"url": url, "vcs_info": {"vcs": "git", "commit_id": "abc"}})
    )
    assert commit_of_install(tmp_path) == {"commit": "abc", **more}
