"""The jobs that are particular to the twin study, which simulates a twin of each target."""

from collections.abc import Sequence
from pathlib import Path

from bearingtwin.simulation.library import source_digest
from bearingtwin.studies.design import Task
from bearingtwin.studies.twin.design import TwinDesign, design
from bearingtwin.studies.twin.settings import TwinTables
from bearingtwin.workflow import library
from bearingtwin.workflow.config import Config
from bearingtwin.workflow.jobs import Call, Job, call, job
from bearingtwin.workflow.rigs import Rigs
from bearingtwin.workflow.studies.base import WORK, Study, named

STRUCTURES = ("bearing-0", "bearing-1")
# The rigs' data that each method sees, besides the twin.
ROLES = {"twin": ("target",), "twin_alone": (), "twin_source": ("source",), "envelope_rule": ()}
EXPLAINED = {
    "twin": "Learns from simulations of the target's bearing, then adapts to its unlabelled windows.",
    "twin_alone": "Learns from those simulations alone, and never sees the target before the test.",
    "twin_source": "Learns from those simulations and from the labelled windows of the task's source.",
    "envelope_rule": "The classical rule: name the fault with the tallest peak in the envelope spectrum of "
    "the most impulsive band. Its one threshold is set on the simulations.",
}


def compiled_path(structure: str) -> Path:
    return WORK / "openmodelica" / "compiled" / f"{structure}.txt"


class TwinStudy(Study):
    name = "twin"
    design: TwinDesign
    input = "families"
    networks = ("families", "flat")

    def __init__(self, scale: str, config: Config, rigs: Rigs) -> None:
        super().__init__(scale, config, rigs)
        self.section, cross_rig = self.settings.twin, self.settings.cross_rig
        self.design = design(self.section, cross_rig, rigs.recordings)
        self.methods, self.seeds = self.section.methods, cross_rig.seeds
        self.sections = {self.name: self.section, "cross_rig": cross_rig}
        self._twins = {twin.name: twin for twins in self.design.twins.values() for twin in twins}

    def twin_windows(self, twin: str) -> Job:
        return job(
            call(
                library.write_twin,
                self._twin_table(twin),
                named("twin", twin, self._twins),
                self.settings.omc,
            ),
            inputs=map(compiled_path, STRUCTURES),
            versions=[source_digest()],
        )

    def training(self, folder: Path, tasks: Sequence[Task], method: str, seed: int) -> Job:
        """The networks are so small that they always train on the processor."""
        tables = {
            task.name: TwinTables(
                self.design.classes[task.name],
                tuple(self._twin_table(each.name) for each in self.design.twins[task.name]),
                **{role: self.table(task.train[role]) for role in ROLES[method]},
            )
            for task in tasks
        }
        training = None if method == "envelope_rule" else self.section.training
        adaptation = self.section.adaptation if method == "twin" else None
        return job(
            call(library.train_twin, folder, tables, method, seed, training, adaptation),
            inputs=(path for each in tables.values() for path in each.paths),
        )

    def tables(self, folder: Path) -> Call:
        return call(library.twin_tables, self.results, folder)

    def figures(self, folder: Path) -> Call:
        return call(library.twin_figures, self.results, folder, self.settings.plots)

    def explanations(self) -> dict[str, dict[str, str]]:
        """Its methods are no classes with docstrings, but ways to train one classifier."""
        return {"method": {method: EXPLAINED[method] for method in self.methods}}

    def further_code(self) -> dict[str, str]:
        return {"twins": self.twin_windows(next(iter(self._twins))).code}

    def _twin_table(self, name: str) -> Path:
        return self.work / "twins" / f"{name}.parquet"
