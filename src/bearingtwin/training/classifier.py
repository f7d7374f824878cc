"""A network with the layers that the pipeline adds to make a classifier of it."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.modules.batchnorm import _BatchNorm

from bearingtwin.errors import BearingtwinError

EPSILON = 1e-5
ROWS_AT_ONCE = 128
MOST_MEASURED = 1024  # windows behind the statistics of a batch normalisation


class Layers(NamedTuple):
    """What a classifier computes of a batch, each of shape (batch, units)."""

    features: Tensor  # the network's own output
    hidden: Tensor  # after the classifier's first dense layer and its ReLU
    logits: Tensor  # one for each class


class Standardise(nn.Module):
    """Takes a fixed mean from each value of the input, and divides by a fixed standard deviation."""

    mean: Tensor
    variance: Tensor

    def __init__(self, mean: Tensor, variance: Tensor) -> None:
        super().__init__()
        self.register_buffer("mean", mean)
        self.register_buffer("variance", variance)

    @classmethod
    def of(cls, inputs: Tensor) -> "Standardise":
        """Return the layer that gives each value of `inputs` a mean of 0 and a variance of 1."""
        return cls(inputs.mean(0), inputs.var(0, correction=0))

    def forward(self, inputs: Tensor) -> Tensor:
        return (inputs - self.mean) * (self.variance + EPSILON).rsqrt()


class Classifier(nn.Module):
    """A network, then a dense layer with a ReLU and dropout, then a dense layer with one logit a class.

    Called with inputs of shape (batch, channels, length), it returns their `Layers`.

    Attributes:
        network: the module from (batch, channels, length) to (batch, features).
        features: the number of features that the network gives.
        classes: the number of classes.
    """

    def __init__(
        self, network: nn.Module, example: Tensor, classes: int, hidden_units: int, drop_rate: float = 0.0
    ) -> None:
        """`example` is a batch of inputs. Without `hidden_units`, the first dense layer is left out."""
        super().__init__()
        self.network, self.classes, self.hidden_units = network, classes, hidden_units
        self.input_shape = tuple(example.shape[1:])
        self.features = _count_features(network, example)
        self.scaler: nn.Module = nn.Identity()
        self.hidden = nn.Linear(self.features, hidden_units) if hidden_units else None
        self.dropout = nn.Dropout(drop_rate)
        self.logits = nn.Linear(hidden_units or self.features, classes)

    def forward(self, inputs: Tensor) -> Layers:
        return self.classify(self.network(self.scaler(inputs)))

    def across(self, source: Tensor, target: Tensor) -> Layers:
        """Return the layers of the source's rows, then the target's. Batch normalisation sees each apart."""
        domains = self.scaler(source), self.scaler(target)
        if at_once := getattr(self.network, "across_domains", None):
            return self.classify(at_once(*domains))
        return self.classify(torch.cat([self.network(domain) for domain in domains]))

    def classify(self, features: Tensor) -> Layers:
        """Return the layers that follow from the network's output."""
        hidden = self.hidden(features).relu() if self.hidden else features
        return Layers(features, hidden, self.logits(self.dropout(hidden)))

    @torch.no_grad()
    def layers(self, inputs: Tensor) -> Layers:
        """Return the layers of any number of inputs in evaluation mode, so that none depends on others."""
        self.eval()
        return Layers(*map(torch.cat, zip(*map(self, inputs.split(ROWS_AT_ONCE)), strict=True)))

    @torch.no_grad()
    def normalise_for(self, inputs: Tensor) -> None:
        """Give every batch normalisation the statistics of `inputs`."""
        momenta = {layer: layer.momentum for layer in self.modules() if isinstance(layer, _BatchNorm)}
        self.eval()
        for layer in momenta:
            layer.train().momentum = 1.0
        if momenta:
            self(inputs[:: -(-len(inputs) // MOST_MEASURED)])
        for layer, momentum in momenta.items():
            layer.eval().momentum = momentum


@torch.no_grad()
def _count_features(network: nn.Module, example: Tensor) -> int:
    """This first call also gives lazy layers their sizes."""
    name, shape = type(network).__name__, ", ".join(map(str, example.shape[1:]))
    try:
        features = network.eval()(example)
    except RuntimeError as error:
        raise BearingtwinError(f"{name} cannot take inputs of shape (batch, {shape}): {error}") from None
    if not isinstance(features, Tensor) or features.ndim != 2 or len(features) != len(example):
        got = (
            f"shape {tuple(features.shape)}"
            if isinstance(features, Tensor)
            else f"a {type(features).__name__}"
        )
        raise BearingtwinError(
            f"{name} must return (batch, features) for (batch, {shape}), "
            f"but a batch of {len(example)} gave {got}"
        )
    return features.shape[1]
