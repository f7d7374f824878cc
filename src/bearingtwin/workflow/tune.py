"""The jobs of rules/tune.smk. Each trial is one file, so a search resumes and grows."""

from pathlib import Path

from bearingtwin.errors import BearingtwinError
from bearingtwin.studies.sim_to_real.design import data_set_names
from bearingtwin.studies.tune.settings import Hyperparameters
from bearingtwin.workflow import library
from bearingtwin.workflow.jobs import Job, call, job
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.studies.base import RESULTS, WORK
from bearingtwin.workflow.studies.sim_to_real import SimToRealStudy


def propose(plan: Plan, generation: str) -> Job:
    tune, earlier = plan.settings.tune, [_trials(plan, each) for each in range(int(generation))]
    return job(
        call(
            library.propose,
            _proposals(generation),
            earlier,
            _start(plan),
            tune.ranges,
            tune.particles,
            tune.seed,
        ),
        inputs=(path for trials in earlier for path in trials),
    )


def trial(plan: Plan, generation: str, particle: str) -> Job:
    """The test windows are not among its inputs."""
    tune, section, study = plan.settings.tune, plan.settings.sim_to_real, plan.study("sim_to_real")
    assert isinstance(study, SimToRealStudy)
    study.design.refuse_search_leaks()
    proposals, roles = _proposals(generation), dict.fromkeys(["real", *tune.samples])
    data_sets = [
        {str(role): study.table(f"{name}_{role}") for role in roles}
        for name in data_set_names(section.data_sets)
    ]
    calibration = section.calibration if "real" in tune.samples else None
    return job(
        call(
            library.run_trial,
            proposals.with_name(f"particle_{particle}.parquet"),
            proposals,
            int(generation),
            int(particle),
            data_sets,
            samples={str(role): count for role, count in tune.samples.items()},
            variation=calibration.variation if calibration else None,
            validation_share=tune.validation_share,
            classes=tuple(section.samples_per_class),
            input_name=study.input,
            seed=tune.seed,
            device=plan.settings.device,
        ),
        inputs=[proposals, *(path for tables in data_sets for path in tables.values())],
    )


def best(plan: Plan) -> Job:
    trials = [
        path for generation in range(plan.settings.tune.generations) for path in _trials(plan, generation)
    ]
    return job(call(library.write_best, RESULTS / "tune", trials, _start(plan)), inputs=trials)


def _start(plan: Plan) -> Hyperparameters:
    """The config's own values, once it is sure that the whole search space can be trained."""
    tune, section = plan.settings.tune, plan.settings.sim_to_real
    for role, count in tune.samples.items():
        if count < (classes := len(section.samples_per_class)):
            raise BearingtwinError(
                f"config: tune.samples.{role}: {count} is fewer than the {classes} classes"
            )
    start = Hyperparameters(training=section.training, lenet=section.lenet)
    for limits in zip(*tune.ranges.values(), strict=True):
        start.replaced(dict(zip(tune.ranges, limits, strict=True)))
    return start


def _proposals(generation: int | str) -> Path:
    return WORK / "tune" / f"generation_{generation}" / "proposals.parquet"


def _trials(plan: Plan, generation: int) -> list[Path]:
    particles = range(plan.settings.tune.particles)
    return [_proposals(generation).with_name(f"particle_{particle}.parquet") for particle in particles]
