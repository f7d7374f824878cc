"""The targets end to end, made small."""

import json
import subprocess
import sys

import pandas as pd
import pytest
from projects import RESULTS, ROOT, Project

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
        assert list((results / study).glob("demo/tsne/*/*.png"))
    texts = [path for suffix in ("md", "csv", "tex") for path in results.glob(f"*/demo/**/*.{suffix}")]
    assert len(texts) > 10
    assert [path for path in texts if "simulated" not in path.read_text()] == []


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


@same_worker
def test_a_search_continues_and_writes_a_usable_config(demo):
    demo.run("tune")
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


@same_worker
def test_validate_draws_its_figure(demo):
    demo.run("validate")
    assert (demo.root / "work/results/validation/figure5.png").read_bytes().startswith(b"\x89PNG")


def test_plain_snakemake_builds_and_prints_the_summary(project):
    (project.root / "work" / RESULTS / "summary.md").unlink()
    options = ("--snakefile", "product/Snakefile", "--cores", "2")
    assert "source_only" in project.run("cross_rig", *options, command=["snakemake"])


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
