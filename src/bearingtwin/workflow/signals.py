"""The jobs that give each recording its signal table, and the one that checks them."""

from pathlib import Path

from bearingtwin.code_hashes import code_hash
from bearingtwin.data.formats.registry import format_of
from bearingtwin.data.hashes import remembered_sha256
from bearingtwin.data.ingest import OwnFile
from bearingtwin.datasets.download import content_hash
from bearingtwin.errors import BearingtwinError
from bearingtwin.seeding import digest
from bearingtwin.simulation.library import source_digest
from bearingtwin.studies.design import Design
from bearingtwin.workflow.config import Schema
from bearingtwin.workflow.jobs import Job
from bearingtwin.workflow.rigs import Rigs, signal_path

HASHES = Path(".snakemake", "file_hashes")


class SignalJobs:
    def __init__(self, settings: Schema, rigs: Rigs) -> None:
        self._settings, self._rigs = settings, rigs
        self._model = source_digest()

    def ingest(self, rig: str, name: str) -> Job:
        """The raw file is no input, so that its content counts and its time stamp does not."""
        public = self._rigs.public_file(rig, name)
        versions = digest(code_hash("bearingtwin.data.ingest"), content_hash(public))
        return Job([], {"public": public, "downloads": Path("data")}, versions)

    def ingest_own(self, rig: str, name: str) -> Job:
        row = self._rigs.row(rig, name)
        try:
            format_of(row.path)  # a missing or oversized file is refused before it is hashed
        except BearingtwinError as error:
            raise BearingtwinError(f"{row.origin}: {error}") from None
        own = OwnFile(row.file, row.path, row.channel, row.sample_rate_hz)
        versions = digest(code_hash("bearingtwin.data.ingest"), remembered_sha256(row.path, HASHES))
        return Job([], {"own": own, "hashes": HASHES}, versions)

    def openmodelica(self) -> Job:
        return Job([], {"omc": self._settings.omc}, "")

    def compile(self, structure: str) -> Job:
        arguments = {"structure": structure, "omc": self._settings.omc}
        return Job(["work/openmodelica/version.txt"], arguments, self._model)

    def simulate(self, key: str) -> Job:
        simulation = self._rigs.simulation(key)
        return Job(
            [f"work/openmodelica/compiled/{simulation.structure}.txt"],
            {"simulation": simulation, "omc": self._settings.omc},
            code_hash("bearingtwin.simulation.synthetic"),
        )

    def noise(self, name: str) -> Job:
        return Job([], {"name": name}, code_hash("bearingtwin.data.noise"))


def data_check_job(design: Design, rigs: Rigs) -> Job:
    """Covers the measured recordings of a study. Simulations are checked as they are made."""
    cuts = [cut for cut in design.cuts.values() if not any(each.simulated for each in cut.recordings)]
    signals = {recording: Path(signal_path(recording)) for cut in cuts for recording in cut.recordings}
    classes = {None, *(label for cut in cuts if isinstance(cut.counts, dict) for label in cut.counts)}
    left_out = [
        (rig, row.file, row.label)
        for rig in dict.fromkeys(recording.rig for recording in signals)
        for row in rigs.rows(rig)
        if row.label not in classes
    ]
    arguments = {"cuts": cuts, "signals": signals, "scaled": design.spectrum is None, "left_out": left_out}
    return Job(list(signals.values()), arguments, code_hash("bearingtwin.segments.check"))
