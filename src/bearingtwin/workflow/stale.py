"""Clears results/ of all that a run is about to outdate, so that nothing there is stale even if it fails.

The finished work that those results came from stays in work/, and is used again where it still holds.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.publishing import RECEIPT, remove, touch, withdraw
from bearingtwin.workflow.studies.base import RESULTS, Study
from bearingtwin.workflow.targets import TARGETS

# When one of these runs, a study's inputs or settings have changed, and not only how it is shown.
UPSTREAM = {"data_check", "train", "evaluate", "collect"}


class Scheduled(NamedTuple):
    """A job of Snakemake's graph."""

    rule: str
    wildcards: Mapping[str, str]
    outputs: Sequence[Path]
    will_run: bool
    asked_for: bool  # by its file's name


def withdraw_stale(plan: Plan, jobs: Sequence[Scheduled]) -> None:
    """Remove the results that `jobs` will make anew, and a changed study's that none of them vouches for."""
    stale = {path for job in jobs if job.will_run for path in job.outputs}
    targets = {job.wildcards["target"] for job in jobs if job.rule == "report_page"}
    shown = {pair for target in targets for pair in TARGETS.get(target, {}).items()}
    changed = set()
    for job in jobs:
        if "scale" in job.wildcards:
            pair = job.wildcards["study"], job.wildcards["scale"]
            if job.rule == "tsne" and job.asked_for:
                touch(plan.study(*pair).request_for(job.outputs[0]))
            if job.will_run and (job.rule in UPSTREAM or pair in shown):
                changed.add(pair)
    for pair in changed:
        stale.update(_results_of(plan.study(*pair)))
    stale -= {path for job in jobs if not job.will_run for path in job.outputs}
    for path in stale:
        if path.name == RECEIPT:
            withdraw(path.parent)
        elif path.is_relative_to(RESULTS):
            remove(path, within=RESULTS)


def _results_of(study: Study) -> Iterator[Path]:
    yield from (*study.results_files(), study.results.parent / "runs.parquet")
    for plot in study.results.glob("tsne/*/*_seed_*.p[nd][gf]"):
        if plot.stem.rpartition("_seed_")[2].isdigit():
            yield plot
    for target, scales in TARGETS.items():
        if scales.get(study.name) == study.scale:
            yield RESULTS / f"{target}.html"
