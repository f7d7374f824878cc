"""The jobs that end a target: the simulator's validation figure, and the report."""

from collections.abc import Callable
from pathlib import Path

from bearingtwin.code_hashes import code_hash
from bearingtwin.files import PACKAGE, sha256
from bearingtwin.recordings import STATES
from bearingtwin.seeding import digest
from bearingtwin.workflow.config import Schema
from bearingtwin.workflow.jobs import Job
from bearingtwin.workflow.rigs import Rigs, signal_path
from bearingtwin.workflow.study import StudyJobs
from bearingtwin.workflow.targets import TARGETS


class ReportJobs:
    def __init__(self, settings: Schema, rigs: Rigs, study: Callable[[str, str], StudyJobs]) -> None:
        self._settings, self._rigs, self._study = settings, rigs, study

    def validation(self, figure: str) -> Job:
        """`figure5` sets measured recordings beside the simulated ones, and `simulated` needs none."""
        chosen = self._settings.validation
        selections = {"simulated": chosen.simulated}
        if figure == "figure5":
            selections[f"rig {chosen.measured.rig}"] = chosen.measured
        sides = {}
        for name, selection in selections.items():
            recordings = selection.pick(self._rigs.recordings(selection.rig), STATES)
            firsts = [next(each for each in recordings if each.label == state) for state in STATES]
            sides[name] = {recording: Path(signal_path(recording)) for recording in firsts}
        inputs = [path for signals in sides.values() for path in signals.values()]
        arguments = {"sides": sides, "style": self._settings.plots}
        return Job(inputs, arguments, code_hash("bearingtwin.plots.validation"))

    def report(self, target: str) -> Job:
        """The report asks for no rig and no simulator that its target does not use anyway."""
        scales = TARGETS.get(target, {})
        studies = [self._study(study, scale) for study, scale in scales.items()]
        recordings = [recording for study in studies for recording in study.used_recordings()]
        pictures = {}
        if target == "validate" or any(each.simulated for each in recordings):
            measured = target == "validate" or any(
                r.rig == self._settings.validation.measured.rig for r in recordings
            )
            pictures["The simulator"] = Path(
                "results/validation", "figure5.png" if measured else "simulated.png"
            )
        summaries = [Path("results/tune/summary.md")] if target == "tune" else []
        texts = sorted([*PACKAGE.glob("reporting/templates/*"), *PACKAGE.glob("studies/*/paper.md")])
        return Job(
            [*(path for study in studies for path in study.outputs()), *pictures.values(), *summaries],
            {
                "target": target,
                "studies": {study: Path("results", study, scale) for study, scale in scales.items()},
                "pictures": pictures,
                "summaries": summaries,
            },
            digest(code_hash("bearingtwin.reporting.page"), [sha256(path) for path in texts]),
        )
