"""The report of a study whose rigs have awkward names, in a browser."""

import csv

import numpy as np
import pytest
import toy
from playwright.sync_api import expect
from projects import RESULTS, Project

pytestmark = pytest.mark.xdist_group("report")
SOURCE, TARGET = "=1+1", "<script>alert(1)</script>"
CONFIG = f"""\
recordings: sheet.csv
cross_rig:
  tasks: [{{source: {{rig: "{SOURCE}"}}, target: {{rig: "{TARGET}"}}}}]
  source_windows_per_class: 12
  target_windows_per_class: 12
  methods: [source_only, ddatn]
  seeds: 1
  training: {{steps: 20, batch_size: 8}}
  tsne_tasks: []
plots: {{dpi: 50}}
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project.new(tmp_path_factory.mktemp("report"), CONFIG)
    rows = ["file,rig,label,rpm,sample_rate_hz"]
    for number, (rig, label) in enumerate((rig, label) for rig in (SOURCE, TARGET) for label in toy.CLASSES):
        np.save(project.root / f"{number}.npy", toy.vibration(label, seconds=1, seed=number).clip(-0.4, 0.4))
        rows.append(f"{number}.npy,{rig},{label},1500,12000")
    (project.root / "sheet.csv").write_text("\n".join(rows))
    project.run("cross_rig")
    task = next((project.root / "work" / RESULTS).glob("models/ddatn/*/*/*.safetensors")).stem
    project.run(f"{RESULTS}/tsne/{task}/ddatn_seed_0.png")
    assert "results/cross_rig.html" in project.run("cross_rig")
    return project


@pytest.fixture
def report(page, project, tmp_path):
    """Opened from a folder that holds nothing else."""
    (tmp_path / "sent.html").write_bytes((project.root / "work/results/cross_rig.html").read_bytes())
    page.goto((tmp_path / "sent.html").as_uri())
    return page


def test_the_page_holds_its_pictures_and_the_papers_figures(report):
    widths = report.locator("img").evaluate_all("images => images.map(image => image.naturalWidth)")
    assert len(widths) == 4
    assert min(widths) > 0
    expect(report.locator("aside")).to_contain_text("98.43")
    expect(report.locator("details", has_text="Data check")).to_contain_text("clip")
    expect(report.locator("details", has_text="Provenance")).to_contain_text("torch")


def test_tables_sort(report):
    table = report.locator("table").first
    for order in (["ddatn", "source_only"], ["source_only", "ddatn"]):
        table.get_by_role("button", name="method").click()
        expect(table.locator("td:first-child")).to_have_text(order)


def test_the_picker_shows_a_drawn_run_and_how_to_draw_another(report):
    expect(report.locator(".picker img")).to_be_visible()
    report.select_option("[name=method]", "source_only")
    expect(report.locator(".picker img")).to_be_hidden()
    expect(report.locator(".picker code")).to_contain_text("/source_only_seed_0.png")


def test_the_rigs_names_stay_text_in_every_output(report, project):
    assert report.locator("script").count() == 1
    expect(report.locator("[name=task]")).to_contain_text(f"{SOURCE}_to_{TARGET}")
    expect(report.locator("details", has_text="table5")).to_contain_text(f"{SOURCE}_to_{TARGET}")
    tables = (project.root / "work" / RESULTS).rglob("*.csv")
    cells = [cell for path in tables for row in csv.reader(path.read_text().splitlines()) for cell in row]
    assert f"'{SOURCE}_to_{TARGET}" in cells
    assert not [cell for cell in cells if cell.startswith("=")]


def test_snakemakes_own_report_has_captions(project):
    project.run("cross_rig", "--report", str(project.root / "snakemake.html"))
    assert "Colour is the class" in (project.root / "snakemake.html").read_text()
