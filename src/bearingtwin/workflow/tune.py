"""The jobs of the hyperparameter search. Each trial is one file, so a search resumes and grows."""

from collections.abc import Sequence
from pathlib import Path

from bearingtwin.code_hashes import code_hash
from bearingtwin.errors import BearingtwinError
from bearingtwin.studies.sim_to_real.design import data_set_names
from bearingtwin.studies.tune.settings import Hyperparameters
from bearingtwin.training.registry import network_module
from bearingtwin.workflow.config import Schema
from bearingtwin.workflow.jobs import Job
from bearingtwin.workflow.study import StudyJobs

WORK = Path("work", "tune")


class TuneJobs:
    def __init__(self, settings: Schema, study: StudyJobs) -> None:
        self._settings, self._tune, self._study = settings, settings.tune, study
        self._start = Hyperparameters(
            training=settings.sim_to_real.training, lenet=settings.sim_to_real.lenet
        )
        classes = len(settings.sim_to_real.samples_per_class)
        for role, count in self._tune.samples.items():
            if count < classes:
                raise BearingtwinError(
                    f"config: tune.samples.{role}: {count} is fewer than the {classes} classes"
                )
        for limits in zip(*self._tune.ranges.values(), strict=True):
            self._start.replaced(dict(zip(self._tune.ranges, limits, strict=True)))

    def propose(self, generation: str) -> Job:
        earlier = [self._trials(each) for each in range(int(generation))]
        search = {name: getattr(self._tune, name) for name in ("ranges", "particles", "seed")}
        return Job(
            [path for trials in earlier for path in trials],
            {"earlier": earlier, "start": self._start, **search},
            code_hash("bearingtwin.studies.tune.proposal"),
        )

    def trial(self, generation: str, particle: str) -> Job:
        """The test windows are not among its inputs."""
        proposals = WORK / f"generation_{generation}" / "proposals.parquet"
        data_sets = [
            {
                role: self._study.table(f"{name}_{role}")
                for role in dict.fromkeys(["real", *self._tune.samples])
            }
            for name in data_set_names(self._settings.sim_to_real.data_sets)
        ]
        calibration = self._settings.sim_to_real.calibration if "real" in self._tune.samples else None
        arguments = {
            "proposals": proposals,
            "generation": int(generation),
            "particle": int(particle),
            "data_sets": data_sets,
            "classes": tuple(self._settings.sim_to_real.samples_per_class),
            "variation": calibration.variation if calibration else None,
            "device": self._settings.device,
            **{name: getattr(self._tune, name) for name in ("samples", "validation_share", "seed")},
        }
        inputs = [proposals, *(path for tables in data_sets for path in tables.values())]
        return Job(inputs, arguments, code_hash("bearingtwin.studies.tune.trial", network_module("lenet")))

    def best(self) -> Job:
        trials = [path for generation in range(self._tune.generations) for path in self._trials(generation)]
        return Job(
            trials, {"trials": trials, "start": self._start}, code_hash("bearingtwin.studies.tune.proposal")
        )

    def _trials(self, generation: int) -> Sequence[Path]:
        folder = WORK / f"generation_{generation}"
        return [folder / f"particle_{particle}.parquet" for particle in range(self._tune.particles)]
