"""The jobs that give each recording its signal table."""

from pathlib import Path

from bearingtwin.data.download import content_hash
from bearingtwin.data.recording import HEALTHY
from bearingtwin.errors import BearingtwinError
from bearingtwin.seeding import digest
from bearingtwin.simulation.library import source_digest
from bearingtwin.workflow.code import code_hash
from bearingtwin.workflow.config import Schema
from bearingtwin.workflow.jobs import Job
from bearingtwin.workflow.rigs import Rigs, signal_path


class SignalJobs:
    def __init__(self, settings: Schema, rigs: Rigs) -> None:
        self._settings, self._rigs = settings, rigs
        self._model = source_digest()

    def ingest(self, rig: str, name: str) -> Job:
        """The raw file is no input, so that its content counts and its time stamp does not."""
        public = self._rigs.public_file(rig, name)
        versions = digest(code_hash("bearingtwin.data.ingest"), content_hash(public))
        return Job([], {"public": public, "downloads": Path("data")}, versions)

    def openmodelica(self) -> Job:
        return Job([], {"omc": self._settings.omc}, "")

    def compile(self, structure: str) -> Job:
        arguments = {"structure": structure, "omc": self._settings.omc}
        return Job(["work/openmodelica/version.txt"], arguments, self._model)

    def simulate(self, key: str) -> Job:
        if (simulation := self._rigs.simulations.get(key)) is None:
            raise BearingtwinError(f"no sweep in simulated_rigs has the simulation {key}")
        return Job(
            [f"work/openmodelica/compiled/{simulation.structure}.txt"],
            {"simulation": simulation, "omc": self._settings.omc},
            code_hash("bearingtwin.data.synthetic"),
        )

    def noise(self, name: str) -> Job:
        return Job([], {"name": name}, code_hash("bearingtwin.data.noise"))

    def validate(self) -> Job:
        states = (HEALTHY, "inner", "outer", "ball")
        sides = {}
        for side, selection in self._settings.validation:
            recordings = selection.pick(self._rigs.recordings(selection.rig), states)
            firsts = [next(each for each in recordings if each.label == state) for state in states]
            sides[side] = {recording: Path(signal_path(recording)) for recording in firsts}
        inputs = [path for signals in sides.values() for path in signals.values()]
        return Job(inputs, sides, code_hash("bearingtwin.plots.side_by_side"))
