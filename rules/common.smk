# Loads the config, and lets each rule ask the plan for its job.

from pathlib import Path

from bearingtwin.errors import BearingtwinError
from bearingtwin.workflow.config import load_config
from bearingtwin.workflow.lock import hold_work_folder
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.targets import OTHER_TARGETS, STUDIES, TARGETS, built_by, closing_words

ENVIRONMENT = "../envs/bearingtwin.yaml"
WORK = "work/{study}/{scale}"
RESULTS = "results/{study}/{scale}"
LOGS = "logs/{study}/{scale}"

try:
    if workflow.is_main_process and not workflow.output_settings.dryrun:
        hold_work_folder(Path.cwd(), stale=Path(".snakemake", "locks"))
    files = [*Path().glob("config.yaml"), *map(Path, workflow.overwrite_configfiles)]
    checked = load_config(files, workflow.config_settings.config)
    plan = Plan(checked)
except BearingtwinError as error:
    raise WorkflowError(error) from None

GPUS = int(checked.settings.device == "cuda")


wildcard_constraints:
    study="|".join([*STUDIES, "twin"]),
    scale="demo|quick|full",
    method=r"\w+?",
    seed=r"0|[1-9]\d*",
    block="[^/]+",
    task="[^/]+",
    generation=r"\d+",


def growing(amount):
    """A job that is tried again asks for more."""
    return lambda wildcards, attempt: amount * 2 ** (attempt - 1)


def outputs(target):
    return lambda wildcards: plan.outputs(target)


def inputs(step):
    return lambda wildcards: [str(path) for path in plan.job(step, wildcards).inputs]


def arguments(step):
    return lambda wildcards: plan.job(step, wildcards).arguments


def versions(step):
    return lambda wildcards: plan.job(step, wildcards).versions


def drop_default_rate_limit():
    """With a rate limit, Snakemake 9.27 leaves a timer behind for each finished job, which fires every second.

    After a few hundred jobs they take most of a core. No job here is quick enough to reach the default limit.
    """
    limiter = workflow.scheduler.job_rate_limiter
    if limiter and (limiter.max_jobs, limiter.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None


def latest_runs(wildcards):
    scale = dict(built_by(workflow.dag_settings.targets)).get(wildcards.study, "full")
    return f"results/{wildcards.study}/{scale}/runs.parquet"
