"""The interface of every way to train a classifier."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, NamedTuple, Protocol

from torch import Tensor, nn

from bearingtwin.errors import BearingtwinError
from bearingtwin.training.classifier import Classifier
from bearingtwin.training.engine.adam import Adam


class Batch(NamedTuple):
    """What a method sees in one step. It never holds a label of the target, nor a test window."""

    source: Tensor  # labelled inputs, of shape (batch, channels, length)
    labels: Tensor  # their classes, as indices from 0
    target: Tensor  # unlabelled inputs; it has no rows for a method that uses no target
    target_rows: Tensor  # their places among all of the target's training windows
    step: Tensor  # counted from 0
    progress: Tensor  # the share of all steps that is done
    sources: int = 1  # `source` holds this many equal parts, one from each source of the task


class Recorded(NamedTuple):
    """Marks a value that goes into the training curves but is no loss: one number, or one for each class."""

    value: Tensor


Losses = Mapping[str, Tensor | Recorded]


class Optimiser(Protocol):
    """Any of `torch.optim`."""

    @property
    def param_groups(self) -> Sequence[dict[str, Any]]: ...

    def zero_grad(self) -> None: ...

    def step(self) -> object: ...


class Method(nn.Module):
    """A way to train a classifier. A subclass defines `losses`, or `update` where one step has several parts.

    Its settings are the keyword arguments of `__init__`, after `model`. Any module that it keeps as an
    attribute, such as a discriminator, is trained too. Only `model` is stored and scored.

    Attributes:
        model: the `Classifier` to train.
        uses_target: whether batches hold the target's unlabelled windows.
        normalises_by_domain: whether the model's batch normalisation gets the statistics of the target's
            training windows after the last step. Otherwise it keeps its running averages, as usual in torch.
        plotted_layer: the layer that t-SNE plots show.
        rejects_unknown: whether the model gets one more output, the last, for classes that the source lacks.
        is_static: set by built-in methods whose `losses` do the same in every step, draw no random numbers,
            keep no state, and only pass their inputs to the model. The engine has faster ways to train those.
    """

    uses_target: ClassVar[bool] = True
    normalises_by_domain: ClassVar[bool] = False
    plotted_layer: ClassVar[Literal["features", "hidden", "logits"]] = "features"
    rejects_unknown: ClassVar[bool] = False
    is_static: ClassVar[bool] = False

    def __init__(self, model: Classifier) -> None:
        super().__init__()
        self.model = model

    def losses(self, batch: Batch) -> Losses:
        """Return named losses, each a single number. Their sum is minimised, and each gets a curve."""
        raise BearingtwinError(
            f"{type(self).__name__} must define losses(batch) or update(batch, optimisers)"
        )

    def optimisers(self, learning_rate: float) -> Sequence[Optimiser]:
        """Return the optimisers, which together must hold every parameter. By default, one Adam holds all."""
        return [Adam(self.parameters(), learning_rate)]

    def update(self, batch: Batch, optimisers: Sequence[Optimiser]) -> Losses:
        """Take one step, and return the losses to record. By default, all optimisers descend on `losses`."""
        losses = self.losses(batch)
        self.descend(total(checked(self, losses)), *optimisers)
        return losses

    def descend(self, loss: Tensor, *optimisers: Optimiser) -> None:
        """Take one step of each of `optimisers` down the gradient of `loss`."""
        for optimiser in optimisers:
            optimiser.zero_grad()
        loss.backward()
        for optimiser in optimisers:
            optimiser.step()


def checked(method: Method, losses: Losses) -> Losses:
    """Return `losses`, or raise an error that names the method unless each is one number."""
    if not isinstance(losses, dict) or not all(
        isinstance(each, Tensor | Recorded) for each in losses.values()
    ):
        raise BearingtwinError(f"{type(method).__name__} must return a dictionary from names to tensors")
    for name, loss in losses.items():
        if isinstance(loss, Tensor) and loss.numel() != 1:
            raise BearingtwinError(
                f"{type(method).__name__}: the loss {name} must be one number, "
                f"not of shape {tuple(loss.shape)}"
            )
    return losses


def total(losses: Losses) -> Tensor:
    """Return the sum of the losses, without the values that are only `Recorded`."""
    first, *others = (loss for loss in losses.values() if not isinstance(loss, Recorded))
    return sum(others, first)
