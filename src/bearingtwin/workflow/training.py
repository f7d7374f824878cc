"""The jobs of rules/training.smk."""

from bearingtwin.segments.split import describe_split
from bearingtwin.workflow import library
from bearingtwin.workflow.jobs import Job, call
from bearingtwin.workflow.studies.base import Study, named


def train(study: Study, method: str, seed: str, block: str) -> Job:
    named("method", method, dict.fromkeys(study.methods))
    tasks = named("block", block, study.blocks)
    return study.training(study.models(method, seed, block), tasks, method, int(seed))


def evaluate(study: Study, method: str, seed: str, block: str) -> Job:
    models, scores, cuts = (
        study.models(method, seed, block),
        study.scores(method, seed, block),
        study.design.cuts,
    )
    tasks = {
        task.name: (
            study.table(task.test),
            {
                **task.facts,
                "split": describe_split(cuts[task.test], [cuts[cut] for cut in task.train.values()]),
            },
        )
        for task in named("block", block, study.blocks)
    }
    return study.applying_models(
        call(
            library.evaluate,
            scores / "runs.parquet",
            scores / "predictions.parquet",
            models,
            tasks,
            study.own_network(method, block),
        ),
        [models, *(test for test, _ in tasks.values())],
        method,
        block,
    )
