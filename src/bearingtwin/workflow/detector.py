"""The jobs of rules/detector.smk: building the detector, and scoring the shipped one."""

from contextlib import suppress
from pathlib import Path

from bearingtwin.code_hashes import code_hash
from bearingtwin.datasets.catalogue import DATA_SETS, catalogue
from bearingtwin.datasets.download import DATA_VARIABLE, local_copy
from bearingtwin.errors import BearingtwinError
from bearingtwin.files import PACKAGE, sha256, slug
from bearingtwin.simulation.library import source_digest
from bearingtwin.twin.requests import LabelledFile, Request, request_of
from bearingtwin.workflow import library
from bearingtwin.workflow.jobs import Job, call, job
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.simulations import OPENMODELICA
from bearingtwin.workflow.studies.base import RESULTS, WORK

WEIGHTS = "detector.safetensors"


def runs(plan: Plan, number: str) -> Job:
    settings = plan.settings
    return job(
        call(library.write_runs, _path("runs", number), int(number), settings.detector.seed, settings.omc),
        inputs=[OPENMODELICA],
        versions=[source_digest()],
    )


def lessons(plan: Plan, number: str) -> Job:
    settings, source = plan.settings.detector, _path("runs", number)
    return job(
        call(
            library.write_lessons,
            _path("lessons", number),
            source,
            int(number),
            settings.machines,
            settings.seed,
        ),
        inputs=[source],
    )


def weights(plan: Plan) -> Job:
    settings = plan.settings.detector
    sources = [_path("lessons", number) for number in range(settings.bearings)]
    made_with = {"library": code_hash(library.write_detector.__module__), "modelica": source_digest()}
    return job(
        call(
            library.write_detector, RESULTS / "detector" / WEIGHTS, sources, settings, made_with, OPENMODELICA
        ),
        inputs=[*sources, OPENMODELICA],
    )


def rig_scores(plan: Plan, rig: str) -> Job:
    name, files = next(pair for pair in _labelled(plan).items() if slug(pair[0]) == rig)
    return job(
        call(library.score_rig, _scores_path(name), name, files),
        versions=map(
            sha256, [PACKAGE / "twin" / "detector" / WEIGHTS, *(each.request.path for each in files)]
        ),
    )


def scores(plan: Plan) -> Job:
    rigs = {rig: _scores_path(rig) for rig in _labelled(plan)}
    return job(call(library.write_scores, RESULTS / "diagnosis", rigs), inputs=rigs.values())


def _labelled(plan: Plan) -> dict[str, list[LabelledFile]]:
    """The public recordings that have a local copy and a known bearing, and the sheet's labelled ones."""
    rigs: dict[str, list[LabelledFile]] = {}
    for rig in DATA_SETS:
        for recording, public in catalogue(rig).items():
            with suppress(BearingtwinError):
                if recording.bearing and recording.label and (path := local_copy(public)):
                    request = Request(
                        path, recording.rpm, recording.bearing, public.variable, public.sample_rate_hz
                    )
                    rigs.setdefault(rig, []).append(LabelledFile(public.file, recording.label, request))
    for rig in plan.rigs.own:
        for row in plan.rigs.rows(rig):
            if row.label:
                rigs.setdefault(rig, []).append(
                    LabelledFile(row.file, row.label, request_of(row, Request(Path())))
                )
    if not rigs:
        raise BearingtwinError(
            f"there is no labelled recording to score. Set {DATA_VARIABLE} to a copy of the public data, "
            "or name a sheet with labels in the setting `recordings`"
        )
    return rigs


def _path(stage: str, number: int | str) -> Path:
    return WORK / "detector" / stage / f"{number}.npz"


def _scores_path(rig: str) -> Path:
    return WORK / "diagnosis" / f"{slug(rig)}.csv"
