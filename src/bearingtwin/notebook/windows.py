"""The windows of any rig and side, as a torch data set."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa
from torch import Tensor
from torch.utils.data import Dataset

from bearingtwin.datasets.catalogue import DATA_SETS
from bearingtwin.datasets.ingest import ingest, ingest_own
from bearingtwin.datasets.packaged import ingest_packaged
from bearingtwin.errors import BearingtwinError
from bearingtwin.files import slug
from bearingtwin.recordings import Recording, Selection
from bearingtwin.schema import unknown
from bearingtwin.segments.check import refuse_faulty
from bearingtwin.segments.cutting import write_segments
from bearingtwin.segments.settings import Cut
from bearingtwin.simulation.synthetic import write_simulation
from bearingtwin.training.domains import Domain
from bearingtwin.training.inputs.computing import write_inputs
from bearingtwin.training.registry import INPUTS
from bearingtwin.workflow.config import load_config
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.signals import own_file

# The side of the split that each role is cut from.
SIDES = {"source": "train", "target": "train", "test": "test"}


@dataclass(frozen=True, eq=False, repr=False)
class Windows(Dataset[tuple[Tensor, Tensor]]):
    """Windows of one rig, as a torch `Dataset` of (input, label) pairs. `load_windows` makes them.

    Attributes:
        inputs: float32, of shape (windows, channels, length).
        labels: each window's index in `classes`, or -1 where it has no label.
        classes: the names of the classes.
        trace: an Arrow table with each window's recording, file, first and last raw sample, and label.
        input: the name of the input: `time`, `spectrum` or `orders`.
        selection: the rig and its conditions.
        cut: the recordings, and the side of them that the windows come from.
        lowest_rate_hz: the lowest sample rate of those recordings, but at most that of the windows.
    """

    inputs: Tensor
    labels: Tensor
    classes: tuple[str, ...]
    trace: pa.Table
    input: str
    selection: Selection
    cut: Cut
    lowest_rate_hz: float | None = None

    def __len__(self) -> int:
        return len(self.inputs)

    def __getitem__(self, index: int) -> tuple[Tensor, Tensor]:
        return self.inputs[index], self.labels[index]

    def __repr__(self) -> str:
        return (
            f"Windows({self.selection.name}, {self.cut.side} side, {self.input}, {tuple(self.inputs.shape)})"
        )


def load_windows(
    rig: str,
    role: Literal["source", "target", "test"],
    *,
    input: str | None = None,
    classes: Sequence[str] | None = None,
    per_class: int | None = None,
    config: str | Path | None = None,
    **conditions: Any,
) -> Windows:
    """Read or simulate a rig's recordings, and cut the windows that the `cross_rig` study would.

    Public files are read from the folder that BEARINGTWIN_DATA names, or else downloaded to ./data.

    Args:
        rig: `cwru`, `uestc`, `hit`, a data set of `bearing-datasets`, a simulated rig, a rig of the config's
            sheet, or its twin.
        role: `source` for labelled windows of the training side, `target` for windows of that side without
            their labels, and `test` for labelled windows of the test side.
        input: `time`, `spectrum` or `orders`.
        classes: the classes to keep, in the order of their indices.
        per_class: how many windows of each.
        config: a config file, for your own sheet, simulated rigs or windows. Its section `cross_rig` gives
            the defaults of the three arguments above.
        conditions: `fault_size`, `load`, `rpm`, `clock_position` or `where`, each as in a config.
    """
    if role not in SIDES:
        raise BearingtwinError(unknown("role", role, list(SIDES)))
    count = "source_windows_per_class" if role == "source" else "target_windows_per_class"
    given = {"classes": classes, count: per_class, "training": input and {"input": input}}
    overrides = {"cross_rig": {name: value for name, value in given.items() if value is not None}}
    plan = Plan(load_config([Path(config)] if config else [], overrides))
    section, selection = plan.settings.cross_rig, Selection.checked({"rig": rig, **conditions})
    recordings = selection.pick(plan.rigs.recordings(selection.rig), section.classes, tested=role != "source")
    noise = section.source_snr_db if role == "source" else section.snr_db
    counts = dict.fromkeys(section.classes, getattr(section, count))
    cut = Cut(
        recordings,
        section.windows,
        SIDES[role],
        sum(counts.values()) if role == "target" else counts,
        snr_db=noise,
    )

    with tempfile.TemporaryDirectory() as scratch:
        signals = [_signal(plan, each, Path(scratch, str(at))) for at, each in enumerate(recordings)]
        refuse_faulty(cut, signals)
        write_segments(table := Path(scratch, "windows"), cut, signals)
        if INPUTS[name := section.training.input]:
            write_inputs(table, table, recordings, name, labelled=True)
        domain = Domain(table, name, section.classes)
        return Windows(
            domain.inputs,
            domain.labels,
            section.classes,
            domain.trace,
            name,
            selection,
            cut,
            domain.lowest_rate_hz,
        )


def _signal(plan: Plan, recording: Recording, path: Path) -> Path:
    if recording.simulated:
        write_simulation(path, plan.rigs.simulation(recording.name), plan.settings.omc)
    elif recording.rig in DATA_SETS:
        ingest(path, plan.rigs.public_file(recording.rig, recording.name), Path("data"))
    elif packaged := plan.rigs.packaged_signals(slug(recording.rig), recording.name):
        ingest_packaged(path, packaged)
    else:
        ingest_own(path, own_file(plan.rigs.row(slug(recording.rig), recording.name)), path.parent)
    return path
