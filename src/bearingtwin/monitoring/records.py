"""What is kept of one channel of one file, and the table that stores a batch of such measurements."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bearingtwin.monitoring.routes import Visit
from bearingtwin.signals.lines import OCTAVES_HZ
from bearingtwin.tables.parquet import Format
from bearingtwin.twin.answers import ENVELOPE_LEVELS

PARTS = tuple(ENVELOPE_LEVELS)
BANDS = tuple(f"band_{centre}_hz" for centre in OCTAVES_HZ)
# The levels that are in the measurement's unit, and then the others.
AMPLITUDES = (
    "rms",
    "peak",
    "high_rms",
    "broadband",
    "shaft_1x",
    "shaft_2x",
    *ENVELOPE_LEVELS.values(),
    *BANDS,
)
LEVELS = (*AMPLITUDES, "velocity_mm_s", "crest_factor", "kurtosis")
# Of each part that the diagnosis gave as a finding or a trace: its family's depth, and its order.
NUMBERS = (*LEVELS, *(f"depth_{part}" for part in PARTS), *(f"order_{part}" for part in PARTS))
PLACES = {name: place for place, name in enumerate(NUMBERS)}


@dataclass(frozen=True, slots=True, eq=False)
class Measurement:
    """One channel of one file. A file that gave no signal has one, with its `error` or its `silence`."""

    visit: Visit
    channel: str = ""
    error: str = ""  # why the file could not be read
    silence: str = ""  # why there is nothing to judge: the sensor is dead, or the tacho shows a standstill
    stamp: str = ""  # the text in which the file states its time
    rpm: float = 0.0
    speed_source: str = "given"
    sample_rate_hz: float = 0.0
    unit: str = ""  # g, mm/s, or empty where it is not known
    running: bool | None = None  # whether it is more than hum and featureless noise; None if it is too short
    verdict: str = ""  # of `diagnose` on this channel alone, with its confidence, reason and severity
    confidence: float = 0.0
    reason: str = ""
    severity: str | None = None
    faults: str = ""  # the parts that the diagnosis names, joined by +
    others: str = ""  # the kinds of the families that are not the bearing's, likewise
    zone: str | None = None
    machine_class: str | None = None
    top_order: float = 0.0  # where `envelope` ends
    orders: str = ""  # the calculated order of each of PARTS, between spaces, if the geometry is known
    numbers: NDArray[np.float32] = field(default_factory=lambda: np.full(len(NUMBERS), np.nan, np.float32))
    envelope: NDArray[np.float32] | None = None  # its spectrum, in evenly spaced cells from order 0

    def __getitem__(self, name: str) -> float:
        """Return one of `NUMBERS`, or NaN where the measurement lacks it."""
        return float(self.numbers[PLACES[name]])

    @property
    def levels(self) -> dict[str, float]:
        """Those of `LEVELS` that the measurement has. Amplitudes are r.m.s. values in `unit`."""
        pairs = zip(LEVELS, self.numbers.tolist(), strict=False)
        return {name: value for name, value in pairs if not math.isnan(value)}

    @property
    def calculated_orders(self) -> dict[str, float]:
        """The defect frequency of each of `PARTS`, in orders. Empty where the geometry is not known."""
        return dict(zip(PARTS, map(float, self.orders.split()), strict=False))


_OWN = [each.name for each in fields(Measurement) if each.name not in ("visit", "numbers", "envelope")]
MEASUREMENTS = Format(
    "measurements",
    1,
    {
        **dict.fromkeys([*Visit._fields, *_OWN], pa.string()),
        **dict.fromkeys(("age", "load", "rpm", "sample_rate_hz", "confidence", "top_order"), pa.float64()),
        "time": pa.timestamp("us"),
        "running": pa.bool_(),
        **dict.fromkeys(NUMBERS, pa.float32()),
        "envelope": pa.list_(pa.float32()),
    },
)


def write_measurements(path: Path, measurements: Sequence[Measurement]) -> None:
    """Write a Parquet table with one row a measurement. The sheet's own columns are JSON, in `columns`."""
    table = {name: [getattr(each.visit, name) for each in measurements] for name in Visit._fields}
    table["columns"] = [json.dumps(dict(own)) for own in table["columns"]]
    table |= {name: [getattr(each, name) for each in measurements] for name in [*_OWN, "envelope"]}
    table |= {name: [each[name] for each in measurements] for name in NUMBERS}
    MEASUREMENTS.write(path, pa.table(table, pa.schema(MEASUREMENTS.columns)))


def read_measurements(path: Path, envelopes: bool = True) -> list[Measurement]:
    """Return what `write_measurements` wrote. Only the report needs the `envelopes`, the larger part.

    Raises:
        BearingtwinError: if the file is no such table, or a later release wrote it.
    """
    names = [name for name in MEASUREMENTS.columns if envelopes or name != "envelope"]
    return [
        Measurement(
            Visit(*map(row.get, Visit._fields))._replace(columns=json.loads(row["columns"])),
            **{name: row[name] for name in _OWN},
            numbers=np.array([row[name] for name in NUMBERS], np.float32),
            envelope=None if row.get("envelope") is None else np.array(row["envelope"], np.float32),
        )
        for batch in MEASUREMENTS.read(path, names).to_batches(256)
        for row in batch.to_pylist()
    ]
