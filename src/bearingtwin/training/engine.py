"""The training loop of both studies: Adam on many runs at once, each in a lane of its own."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.optim.adam import adam  # torch.optim.Adam would import the compiler, which takes longer than a run

from bearingtwin.errors import BearingtwinError
from bearingtwin.training.device import without_denormals
from bearingtwin.training.network import Weights
from bearingtwin.training.replay import Batch, Values, replayed
from bearingtwin.training.settings import Training

T = TypeVar("T")
CURVE_POINTS = 50

# Gives named values for a step, each with a leading axis of lanes. The one named "total" is minimised.
Objective = Callable[[Weights, Any], Values]


@dataclass(frozen=True)
class Fitted:
    weights: dict[str, Tensor]
    steps: list[int]  # at which the curves were recorded, counted from 1
    curves: dict[str, Tensor]  # each of shape (steps, ...)
    seconds: float  # this lane's share


def stacks(runs: Sequence[T], lanes: int) -> Iterator[tuple[Sequence[T], list[T]]]:
    """Groups of runs, and each filled up to `lanes` with repeats.

    Libraries choose their kernels by the shapes. With equal shapes, a run is the same in any company.
    """
    for start in range(0, len(runs), lanes):
        group = runs[start : start + lanes]
        yield group, [*group, *[group[-1]] * (lanes - len(group))]


def batches(rows: NDArray[np.int64], size: int, steps: int, random: np.random.Generator) -> NDArray[np.int64]:
    """`size` of `rows` for each step, going through all in a new order each epoch."""
    epochs = [random.permutation(rows) for _ in range(-(-size * steps // len(rows)))]
    return np.concatenate(epochs)[: size * steps].reshape(steps, size)


@without_denormals()
def fit(
    initial: Sequence[Weights],
    objective: Objective,
    training: Training,
    device: torch.device,
    feed: Callable[[int], Batch] | None = None,
) -> list[Fitted]:
    """Train each lane from its `initial` weights, and return the weights after the last step.

    The objective gets the step's number, or the tensors that `feed` makes of it. Then a GPU can replay it.
    """
    started = time.perf_counter()
    shapes = {name: weight.shape for name, weight in initial[0].items()}
    sizes = [shape.numel() for shape in shapes.values()]
    # Adam rounds differently in a tensor's tail, which fills no vector register. Padding leaves no tail.
    sizes.append(-sum(sizes) % 64)
    flat = torch.stack(
        [
            torch.cat([*(weight.flatten() for weight in lane.values()), torch.zeros(sizes[-1])])
            for lane in initial
        ]
    )
    flat = flat.to(device).requires_grad_()

    def weights() -> dict[str, Tensor]:
        parts = flat.split(sizes, dim=1)
        return {
            name: part.view(-1, *shape) for (name, shape), part in zip(shapes.items(), parts, strict=False)
        }

    first, second, count = torch.zeros_like(flat), torch.zeros_like(flat), flat.new_zeros(())

    def update(step: int | Batch) -> Values:
        values = objective(weights(), step)
        gradients = list(torch.autograd.grad(values["total"].sum(), flat))
        adam(
            [flat.detach()],
            gradients,
            [first],
            [second],
            [],
            [count],
            fused=True,
            capturable=flat.is_cuda,
            amsgrad=False,
            maximize=False,
            weight_decay=0,
            beta1=0.9,
            beta2=0.999,
            eps=1e-8,
            lr=training.learning_rate,
        )
        return {name: value.detach() for name, value in values.items()}

    steps = range(training.steps)
    if feed and flat.is_cuda:
        updates = replayed(update, map(feed, steps), device)
    else:
        updates = map(update, map(feed, steps) if feed else steps)
    recorded = sorted({round(step) for step in np.linspace(1, training.steps, CURVE_POINTS)})
    history = [
        {name: value.clone() for name, value in values.items()}
        for step, values in enumerate(updates, 1)
        if step in recorded
    ]

    if not flat.isfinite().all():
        raise BearingtwinError("training diverged; lower learning_rate")
    final = {name: weight.detach().cpu() for name, weight in weights().items()}
    curves = {name: torch.stack([values[name] for values in history], 1).cpu() for name in history[0]}
    seconds = (time.perf_counter() - started) / len(initial)
    return [
        Fitted(_lane(final, lane), recorded, _lane(curves, lane), seconds) for lane in range(len(initial))
    ]


def _lane(tensors: Mapping[str, Tensor], lane: int) -> dict[str, Tensor]:
    return {name: tensor[lane].clone() for name, tensor in tensors.items()}
