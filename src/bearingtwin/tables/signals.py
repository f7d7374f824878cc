"""The samples of one recording, real or simulated, at its own rate."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bearingtwin.tables.parquet import Format, floats

SIGNAL = Format("signal", 1, {"acceleration": pa.float32()})


def write_signal(path: Path, samples: NDArray[np.floating], sample_rate_hz: float, **origin: object) -> None:
    table = pa.Table.from_arrays([floats(samples)], ["acceleration"])
    SIGNAL.write(path, table, sample_rate_hz=sample_rate_hz, samples=len(samples), **origin)


def read_samples(path: Path) -> NDArray[np.float32]:
    return np.from_dlpack(SIGNAL.read(path)["acceleration"].combine_chunks())
