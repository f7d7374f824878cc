"""The jobs that are particular to the sim-to-real study."""

from collections.abc import Sequence
from pathlib import Path

from bearingtwin.studies.design import Task
from bearingtwin.studies.sim_to_real.design import SimToRealDesign, design, folds
from bearingtwin.workflow import library
from bearingtwin.workflow.config import Config
from bearingtwin.workflow.jobs import Call, Job, call, job
from bearingtwin.workflow.rigs import Rigs
from bearingtwin.workflow.studies.base import Study


class SimToRealStudy(Study):
    name = "sim_to_real"
    design: SimToRealDesign
    methods = networks = ("lenet",)
    keeps_levels = True

    def __init__(self, scale: str, config: Config, rigs: Rigs) -> None:
        super().__init__(scale, config, rigs)
        self.section = config.scales[scale].sim_to_real
        self.design = design(self.section, rigs.recordings)
        self.seeds, self.sections = self.section.seeds, {self.name: self.section}
        self.input = f"{self.section.spectrum}_features"

    def training(self, folder: Path, tasks: Sequence[Task], method: str, seed: int) -> Job:
        section, classes = self.section, tuple(self.section.samples_per_class)
        mixes = {
            task.name: (
                {role: self.table(cut) for role, cut in task.train.items()},
                self.design.mixes[task.name],
            )
            for task in tasks
        }
        return job(
            call(
                library.train_sim_to_real,
                folder,
                mixes,
                seed,
                classes,
                self.input,
                section.training,
                section.lenet,
                self.settings.device,
            ),
            inputs=(path for tables, _ in mixes.values() for path in tables.values()),
        )

    def tables(self, folder: Path) -> Call:
        return call(
            library.sim_to_real_tables,
            self.results,
            folder,
            self.section.cases,
            folds(self.section.data_sets),
        )

    def figures(self, folder: Path) -> Call:
        shown: dict[str, list[str]] = {}
        for task in self.design.drawn:
            if task.name not in (names := shown.setdefault(str(task.facts["data_set"]), [])):
                names.append(task.name)
        style = self.settings.plots
        return call(library.sim_to_real_figures, self.results, folder, style, self.section.cases, shown)
