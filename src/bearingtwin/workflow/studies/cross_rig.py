"""The jobs that are particular to the cross-rig study."""

from collections.abc import Sequence
from pathlib import Path

from bearingtwin.studies.cross_rig.design import design
from bearingtwin.studies.cross_rig.settings import TaskTables
from bearingtwin.studies.design import Task
from bearingtwin.training.plugins import short_name
from bearingtwin.training.registry import INPUTS, input_module, method_class, network_class
from bearingtwin.workflow import library
from bearingtwin.workflow.config import Config
from bearingtwin.workflow.jobs import Call, Job, call, job
from bearingtwin.workflow.rigs import Rigs
from bearingtwin.workflow.studies.base import Study, code_of


class CrossRigStudy(Study):
    name = "cross_rig"

    def __init__(self, scale: str, config: Config, rigs: Rigs) -> None:
        super().__init__(scale, config, rigs)
        self.section = config.scales[scale].cross_rig
        self.design = design(self.section, rigs.recordings)
        self._methods = {short_name(method): method for method in self.section.methods}
        self.methods, self.seeds, self.sections = (
            list(self._methods),
            self.section.seeds,
            {self.name: self.section},
        )
        self.input, self.networks = self.section.training.input, [self.section.training.network]
        for recording in self.recordings if INPUTS[self.input] else ():
            recording.geometry()

    def training(self, folder: Path, tasks: Sequence[Task], method: str, seed: int) -> Job:
        section, method = self.section, self._methods[method]
        tables = {task.name: self._tables_of(task, adapts=method != "source_only") for task in tasks}
        modules, versions = code_of(method_class(method), network_class(section.training.network))
        return job(
            call(
                library.train_cross_rig,
                folder,
                tables,
                method,
                section.settings_of(method),
                seed,
                section.classes,
                section.training,
                self.settings.device,
            ),
            inputs=(path for each in tables.values() for path in (each.source, each.target) if path),
            modules=[*modules, input_module(self.input)],
            versions=versions,
        )

    def _tables_of(self, task: Task, adapts: bool) -> TaskTables:
        if not adapts:
            return TaskTables(self.table(task.train["source"]))
        labelled = all(recording.label for recording in self.design.cuts[task.test].recordings)
        source, target = (self.table(task.train[role]) for role in ("source", "target"))
        return TaskTables(source, target, labelled or self.section.target_has_every_class)

    def tables(self, folder: Path) -> Call:
        return call(library.cross_rig_tables, self.results, folder)

    def figures(self, folder: Path) -> Call:
        return call(library.cross_rig_figures, self.results, folder, self.settings.plots)
