"""Simulates into a Parquet or CSV file."""

from pathlib import Path

import pyarrow as pa
from pyarrow import csv, parquet

from bearingtwin.errors import BearingtwinError
from bearingtwin.files import whole_file
from bearingtwin.simulation.parameters import Simulation
from bearingtwin.simulation.run import simulate
from bearingtwin.simulation.toolchain import openmodelica


def simulate_to_file(simulation: Simulation, path: Path, omc: str | None = None) -> None:
    """Write one column for each channel of `Signals`. A Parquet file also stores the settings."""
    suffix = path.suffix.lower()
    if suffix not in (".parquet", ".csv") or path.is_dir():
        raise BearingtwinError(f"output: {path} is not the name of a .parquet or .csv file")
    try:
        with whole_file(path) as partial, partial.open("wb") as file:  # A bad path fails before the run.
            table = pa.table(vars(simulate(simulation, omc)))
            if suffix == ".csv":
                file.write(f"{','.join(table.column_names)}\n".encode())
                csv.write_csv(table, file, csv.WriteOptions(include_header=False))
            else:
                origin = {
                    "simulation": simulation.model_dump_json(),
                    "openmodelica": openmodelica(omc).version,
                }
                parquet.write_table(table.replace_schema_metadata(origin), file)
    except OSError as error:
        raise BearingtwinError(f"cannot write {path}: {error.strerror or error}") from None
