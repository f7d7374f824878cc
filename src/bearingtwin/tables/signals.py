"""The samples of one recording, real or simulated, at its own rate."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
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

SIGNAL = Format("signal", 2, {})  # its columns are those of `signal_columns`, and `rpm` if that was measured
SPEED = "rpm"
GROUP_ROWS = 2**20  # a row group is the least that can be read


def signal_columns(channels: int) -> list[str]:
    """Return the name of each channel's column."""
    return ["acceleration"] if channels == 1 else [f"acceleration_{n + 1}" for n in range(channels)]


def channels_of(footer: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Return the `name`, `unit` and `health` of each channel. Simulations and version 1 list none."""
    one = {"name": footer.get("channel"), "unit": None, "health": footer.get("health", {})}
    return list(footer.get("channels", [one]))


def write_signal(path: Path, samples: NDArray[np.floating], sample_rate_hz: float, **origin: object) -> None:
    """Write one channel, with `origin` in the footer."""
    write_blocks(path, [[samples]], sample_rate_hz, lambda: origin)


def write_blocks(
    path: Path,
    blocks: Iterable[Sequence[NDArray[np.floating]]],
    sample_rate_hz: float,
    details: Callable[[], dict[str, Any]],
    channels: int = 1,
    speed: bool = False,
) -> None:
    """Write a block at a time: some samples of each channel and then, with `speed`, the r/min at each.

    `details` is called after the last block, and gives the rest of the footer.
    """
    names = signal_columns(channels) + [SPEED] * speed
    schema, count = pa.schema(dict.fromkeys(names, pa.float32()).items()), 0
    # Noise does not shrink, so compressing it would only take time.
    plain = {"compression": "none", "use_dictionary": False, "write_statistics": False}
    with (
        whole_file(path) as partial,
        pq.ParquetWriter(partial, schema, store_schema=False, **plain) as writer,
    ):
        for block in blocks:
            writer.write_table(pa.Table.from_arrays([*map(floats, block)], schema=schema), GROUP_ROWS)
            count += len(block[0])
        writer.add_key_value_metadata(
            SIGNAL.footer(sample_rate_hz=sample_rate_hz, samples=count, **details())
        )


def read_samples(path: Path) -> NDArray[np.float32]:
    """Read the whole first channel."""
    return _array(SIGNAL.read(path, signal_columns(len(channels_of(SIGNAL.details(path))))[:1]))


@contextmanager
def open_samples(
    path: Path, column: str = "acceleration"
) -> Iterator[Callable[[int, int], NDArray[np.float32]]]:
    """Yield a function that reads a column from a start to a stop, and little else of the file."""
    SIGNAL.details(path)
    with pq.ParquetFile(path) as file:
        edges = np.cumsum([0, *(file.metadata.row_group(n).num_rows for n in range(file.num_row_groups))])
        group = lru_cache(2)(lambda number: _array(file.read_row_group(number, [column], use_threads=False)))

        def read(start: int, stop: int) -> NDArray[np.float32]:
            numbers = np.flatnonzero((edges[1:] > start) & (edges[:-1] < stop)).tolist()
            parts = [group(n)[max(start - edges[n], 0) : stop - edges[n]] for n in numbers]
            return np.concatenate([np.empty(0, np.float32), *parts])

        yield read


def _array(table: pa.Table) -> NDArray[np.float32]:
    return np.asarray(np.from_dlpack(table.column(0).combine_chunks()), dtype=np.float32)
