"""Catches a method that would run without training all that it has."""

from collections.abc import Iterator, Sequence
from typing import Any

from torch import Tensor
from torch.nn import Parameter

from bearingtwin.errors import BearingtwinError
from bearingtwin.training.engine.lanes import Lanes
from bearingtwin.training.method import Losses, Method, Optimiser, checked


def check_first_step(method: Method, optimisers: Sequence[Optimiser], losses: Losses) -> None:
    """Raise unless an optimiser holds every parameter that the method has, or that a loss depends on."""
    owner = type(method).__name__
    if not isinstance(method, Lanes):
        checked(method, losses)
    held = {
        id(each) for optimiser in optimisers for group in optimiser.param_groups for each in group["params"]
    }
    for name, parameter in method.named_parameters():
        if parameter.requires_grad and id(parameter) not in held:
            raise BearingtwinError(
                f"{owner}: no optimiser holds the parameter {name}, so it would never train. "
                "Give it to one in optimisers(), or freeze it with requires_grad_(False)"
            )
    for name, loss in losses.items():
        for parameter in _parameters_behind(loss) if isinstance(loss, Tensor) else ():
            if id(parameter) not in held:
                raise BearingtwinError(
                    f"{owner}: the loss {name} depends on a parameter of shape {tuple(parameter.shape)} "
                    "that no optimiser holds, so it would never train. Make its module in __init__ and "
                    "keep it as an attribute, or in an nn.ModuleList"
                )


def _parameters_behind(loss: Tensor) -> Iterator[Parameter]:
    """An input that asks for its gradient, as for a gradient penalty, is no parameter."""
    pending: list[Any] = [loss.grad_fn]
    seen = set()
    while pending:
        if (node := pending.pop()) is not None and node not in seen:
            seen.add(node)
            pending += [earlier for earlier, _ in node.next_functions]
            if isinstance(leaf := getattr(node, "variable", None), Parameter):
                yield leaf
