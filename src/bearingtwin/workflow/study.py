"""The jobs of one study at one scale, from segments to figures."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from bearingtwin.code_hashes import code_hash
from bearingtwin.errors import BearingtwinError
from bearingtwin.files import slug
from bearingtwin.recordings import Recording
from bearingtwin.schema import Settings, unknown
from bearingtwin.segments.split import describe_split
from bearingtwin.simulation.library import source_digest
from bearingtwin.studies.design import Design, Task
from bearingtwin.workflow.config import Schema
from bearingtwin.workflow.jobs import Job
from bearingtwin.workflow.rigs import Rigs, signal_path
from bearingtwin.workflow.signals import data_check_job

T = TypeVar("T")


class StudyJobs:
    """Each method takes its rule's wildcards, less the study and scale."""

    def __init__(
        self, study: str, scale: str, design: Design, settings: Schema, section: Settings, rigs: Rigs
    ) -> None:
        """`section` holds the study's own settings at this scale."""
        self._section = {study: section.model_dump(mode="json")}
        self._rigs = rigs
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
        """All that the study's target builds. Plots that were once asked for by name are kept up to date."""
        asked = [
            str(path.relative_to(self._results))
            for path in self._results.glob("tsne/*/*.png")
            if path.parent.name in self._tasks and path.stem.rpartition("_seed_")[0] in self._methods
        ]
        names = [
            *("runs.parquet", "recordings.parquet", "provenance.json", "summary.md", "figures", *asked),
            *(f"tsne/{slug(task.name)}/{m}_seed_0.png" for task in self._design.drawn for m in self._methods),
        ]
        return [str(self._results / name) for name in dict.fromkeys(names)]

    def table(self, cut: str) -> Path:
        """The file of a cut that networks read."""
        return self._tables[cut]

    def data_check(self) -> Job:
        return data_check_job(self._design, self._rigs)

    def segments(self, cut: str) -> Job:
        chosen = named("table", cut, self._cuts)
        signals = [Path(signal_path(recording)) for recording in chosen.recordings]
        return Job(signals, {"cut": chosen, "signals": signals}, code_hash("bearingtwin.segments.cutting"))

    def features(self, cut: str) -> Job:
        segments = self._work / "segments" / f"{cut}.parquet"
        recordings = named("table", cut, self._cuts).recordings
        arguments = {"segments": segments, "recordings": recordings, "spectrum": self._design.spectrum}
        return Job([segments], arguments, code_hash("bearingtwin.features.table"))

    def recordings(self) -> Job:
        recordings = self.used_recordings()
        signals = [Path(signal_path(recording)) for recording in recordings]
        arguments = {"recordings": recordings, "signals": signals}
        return Job(signals, arguments, code_hash("bearingtwin.tables.recordings"))

    def provenance(self) -> Job:
        recordings = self.used_recordings()
        signals = {recording.id: Path(signal_path(recording)) for recording in recordings}
        models = [self._models(*job) for job in self._training_jobs()]
        rigs, sweeps = {recording.rig for recording in recordings}, self._settings.simulated_rigs
        sweeps = sweeps | {
            each.rig: self._settings.rig_twin for each in recordings if self._rigs.is_twin(each.rig)
        }
        used = {rig: sweep.model_dump(mode="json") for rig, sweep in sweeps.items() if rig in rigs}
        block = next(iter(self._blocks))
        code = {
            "segments": code_hash("bearingtwin.segments.cutting", "bearingtwin.data.ingest"),
            **({"features": code_hash("bearingtwin.features.table")} if self._design.spectrum else {}),
            **(
                {"simulator": code_hash("bearingtwin.simulation.synthetic"), "modelica": source_digest()}
                if used
                else {}
            ),
            **{method: self.train(method, "0", block).versions for method in self._methods},
        }
        settings = {**self._section, "simulated_rigs": used}
        arguments = {"settings": settings, "code": code, "signals": signals, "models": models}
        return Job([*signals.values(), *models], arguments, code_hash("bearingtwin.reporting.provenance"))

    def train(self, method: str, seed: str, block: str) -> Job:
        """Neither the test windows nor the target's labels are among its inputs."""
        chosen = named("method", method, self._methods)
        members = named("block", block, self._blocks)
        tasks = {
            task.name: {
                role: self._tables[cut] for role, cut in task.train.items() if role not in chosen.ignores
            }
            for task in members
        }
        arguments = {"tasks": tasks, "method": method, "seed": int(seed), "device": self._settings.device}
        arguments |= {
            name: {task.name: task.training[name] for task in members} for name in members[0].training
        }
        return Job(
            _unique(path for tables in tasks.values() for path in tables.values()),
            {**arguments, **chosen.settings},
            code_hash(f"{self._package}.training", *chosen.modules),
        )

    def evaluate(self, method: str, seed: str, block: str) -> Job:
        models = self._models(method, seed, block)
        tasks = {
            task.name: (self._tables[task.test], {**task.facts, "split": self._split(task)})
            for task in named("block", block, self._blocks)
        }
        return Job(
            [models, *_unique(test for test, _ in tasks.values())],
            {"models": models, "tasks": tasks},
            code_hash("bearingtwin.evaluation.scoring"),
        )

    def collect(self) -> Job:
        jobs = self._training_jobs()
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
        inputs = [self._results / f"{name}.parquet" for name in ("runs", "predictions", "data_check")]
        arguments = {"folder": self._results, **self._design.tables}
        return Job(inputs, arguments, code_hash(f"{self._package}.tables"))

    def figures(self) -> Job:
        inputs = [self._results / f"{name}.parquet" for name in ("runs", "predictions", "curves")]
        arguments = {"folder": self._results, "style": self._settings.plots, **self._design.figures}
        return Job(inputs, arguments, code_hash(f"{self._package}.figures"))

    def embed(self, task: str, method: str, seed: str) -> Job:
        chosen = named("task", task, self._tasks)
        models = self._models(method, seed, slug(chosen.block))
        tables = {role: self._tables[cut] for role, cut in chosen.train.items() if role != "target"}
        tables["target" if "target" in chosen.train else "test"] = self._tables[chosen.test]
        arguments = {"model": models / f"{task}.safetensors", "tables": tables}
        return Job([models, *tables.values()], arguments, code_hash("bearingtwin.evaluation.embedding"))

    def tsne(self, task: str, method: str, seed: str) -> Job:
        embedding = self._work / "embeddings" / task / f"{method}_seed_{seed}.parquet"
        arguments = {"embedding": embedding, "style": self._settings.plots}
        return Job([embedding], arguments, code_hash("bearingtwin.plots.tsne"))

    def _split(self, task: Task) -> str:
        cuts = self._design.cuts
        return describe_split(cuts[task.test], [cuts[name] for name in task.train.values()])

    def _training_jobs(self) -> list[tuple[str, str, str]]:
        return list(itertools.product(self._methods, map(str, range(self._design.seeds)), self._blocks))

    def used_recordings(self) -> Sequence[Recording]:
        cuts = _unique(name for task in self._design.tasks for name in (*task.train.values(), task.test))
        return _unique(recording for name in cuts for recording in self._design.cuts[name].recordings)

    def _models(self, method: str, seed: str, block: str) -> Path:
        return self._results / "models" / method / f"seed_{seed}" / block


def named(kind: str, name: str, known: Mapping[str, T]) -> T:
    if name not in known:
        raise BearingtwinError(unknown(kind, name, list(known)))
    return known[name]


def _unique(items: Iterable[T]) -> Sequence[T]:
    return list(dict.fromkeys(items))
