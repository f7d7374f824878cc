"""The targets end to end, made small."""

import json
import re
import subprocess
import sys

import pandas as pd
import pytest
from pages.conftest import browser, page  # noqa: F401
from playwright.sync_api import expect
from projects import RESULTS, ROOT, Project
from reports import check_on_paper, check_on_screens, opened, prose, unfold
from safetensors import safe_open

from bearingtwin.cli.main import main
from bearingtwin.workflow.config import load_config

SMALL = """\
simulated_rigs:
  demo_source: {base: {seconds: 2}}
  demo_target: {base: {seconds: 1}, grid: {rpm: [1400]}}
  demo_twin: {base: {seconds: 1}, samples: 1}
cross_rig: {methods: [source_only, ddatn], training: {steps: 50}}
sim_to_real:
  data_sets: &data_sets [{real: {rig: demo_source}, simulated: {rig: demo_twin}}]
  windows: {samples: 2048}
  samples_per_class: {healthy: 40, ball: 20, inner: 20, outer: 20}
  cases: {a: {real: 25}, b: null, noise: null, c: null, d: null, across_sizes: null}
  training: {steps: 40, learning_rate: 0.003}
  lenet: {first_filters: 16, second_filters: 32, dense_units: 64}
demo:
  cross_rig: {tasks: [{source: {rig: demo_source}, target: {rig: demo_target}}], seeds: 1}
  sim_to_real:
    cases: {a: {real: 25}, b: {simulated: 25}, noise: {noise: 25}, c: {real: 25, simulated: 25}, d: null}
    seeds: 1
tune:
  particles: 3
  generations: 1
  samples: {real: 12, simulated: null}
  ranges: {first_filters: [8, 32], second_filters: [8, 32], dense_units: [16, 64]}
validation: {simulated: {rig: demo_twin}, measured: {rig: demo_source, fault_size: [], load: []}}
detector: {bearings: 1, machines: 4, members: 1, width: 4, training: {steps: 2, batch_size: 2}}
plots: {dpi: 50}
"""
same_worker = pytest.mark.xdist_group("demo")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    project = Project.new(tmp_path_factory.mktemp("demo"), SMALL)
    project.jobs()
    return project


@same_worker
def test_the_demo_builds_both_studies_and_says_simulated_everywhere(demo):
    results = demo.root / "work" / "results"
    for study, count in {"cross_rig": 2, "sim_to_real": 6}.items():  # four cases and two controls
        runs = pd.read_parquet(results / study / "runs.parquet")
        assert len(runs) == len(list((results / study).rglob("*.safetensors"))) == count
        assert runs["balanced_accuracy"].max() > 0.6
        assert pd.read_parquet(results / study / "demo" / "predictions.parquet")["simulated"].all()
        assert str(results / study / "demo") in demo.output
        assert (results / study / "demo" / "summary.md").read_text().strip() in demo.output
        assert len(list((results / study).glob("demo/tsne/*/*.png"))) == count
    texts = [path for suffix in ("md", "csv", "tex") for path in results.glob(f"*/demo/**/*.{suffix}")]
    assert len(texts) > 10
    assert [path for path in texts if "simulated" not in path.read_text()] == []


@same_worker
def test_the_demos_report_claims_no_real_data_and_no_check(demo, page, tmp_path):  # noqa: F811
    for check in (check_on_screens, check_on_paper):
        check(page, demo.root / "work/results/demo.html", tmp_path)
    unfold(page)
    assert not re.findall(r"(?i)uestc|cwru|\breal\b|findings|nothing wrong", prose(page))
    expect(page.locator(".data")).to_contain_text(["No data check ran"] * 2)
    expect(page.locator(".picker")).to_contain_text(["Every run is plotted"] * 2)


@same_worker
def test_a_second_call_runs_no_job_and_prints_the_summary_again(demo):
    assert demo.jobs("demo") == set()
    assert "ddatn" in demo.output


