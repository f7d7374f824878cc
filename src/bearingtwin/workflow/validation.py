"""The jobs of rules/validation.smk, which set simulations beside measured recordings."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import multimode

from bearingtwin.datasets.packaged import NotBuiltError
from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import STATES, Recording
from bearingtwin.reporting.names import rig_title
from bearingtwin.simulation.changes import changed
from bearingtwin.simulation.library import source_digest
from bearingtwin.simulation.parameters import Simulation
from bearingtwin.workflow import library
from bearingtwin.workflow.jobs import Job, call, job
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.rigs import TWIN, signal_path
from bearingtwin.workflow.studies.base import RESULTS
from bearingtwin.workflow.studies.twin import compiled_path

FOLDER = RESULTS / "validation"
RECORDINGS_A_STATE = 12  # at most, spread over those of the rig
SIMULATIONS_A_STATE = 6  # at each point of the twin's grid


def validation(plan: Plan, figure: str) -> Job:
    """`figure5` sets measured recordings beside the simulated ones, and `simulated` needs none."""
    chosen = plan.settings.validation
    selections = {"simulated": chosen.simulated}
    if figure == "figure5":
        selections[f"rig {rig_title(chosen.measured.rig)}"] = chosen.measured
    sides = {}
    for name, selection in selections.items():
        recordings = selection.pick(plan.rigs.recordings(selection.rig), STATES)
        firsts = [next(each for each in recordings if each.label == state) for state in STATES]
        sides[name] = {recording: Path(signal_path(recording)) for recording in firsts}
    return job(
        call(library.plot_validation, FOLDER / f"{figure}.png", sides, plan.settings.plots),
        inputs=(path for signals in sides.values() for path in signals.values()),
    )


def comparison(plan: Plan) -> Job:
    """The measured rig, and each further one that is on this machine, beside its simulated twin."""
    chosen = plan.settings.validation
    found = {chosen.measured.rig: [*chosen.measured.pick(plan.rigs.recordings(chosen.measured.rig), STATES)]}
    for rig in chosen.further_rigs:
        with suppress(NotBuiltError):
            found.setdefault(rig, plan.rigs.recordings(rig))
    rigs = {
        rig: ({each: Path(signal_path(each)) for each in own}, _twin(plan, rig, own))
        for rig, recordings in found.items()
        if (own := _comparable(recordings))
    }
    return job(
        call(library.write_comparison, FOLDER, rigs, plan.settings.omc, plan.settings.plots),
        inputs=[
            *(path for signals, _ in rigs.values() for path in signals.values()),
            *(compiled_path(each.structure) for _, simulations in rigs.values() for each in simulations),
        ],
        versions=[source_digest()],
    )


def _comparable(recordings: Sequence[Recording]) -> list[Recording]:
    """Some recordings of each state whose bearing is known, at the speed that has most states."""
    known = [each for each in recordings if each.label in STATES and each.bearing]
    rpm = max(multimode(rpm for rpm, _ in {(each.rpm, each.label) for each in known}), default=None)
    states = ([each for each in known if (each.label, each.rpm) == (state, rpm)] for state in STATES)
    return [each for own in states for each in own[:: -(-len(own) // RECORDINGS_A_STATE) or 1]]


def _twin(plan: Plan, rig: str, recordings: Sequence[Recording]) -> list[Simulation]:
    """The rig's own sweep, or else `rig_twin`, with the recordings' bearing, speed and states."""
    sweep = plan.settings.simulated_rigs.get(rig + TWIN, plan.settings.rig_twin)
    known = {"bearing": recordings[0].geometry().model_dump(), "rpm": recordings[0].rpm}
    try:
        changes = {
            "base": changed(sweep.base.model_dump(), known, "base"),
            "faults": tuple(dict.fromkeys(each.label for each in recordings)),
            "grid": {name: values for name, values in sweep.grid.items() if name not in known},
            "samples": SIMULATIONS_A_STATE,
        }
        return sweep.model_copy(update=changes).points()
    except BearingtwinError as error:
        raise BearingtwinError(f"validation: the twin of {rig}: {error}") from None


def pictures(plan: Plan, target: str, recordings: Sequence[Recording]) -> list[Path]:
    """The figures for the report of a target that uses these recordings."""
    if target == "validate":
        return [FOLDER / "comparison.png", FOLDER / "figure5.png"]
    if not any(each.simulated for each in recordings):
        return []
    beside = any(each.rig == plan.settings.validation.measured.rig for each in recordings)
    return [FOLDER / ("figure5.png" if beside else "simulated.png")]
