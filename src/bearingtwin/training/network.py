"""What every network provides.

A network is a function of weights that are passed in. Each weight has a leading axis of lanes, one for each
run, so that many small runs share the fixed cost of every operation.
"""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor

from bearingtwin.training.registry import network_module

Weights = Mapping[str, Tensor]
Prepared = tuple[Tensor, ...]  # each with one row an input
# Standardises features of shape (lanes, rows, features).
Normalise = Callable[[Tensor], Tensor]


class Layers(NamedTuple):
    """Each of shape (lanes, rows, units)."""

    flatten: Tensor
    hidden: Tensor  # the first dense layer
    logits: Tensor  # the second


class Parameter(NamedTuple):
    shape: tuple[int, ...]
    fan_in: int


class Network(Protocol):
    """A dataclass, whose fields after `classes` are its shape."""

    @property
    def parameters(self) -> Mapping[str, Parameter]: ...

    def prepare(self, inputs: Tensor) -> Prepared:
        """All that can be computed for each input before training."""

    def forward(
        self,
        weights: Weights,
        prepared: Prepared,
        rows: Tensor,
        normalise: Normalise,
        keep: Tensor | None = None,
    ) -> Layers:
        """The inputs numbered `rows`, of shape (lanes, rows). `keep` is the hidden layer's dropout mask."""


def build_network(name: str, classes: int, **shape: Any) -> Network:
    network: Network = import_module(network_module(name)).Net(classes, **shape)
    return network


def shape_of(network: Network) -> dict[str, Any]:
    return {name: value for name, value in vars(network).items() if name != "classes"}


def dense_parameters(name: str, inputs: int, outputs: int) -> dict[str, Parameter]:
    return {
        f"{name}.weight": Parameter((inputs, outputs), inputs),
        f"{name}.bias": Parameter((1, outputs), inputs),
    }


def dense(weights: Weights, name: str, inputs: Tensor) -> Tensor:
    return torch.baddbmm(weights[f"{name}.bias"], inputs, weights[f"{name}.weight"])


def classify(weights: Weights, flatten: Tensor, keep: Tensor | None) -> Layers:
    """The two dense layers that end every network."""
    hidden = dense(weights, "hidden", flatten).relu()
    return Layers(flatten, hidden, dense(weights, "logits", hidden if keep is None else hidden * keep))


def channels_first(channels_last: Tensor) -> Tensor:
    """The axes that torch expects, over memory that stays channels-last even for a single channel."""
    return channels_last.reshape(-1).view(channels_last.shape).permute(0, 3, 1, 2)


def initial_weights(network: Network, random: np.random.Generator) -> dict[str, Tensor]:
    """One lane's weights, uniform within ±1/√(fan in) as in torch's own layers."""
    return {
        name: torch.from_numpy(random.random(shape, dtype=np.float32) * 2 - 1) / fan_in**0.5
        for name, (shape, fan_in) in network.parameters.items()
    }
