"""The jobs that are particular to the benchmark: suites that each run as the cross-rig study does."""

from pathlib import Path

from bearingtwin.datasets.packaged import NotBuiltError
from bearingtwin.errors import BearingtwinError
from bearingtwin.workflow import library
from bearingtwin.workflow.config import Config
from bearingtwin.workflow.jobs import Call, call
from bearingtwin.workflow.studies.cross_rig import CrossRigStudy


class BenchmarkStudy(CrossRigStudy):
    name = "benchmark"

    def lay_out(self, config: Config) -> None:
        suites = config.settings.benchmark.suites
        self.sections, self._skipped = {self.name: config.settings.benchmark}, list[str]()
        for name, suite in suites.items():
            try:
                self.add(suite, name)
            except NotBuiltError as error:
                self._skipped.append(f"The suite {name} was skipped: {error}.")
            except BearingtwinError as error:
                raise BearingtwinError(f"suites.{name}: {error}") from None
        if len(self._skipped) == len(suites):
            raise BearingtwinError(" ".join(self._skipped))

    def tables(self, folder: Path) -> Call:
        return call(library.benchmark_tables, self.results, folder, self._skipped)

    def figures(self, folder: Path) -> Call:
        return call(library.benchmark_figures, self.results, folder, self.settings.plots)
