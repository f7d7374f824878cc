"""The actions that simulate: to show a signal, to download it, and to lay it over a recording."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from bearingtwin.errors import BearingtwinError
from bearingtwin.gui import limits
from bearingtwin.gui.bench_form import simulation_of
from bearingtwin.gui.curves import cursors, evidence_curves, plain_curves
from bearingtwin.gui.entries import Entries, RefusedError, setting_problem
from bearingtwin.gui.task import Messages, Task
from bearingtwin.simulation.compiler import compiled
from bearingtwin.simulation.contact import loaded_bearing
from bearingtwin.simulation.export import write_csv
from bearingtwin.simulation.parameters import Simulation
from bearingtwin.simulation.run import simulate
from bearingtwin.twin.answers import DEFECT_NAMES
from bearingtwin.twin.diagnosis import diagnose

PIECE_BYTES = 2**22  # of a download, in one message


def show_simulation(task: Task) -> Messages:
    """Simulate the form's settings, and give the signal, its spectrum and its envelope spectrum."""
    simulation = simulation_of(Entries(task.typed))
    with _in_the_forms_words():
        yield from _prepared(simulation, task.omc)
        signal = simulate(simulation, task.omc).acceleration
    rate_hz, shaft_hz = simulation.sample_rate_hz, simulation.nominal_rpm / 60
    bearing, outer_turns = loaded_bearing(simulation), simulation.construction.turning_ring == "outer"
    orders = bearing.fault_orders | {"cage": 1 - bearing.ftf if outer_turns else bearing.ftf}
    yield {
        "result": {
            "headline": f"Simulated: {_state(simulation)}",
            "summary": f"{simulation.seconds:g} s at {rate_hz:,g} Hz and {simulation.nominal_rpm:.0f} r/min. "
            f"{signal.std():.3g} g r.m.s., {np.abs(signal).max():.3g} g peak.",
            "curves": plain_curves(signal, rate_hz),
            "shaft_hz": shaft_hz,
            "cursors": cursors({part: at * shaft_hz for part, at in orders.items()}, shaft_hz, outer_turns),
            "parts": [defect.location for defect in simulation.defects],
            "unit": "g",
        }
    }


def download_signal(task: Task) -> Messages:
    """Give the CSV file that `bearingtwin simulate` writes for the form's settings, piece by piece."""
    simulation = simulation_of(Entries(task.typed))
    with _in_the_forms_words():
        yield from _prepared(simulation, task.omc)
        write_csv(simulation, file := io.BytesIO(), task.omc)
    file.seek(0)
    while piece := file.read(PIECE_BYTES):
        yield {"piece": piece.decode("ascii")}
    yield {"download": "simulated.csv"}


def overlay(task: Task) -> Messages:
    """Simulate a diagnosed recording's bearing, speed and rate, and analyse it as the recording was.

    The field `like` holds what the diagnosis said of the recording. All others are the test bench's.
    """
    like: dict[str, Any] = json.loads(task.typed["like"])
    fixed = {
        "bearing": like["bearing"],
        "rpm": like["rpm"],
        "seconds": min(like["seconds"], limits.SECONDS),
        "sample_rate_hz": min(like["sample_rate_hz"], limits.RATE_HZ),
    }
    simulation = simulation_of(Entries(task.typed), **fixed)
    with _in_the_forms_words():
        yield from _prepared(simulation, task.omc)
        signals = simulate(simulation, task.omc)
    found = diagnose(signals.acceleration, simulation.sample_rate_hz, signals.rpm, simulation.bearing)
    if not (evidence := found.spectrum):
        raise BearingtwinError(f"The simulation cannot be analysed: {found.reason}.")
    scaled = signals.acceleration * like["rms"] / signals.acceleration.std()
    curves = evidence_curves(replace(evidence, waveform=scaled, from_s=like["from_s"]))
    yield {"result": {"name": f"simulated: {_state(simulation)}", "curves": curves}}


def _state(simulation: Simulation) -> str:
    return " and ".join(DEFECT_NAMES.get(part, "sound bearing") for part in simulation.label.split("+"))


def _prepared(simulation: Simulation, omc: str | None) -> Messages:
    yield {"stage": "Preparing the model. The first time, OpenModelica is installed, which takes minutes"}
    compiled(simulation.structure, omc)
    yield {"stage": "Simulating"}


@contextmanager
def _in_the_forms_words() -> Iterator[None]:
    """Give an error of the simulator to the field that it names."""
    try:
        yield
    except BearingtwinError as error:
        raise RefusedError(setting_problem(str(error))) from None
