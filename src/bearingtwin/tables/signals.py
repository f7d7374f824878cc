"""The samples of one recording, real or simulated, at its own rate."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from bearingtwin.files import whole_file
from bearingtwin.tables.parquet import Format, floats

SIGNAL = Format("signal", 1, {"acceleration": pa.float32()})
GROUP_ROWS = 2**20  # a row group is the least that can be read


def write_signal(path: Path, samples: NDArray[np.floating], sample_rate_hz: float, **origin: object) -> None:
    write_blocks(path, [samples], sample_rate_hz, lambda: origin)


def write_blocks(
    path: Path,
    blocks: Iterable[NDArray[np.floating]],
    sample_rate_hz: float,
    details: Callable[[], dict[str, Any]],
) -> None:
    """Holds one block at a time. `details` is called after the last, and gives the rest of the footer."""
    schema, count = pa.schema(SIGNAL.columns.items()), 0
    plain = {
        "compression": "none",
        "use_dictionary": False,
        "write_statistics": False,
    }  # noise does not shrink
    with (
        whole_file(path) as partial,
        pq.ParquetWriter(partial, schema, store_schema=False, **plain) as writer,
    ):
        for block in blocks:
            writer.write_table(pa.Table.from_arrays([floats(block)], schema=schema), GROUP_ROWS)
            count += len(block)
        writer.add_key_value_metadata(
            SIGNAL.footer(sample_rate_hz=sample_rate_hz, samples=count, **details())
        )


def read_samples(path: Path) -> NDArray[np.float32]:
    return _array(SIGNAL.read(path))


@contextmanager
def open_samples(path: Path) -> Iterator[Callable[[int, int], NDArray[np.float32]]]:
    """Yield a function that reads the samples from a start to a stop, and little else of the file."""
    SIGNAL.details(path)
    with pq.ParquetFile(path) as file:
        edges = np.cumsum([0, *(file.metadata.row_group(n).num_rows for n in range(file.num_row_groups))])
        group = lru_cache(2)(lambda number: _array(file.read_row_group(number, use_threads=False)))

        def read(start: int, stop: int) -> NDArray[np.float32]:
            numbers = np.flatnonzero((edges[1:] > start) & (edges[:-1] < stop)).tolist()
            parts = [group(n)[max(start - edges[n], 0) : stop - edges[n]] for n in numbers]
            return np.concatenate([np.empty(0, np.float32), *parts])

        yield read


def _array(table: pa.Table) -> NDArray[np.float32]:
    return np.asarray(np.from_dlpack(table["acceleration"].combine_chunks()), dtype=np.float32)
