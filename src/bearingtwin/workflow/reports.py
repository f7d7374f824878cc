"""The jobs of rules/report.smk, which end a target."""

from pathlib import Path

from bearingtwin.files import PACKAGE, sha256
from bearingtwin.workflow import library, validation
from bearingtwin.workflow.jobs import Job, call, job
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.studies.base import RESULTS
from bearingtwin.workflow.targets import OTHER_TARGETS, TARGETS


def report_page(plan: Plan, target: str) -> Job:
    """The report asks for no rig and no simulator that its target does not use anyway."""
    studies = [plan.study(name, scale) for name, scale in TARGETS.get(target, {}).items()]
    recordings = [recording for study in studies for recording in study.recordings]
    pictures = validation.pictures(plan, target, recordings)
    summaries = [RESULTS / OTHER_TARGETS[target] / "summary.md"] if target in OTHER_TARGETS else []
    folders = {study.name: (study.results, study.work) for study in studies}
    plots = [plot for study in studies for plot in study.plots()]
    texts = sorted([*PACKAGE.glob("reporting/templates/*"), *PACKAGE.glob("studies/*/paper.md")])
    return job(
        call(library.write_report, RESULTS / f"{target}.html", target, folders, plots, pictures, summaries),
        inputs=[
            *(path for study in studies for path in study.results_files()),
            *plots,
            *pictures.values(),
            *summaries,
        ],
        versions=map(sha256, texts),
    )


def target_files(plan: Plan, target: str) -> list[Path]:
    """The report's inputs are named too, or one that has been deleted would not be made again."""
    copies = (RESULTS / study / "runs.parquet" for study in TARGETS.get(target, {}))
    return [RESULTS / f"{target}.html", *report_page(plan, target).inputs, *copies]
