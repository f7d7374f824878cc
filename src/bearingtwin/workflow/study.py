"""The jobs of one study at one scale, from segments to figures."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from bearingtwin.errors import BearingtwinError
from bearingtwin.files import slug
from bearingtwin.schema import unknown
from bearingtwin.studies.design import Design, Task
from bearingtwin.workflow.code import code_hash
from bearingtwin.workflow.config import Schema
from bearingtwin.workflow.jobs import Job
from bearingtwin.workflow.rigs import signal_path

T = TypeVar("T")


class StudyJobs:
    """Each method takes its rule's wildcards, less the study and scale."""

    def __init__(self, study: str, scale: str, design: Design, settings: Schema) -> None:
        self._package, self._design, self._settings = f"bearingtwin.studies.{study}", design, settings
        self._work, self._results = Path("work", study, scale), Path("results", study, scale)
        self._cuts = {slug(name): cut for name, cut in design.cuts.items()}
        self._tables = {
            name: self._work / ("features" if design.spectrum else "segments") / f"{slug(name)}.parquet"
            for name in design.cuts
        }
        self._tasks = {slug(task.name): task for task in design.tasks}
        self._methods = {method.name: method for method in design.methods}
        self._blocks: dict[str, list[Task]] = defaultdict(list)
        for task in design.tasks:
            self._blocks[slug(task.block)].append(task)

    def outputs(self) -> list[str]:
        """All that the study's target builds."""
        names = [
            *("runs.parquet", "recordings.parquet", "summary.md", "figures"),
            *(f"tsne/{slug(task.name)}/{m}_seed_0.png" for task in self._design.drawn for m in self._methods),
        ]
        return [str(self._results / name) for name in dict.fromkeys(names)]

    def segments(self, cut: str) -> Job:
        chosen = _named("table", cut, self._cuts)
        signals = [Path(signal_path(recording)) for recording in chosen.recordings]
        return Job(signals, {"cut": chosen, "signals": signals}, code_hash("bearingtwin.segments.cutting"))

    def features(self, cut: str) -> Job:
        segments = self._work / "segments" / f"{cut}.parquet"
        recordings = _named("table", cut, self._cuts).recordings
        arguments = {"segments": segments, "recordings": recordings, "spectrum": self._design.spectrum}
        return Job([segments], arguments, code_hash("bearingtwin.features.table"))

    def recordings(self) -> Job:
        cuts = _unique(name for task in self._design.tasks for name in (*task.train.values(), task.test))
        recordings = _unique(recording for name in cuts for recording in self._design.cuts[name].recordings)
        signals = [Path(signal_path(recording)) for recording in recordings]
        arguments = {"recordings": recordings, "signals": signals}
        return Job(signals, arguments, code_hash("bearingtwin.tables.recordings"))

    def train(self, method: str, seed: str, block: str) -> Job:
        """Neither the test windows nor the target's labels are among its inputs."""
        chosen = _named("method", method, self._methods)
        members = _named("block", block, self._blocks)
        tasks = {
            task.name: {
                role: self._tables[cut] for role, cut in task.train.items() if role not in chosen.ignores
            }
            for task in members
        }
        arguments = {"tasks": tasks, "method": method, "seed": int(seed), "device": self._settings.device}
        if samples := {task.name: task.samples for task in members if task.samples}:
            arguments["samples"] = samples
        return Job(
            _unique(path for tables in tasks.values() for path in tables.values()),
            {**arguments, **chosen.settings},
            code_hash(f"{self._package}.training", *chosen.modules),
        )

    def evaluate(self, method: str, seed: str, block: str) -> Job:
        models = self._models(method, seed, block)
        tasks = {
            task.name: (self._tables[task.test], task.facts) for task in _named("block", block, self._blocks)
        }
        return Job(
            [models, *_unique(test for test, _ in tasks.values())],
            {"models": models, "tasks": tasks},
            code_hash("bearingtwin.evaluation.scoring"),
        )

    def collect(self) -> Job:
        jobs = [
            (m, str(seed), b)
            for m in self._methods
            for seed in range(self._design.seeds)
            for b in self._blocks
        ]
        scores = [self._work / "scores" / method / f"seed_{seed}" / block for method, seed, block in jobs]
        parts = {
            "runs": [folder / "runs.parquet" for folder in scores],
            "predictions": [folder / "predictions.parquet" for folder in scores],
            "models": [self._models(*job) for job in jobs],
        }
        expected = len(self._design.tasks) * len(self._methods) * self._design.seeds
        inputs = [path for paths in parts.values() for path in paths]
        return Job(inputs, {**parts, "expected": expected}, code_hash("bearingtwin.evaluation.collection"))

    def tables(self) -> Job:
        arguments = {"folder": self._results, **self._design.tables}
        return Job([self._results / "runs.parquet"], arguments, code_hash(f"{self._package}.tables"))

    def figures(self) -> Job:
        inputs = [self._results / f"{name}.parquet" for name in ("runs", "predictions", "curves")]
        arguments = {"folder": self._results, "style": self._settings.plots, **self._design.figures}
        return Job(inputs, arguments, code_hash(f"{self._package}.figures"))

    def embed(self, task: str, method: str, seed: str) -> Job:
        chosen = _named("task", task, self._tasks)
        models = self._models(method, seed, slug(chosen.block))
        tables = {role: self._tables[cut] for role, cut in chosen.train.items() if role != "target"}
        tables["target" if "target" in chosen.train else "test"] = self._tables[chosen.test]
        arguments = {"model": models / f"{task}.safetensors", "tables": tables}
        return Job([models, *tables.values()], arguments, code_hash("bearingtwin.evaluation.embedding"))

    def tsne(self, task: str, method: str, seed: str) -> Job:
        embedding = self._work / "embeddings" / task / f"{method}_seed_{seed}.parquet"
        arguments = {"embedding": embedding, "style": self._settings.plots}
        return Job([embedding], arguments, code_hash("bearingtwin.plots.tsne"))

    def _models(self, method: str, seed: str, block: str) -> Path:
        return self._results / "models" / method / f"seed_{seed}" / block


def _named(kind: str, name: str, known: Mapping[str, T]) -> T:
    if name not in known:
        raise BearingtwinError(unknown(kind, name, list(known)))
    return known[name]


def _unique(items: Iterable[T]) -> Sequence[T]:
    return list(dict.fromkeys(items))
