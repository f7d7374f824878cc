"""The one training loop."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from bearingtwin.errors import BearingtwinError
from bearingtwin.seeding import stream
from bearingtwin.training.device import wide_products, without_denormals
from bearingtwin.training.engine.channels_last import ChannelsLast
from bearingtwin.training.engine.checks import check_first_step
from bearingtwin.training.engine.lanes import Lanes
from bearingtwin.training.engine.prepared import without_fixed_layer
from bearingtwin.training.engine.replay import replayed
from bearingtwin.training.method import Batch, Losses, Method, Recorded, total
from bearingtwin.training.settings import Training

CURVE_POINTS = 50
# A GPU chooses its kernels by the shapes, so its spare lanes are filled. A lone lane would change a CPU's.
MOST_LANES, FEWEST_LANES = {"cpu": 18, "cuda": 36}, {"cpu": 2, "cuda": 36}


class Labelled(NamedTuple):
    """Inputs, and the class of each."""

    inputs: Tensor  # (rows, channels, length)
    labels: Tensor  # indices of classes


@dataclass(frozen=True)
class Run:
    """One training. Its result depends on these alone, and not on the other runs that train beside it."""

    build: Callable[[], Method]  # called with torch's generator seeded
    sources: Sequence[Labelled]  # each step takes a batch from each
    target: Tensor | None
    seed: int
    purpose: str = ""  # runs with one seed and purpose start alike, and see the same batches


@dataclass(frozen=True)
class Fitted:
    """A run after its last step: the trained method, its curves, and the time that it took."""

    method: Method  # after the last step, on the CPU
    steps: list[int]  # at which the curves were recorded, counted from 1
    curves: dict[str, Tensor]  # each of shape (steps,) or (steps, classes)
    seconds: float  # runs that train side by side share theirs equally


def fit(runs: Sequence[Run], training: Training, device: torch.device) -> Iterator[Fitted]:
    """Train runs that differ only in their data and seeds, and yield each after its last step."""
    with _seeded(runs[0], "weights", device):
        sample = runs[0].build()
    in_lanes = _is_static(sample) and getattr(sample.model.network, "trains_in_lanes", False)
    groups = -(-len(runs) // (MOST_LANES[device.type] if in_lanes else 1))
    for numbers in np.array_split(np.arange(len(runs)), groups):
        group = [runs[number] for number in numbers]
        spare = FEWEST_LANES[device.type] - len(group) if in_lanes else 0
        yield from _fit_together([*group, *[group[-1]] * spare], training, device, len(group))


def batches(rows: int, size: int, steps: int, random: np.random.Generator) -> NDArray[np.int64]:
    """Return `size` row numbers for each step, going through all `rows` in a new order each epoch."""
    epochs = [random.permutation(rows) for _ in range(-(-size * steps // rows))]
    return np.concatenate(epochs)[: size * steps].reshape(steps, size)


def _is_static(method: Method) -> bool:
    """Whether lanes, a prepared input and a replayed graph are safe. A user's subclass may not be."""
    classes = type(method), type(method.model.network)
    return method.is_static and all(each.__module__.startswith("bearingtwin.") for each in classes)


@contextmanager
def _seeded(run: Run, purpose: str, device: torch.device) -> Iterator[None]:
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.manual_seed(int(stream(run.seed, run.purpose, purpose).integers(2**62)))
        yield


@without_denormals()
@wide_products()
def _fit_together(runs: Sequence[Run], training: Training, device: torch.device, kept: int) -> list[Fitted]:
    started, methods = time.perf_counter(), []
    for run in runs:
        with _seeded(run, "weights", device):
            methods.append(run.build().to(device).train())
    static = _is_static(methods[0])
    with ExitStack() as stack:
        prepare = stack.enter_context(without_fixed_layer([each.model.network for each in methods if static]))
        feed = _Feed(runs, training, device, prepare)
        stack.enter_context(_seeded(runs[0], "steps", device))
        if device.type == "cpu" and any(isinstance(each, nn.Conv1d) for each in methods[0].modules()):
            stack.enter_context(ChannelsLast())
        learner = Lanes(methods) if len(methods) > 1 else methods[0]
        steps, curves = _descend(learner, feed, training, replay=static and device.type == "cuda")
        if isinstance(learner, Lanes):
            learner.hand_back()

    for run, method in zip(runs[:kept], methods, strict=False):
        if not all(parameter.isfinite().all() for parameter in method.model.parameters()):
            raise BearingtwinError("training diverged; lower learning_rate")
        if method.normalises_by_domain:
            domain = run.sources[0].inputs if run.target is None else run.target
            method.model.normalise_for(domain.to(device))
        method.cpu().eval().zero_grad()
    seconds = (time.perf_counter() - started) / kept
    return [
        Fitted(
            method,
            steps,
            {name: each[lane] if len(runs) > 1 else each for name, each in curves.items()},
            seconds,
        )
        for lane, method in enumerate(methods[:kept])
    ]


