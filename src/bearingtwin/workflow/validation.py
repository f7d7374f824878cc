"""The jobs of rules/validation.smk, which set simulations beside measured recordings."""

from collections.abc import Sequence
from pathlib import Path

from bearingtwin.recordings import STATES, Recording
from bearingtwin.workflow import library
from bearingtwin.workflow.jobs import Job, call, job
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.rigs import signal_path
from bearingtwin.workflow.studies.base import RESULTS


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


def pictures(plan: Plan, target: str, recordings: Sequence[Recording]) -> dict[str, Path]:
    """The figures for the report of a target that uses these recordings, by their titles."""
    if target != "validate" and not any(each.simulated for each in recordings):
        return {}
    measured = plan.settings.validation.measured.rig
    beside = target == "validate" or any(each.rig == measured for each in recordings)
    return {"The simulator": RESULTS / "validation" / ("figure5.png" if beside else "simulated.png")}