@same_worker
def test_a_lenet_model_predicts_a_new_simulation(demo, capsys):
    signal = str(demo.root / "outer.parquet")
    bearing = ["--bearing", "6205", "--rpm", "1750"]
    assert main(["simulate", *bearing, "--fault", "outer", "--width", "0.53", "--output", signal]) == 0
    model = str(next(demo.root.glob("work/results/sim_to_real/**/demo_source_25real.safetensors")))
    assert main(["predict", model, signal]) == 1
    assert "--rpm" in capsys.readouterr().err
    assert main(["predict", model, signal, *bearing, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)[0]["predicted"] == "outer"


@pytest.fixture(scope="module")
def others(demo):
    """The targets that run no study, in one run. The diagnosis finds the project's two files of HIT."""
    demo.run("tune", "validate", "detector", "diagnosis")
    return demo.root / "work" / "results"


@same_worker
@pytest.mark.parametrize(
    ("target", "words"),
    [
        ("tune", "3 trials in 1 generation, validated on simulated recordings of demo_source"),
        ("validate", "times the rig's"),
        ("detector", "only builds the detector"),
        ("diagnosis", "2 labelled recordings of HIT"),
    ],
)
def test_each_other_target_has_a_report(others, page, tmp_path, target, words):  # noqa: F811
    for check in (check_on_screens, check_on_paper):
        check(page, others / f"{target}.html", tmp_path)
    expect(opened(page, others / f"{target}.html", tmp_path).locator(".overview")).to_contain_text(words)
    expect(page.locator(".caveats")).to_have_count(int(target == "diagnosis"))


@same_worker
def test_the_detector_is_built_and_the_diagnosis_scores_each_file(others):
    with safe_open(others / "detector" / "detector.safetensors", "np") as weights:
        assert weights.keys()
        assert "simulations alone" in str(weights.metadata())
    verdicts = pd.read_csv(others / "diagnosis" / "verdicts.csv")
    assert dict(verdicts[["file", "label"]].to_numpy()) == {
        "Normal_600.mat": "healthy",
        "OR2_600.mat": "outer",
    }
    assert (others / "validation/figure5.png").read_bytes().startswith(b"\x89PNG")


@same_worker
def test_a_search_continues_and_writes_a_usable_config(demo, others):
    demo.edit("settings.yaml", "generations: 1", "generations: 2")
    jobs = demo.jobs("tune")
    assert sum("particle" in job for job in jobs) == 3
    assert not any("generation_0" in job for job in jobs)
    trials = pd.read_csv(demo.root / "work/results/tune/trials.csv")
    tuned = load_config([demo.root / "work/results/tune/config.yaml"]).settings.sim_to_real
    assert trials["first_filters"][0] == 16
    assert tuned.training.learning_rate in set(
        trials["learning_rate"][trials["score"] == trials["score"].min()]
    )


def test_plain_snakemake_builds_and_prints_the_summary(project):
    (project.root / "work" / RESULTS / "summary.md").unlink()
    options = ("--snakefile", "product/Snakefile", "--cores", "2")
    assert "source_only" in project.run("cross_rig", *options, command=["snakemake"])


def test_snakemakes_own_report_has_captions(project):
    project.run("cross_rig", "--report", str(project.root / "snakemake.html"))
    assert "Colour is the class" in (project.root / "snakemake.html").read_text()


def test_the_provenance_names_inputs_software_and_device(finished):
    record = json.loads((finished.root / "work" / RESULTS / "provenance.json").read_text())
    assert record["settings"]["cross_rig"]["training"]["steps"] == 6
    assert len(record["inputs"]["hit/OR2_600"]) == 64
    assert {"bearingtwin", "torch", "openmodelica", "device"} <= record["software"].keys()


def test_snakemakes_lint_is_clean(tmp_path):
    command = [sys.executable, "-m", "snakemake", "--lint", "--snakefile", ROOT / "Snakefile", "-d", tmp_path]
    lint = subprocess.run(command, capture_output=True, text=True)
    assert lint.returncode == 0, lint.stdout + lint.stderr


def test_an_unknown_target_is_named(capsys, tmp_path):
    assert main(["run", "quik", "--directory", str(tmp_path)]) == 1
    assert "did you mean 'quick'" in capsys.readouterr().err
