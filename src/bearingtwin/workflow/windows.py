"""The jobs of rules/segments.smk."""

from pathlib import Path

from bearingtwin.workflow import library
from bearingtwin.workflow.jobs import Job, call, job
from bearingtwin.workflow.rigs import signal_path
from bearingtwin.workflow.studies.base import Study


def segments(study: Study, cut: str) -> Job:
    name, chosen = study.cut(cut)
    signals = [Path(signal_path(recording)) for recording in chosen.recordings]
    return job(
        call(library.refuse_faulty, chosen, signals),
        call(library.write_segments, study.segments_path(name), chosen, signals),
        inputs=signals,
    )


def features(study: Study, cut: str) -> Job:
    return study.features(study.cut(cut)[0])
