"""Small studies on a sheet in the current folder, run through the jobs that the workflow would run."""

from pathlib import Path

from bearingtwin.tables.recordings import DATA_CHECK
from bearingtwin.tables.windows import SEGMENTS
from bearingtwin.workflow.config import load_config
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.signals import data_check, ingest_own
from bearingtwin.workflow.windows import segments

RATE = 4000
WINDOWS = {"samples": 256, "sample_rate_hz": RATE, "train_share": 0.5}


def plan_of(sheet, source=None, target=None, windows=None, **sections):
    """`sheet` holds the lines of the sheet. Its rigs are `a` and `b`, unless the selections name others."""
    Path("sheet.csv").write_text("\n".join(sheet))
    cross_rig = {
        "classes": ["healthy", "inner"],
        "tasks": [{"source": source or {"rig": "a"}, "target": target or {"rig": "b"}}],
        "windows": WINDOWS | (windows or {}),
        "source_windows_per_class": 12,
        "target_windows_per_class": 12,
    }
    sweeps = dict.fromkeys(["cwru_twin", "demo_source", "demo_target", "demo_twin", "four_states"])
    settings = {"recordings": "sheet.csv", "cross_rig": cross_rig, "simulated_rigs": sweeps, **sections}
    return Plan(load_config([], settings))


def findings(plan, study="cross_rig"):
    """Ingest the study's files, and return the rows of its data check that stop a run."""
    job = data_check(plan.study(study))
    for signal in job.inputs:
        ingest_own(plan, signal.parent.name, signal.stem).run()
    job.run()
    rows = DATA_CHECK.read(plan.study(study).results / "data_check.parquet").to_pylist()
    return [row for row in rows if row["stops"]]


def tables(plan, study="cross_rig", task=0):
    """Cut the windows of a task, and return the path of each role's table."""
    chosen = plan.study(study)
    cuts = {**chosen.design.tasks[task].train, "test": chosen.design.tasks[task].test}
    for name in cuts.values():
        segments(chosen, chosen.segments_path(name).stem).run()
    return {role: chosen.segments_path(name) for role, name in cuts.items()}


def rows(table):
    return SEGMENTS.read(table).drop_columns("signal").to_pylist()
