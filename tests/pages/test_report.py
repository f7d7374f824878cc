"""The reports of three small studies on awkward data, in a browser. Their jobs run in this process."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import toy
import yaml
from playwright.sync_api import expect
from projects import ROOT
from reports import SCREENS, check_on_paper, check_on_screens, opened, prose, unfold
from scipy.io import savemat

from bearingtwin.reporting import maps
from bearingtwin.reporting.leads import paired_lead
from bearingtwin.workflow import reports, results, signals, simulations, training, windows
from bearingtwin.workflow.config import load_config
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.rigs import signal_path

pytestmark = pytest.mark.xdist_group("report")
screens = pytest.mark.parametrize("screen", SCREENS)
SOURCE, TARGET = "=1+1", "<script>alert(1)</script>"
UNLABELLED = 32
CONFIG = f"""\
recordings: sheet.csv
simulated_rigs: {{bench: {{base: {{seconds: 0.3, rpm: 1500}}, faults: [healthy, outer]}}}}
cross_rig: &small
  classes: [healthy, outer]
  tasks:
    - {{source: {{rig: "{SOURCE}"}}, target: {{rig: "{TARGET}"}}}}
    - {{source: {{rig: "{SOURCE}"}}, target: {{rig: bench}}}}
    - {{source: {{rig: "{SOURCE}"}}, target: {{rig: plant}}}}
  windows: {{samples: 512}}
  source_windows_per_class: 8
  target_windows_per_class: {UNLABELLED // 2}
  methods: [source_only, ddc, ftnn, dtn, iwc, iwcm, ddatn, mine.py:DANN]
  seeds: 1
  training: {{steps: 3, batch_size: 4, learning_rate: 0.02}}
  adaptation: {{warm_up_steps: 0}}
  tsne_tasks: []
benchmark:
  suites:
    cwru_loads: null
    paderborn: null
    cross_rig:
      <<: *small
      tasks: [{{source: {{rig: "{SOURCE}"}}, target: {{rig: "{TARGET}"}}}}]
      methods: [ddatn, source_only]
      seeds: 2
      snr_db: [0, 10]
      training: {{steps: 4, batch_size: 8, network: cnn, network_settings: {{filters: 2}}}}
      variants: null
plots: {{dpi: 50}}
"""
TWIN = """\
cross_rig:
  tasks: [{source: {rig: lab}, target: {rig: hit, fault_size: 2 deg, rpm: 600}}]
  windows: {samples: 2048}
twin:
  methods: [twin_alone, envelope_rule]
  suites: null
  per_class: {simulations: 1, recordings: 2}
  training: {steps: 3}
"""


def built(plan, name):
    study = plan.study(name)
    for recording in study.recordings:
        path = Path(signal_path(recording))
        if recording.simulated:
            simulations.simulate(plan, recording.name).run()
        elif not path.exists():
            (signals.ingest if recording.rig == "hit" else signals.ingest_own)(
                plan, path.parent.name, path.stem
            ).run()
    for cut in study.design.cuts:
        windows.segments(study, study.segments_path(cut).stem).run()
        if study.table(cut) != study.segments_path(cut):
            windows.features(study, study.table(cut).stem).run()
    for twin in {each.name for own in getattr(study.design, "twins", {}).values() for each in own}:
        study.twin_windows(twin).run()
    for method, seed, block in study.grid():
        for step in (training.train, training.evaluate):
            step(study, method, str(seed), block).run()
    for step in (signals.data_check, signals.recordings_table, results.collect, results.tables):
        step(study).run()
    for step in (results.figures, results.provenance):
        step(study).run()
    for folder, method, seed in study.plots():
        results.embed(study, folder, method, str(seed)).run()
    write_page(plan, name)


def write_page(plan, name):
    """Without the figure of the simulator, which the demo's test has."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reports.validation, "pictures", lambda *_: [])
        reports.report_page(plan, name).run()


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    root, rows = tmp_path_factory.mktemp("report"), ["file,rig,label,rpm,sample_rate_hz"]
    labelled = [(rig, label) for rig in (SOURCE, TARGET, "lab") for label in toy.CLASSES]
    for number, (rig, label) in enumerate([*labelled, *[("plant", "")] * UNLABELLED]):
        # The target's files are all alike, so that no method does as well on it as on the simulated rig.
        signal = toy.vibration(
            label if label and rig != TARGET else "outer", seconds=1 if label else 0.2, seed=number
        )
        np.save(root / f"file{number}.npy", signal.clip(-0.4, 0.4) if label else signal)
        rows.append(f"{root}/file{number}.npy,{rig},{label},1500,12000,8,7.9,34.5")
    rows[0] += ",balls,ball_diameter_mm,pitch_diameter_mm"
    (root / "sheet.csv").write_text("\n".join(rows))
    (root / "raw/hit").mkdir(parents=True)
    for name, label in (("Normal_600", "healthy"), ("OR2_600", "outer")):
        savemat(root / f"raw/hit/{name}.mat", {"z": toy.vibration(label, 600, rate=51200, seconds=1)})
    code = (ROOT / "docs/examples/mine.py").read_text()
    (root / "mine.py").write_text(f'{code}\n\nclass Mine(DANN):\n    """Fools a <b>critic</b>."""\n')
    (root / "config.yaml").write_text(CONFIG.replace("mine.py:DANN", "mine.py:Mine"))
    (root / "twin.yaml").write_text(TWIN)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        patch.setenv("BEARINGTWIN_DATA", str(root / "raw"))
        plan = Plan(load_config([root / "config.yaml"]))
        study = plan.study("cross_rig")
        first, second, _ = study.tasks
        for folder, method in ((first, "ddc"), (first, "ddatn"), (second, "iwc")):
            asked = study.request_for(study.plot_path(folder, method, 0))
            asked.parent.mkdir(parents=True, exist_ok=True)
            asked.touch()
        built(plan, "cross_rig")
        built(Plan(load_config([root / "config.yaml"], {"plots": {"tsne_of_every_run": True}})), "benchmark")
        built(Plan(load_config([root / "config.yaml", root / "twin.yaml"])), "twin")
    return root


@pytest.fixture
def report(page, work, tmp_path):
    return lambda name="cross_rig", screen="laptop": opened(
        page, work / f"results/{name}.html", tmp_path, screen
    )


@pytest.mark.parametrize("name", ["cross_rig", "benchmark", "twin"])
def test_a_report_can_be_read_on_a_laptop_on_a_phone_and_on_paper(page, work, tmp_path, name):
    check_on_screens(page, work / f"results/{name}.html", tmp_path)
    check_on_paper(page, work / f"results/{name}.html", tmp_path)
    assert str(work) not in (work / f"results/{name}.html").read_text()
    assert str(work) not in (work / f"results/{name}/full/provenance.json").read_text()


@screens
def test_the_first_screen_says_what_ran_on_which_data_and_what_one_seed_cannot_tell(report, work, screen):
    card = report(screen=screen).locator(".overview")
    runs = pd.read_parquet(work / "results/cross_rig/full/runs.parquet")
    for words in ("24 runs of 8 methods, 3 tasks and 1 seed", f"Trained on real recordings of {SOURCE}"):
        expect(card).to_contain_text(words)
    expect(card).to_contain_text(f"real recordings of {TARGET} and plant and simulated recordings of bench")
    expect(card.locator(".badge")).to_have_text("tested partly on simulated data")
    for kind, own in runs.dropna(subset="accuracy").groupby("test_data"):
        best, line = own.loc[own["accuracy"].idxmax()], card.locator("li", has_text=f"{kind} targets")
        for words in (best["method"], f"{100 * best['accuracy'] + 1e-9:.1f} %", "One seed cannot tell"):
            expect(line).to_contain_text(words)


@screens
def test_the_page_explains_each_method_and_names_no_rig_that_it_did_not_use(report, screen):
    page = report(screen=screen)
    meanings = dict(zip(*(page.locator(tag).all_inner_texts() for tag in ("dt", "dd")), strict=True))
    assert meanings["Mine"] == "Fools a <b>critic</b>."
    assert "Tzeng" in meanings["ddc"]
    assert "discrepancy" in meanings["MMD"]
    expect(page.locator("aside")).to_contain_text("98.43")
    for name in ("cross_rig", "benchmark"):
        unfold(page := report(name, screen))
        assert not [
            word for word in ("uestc", "cwru", "published", "held out") if word in prose(page).lower()
        ]


@screens
def test_the_twins_page_says_what_is_not_held_out(report, screen):
    page = report("twin", screen)
    expect(page.locator(".overview li .badge", has_text="not held out")).to_be_in_viewport()
    expect(page.locator(".caveats li")).to_have_text(
        ["Not held out: HIT's labelled recordings set what the simulations cover."]
    )


@screens
def test_real_and_simulated_targets_have_their_own_averages_and_a_joint_one(report, work, screen):
    unfold(page := report(screen=screen))
    runs = pd.read_parquet(work / "results/cross_rig/full/runs.parquet").query("method == 'source_only'")
    means = {f"average of {kind} targets": own["accuracy"].mean() for kind, own in runs.groupby("test_data")}
    assert len(set(means.values())) == 2
    expect(page.locator(".headline")).to_contain_text("1 real task or 1 simulated task × 1 seed")
    kinds = page.locator(".headline > div td:first-child")
    expect(kinds).to_have_text(["real"] * 8 + ["simulated"] * 8)
    table = page.locator("details", has_text="Accuracy by task").locator("table").first
    cells = {row.split("\t")[1]: row.split("\t")[2] for row in table.locator("tr").all_inner_texts()}
    for name, mean in (means | {"average": runs["accuracy"].mean()}).items():
        assert float(cells[name]) == pytest.approx(100 * mean, abs=0.051)


@screens
def test_every_unlabelled_recording_has_its_prediction(report, screen):
    page = report(screen=screen)
    table = page.locator("details", has_text="Predictions for").locator("table").first
    files = table.locator("td:nth-child(2)").all_inner_texts()
    assert set(files) == {f"file{9 + number}.npy" for number in range(UNLABELLED)}
    expect(table.locator("tr").last).to_be_visible()
    expect(page.locator(".overview")).to_contain_text("Predicted by source_only: ")


@screens
def test_the_picker_offers_only_what_is_there_and_shows_it_after_back(report, tmp_path, screen):
    page = report(screen=screen)
    expect(page.locator(".picker")).to_contain_text("3 of the 24 runs")
    caption, seen = page.locator(".picker figcaption"), {}
    for task in page.locator("[name=task] option").all_inner_texts():
        page.select_option("[name=task]", task)
        for method in page.locator("[name=method] option").all_inner_texts():
            page.select_option("[name=method]", method)
            expect(caption).to_contain_text(f"{method}, seed 0, on {task}")
            seen[method] = page.locator(".map > svg").inner_html()
    assert list(seen) == ["ddc", "ddatn", "iwc"]
    assert len(set(seen.values())) == 3
    assert seen["iwc"].count("M") == 2 * 8 + UNLABELLED  # a mark for each window

    (tmp_path / "other.html").write_text("elsewhere")
    page.goto((tmp_path / "other.html").as_uri())
    for comes_back in (page.go_back, page.reload):
        comes_back()
        expect(page.locator("[name=method]")).to_have_value("iwc")
        assert page.locator(".map > svg").inner_html() == seen["iwc"]


def test_one_setting_plots_every_run_and_a_full_page_says_what_it_left_out(
    report, work, tmp_path, monkeypatch
):
    page = report("benchmark")
    expect(page.locator(".picker")).to_contain_text("Every run is plotted")
    expect(page.locator("[name=method] option")).to_have_count(4)
    expect(page.locator("[name=seed] option")).to_have_text(["0", "1"])
    size = len(page.locator(".picker script").text_content())
    monkeypatch.chdir(shutil.copytree(work, tmp_path / "copy"))
    monkeypatch.setattr(maps, "MOST_BYTES", 0.6 * size)
    write_page(Plan(load_config([work / "config.yaml"], {"plots": {"tsne_of_every_run": True}})), "benchmark")
    opened(page, Path("results/benchmark.html"), tmp_path)
    expect(page.locator(".picker")).to_contain_text("4 of the 8 runs. 4 more were drawn, and are left out")
    expect(page.locator("[name=seed] option")).to_have_text(["0"])


def test_methods_compete_only_on_the_same_windows_and_the_lead_is_that_of_their_scores(
    report, work, monkeypatch
):
    lines = report("benchmark").locator(".overview li")
    expect(lines).to_contain_text(["snr db 0:", "snr db 10:"])
    expect(lines).to_contain_text(["The 2 seeds can", "The 2 seeds can"])
    monkeypatch.chdir(work)
    ((facts,),) = (
        reports.report_page(Plan(load_config([work / "config.yaml"])), "benchmark").calls[0].arguments[1:2]
    )
    for _, runs in pd.read_parquet(facts.results / "runs.parquet").groupby("snr_db"):
        one, other = (own for _, own in runs.groupby("method"))
        lead = paired_lead(facts, one, other)
        assert lead.mean == pytest.approx(one["accuracy"].mean() - other["accuracy"].mean())
        assert lead.low <= lead.mean <= lead.high


@screens
def test_the_provenance_has_the_date_the_version_and_settings_to_save(report, screen):
    page = report(screen=screen)
    section = page.locator("#provenance")
    for words in (f"made on {pd.Timestamp.now('UTC'):%Y}", "commit", "sheet.csv and mine.py", "torch"):
        expect(section).to_contain_text(words)
    with page.expect_download() as saved:
        section.get_by_role("link").click()
    assert saved.value.path().read_text() == page.locator("#config").text_content()
    assert yaml.safe_load(saved.value.path().read_text())["cross_rig"]["methods"][-1] == "mine.py:Mine"


def test_tables_sort(report):
    table = report("twin").locator("table").first
    for order in (["envelope_rule", "twin_alone"], ["twin_alone", "envelope_rule"]):
        table.get_by_role("button", name="method").click()
        expect(table.locator("td:nth-child(2)")).to_have_text(order)


def test_the_rigs_names_stay_text_in_every_output(report, work):
    page = report()
    assert page.locator("script").count() == 2  # the page's own, and the plots' points
    expect(page.locator("[name=task]")).to_contain_text(f"{SOURCE} → {TARGET}")
    expect(page.locator("details", has_text="Accuracy by task")).to_contain_text(f"{SOURCE} → {TARGET}")
    expect(page.locator("details", has_text="data check found")).to_contain_text("clip")
    tables = (work / "results/cross_rig").rglob("*.csv")
    cells = [cell for path in tables for row in csv.reader(path.read_text().splitlines()) for cell in row]
    assert f"'{SOURCE}_to_{TARGET}" in cells
    assert not [cell for cell in cells if cell.startswith("=")]
