"""Every rig that a study can name, and where the samples of each of its recordings come from."""

from collections.abc import Mapping
from functools import cached_property

from bearingtwin.data.catalogue import DATA_SETS, PublicFile, catalogue
from bearingtwin.data.recording import Recording
from bearingtwin.errors import BearingtwinError
from bearingtwin.schema import unknown
from bearingtwin.simulation.parameters import Simulation
from bearingtwin.simulation.sweep import Sweep
from bearingtwin.studies.sim_to_real.design import NOISE_RIG


class Rigs:
    def __init__(self, sweeps: Mapping[str, Sweep]) -> None:
        self._simulated: dict[str, dict[str, Simulation]] = {}
        for rig, sweep in sweeps.items():
            try:
                if rig in {*DATA_SETS, NOISE_RIG}:
                    raise BearingtwinError("this name is taken")
                self._simulated[rig] = {point.key: point for point in sweep.points()}
            except BearingtwinError as error:
                raise BearingtwinError(f"simulated_rigs.{rig}: {error}") from None

    @cached_property
    def simulations(self) -> dict[str, Simulation]:
        """Those of all rigs, by key."""
        return {key: point for points in self._simulated.values() for key, point in points.items()}

    def recordings(self, rig: str) -> list[Recording]:
        if rig in DATA_SETS:
            return list(catalogue(rig))
        if rig not in self._simulated:
            raise BearingtwinError(unknown("rig", rig, [*DATA_SETS, *self._simulated]))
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
            for key, point in self._simulated[rig].items()
        ]

    def public_file(self, rig: str, name: str) -> PublicFile:
        for recording, public in catalogue(rig).items():
            if recording.name == name:
                return public
        raise BearingtwinError(f"{rig} has no recording {name}")


def signal_path(recording: Recording) -> str:
    """Rigs that hold the same simulation share its file."""
    if recording.rig == NOISE_RIG:
        return f"work/noise/{recording.name}.parquet"
    if recording.simulated:
        return f"work/simulations/{recording.name}.parquet"
    return f"work/recordings/{recording.rig}/{recording.name}.parquet"
