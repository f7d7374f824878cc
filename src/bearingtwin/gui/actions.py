"""What the page's buttons do. Each action yields the stage that it has reached, and last its result."""

import base64
import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from bearingtwin.data.readers import Signal, read_signal
from bearingtwin.errors import BearingtwinError, UnsettledError
from bearingtwin.gui.form import Upload, sweep_config
from bearingtwin.plots.overlay import overlay_figure
from bearingtwin.simulation.compiler import compiled
from bearingtwin.simulation.export import write_csv
from bearingtwin.simulation.parameters import Simulation
from bearingtwin.simulation.run import simulate
from bearingtwin.twin.files import diagnose_file
from bearingtwin.twin.requests import Request

Messages = Iterator[dict[str, Any]]


@dataclass(frozen=True)
class Actions:
    simulation: Simulation
    omc: str | None

    def simulate(self, recording: Signal | None = None) -> Messages:
        yield from self._prepare()
        signals = simulate(self.simulation, self.omc)
        yield {"stage": "Drawing", "done": 0.6 if recording else 0.85}
        yield {"picture": _embedded(overlay_figure(self.simulation, signals.acceleration, recording))}

    def signal(self) -> Messages:
        yield from self._prepare()
        write_csv(self.simulation, file := io.BytesIO(), self.omc)
        yield {"download": "simulated.csv", "text": file.getvalue().decode()}

    def sweep(self) -> Messages:
        yield {"download": "sweep.yaml", "text": sweep_config(self.simulation)}

    def diagnose(self, path: Path, name: str, upload: Upload) -> Messages:
        """The recording, saved at `path`, is taken to be of the simulation's bearing, at its speed."""
        rpm = self.simulation.nominal_rpm
        yield {"stage": "Reading the recording", "done": 0.05}
        try:
            recording = read_signal(path, upload.channel, upload.rate, self.simulation.seconds)
        except BearingtwinError as error:
            unsettled = isinstance(error, UnsettledError) and f"{error.option}: {error.advising('here')}"
            raise BearingtwinError((unsettled or f"file: {error}").replace(str(path), name)) from None
        yield from self.simulate(recording)
        yield {"stage": "Diagnosing", "done": 0.7}
        try:
            found = diagnose_file(Request(path, rpm, self.simulation.bearing, upload.channel, upload.rate))
        except BearingtwinError as error:
            raise BearingtwinError(f"file: {error}".replace(str(path), name)) from None
        result = found.diagnosis
        yield {
            "verdict": result.verdict,
            "details": f"{name}, {result.channel}, {found.sample_rate_hz:g} Hz, {result.rpm:.0f} r/min"
            + (f", confidence {result.confidence:.0%}" if result.confidence else ""),
            "reason": ". ".join(filter(None, [found.note, result.reason])),
        }

    def _prepare(self) -> Messages:
        yield {"stage": "Preparing the model. The first time, OpenModelica is installed", "done": 0.1}
        compiled(self.simulation.structure, self.omc)
        yield {"stage": "Simulating", "done": 0.3}


def _embedded(figure: Figure) -> str:
    figure.savefig(image := io.BytesIO(), format="png", dpi=110)
    return f"data:image/png;base64,{base64.b64encode(image.getvalue()).decode()}"
