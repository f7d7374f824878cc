"""The jobs of rules/report.smk, which end a target."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from bearingtwin.files import PACKAGE, sha256, slug
from bearingtwin.reporting.facts import OtherFacts, Plotted, Rerun, StudyFacts, TaskFacts
from bearingtwin.seeding import digest
from bearingtwin.studies.design import ADAPTED
from bearingtwin.workflow import library, validation
from bearingtwin.workflow.jobs import Job, call, job
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.rerun import rerun
from bearingtwin.workflow.rigs import TWIN
from bearingtwin.workflow.studies.base import RESULTS, Study
from bearingtwin.workflow.targets import OTHER_TARGETS, TARGETS

# The sections of the config that each target without a study depends on.
_SECTIONS = {"validate": ["rig_twin"], "tune": ["tune", "sim_to_real"], "detector": ["detector"]}


def report_page(plan: Plan, target: str) -> Job:
    """The report asks for no rig and no simulator that its target does not use anyway."""
    studies = [plan.study(name, scale) for name, scale in TARGETS.get(target, {}).items()]
    pictures = validation.pictures(plan, target, [each for study in studies for each in study.recordings])
    facts = [_facts(study) for study in studies]
    others = [_other_facts(plan, target)] if target in OTHER_TARGETS else []
    again = _rerun(plan, target, studies, bool(pictures))
    texts = sorted([*PACKAGE.glob("reporting/templates/*"), *PACKAGE.glob("studies/*/paper.md")])
    return job(
        call(
            library.write_report,
            RESULTS / f"{target}.html",
            [*facts, *others],
            pictures,
            again,
            plan.settings.plots,
        ),
        inputs=[
            *(path for study in studies for path in study.results_files()),
            *(study.plot_path(*plot) for study in studies for plot in study.plots()),
            *(each.embedding for study in facts for each in study.plotted),
            *pictures,
            *(each.folder / "summary.md" for each in others),
        ],
        versions=map(sha256, texts),
    )


def target_files(plan: Plan, target: str) -> list[Path]:
    """The report's inputs are named too, or one that has been deleted would not be made again."""
    copies = (RESULTS / study / "runs.parquet" for study in TARGETS.get(target, {}))
    return [RESULTS / f"{target}.html", *report_page(plan, target).inputs, *copies]


def _facts(study: Study) -> StudyFacts:
    cuts, tasks, plotted = study.design.cuts, {}, []
    test_hash = cache(lambda name: digest(repr(cuts[name])))

    @cache
    def labelled(*names: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        recordings = [each for name in names for each in cuts[name].recordings]
        rigs, labels = ({getattr(each, name): None for each in recordings} for name in ("rig", "label"))
        return tuple(rigs), tuple(labels)

    setups = {
        (method, block): str(study.columns(method, block).get("setup", ""))
        for method, _, block in study.grid()
    }
    for setup, block in dict.fromkeys((setup, block) for (_, block), setup in setups.items()):
        for task in study.blocks[block]:
            trained = labelled(*(cut for role, cut in task.train.items() if role != ADAPTED))
            tasks[setup, task.name] = TaskFacts(
                *trained, cuts[task.test].recordings[0].rig, test_hash(task.test)
            )
    for folder, method, seed in study.plots():
        task, embedding = study.runs[folder, method], study.embedding_path(folder, method, seed)
        plotted.append(Plotted(embedding, task.name, method, seed, setups[method, slug(task.block)]))
    return StudyFacts(study.name, study.results, study.work, tasks, study.explanations(), plotted)


def _other_facts(plan: Plan, target: str) -> OtherFacts:
    rigs = [each.real.rig for each in plan.settings.sim_to_real.data_sets if target == "tune"]
    return OtherFacts(target, RESULTS / OTHER_TARGETS[target], list(dict.fromkeys(rigs)))


def _rerun(plan: Plan, target: str, studies: Sequence[Study], validates: bool) -> Rerun:
    sections = [*(name for study in studies for name in study.sections), *_SECTIONS.get(target, [])]
    rigs = [each.rig for study in studies for each in study.recordings]
    if target == "tune":
        rigs += [each.rig for each in plan.study("sim_to_real").recordings]
    if validates:
        chosen = plan.settings.validation
        sections.append("validation")
        rigs += [chosen.simulated.rig, chosen.measured.rig]
        rigs += [rig + TWIN for rig in (chosen.measured.rig, *chosen.further_rigs) if target == "validate"]
    scale = studies[0].scale if studies else "full"
    return rerun(plan.config, [target], scale, [*sections, "plots"], rigs)
