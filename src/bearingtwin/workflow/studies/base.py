"""What the studies have in common: where their files are, and which jobs each must describe."""

import itertools
import re
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar, TypeVar

from bearingtwin.errors import BearingtwinError
from bearingtwin.files import slug
from bearingtwin.recordings import Recording
from bearingtwin.schema import Settings, unknown
from bearingtwin.segments.settings import Cut
from bearingtwin.studies.design import Design, Task
from bearingtwin.training.plugins import is_plugin, source_hash
from bearingtwin.training.registry import INPUTS, input_module, network_class
from bearingtwin.workflow.config import Config
from bearingtwin.workflow.docstrings import explained
from bearingtwin.workflow.jobs import Call, Job, job
from bearingtwin.workflow.publishing import RECEIPT
from bearingtwin.workflow.rigs import Rigs

T = TypeVar("T")
WORK, RESULTS = Path("work"), Path("results")


class Study(ABC):
    """One study at one scale. Jobs write under `work`, and what users look at goes under `results`."""

    name: ClassVar[str]
    design: Design
    methods: Sequence[str]
    seeds: int
    input: str
    networks: Sequence[str]  # that its models may have
    sections: Mapping[str, Settings]  # of the config, that it depends on
    keeps_levels: bool = False  # in its inputs

    def __init__(self, scale: str, config: Config, rigs: Rigs) -> None:
        self.scale, self.config, self.settings, self.rigs = scale, config, config.settings, rigs
        self.work, self.results = WORK / self.name / scale, RESULTS / self.name / scale

    @abstractmethod
    def training(self, folder: Path, tasks: Sequence[Task], method: str, seed: int) -> Job:
        """Writes a model for each task to `folder`. No test window or target's label is among its inputs."""

    @abstractmethod
    def tables(self, folder: Path) -> Call:
        """Writes the summary to `results`, and the other tables to `folder`."""

    @abstractmethod
    def figures(self, folder: Path) -> Call:
        """Writes the figures to `folder`."""

    def input_of(self, cut: str) -> str:
        return self.input

    def models_of(self, method: str, block: str) -> tuple[Sequence[str], str]:
        """The networks that a job's models may have, and their input."""
        return self.networks, self.input

    def columns(self, method: str, block: str) -> Mapping[str, object]:
        """What tells a job's runs from those of the same task, method and seed under other settings."""
        return {}

    def applying_models(self, applying: Call, inputs: Iterable[Path], method: str, block: str) -> Job:
        """A job that loads another's models, and so depends on the code of their networks and input."""
        networks, input_name = self.models_of(method, block)
        modules, versions = code_of(*map(network_class, networks))
        return job(applying, inputs=inputs, modules=[*modules, input_module(input_name)], versions=versions)

    def own_network(self, method: str, block: str) -> str | None:
        """The user's network, if the config names one."""
        return next(filter(is_plugin, self.models_of(method, block)[0]), None)

    def hides_labels(self, cut: str) -> bool:
        """Whether methods adapt to this cut."""
        return any(task.train.get("target") == cut for task in self.design.tasks)

    def table(self, cut: str) -> Path:
        """The file of a cut that jobs read. An input that needs no bearing is computed from the segments."""
        folder = "features" if INPUTS[self.input_of(cut)] else "segments"
        return self.work / folder / f"{slug(cut)}.parquet"

    def explanations(self) -> dict[str, dict[str, str]]:
        """The docstrings of what it trains, for the report."""
        return explained([], self.networks, [self.input])

    def further_code(self) -> dict[str, str]:
        """Hashes of the stages that this study alone has, for its provenance."""
        return {}

    def segments_path(self, cut: str) -> Path:
        return self.work / "segments" / f"{slug(cut)}.parquet"

    def models(self, method: str, seed: int | str, block: str) -> Path:
        return self.work / "models" / method / f"seed_{seed}" / block

    def scores(self, method: str, seed: int | str, block: str) -> Path:
        return self.work / "scores" / method / f"seed_{seed}" / block

    def cut(self, file_name: str) -> tuple[str, Cut]:
        """The name and the cut behind a table."""
        name = named("table", file_name, self._cut_names)
        return name, self.design.cuts[name]

    @cached_property
    def _cut_names(self) -> dict[str, str]:
        return {slug(name): name for name in self.design.cuts}

    @cached_property
    def tasks(self) -> dict[str, Task]:
        """By the name of their files."""
        return {slug(task.name): task for task in self.design.tasks}

    @cached_property
    def runs(self) -> Mapping[tuple[str, str], Task]:
        """Each task, by the folder of its t-SNE plots and a method that runs it."""
        return {(name, method): task for name, task in self.tasks.items() for method in self.methods}

    def drawn(self) -> list[tuple[str, str]]:
        """Those of `runs` that get a t-SNE plot unasked."""
        return [(slug(task.name), method) for task in self.design.drawn for method in self.methods]

    @cached_property
    def blocks(self) -> dict[str, list[Task]]:
        blocks = defaultdict(list)
        for task in self.design.tasks:
            blocks[slug(task.block)].append(task)
        return dict(blocks)

    @cached_property
    def recordings(self) -> list[Recording]:
        """All that its tasks use."""
        cuts = dict.fromkeys(name for task in self.design.tasks for name in (*task.train.values(), task.test))
        return list({each.id: each for name in cuts for each in self.design.cuts[name].recordings}.values())

    def grid(self) -> list[tuple[str, int, str]]:
        """The method, seed and block of each training job."""
        return list(itertools.product(self.methods, range(self.seeds), self.blocks))

    def results_files(self) -> list[Path]:
        """All but the t-SNE plots. A receipt stands for its folder."""
        tables = ("runs", "predictions", "curves", "recordings", "data_check")
        names = [*(f"{name}.parquet" for name in tables), "provenance.json", "summary.md", "summary.csv"]
        names += [f"{folder}/{RECEIPT}" for folder in ("models", "tables", "figures")]
        return [self.results / name for name in names]

    def plots(self) -> list[tuple[str, str, int]]:
        """The folder, method and seed of each t-SNE plot that the config names or that was asked for."""
        seeds = Counter((method, block) for method, _, block in self.grid())
        seeds_of = {run: range(seeds[run[1], slug(task.block)]) for run, task in self.runs.items()}
        plots = [(*run, 0) for run in self.drawn()]
        if self.settings.plots.tsne_of_every_run in (True, self.scale):
            once: dict[tuple[str, str, str], tuple[str, str]] = {}  # a sweep's points may share a run
            for run, task in self.runs.items():
                once.setdefault((task.block, task.name, run[1]), run)
            plots = [(*run, seed) for run in once.values() for seed in seeds_of[run]]
        for request in sorted(self.work.glob("asked_for/*/*")):
            asked = re.fullmatch(r"(.+)_seed_(\d+)", request.name)
            if asked and int(asked[2]) in seeds_of.get((request.parent.name, asked[1]), ()):
                plots.append((request.parent.name, asked[1], int(asked[2])))
        return list(dict.fromkeys(plots))

    def plot_path(self, folder: str, method: str, seed: int | str) -> Path:
        return self.results / "tsne" / folder / f"{method}_seed_{seed}.png"

    def embedding_path(self, folder: str, method: str, seed: int | str) -> Path:
        return self.work / "embeddings" / folder / f"{method}_seed_{seed}.parquet"

    def request_for(self, plot: Path) -> Path:
        """The file that says that `plot` was asked for by name."""
        return self.work / "asked_for" / plot.parent.name / plot.stem


def code_of(*classes: str) -> tuple[list[str], list[str]]:
    """The modules of those that are ours, and the hashes of the others."""
    ours = [each for each in classes if each.startswith("bearingtwin.")]
    return [each.partition(":")[0] for each in ours], [
        source_hash(each) for each in classes if each not in ours
    ]


def named(kind: str, name: str, known: Mapping[str, T]) -> T:
    if name not in known:
        raise BearingtwinError(unknown(kind, name, list(known)))
    return known[name]
