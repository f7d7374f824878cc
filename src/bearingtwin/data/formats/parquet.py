"""Parquet: any table of numbers, and the pipeline's own signal tables."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bearingtwin.data.formats.table import Blocks, Table
from bearingtwin.data.rates import Rate, stated_rate, time_unit


def read_parquet(path: Path) -> list[Table]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    from bearingtwin.tables.parquet import footer_of
    from bearingtwin.tables.signals import SIGNAL

    with pq.ParquetFile(path) as file:
        schema, length = file.schema_arrow, file.metadata.num_rows
    tests = (pa.types.is_floating, pa.types.is_integer, pa.types.is_timestamp, pa.types.is_duration)
    fields = [field for field in schema if any(test(field.type) for test in tests)]
    units = [time_unit(getattr(field.type, "unit", "")) for field in fields]

    def blocks(columns: Sequence[int], rows: int) -> Blocks:
        origins: dict[int, int] = {}
        # Without a buffer size, a whole row group is read at once, and that may be the whole file.
        with pq.ParquetFile(path, buffer_size=2**20, pre_buffer=False) as file:
            for batch in file.iter_batches(rows, columns=[fields[column].name for column in columns]):
                block = []
                for column in columns:
                    values = batch[fields[column].name]
                    if unit := units[column]:
                        ticks = as_numpy(values.view(pa.int64()))
                        block.append((ticks - origins.setdefault(column, ticks[0])) * unit)
                    else:
                        block.append(as_numpy(values))
                yield block

    if footer_of(path):
        rate: Rate | None = Rate(SIGNAL.details(path)["sample_rate_hz"])
    else:
        notes = (schema.metadata or {}).items()
        rate = stated_rate((key + b": " + value).decode(errors="replace") for key, value in notes)
    names = [f"{field.name} (s)" if unit else field.name for field, unit in zip(fields, units, strict=True)]
    return [Table(names, blocks, length, rate)]


def as_numpy(array: Any) -> NDArray[Any]:
    """An Arrow array of numbers, with NaN for null. `to_numpy` alone would import pandas, which is slow."""
    return np.asarray(array.to_numpy(zero_copy_only=False)) if array.null_count else np.from_dlpack(array)