def _descend(
    learner: Method, feed: "_Feed", training: Training, replay: bool
) -> tuple[list[int], dict[str, Tensor]]:
    """The steps at which the losses were recorded, and their curves."""
    optimisers, in_lanes = learner.optimisers(training.learning_rate), isinstance(learner, Lanes)
    recorded = sorted({round(step) for step in np.linspace(1, training.steps, CURVE_POINTS)})

    shares = training.rate_shares()
    groups = [(group, group["lr"]) for each in optimisers for group in each.param_groups] if shares else []

    def update(step: Tensor, share: float = 1) -> Losses:
        for group, peak in groups:
            group["lr"] = peak * share
        return learner.update(feed.batch(step), optimisers)

    history: dict[str, list[Tensor]] = {}
    # A replayed graph would keep the learning rate that it was recorded with.
    updates = (
        replayed(update, feed.steps)
        if replay and not shares
        else map(update, feed.steps, shares or repeat(1))
    )
    for done, losses in enumerate(updates, start=1):
        if done == 1:
            check_first_step(learner, optimisers, losses)
        if done in recorded:
            for name, value in {"total": total(losses), **losses}.items():
                tensor = value.value if isinstance(value, Recorded) else value
                curve = history.setdefault(name, [])
                # A method may leave a loss out of some steps.
                curve += [torch.full_like(tensor, torch.nan)] * (recorded.index(done) - len(curve))
                curve.append(tensor.detach().clone())
    return recorded, {name: torch.stack(curve, int(in_lanes)).cpu() for name, curve in history.items()}


class _Feed:
    """The batches of all steps, as row numbers into tensors that stay on the device."""

    def __init__(
        self,
        runs: Sequence[Run],
        training: Training,
        device: torch.device,
        prepare: Callable[[Tensor], Tensor],
    ) -> None:
        inputs, labels = list[Tensor](), list[Tensor]()

        @cache
        def first_row(table: Tensor, classes: Tensor | None) -> int:
            """Runs often share a table."""
            inputs.append(prepare(table.to(device)))
            labels.append(torch.zeros(len(table), dtype=torch.int64) if classes is None else classes)
            return sum(map(len, inputs[:-1]))

        def order(run: Run, role: str, table: Tensor) -> NDArray[np.int64]:
            return batches(
                len(table), training.batch_size, training.steps, stream(run.seed, run.purpose, role)
            )

        def schedule(run: Run) -> tuple[NDArray[np.int64], ...]:
            source = np.hstack(
                [
                    first_row(*each) + order(run, f"source{at or ''}", each.inputs)
                    for at, each in enumerate(run.sources)
                ]
            )
            if run.target is None:
                return source, source[:, :0], source[:, :0]
            rows = order(run, "target", run.target)
            return source, first_row(run.target, None) + rows, rows

        parts = [np.stack(each, axis=1) for each in zip(*map(schedule, runs), strict=True)]
        self._rows = [torch.tensor(part if len(runs) > 1 else part[:, 0], device=device) for part in parts]
        self._inputs, self._labels = torch.cat(inputs), torch.cat(labels).to(device)
        self._sources = len(runs[0].sources)
        self.steps = torch.arange(training.steps, device=device)

    def batch(self, step: Tensor) -> Batch:
        source, target, target_rows = (rows.index_select(0, step[None])[0] for rows in self._rows)
        inputs = [
            self._inputs.index_select(0, rows.flatten()).view(*rows.shape, *self._inputs.shape[1:])
            for rows in (source, target)
        ]
        progress = step / len(self.steps)
        return Batch(inputs[0], self._labels[source], inputs[1], target_rows, step, progress, self._sources)
