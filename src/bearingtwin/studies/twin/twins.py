"""Simulates one twin, and writes the features of its windows."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from bearingtwin.recordings import STATES
from bearingtwin.seeding import stream
from bearingtwin.studies.twin.design import TwinRig
from bearingtwin.tables.windows import FEATURES
from bearingtwin.twin.examples import draw_example
from bearingtwin.twin.runs import run_twin, twin_simulations
from bearingtwin.twin.windows import window_families

WINDOWS_A_RECORDING = 5
MOST_SAMPLES_A_RECORDING = 16_384


def write_twin(path: Path, twin: TwinRig, omc: str | None) -> None:
    size, rate_hz = twin.windowing.samples, twin.windowing.sample_rate_hz
    count = max(1, min(WINDOWS_A_RECORDING, MOST_SAMPLES_A_RECORDING // size))
    # Even the fastest run lasts long enough, with a little to spare.
    revolutions = max(4, 1.05 * count * size / rate_hz * twin.rpm[1] / 60)
    runs = run_twin(
        twin_simulations(twin.bearing, twin.rpm, revolutions, rate_hz, twin.amount.simulations), omc
    )
    columns: dict[str, list[Any]] = defaultdict(list)
    for label in STATES:
        for number in range(twin.amount.recordings):
            example = draw_example(runs, label, stream(0, "twin", label, number))
            windows = example.signal[: count * size].reshape(count, size)
            name, starts = f"{twin.name}/{label}_{number}", size * np.arange(count)
            trace: dict[str, Any] = {"recording": name, "file": name, "start": starts, "stop": starts + size}
            trace |= {"label": label, "simulated": True}
            for column, value in trace.items():
                columns[column].append(np.broadcast_to(value, count))
            for column, values in window_families(windows, rate_hz, example.rpm, twin.bearing).items():
                columns[column].append(values)
    table = {column: np.concatenate(parts) for column, parts in columns.items()}
    FEATURES.write(path, table, windowing=twin.windowing.model_dump())
