"""Splits a training table again, for a search that must not see the test windows."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bearingtwin.tables.windows import format_of, read_trace


def split_in_time(table: Path, late_share: float) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Mark the windows before and after a moment in each raw file, which is the same for all its channels.

    The table holds segments or features. Windows that straddle the moment are in neither.
    """
    trace, raw_files = read_trace(table).to_pydict(), format_of(table).details(table).get("raw_files", {})
    origins = [raw_files.get(name, (name, 1)) for name in trace["recording"]]  # 0.2.0 stored none
    files, rates = (np.array(each) for each in zip(*origins, strict=True))
    starts, stops, moments = trace["start"] / rates, trace["stop"] / rates, np.empty(len(files))
    for file in np.unique(files):
        own = files == file
        moments[own] = stops[own].max() - late_share * (stops[own].max() - starts[own].min())
    return stops <= moments, starts >= moments
