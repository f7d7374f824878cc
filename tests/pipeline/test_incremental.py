"""A change reruns what depends on it and nothing else, and the results equal a clean rebuild's."""

import os
from collections import Counter

import pytest
from projects import SCORES

from bearingtwin.cli.main import main

METHODS = "product/src/bearingtwin/training/methods"


def comment(project):
    project.edit("settings.yaml", "seeds: 1", "seeds: 1 # enough")
    project.edit(f"{METHODS}/ddc.py", "class DDC(", "# A remark\nclass DDC(")
    project.edit(f"{METHODS}/discrepancy.py", '"""What', '"""All that')  # no report quotes this docstring


def colour(project):
    project.edit("settings.yaml", "#009E73", "#000000")


def trade_off(project):
    project.edit("settings.yaml", "trade_off: 1.0", "trade_off: 3.0")


def defect_size(project):
    project.edit("settings.yaml", "0.7", "0.8")


def more_windows(project):
    project.edit("settings.yaml", "source_windows_per_class: 12", "source_windows_per_class: 13")


def another_seed(project):
    project.edit("settings.yaml", "seeds: 1", "seeds: 2")


def new_method(project):
    """One new file, and one line that names it."""
    (project.root / METHODS / "shrink.py").write_text(
        "from bearingtwin.training.methods.discrepancy import Discrepancy\n"
        "class Shrink(Discrepancy):\n"
        "    def transfer(self, layers, labels): return {'size': layers.logits.square().mean()}\n"
    )
    project.edit(f"{METHODS}/../registry.py", "METHODS = {", 'METHODS = {"shrink": "Shrink",')
    project.edit("settings.yaml", "ddc]", "ddc, shrink]")


def older_raw_file(project):
    os.utime(project.record("OR2_600", "outer", seed=1), (1e9, 1e9))


def loss_source(project):
    project.edit(f"{METHODS}/ddc.py", '"marginal": marginal', '"marginal": 2 * marginal')


def modelica_equation(project):
    project.edit("product/modelica/VirtualBench/TestBearings/Components/DoF.mo", "-R_s*vys", "-2*R_s*vys")


def runs(methods, seed=0, groups=(1, 2)):
    return {f"{method}/seed_{seed}/group{group}_part1" for method in methods.split() for group in groups}


BOTH = "source_only ddc"
SUMMARY = {"collect": 1, "latest": 1, "tables": 1, "figures": 1, "provenance": 1, "report": 1}
DATA = {"recordings": 1, "data_check": 1, "data_gate": 1}
PLOT = {"embed": 1, "tsne": 1}
# For each change: the training jobs, and how many jobs of each other rule.
EXPECTED = {
    comment: (set(), {}),
    colour: (set(), {"figures": 1, "tsne": 1, "validation": 1, "report": 1}),
    trade_off: (runs("ddc"), {"evaluate": 2, **SUMMARY}),
    defect_size: (
        runs(BOTH, groups=[2]),
        {"simulate": 1, "segments": 2, "evaluate": 2, "recordings": 1, **SUMMARY},
    ),
    more_windows: (
        runs(BOTH),
        {"segments": 2, "evaluate": 4, "data_check": 1, "data_gate": 1, **PLOT, **SUMMARY},
    ),
    another_seed: (runs(BOTH, seed=1), {"evaluate": 4, **SUMMARY}),
    new_method: (runs("shrink"), {"evaluate": 2, **SUMMARY}),
    older_raw_file: (
        runs(BOTH, groups=[1]),
        {"ingest": 1, "segments": 1, "evaluate": 2, **DATA, **PLOT, **SUMMARY},
    ),
    loss_source: (runs("ddc"), {"evaluate": 2, **SUMMARY}),
    modelica_equation: (
        runs("ddc") | runs("source_only", groups=[2]),
        {
            "compile": 2,
            "simulate": 7,
            "validation": 1,
            "segments": 4,
            "evaluate": 4,
            "recordings": 1,
            **PLOT,
            **SUMMARY,
        },
    ),
}


@pytest.mark.parametrize("change", EXPECTED, ids=lambda change: change.__name__)
def test_a_change_reruns_exactly_what_depends_on_it(project, finished, change):
    training, others = EXPECTED[change]
    change(project)
    jobs = project.jobs("cross_rig")
    assert {job.removeprefix("train/") for job in jobs if job.startswith("train/")} == training
    assert Counter(job.removeprefix("cross_rig/").split("/")[0] for job in jobs) == Counter(
        others, train=len(training)
    )
    assert (project.results() != finished.results()) == bool(training)
    if training:
        project.run(*SCORES, "--cores", "1", folder="clean")
        clean, rebuilt = project.results("clean"), project.results()
        assert rebuilt == clean
        assert main(["compare", str(project.root / "work"), str(project.root / "clean")]) == 0


def test_compare_names_what_differs(project, finished, capsys):
    project.edit("settings.yaml", "[source_only, ddc]", "[ddc]")
    project.edit("settings.yaml", "steps: 6", "steps: 1")
    older_raw_file(project)
    project.run(*SCORES)
    assert main(["compare", str(finished.root / "work" / "results"), str(project.root / "work")]) == 1
    output = capsys.readouterr().out
    for words in (
        "differ",
        "with other predictions",
        "2 only in",
        "training.steps: 6 → 1",
        "inputs.hit/OR2_600",
    ):
        assert words in output
    assert "Normal_600" not in output
