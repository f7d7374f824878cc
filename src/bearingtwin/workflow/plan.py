"""What a config amounts to: its rigs, and each study at each scale."""

from bearingtwin.errors import BearingtwinError
from bearingtwin.workflow.config import Config
from bearingtwin.workflow.rigs import Rigs
from bearingtwin.workflow.studies.base import Study, named
from bearingtwin.workflow.studies.benchmark import BenchmarkStudy
from bearingtwin.workflow.studies.cross_rig import CrossRigStudy
from bearingtwin.workflow.studies.sim_to_real import SimToRealStudy
from bearingtwin.workflow.studies.twin import TwinStudy

STUDIES: dict[str, type[Study]] = {
    each.name: each for each in (CrossRigStudy, SimToRealStudy, TwinStudy, BenchmarkStudy)
}


class Plan:
    """A study is laid out when it is first asked for, so a fault in one does not stop the others."""

    def __init__(self, config: Config) -> None:
        self.settings = config.settings
        self.rigs = Rigs(self.settings.simulated_rigs, self.settings.recordings, self.settings.rig_twin)
        self.config = config
        self._studies: dict[tuple[str, str], Study] = {}

    def study(self, name: str, scale: str = "full") -> Study:
        if (name, scale) not in self._studies:
            if scale in self.config.misfits:
                raise BearingtwinError(self.config.misfits[scale])
            try:
                study = named("study", name, STUDIES)(scale, self.config, self.rigs)
            except BearingtwinError as error:
                section = name if scale == "full" else f"{scale}.{name}"
                raise BearingtwinError(f"config: {section}: {error}") from None
            self._studies[name, scale] = study
        return self._studies[name, scale]
