"""Answers the workflow's questions: which files a target needs, and what the job for some wildcards is."""

from collections.abc import Mapping
from functools import cached_property
from importlib import import_module

from bearingtwin.errors import BearingtwinError
from bearingtwin.workflow.config import Config
from bearingtwin.workflow.jobs import Job
from bearingtwin.workflow.report import ReportJobs
from bearingtwin.workflow.rigs import Rigs
from bearingtwin.workflow.signals import SignalJobs
from bearingtwin.workflow.study import StudyJobs
from bearingtwin.workflow.targets import STUDIES, TARGETS
from bearingtwin.workflow.tune import TuneJobs
from bearingtwin.workflow.twin import TwinJobs


class Plan:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._rigs = Rigs(
            config.settings.simulated_rigs, config.settings.recordings, config.settings.rig_twin
        )
        self.signals = SignalJobs(config.settings, self._rigs)
        self.reports = ReportJobs(config.settings, self._rigs, self._study)
        self._studies: dict[tuple[str, str], StudyJobs] = {}
        self._jobs: dict[tuple[object, ...], Job] = {}

    def outputs(self, target: str) -> list[str]:
        """The report's inputs are named too, or one that has been deleted would not be made again."""
        shown = map(str, self.job("reports.report", {"target": target}).inputs)
        copies = (f"results/{study}/runs.parquet" for study in TARGETS.get(target, {}))
        return [f"results/{target}.html", *shown, *copies]

    def job(self, step: str, wildcards: Mapping[str, str]) -> Job:
        """A study's steps have the wildcards study and scale. Any other is named as `OWNER.STEP`."""
        if (key := (step, *wildcards.items())) not in self._jobs:
            rest, (owner, _, method) = dict(wildcards), step.rpartition(".")
            jobs = getattr(self, owner) if owner else self._study(rest.pop("study"), rest.pop("scale"))
            self._jobs[key] = getattr(jobs, method)(**rest)
        return self._jobs[key]

    @cached_property
    def tune(self) -> TuneJobs:
        return TuneJobs(self._config.settings, self._study("sim_to_real", "full"))

    def _study(self, study: str, scale: str) -> StudyJobs:
        if (study, scale) not in self._studies:
            if scale in self._config.misfits:
                raise BearingtwinError(self._config.misfits[scale])
            try:
                self._studies[study, scale] = self._designed(study, scale)
            except BearingtwinError as error:
                section = study if scale == "full" else f"{scale}.{study}"
                raise BearingtwinError(f"config: {section}: {error}") from None
        return self._studies[study, scale]

    def _designed(self, study: str, scale: str) -> StudyJobs:
        if study not in STUDIES:
            return TwinJobs(self._config.settings, self._rigs)
        section = getattr(self._config.scales[scale], study)
        design = import_module(f"bearingtwin.studies.{study}.design").design(section, self._rigs.recordings)
        return StudyJobs(study, scale, design, self._config.settings, section, self._rigs)
