"""Splits a training table again, for a search that must not see the test windows."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bearingtwin.tables.windows import SEGMENTS


def split_in_time(segments: Path, late_share: float) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Mark the windows before and after a moment in each raw file, which is the same for all its channels.

    Windows that straddle the moment are in neither. A features table has the rows of its segments table.
    """
    table = SEGMENTS.read(segments, ["recording", "raw", "start", "stop", "raw_rate_hz"]).to_pydict()
    files = np.array([raw or name for raw, name in zip(table["raw"], table["recording"], strict=True)])
    rates = np.array([rate or 1 for rate in table["raw_rate_hz"]])  # version 1 stores neither
    starts, stops, moments = table["start"] / rates, table["stop"] / rates, np.empty(len(files))
    for file in np.unique(files):
        own = files == file
        moments[own] = stops[own].max() - late_share * (stops[own].max() - starts[own].min())
    return stops <= moments, starts >= moments
