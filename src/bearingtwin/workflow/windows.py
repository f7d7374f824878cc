"""The jobs of rules/segments.smk."""

from pathlib import Path

from bearingtwin.errors import BearingtwinError
from bearingtwin.training.registry import input_module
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
    name, chosen = study.cut(cut)
    input_name = study.input_of(name)
    if (path := study.table(name)) == (segments := study.segments_path(name)):
        raise BearingtwinError(f"the input {input_name} of {study.name} has no features table")
    return job(
        call(
            library.write_inputs, path, segments, chosen.recordings, input_name, not study.hides_labels(name)
        ),
        inputs=[segments],
        modules=[input_module(input_name)],
    )
