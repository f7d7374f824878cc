"""The jobs of rules/report.smk, which end a target."""

from pathlib import Path

from bearingtwin.files import PACKAGE, sha256
from bearingtwin.recordings import STATES
from bearingtwin.workflow import library
from bearingtwin.workflow.jobs import Job, call, job
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.rigs import signal_path
from bearingtwin.workflow.studies.base import RESULTS
from bearingtwin.workflow.targets import TARGETS


def validation(plan: Plan, figure: str) -> Job:
    """`figure5` sets measured recordings beside the simulated ones, and `simulated` needs none."""
    chosen = plan.settings.validation
    selections = {"simulated": chosen.simulated}
    if figure == "figure5":
        selections[f"rig {chosen.measured.rig}"] = chosen.measured
    sides = {}
    for name, selection in selections.items():
        recordings = selection.pick(plan.rigs.recordings(selection.rig), STATES)
        firsts = [next(each for each in recordings if each.label == state) for state in STATES]
        sides[name] = {recording: Path(signal_path(recording)) for recording in firsts}
    return job(
        call(library.plot_validation, RESULTS / "validation" / f"{figure}.png", sides, plan.settings.plots),
        inputs=(path for signals in sides.values() for path in signals.values()),
    )


def report_page(plan: Plan, target: str) -> Job:
    """The report asks for no rig and no simulator that its target does not use anyway."""
    studies = [plan.study(name, scale) for name, scale in TARGETS.get(target, {}).items()]
    recordings = [recording for study in studies for recording in study.recordings]
    pictures = {}
    if target == "validate" or any(each.simulated for each in recordings):
        measured = plan.settings.validation.measured.rig
        beside = target == "validate" or any(each.rig == measured for each in recordings)
        pictures["The simulator"] = RESULTS / "validation" / ("figure5.png" if beside else "simulated.png")
    summaries = [RESULTS / "tune" / "summary.md"] if target == "tune" else []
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
