"""The jobs of rules/recordings.smk: each measured recording's signal table, and the check of them all."""

from pathlib import Path

from bearingtwin.data.formats.registry import format_of
from bearingtwin.data.hashes import MEMORY, remembered_sha256
from bearingtwin.data.ingest import OwnFile
from bearingtwin.data.sheet import Row
from bearingtwin.datasets.download import content_hash
from bearingtwin.errors import BearingtwinError
from bearingtwin.seeding import digest
from bearingtwin.workflow import library
from bearingtwin.workflow.jobs import Job, call, job
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.rigs import signal_path
from bearingtwin.workflow.studies.base import WORK, Study


def ingest(plan: Plan, rig: str, name: str) -> Job:
    """The raw file is no input, so that its content counts and its time stamp does not."""
    public, output = plan.rigs.public_file(rig, name), WORK / "recordings" / rig / f"{name}.parquet"
    return job(call(library.ingest, output, public, Path("data")), versions=[content_hash(public)])


def ingest_own(plan: Plan, rig: str, name: str) -> Job:
    output = WORK / "own_recordings" / rig / f"{name}.parquet"
    if packaged := plan.rigs.packaged_signals(rig, name):
        return job(call(library.ingest_packaged, output, packaged))
    row = plan.rigs.row(rig, name)
    try:
        format_of(row.path)  # a missing or oversized file is refused before it is hashed
    except BearingtwinError as error:
        raise BearingtwinError(f"{row.origin}: {error}") from None
    return job(
        call(library.ingest_own, output, own_file(row), MEMORY),
        versions=[remembered_sha256(row.path, MEMORY)],
    )


def own_file(row: Row) -> OwnFile:
    return OwnFile(row.file, row.path, row.channel, row.sample_rate_hz, row.unit, row.speed)


def noise(plan: Plan, name: str) -> Job:
    return job(call(library.write_noise, WORK / "noise" / f"{name}.parquet", name))


def data_check(study: Study) -> Job:
    """Covers the measured recordings of a study. Simulations are checked as they are made."""
    named = study.design.cuts.items()
    measured = {name: cut for name, cut in named if not any(each.simulated for each in cut.recordings)}
    cuts, positions = list(measured.values()), {name: n for n, name in enumerate(measured)}
    pairs = (tuple(positions[name] for name in pair if name in measured) for pair in study.design.apart())
    apart = list(dict.fromkeys(filter(None, pairs)))
    signals = {recording: Path(signal_path(recording)) for cut in cuts for recording in cut.recordings}
    classes = {None, *(label for cut in cuts if isinstance(cut.counts, dict) for label in cut.counts)}
    left_out = [
        (rig, row.file, str(row.label))
        for rig in dict.fromkeys(recording.rig for recording in signals)
        for row in study.rigs.rows(rig)
        if row.label not in classes and not any(str(each).startswith(f"{row.label} ") for each in classes)
    ]
    check = study.results / "data_check.parquet"
    return job(
        call(library.write_check, check, cuts, signals, not study.keeps_levels, left_out, apart),
        inputs=signals.values(),
    )


def data_gate(study: Study) -> Job:
    check = study.results / "data_check.parquet"
    return job(
        call(library.stop_on_faults, check), call(library.touch, study.work / "data_is_sound"), inputs=[check]
    )


def recordings_table(study: Study) -> Job:
    signals = [Path(signal_path(recording)) for recording in study.recordings]
    path = study.results / "recordings.parquet"
    notes = digest([(str(each.time), [*each.attributes.items()]) for each in study.recordings])
    return job(
        call(library.write_recordings, path, study.recordings, signals), inputs=signals, versions=[notes]
    )
