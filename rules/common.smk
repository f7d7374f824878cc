# Loads the config, and ties each rule to the function of bearingtwin.workflow that describes its jobs.

import pickle
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from bearingtwin.errors import BearingtwinError
from bearingtwin.files import PACKAGE, WORKFLOW
from bearingtwin.workflow import reports, results, runner, signals, simulations, training, tune, windows
from bearingtwin.workflow.config import load_config
from bearingtwin.workflow.lock import LOCAL, hold_work_folder
from bearingtwin.workflow.plan import STUDIES, Plan
from bearingtwin.workflow.publishing import RECEIPT
from bearingtwin.workflow.stale import Scheduled, withdraw_stale
from bearingtwin.workflow.targets import OTHER_TARGETS, TARGETS, built_by, closing_words

ENVIRONMENT = "../envs/bearingtwin.yaml"
WORK = "work/{study}/{scale}"
RESULTS = "results/{study}/{scale}"
LOGS = "logs/{study}/{scale}"
LOCKS = Path(".snakemake", "locks")


@contextmanager
def plain_errors():
    """Snakemake would wrap the message in a traceback."""
    try:
        yield
    except (BearingtwinError, OSError) as error:
        sys.exit(f"error: {error}")


with plain_errors():
    if workflow.is_main_process and not workflow.output_settings.dryrun:
        hold_work_folder(Path.cwd(), stale=LOCKS)
    files = [*Path().glob("config.yaml"), *map(Path, workflow.overwrite_configfiles)]
    plan = Plan(load_config(files, workflow.config_settings.config))

GPUS = int(plan.settings.device == "cuda")


wildcard_constraints:
    study="|".join(STUDIES),
    scale="demo|quick|full",
    method=r"\w+?",
    seed=r"0|[1-9]\d*",
    block="[^/]+",
    task="[^/]+",
    generation=r"\d+",


@cache
def described(function, **wildcards):
    """`function` takes the study that the wildcards name, or else the plan, and then the other wildcards."""
    with plain_errors():
        if "scale" in wildcards:
            return function(plan.study(wildcards.pop("study"), wildcards.pop("scale")), **wildcards)
        return function(plan, **wildcards)


def job_of(function):
    return lambda wildcards: described(function, **wildcards)


def inputs_of(function):
    return lambda wildcards: [str(path) for path in described(function, **wildcards).inputs]


def files_of(target):
    return lambda wildcards: [str(path) for path in described(reports.target_files, target=target)]


def latest_scale(plan, study):
    return results.latest(plan, study, dict(built_by(workflow.dag_settings.targets)).get(study, "full"))


def execute(job, log, conda_env):
    if not conda_env:
        return runner.run_forked(job, Path(log[0]))
    with tempfile.NamedTemporaryFile() as file:
        pickle.dump(job, file)
        file.flush()
        command = [WORKFLOW / "scripts" / "job.py", PACKAGE.parent, file.name, log[0]]
        shell("python {command:q}", conda_env=conda_env, conda_base_path=workflow.conda_base_path)


def growing(amount):
    """A job that is tried again asks for more."""
    return lambda wildcards, attempt: amount * 2 ** (attempt - 1)


def prepare_run():
    dag = workflow.dag
    runner.preload(job.params.job for job in dag.needrun_jobs() if not job.is_norun)
    scheduled = [
        Scheduled(
            job.rule.name,
            job.wildcards_dict,
            [*map(Path, job.output)],
            dag.needrun(job),
            job in dag.targetjobs,
        )
        for job in dag.jobs
    ]
    if workflow.is_main_process and workflow.local_exec:
        (LOCKS / LOCAL).touch()
    if workflow.is_main_process and not workflow.touch:
        with plain_errors():
            withdraw_stale(plan, scheduled)
    # With a rate limit, Snakemake 9.27 leaves a timer behind for each finished job, which fires every second.
    # After a few hundred jobs they take most of a core.
    limiter = workflow.scheduler.job_rate_limiter
    if limiter and (limiter.max_jobs, limiter.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None
