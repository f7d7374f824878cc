"""The jobs that are particular to the cross-rig study."""

from collections.abc import Sequence
from pathlib import Path

from bearingtwin.studies.cross_rig.design import design
from bearingtwin.studies.design import Task
from bearingtwin.training.registry import method_module, network_module
from bearingtwin.workflow import library
from bearingtwin.workflow.config import Config
from bearingtwin.workflow.jobs import Call, Job, call, job
from bearingtwin.workflow.rigs import Rigs
from bearingtwin.workflow.studies.base import Study


class CrossRigStudy(Study):
    name = "cross_rig"

    def __init__(self, scale: str, config: Config, rigs: Rigs) -> None:
        super().__init__(scale, config, rigs)
        self.section = config.scales[scale].cross_rig
        self.design = design(self.section, rigs.recordings)
        self.methods, self.seeds = self.section.methods, self.section.seeds
        self.sections = {self.name: self.section}

    def table(self, cut: str) -> Path:
        return self.segments_path(cut)

    def training(self, folder: Path, tasks: Sequence[Task], method: str, seed: int) -> Job:
        section, adapts = self.section, method != "source_only"
        roles = ("source", "target") if adapts else ("source",)
        tables = {task.name: {role: self.table(task.train[role]) for role in roles} for task in tasks}
        adaptation = section.adaptation if adapts else None
        return job(
            call(
                library.train_cross_rig,
                folder,
                tables,
                method,
                seed,
                section.classes,
                section.training,
                adaptation,
                self.settings.device,
            ),
            inputs=(path for each in tables.values() for path in each.values()),
            modules=(method_module(method), network_module(section.training.network)),
        )

    def tables(self, folder: Path) -> Call:
        return call(library.cross_rig_tables, self.results, folder)

    def figures(self, folder: Path) -> Call:
        return call(library.cross_rig_figures, self.results, folder, self.settings.plots)
