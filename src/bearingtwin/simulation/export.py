"""Simulates into a Parquet or CSV file."""

from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
from pyarrow import csv, parquet

from bearingtwin.errors import BearingtwinError
from bearingtwin.outputs import output_file
from bearingtwin.simulation.parameters import Simulation
from bearingtwin.simulation.run import simulate
from bearingtwin.simulation.toolchain import openmodelica


def simulate_to_file(simulation: Simulation, path: Path, omc: str | None = None, force: bool = False) -> None:
    """Write one column for each channel of `Signals`. A Parquet file also stores the settings and the unit.

    A file of the user's at `path` is replaced only with `force`.
    """
    write = {".csv": write_csv, ".parquet": _write_parquet}.get(path.suffix.lower())
    if write is None or path.is_dir():
        raise BearingtwinError(f"output: {path} is not the name of a .parquet or .csv file")
    with output_file(path, force) as partial, partial.open("wb") as file:  # A bad path fails before the run.
        write(simulation, file, omc)


def write_csv(simulation: Simulation, file: BinaryIO, omc: str | None = None) -> None:
    """Simulate, and write the channels into an open file, below one line of titles."""
    table = pa.table(vars(simulate(simulation, omc)))
    file.write(f"{','.join(table.column_names)}\n".encode())
    csv.write_csv(table, file, csv.WriteOptions(include_header=False))


def _write_parquet(simulation: Simulation, file: BinaryIO, omc: str | None) -> None:
    table = pa.table(vars(simulate(simulation, omc)))
    fields = [
        field.with_metadata({"unit": "g"}) if field.name.endswith("acceleration") else field
        for field in table.schema
    ]
    origin = {"simulation": simulation.model_dump_json(), "openmodelica": openmodelica(omc).version}
    parquet.write_table(table.cast(pa.schema(fields, origin)), file)
