"""Every rig that a study can name, and where the samples of each of its recordings come from."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bearingtwin.data.hashes import MEMORY
from bearingtwin.data.own_rigs import RawFiles, own_rigs
from bearingtwin.data.sheet import Row, read_sheet, tidy_name
from bearingtwin.datasets.catalogue import DATA_SETS, PublicFile, catalogue
from bearingtwin.datasets.download import local_copy
from bearingtwin.datasets.packaged import PackagedSignals, packaged_rig
from bearingtwin.errors import BearingtwinError
from bearingtwin.files import slug
from bearingtwin.recordings import Recording
from bearingtwin.schema import unknown
from bearingtwin.simulation.changes import changed
from bearingtwin.simulation.parameters import Simulation
from bearingtwin.simulation.sweep import Sweep
from bearingtwin.studies.sim_to_real.design import NOISE_RIG

TWIN = "_twin"  # after the name of a user's rig, names its simulation
TWIN_SPEEDS = 12  # at most, spread over those of the sheet


class Rigs:
    def __init__(
        self, sweeps: Mapping[str, Sweep], sheet: Path | None = None, twin: Sweep | None = None
    ) -> None:
        """Each rig of the `sheet` gets a simulated one: the sweep `twin`, with its bearing and speeds."""
        self._simulated: dict[str, dict[str, Simulation]] = {}
        for rig, sweep in sweeps.items():
            try:
                if rig in {*DATA_SETS, NOISE_RIG}:
                    raise BearingtwinError("this name is taken")
                self._simulated[rig] = {point.key: point for point in sweep.points()}
            except BearingtwinError as error:
                raise BearingtwinError(f"simulated_rigs.{rig}: {error}") from None
        self._sheet = sheet
        self._own = own_rigs(read_sheet(sheet, may_be_empty=True, memory=MEMORY)) if sheet else {}
        self._files = RawFiles(self._own, MEMORY)
        for rig, rows in self._own.items():
            if rig in {*DATA_SETS, NOISE_RIG, *sweeps}:
                origin = next(iter(rows.values())).origin
                raise BearingtwinError(f"{origin}: the name {rig} is taken by another rig; try my_{rig}")
        self._packaged: dict[str, dict[str, tuple[Recording, PackagedSignals]]] = {}
        self._hashed: dict[str, list[Recording]] = {}
        self._rows = {(slug(r.rig), r.name): row for rows in self._own.values() for r, row in rows.items()}
        self._twins = {rig + TWIN: (rig, twin) for rig in self._own if twin and rig + TWIN not in sweeps}

    def recordings(self, rig: str) -> list[Recording]:
        """Return all recordings of a rig. Its files are hashed if they are the user's."""
        if rig in DATA_SETS:
            return [self._public(recording, public) for recording, public in catalogue(rig).items()]
        if (rig := tidy_name(rig)) in self._own:
            if rig not in self._hashed:
                rows = self._own[rig].items()
                self._hashed[rig] = [replace(each, raw=self._files.key(row.path)) for each, row in rows]
            return list(self._hashed[rig])
        if rig not in self._simulated and rig not in self._twins:
            if packaged := self._of_package(rig):
                return [recording for recording, _ in packaged.values()]
            if self._sheet and not self._own:
                raise BearingtwinError(
                    f"{self._sheet} lists no recordings of {rig} yet. Add a row for each file"
                )
            raise BearingtwinError(
                unknown("rig", rig, [*self._own, *self._twins, *DATA_SETS, *self._simulated])
            )
        return [
            Recording(
                rig,
                key,
                point.label,
                point.nominal_rpm,
                point.bearing,
                fault_size=None if point.fault_size_mm is None else f"{point.fault_size_mm:g} mm",
                load=point.nominal_load_n,
                simulated=True,
            )
            for key, point in self._points(rig).items()
        ]

    def simulation(self, key: str) -> Simulation:
        for rig in (*self._simulated, *self._twins):
            # A twin that cannot be laid out is a fault only where it is named.
            with suppress(BearingtwinError):
                if key in self._points(rig):
                    return self._points(rig)[key]
        raise BearingtwinError(f"no sweep in simulated_rigs has the simulation {key}")

    def public_file(self, rig: str, name: str) -> PublicFile:
        for recording, public in catalogue(rig).items():
            if recording.name == name:
                return public
        raise BearingtwinError(f"{rig} has no recording {name}")

    def row(self, folder: str, name: str) -> Row:
        """The row of the sheet behind a signal table."""
        if (folder, name) not in self._rows:
            raise BearingtwinError(f"the sheet has no recording {folder}/{name}")
        return self._rows[folder, name]

    def packaged_signals(self, rig: str, name: str) -> PackagedSignals | None:
        """Where a recording of `bearing-datasets` is, unless the rig is the sheet's."""
        if any(slug(own) == rig for own in self._own) or name not in self._of_package(rig):
            return None
        return self._of_package(rig)[name][1]

    def _of_package(self, rig: str) -> dict[str, tuple[Recording, PackagedSignals]]:
        if rig not in self._packaged:
            self._packaged[rig] = {pair[0].name: pair for pair in (packaged_rig(rig) or {}).items()}
        return self._packaged[rig]

    @property
    def own(self) -> list[str]:
        """The rigs of the user's sheet."""
        return list(self._own)

    def is_twin(self, rig: str) -> bool:
        return rig in self._twins

    def rows(self, rig: str) -> list[Row]:
        """Empty unless the rig is the user's."""
        return list(self._own.get(rig, {}).values())

    def _public(self, recording: Recording, public: PublicFile) -> Recording:
        """The sheet may list the user's copy of a public file, which need not have the publisher's hash."""
        with suppress(BearingtwinError):
            if self._own and (path := local_copy(public)):
                return replace(recording, raw=self._files.key(path))
        return recording

    def _points(self, rig: str) -> dict[str, Simulation]:
        """A twin is laid out only when it is first asked for."""
        if rig not in self._simulated:
            own, sweep = self._twins[rig]
            speeds = sorted({recording.rpm for recording in self._own[own]})
            kept = {speeds[round(n * (len(speeds) - 1) / (TWIN_SPEEDS - 1))] for n in range(TWIN_SPEEDS)}
            conditions = dict.fromkeys(
                (each.geometry(), each.rpm) for each in self._own[own] if each.rpm in kept
            )
            points = []
            try:
                for bearing, rpm in sorted(conditions, key=lambda condition: condition[1]):
                    changes = {"bearing": bearing.model_dump(), "rpm": rpm}
                    base = changed(sweep.base.model_dump(), changes, own)
                    points += sweep.model_copy(update={"base": base}).points()
            except BearingtwinError as error:
                raise BearingtwinError(f"rig_twin: {error}") from None
            self._simulated[rig] = {point.key: point for point in points}
        return self._simulated[rig]


def signal_path(recording: Recording) -> str:
    """Rigs that hold the same simulation share its file."""
    if recording.rig == NOISE_RIG:
        return f"work/noise/{recording.name}.parquet"
    if recording.simulated:
        return f"work/simulations/{recording.name}.parquet"
    folder = "recordings" if recording.rig in DATA_SETS else "own_recordings"
    return f"work/{folder}/{slug(recording.rig)}/{recording.name}.parquet"
