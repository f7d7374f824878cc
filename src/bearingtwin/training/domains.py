"""A table of windows as training sees it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal

import pyarrow as pa
import torch
from torch import Tensor

from bearingtwin.segments.settings import Windowing
from bearingtwin.tables.parquet import footer_of
from bearingtwin.tables.windows import read_trace
from bearingtwin.training.engine.loop import Labelled
from bearingtwin.training.inputs.computing import compute, read_rows, stacked
from bearingtwin.training.registry import INPUTS

Kind = Literal["real", "simulated", "mixed"]


class Domain:
    """The inputs of a segments or features table, read when they are first needed."""

    def __init__(self, path: Path, input_name: str, classes: Sequence[str]) -> None:
        self._path, self._input, self._classes = path, input_name, classes
        self.trace = read_trace(path)
        footer = footer_of(path)
        self.windowing = Windowing.checked(footer["windowing"])
        # Of the recordings, but at most the windows' own. The tables of 0.2.0 do not say.
        rates_hz = [rate_hz for _, rate_hz in footer.get("raw_files", {}).values()]
        self.lowest_rate_hz = min(*rates_hz, self.windowing.sample_rate_hz) if rates_hz else None

    @cached_property
    def inputs(self) -> Tensor:
        """What the network sees of each window, of shape (windows, channels, length)."""
        rows = read_rows(self._path)
        if not INPUTS[self._input]:
            rows = stacked(compute(self._input, rows, self.windowing.sample_rate_hz))
        return torch.from_numpy(rows)

    @cached_property
    def labels(self) -> Tensor:
        """Indices of the classes, and -1 for a row that has none of them."""
        indices = {label: index for index, label in enumerate(self._classes)}
        return torch.tensor([indices.get(label, -1) for label in self.trace["label"].to_pylist()])

    @cached_property
    def labelled(self) -> Labelled:
        """The inputs and labels of the windows that have one of the classes."""
        return Labelled(self.inputs[self.labels >= 0], self.labels[self.labels >= 0])


def lowest_of(rates_hz: Iterable[float | None]) -> float | None:
    """Return the lowest of several tables' `lowest_rate_hz`, or None if any of them is not known."""
    return min(rate_hz or 0 for rate_hz in rates_hz) or None


def kind_of(traces: Iterable[pa.Table]) -> Kind:
    """Tell whether the windows of these tables are all real, all simulated, or mixed."""
    flags = {flag for trace in traces for flag in trace["simulated"].unique().to_pylist()}
    return "mixed" if len(flags) > 1 else "simulated" if True in flags else "real"
