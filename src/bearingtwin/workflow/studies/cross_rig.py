"""The jobs that are particular to the cross-rig study, and to its sweeps."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from bearingtwin.files import slug
from bearingtwin.seeding import digest
from bearingtwin.segments.settings import Cut
from bearingtwin.studies.cross_rig.design import design
from bearingtwin.studies.cross_rig.settings import CrossRig, Experiment, Point, TaskTables
from bearingtwin.studies.design import ADAPTED, Design, Task
from bearingtwin.training.plugins import short_name, without_folder
from bearingtwin.training.registry import INPUTS, WITHOUT_TARGET, input_module, method_class, network_class
from bearingtwin.workflow import library
from bearingtwin.workflow.config import Config
from bearingtwin.workflow.docstrings import explained
from bearingtwin.workflow.jobs import Call, Job, call, job
from bearingtwin.workflow.rigs import Rigs
from bearingtwin.workflow.studies.base import Study, code_of, named

# The settings that decide what a cut of a given name holds.
_OF_CUTS = {"classes", "target_classes", "windows", "snr_db", "source_snr_db"}
_OF_CUTS |= {"source_windows_per_class", "target_windows_per_class"}


class Cell(NamedTuple):
    """What the jobs of one method and one block have in common."""

    settings: Experiment
    method: str  # as the config names it
    columns: Mapping[str, object]


class CrossRigStudy(Study):
    """The files of a sweep's point are named by a hash of the settings that reach them.

    So points share what they can, and a new value leaves the others' files alone. The first point of the
    section `cross_rig` keeps plain names, as it has without a sweep.
    """

    name = "cross_rig"

    def __init__(self, scale: str, config: Config, rigs: Rigs) -> None:
        super().__init__(scale, config, rigs)
        self._cells: dict[tuple[str, str], Cell] = {}
        self._cuts: dict[str, Cut] = {}
        self._inputs: dict[str, str] = {}  # of each cut
        self._tasks: dict[tuple[str, str], Task] = {}  # by block and name
        self._runs: dict[tuple[str, str], Task] = {}
        self._drawn: dict[tuple[str, str, str], tuple[str, str]] = {}  # a run that points share is drawn once
        self.lay_out(config)
        drawn = {(task.block, task.name): task for task in map(self._runs.__getitem__, self.drawn())}
        self.design = Design(self._cuts, list(self._tasks.values()), list(drawn.values()))
        self.seeds = max(cell.settings.seeds for cell in self._cells.values())
        self.methods = list(dict.fromkeys(method for method, _ in self._cells))

    def lay_out(self, config: Config) -> None:
        self.section = section = config.scales[self.scale].cross_rig
        self.sections = {self.name: section}
        self.add(section)

    def add(self, section: CrossRig, suite: str = "") -> None:
        """Add the runs of each of the section's points, or none of them."""
        designs: dict[str, Design] = {}
        keys = [digest(_cuts_hash(each.settings), repr(each.settings.tasks)) for each in section.points]
        for key, (_, settings) in zip(keys, section.points, strict=True):
            if key not in designs:
                designs[key] = design(settings, self.rigs.recordings)
        for key, point in zip(keys, section.points, strict=True):
            self._add_point(point, designs[key], suite, plain=None if suite else section.points[0].settings)

    def _add_point(self, point: Point, laid_out: Design, suite: str, plain: Experiment | None) -> None:
        columns, settings = point
        training, mark = settings.training, _cuts_hash(settings)
        names = {
            cut: cut if plain and mark == _cuts_hash(plain) else f"{cut}-{mark}" for cut in laid_out.cuts
        }
        for name, cut in laid_out.cuts.items():
            self._cuts[names[name]], self._inputs[names[name]] = cut, training.input
            for recording in cut.recordings if INPUTS[training.input] else ():
                recording.geometry()
        title = [] if settings is plain else [*filter(None, [suite]), *map(str, columns.values())]
        if suite or columns:
            columns = {**({"suite": suite} if suite else {}), **columns}
            columns |= {"network": without_folder(training.network), "input": training.input}
        for method in settings.methods:
            mark, short = _runs_hash(settings, method), short_name(method)
            setup = "" if plain and mark == _runs_hash(plain, method) else f"{suite or 'sweep'}-{mark}"
            own = {**columns, "setup": setup} if columns else {}
            for task in laid_out.tasks:
                block, folder = f"{setup}-{task.block}".lstrip("-"), slug("-".join([*title, task.name]))
                train = {role: names[cut] for role, cut in task.train.items()}
                placed = replace(task, block=block, train=train, test=names[task.test])
                self._runs[folder, short] = self._tasks[block, task.name] = placed
                # A setting that does not reach this method gives it no further runs, and an empty cell.
                before = self._cells.get((short, block), Cell(settings, method, own))
                shared = {
                    key: value if own.get(key) == value else None for key, value in before.columns.items()
                }
                self._cells[short, block] = before._replace(columns=shared)
                if task in laid_out.drawn:
                    self._drawn.setdefault((block, task.name, short), (folder, short))

    def grid(self) -> list[tuple[str, int, str]]:
        cells = self._cells.items()
        jobs = [
            (method, seed, block) for (method, block), cell in cells for seed in range(cell.settings.seeds)
        ]
        swept = any(cell.columns for cell in self._cells.values())
        return jobs if swept else sorted(jobs, key=lambda each: (self.methods.index(each[0]), each[1]))

    def columns(self, method: str, block: str) -> Mapping[str, object]:
        return self._cells[method, block].columns

    @cached_property
    def runs(self) -> Mapping[tuple[str, str], Task]:
        return self._runs

    def drawn(self) -> list[tuple[str, str]]:
        return list(self._drawn.values())

    def explanations(self) -> dict[str, dict[str, str]]:
        cells = self._cells.values()
        return explained(
            dict.fromkeys(cell.method for cell in cells),
            dict.fromkeys(cell.settings.training.network for cell in cells),
            dict.fromkeys(cell.settings.training.input for cell in cells),
        )

    def input_of(self, cut: str) -> str:
        return self._inputs[cut]

    def models_of(self, method: str, block: str) -> tuple[Sequence[str], str]:
        training = self._cell(method, block).settings.training
        return [training.network], training.input

    def _cell(self, method: str, block: str) -> Cell:
        if (method, block) in self._cells:
            return self._cells[method, block]
        named("method", method, dict.fromkeys(self.methods))
        return named(
            "block", block, {each: cell for (own, each), cell in self._cells.items() if own == method}
        )

    def training(self, folder: Path, tasks: Sequence[Task], method: str, seed: int) -> Job:
        section, method, _ = self._cell(method, tasks[0].block)
        tables = {task.name: self._tables_of(task, section, method not in WITHOUT_TARGET) for task in tasks}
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
            inputs=(path for each in tables.values() for path in each.paths),
            modules=[*modules, input_module(section.training.input)],
            versions=versions,
        )

    def _tables_of(self, task: Task, section: Experiment, adapts: bool) -> TaskTables:
        source, *further = (self.table(cut) for role, cut in task.train.items() if role != ADAPTED)
        if not adapts:
            return TaskTables(source, further_sources=tuple(further))
        labelled = all(recording.label for recording in self.design.cuts[task.test].recordings)
        lacks_some = not set(section.classes) <= set(section.target_classes or section.classes)
        has_every_class = section.target_has_every_class or (labelled and not lacks_some)
        return TaskTables(source, self.table(task.train[ADAPTED]), has_every_class, tuple(further))

    def tables(self, folder: Path) -> Call:
        return call(library.cross_rig_tables, self.results, folder)

    def figures(self, folder: Path) -> Call:
        return call(library.cross_rig_figures, self.results, folder, self.settings.plots)


def _cuts_hash(settings: Experiment) -> str:
    """Inputs that need no bearing are computed from the same segments."""
    stored = INPUTS[settings.training.input] and settings.training.input
    return digest(settings.model_dump(mode="json", include=_OF_CUTS), stored)[:8]


def _runs_hash(settings: Experiment, method: str) -> str:
    given = settings.model_dump(mode="json", include={"tasks", "training", "target_has_every_class"})
    given["training"]["network"] = without_folder(settings.training.network)
    return digest(_cuts_hash(settings), given, settings.settings_of(method))[:8]
