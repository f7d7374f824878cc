"""The jobs of the twin study. It adds the twins, and features of its own, to those that every study has."""

from pathlib import Path

from bearingtwin.code_hashes import code_hash
from bearingtwin.files import slug
from bearingtwin.seeding import digest
from bearingtwin.simulation.library import source_digest
from bearingtwin.studies.twin.design import TwinDesign
from bearingtwin.studies.twin.design import design as twin_design
from bearingtwin.workflow.config import Schema
from bearingtwin.workflow.jobs import Job
from bearingtwin.workflow.rigs import Rigs
from bearingtwin.workflow.study import StudyJobs, named

STRUCTURES = ("bearing-0", "bearing-1")


class TwinJobs(StudyJobs):
    _design: TwinDesign

    def __init__(self, settings: Schema, rigs: Rigs) -> None:
        design = twin_design(settings.twin, settings.cross_rig, rigs.recordings)
        super().__init__("twin", "full", design, settings, settings.twin, rigs)
        self._section["cross_rig"] = settings.cross_rig.model_dump(mode="json")
        self._tables = {name: self._work / "evidence" / f"{slug(name)}.parquet" for name in design.cuts}
        self._twins = {twin.name: twin for twins in design.twins.values() for twin in twins}
        self._unlabelled = {slug(task.train["target"]) for task in design.tasks}

    def evidence(self, cut: str) -> Job:
        segments = self._work / "segments" / f"{cut}.parquet"
        recordings = named("table", cut, self._cuts).recordings
        arguments = {"segments": segments, "recordings": recordings, "labelled": cut not in self._unlabelled}
        return Job([segments], arguments, code_hash(f"{self._package}.features"))

    def twin_windows(self, twin: str) -> Job:
        return Job(
            [f"work/openmodelica/compiled/{structure}.txt" for structure in STRUCTURES],
            {"twin": named("twin", twin, self._twins), "omc": self._settings.omc},
            self._twin_code(),
        )

    def train(self, method: str, seed: str, block: str) -> Job:
        """The networks are so small that they always train on the processor."""
        inputs, arguments, versions = super().train(method, seed, block)
        del arguments["device"]
        tasks = arguments["tasks"]
        twins = {task: [self._twin_table(each.name) for each in self._design.twins[task]] for task in tasks}
        arguments["twins"] = twins
        return Job(
            [*inputs, *dict.fromkeys(path for paths in twins.values() for path in paths)], arguments, versions
        )

    def provenance(self) -> Job:
        job = super().provenance()
        job.arguments["code"] |= {
            "features": code_hash(f"{self._package}.features"),
            "twins": self._twin_code(),
        }
        return job

    def _twin_table(self, name: str) -> Path:
        return self._work / "twins" / f"{name}.parquet"

    def _twin_code(self) -> str:
        return digest(code_hash(f"{self._package}.twins"), source_digest())
