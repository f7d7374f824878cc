"""The training tables of one job, read once and numbered as one."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
import torch
from numpy.typing import NDArray

from bearingtwin.segments.settings import Windowing
from bearingtwin.tables.parquet import footer_of
from bearingtwin.tables.windows import read_inputs, read_trace
from bearingtwin.training.network import Network


class Pool:
    def __init__(
        self, tables: Iterable[Path], classes: Sequence[str], network: Network, device: torch.device
    ):
        self.rows: dict[Path, NDArray[np.int64]] = {}
        self._simulated: dict[Path, set[bool]] = {}
        inputs, labels = [], list[str | None]()
        for path in dict.fromkeys(tables):
            trace = read_trace(path)
            self.rows[path] = len(labels) + np.arange(len(trace))
            self._simulated[path] = set(trace["simulated"].to_pylist())
            labels += trace["label"].to_pylist()
            inputs.append(network.prepare(torch.tensor(read_inputs(path), device=device)))
        details = footer_of(path)
        self.windowing = Windowing.checked(details["windowing"])
        self.spectrum = details.get("spectrum")
        self.prepared = tuple(torch.cat(parts) for parts in zip(*inputs, strict=True))
        # A row without a label is all zeros.
        self.one_hot = torch.tensor(
            [[float(label == name) for name in classes] for label in labels], device=device
        )

    def kind(self, tables: Iterable[Path]) -> Literal["real", "simulated", "mixed"]:
        flags = set().union(*(self._simulated[path] for path in tables))
        return "mixed" if len(flags) > 1 else "simulated" if True in flags else "real"
