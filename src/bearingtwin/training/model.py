"""A trained run: its weights, what is needed to apply them, and their file."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from bearingtwin.errors import BearingtwinError
from bearingtwin.files import whole_file
from bearingtwin.schema import Settings
from bearingtwin.segments.settings import Windowing
from bearingtwin.training.network import Layers, Network, Normalise, Prepared, Weights, build_network
from bearingtwin.training.normalisation import Moments

ROWS_AT_ONCE = 128


class Card(Settings):
    """What a model file says about itself."""

    version: Literal[1] = 1
    task: str
    method: str
    seed: int
    classes: tuple[str, ...]
    network: str
    shape: dict[str, int | float]
    windowing: Windowing
    spectrum: Literal["envelope", "raw"] | None = None  # of its features; None if it reads windows
    plotted_layer: str
    trained_on: Literal["real", "simulated", "mixed"]
    settings: dict[str, Any]


@dataclass(frozen=True)
class Model:
    card: Card
    weights: Weights
    moments: Mapping[str, Moments]  # of the training data, for "source" and "target"

    @property
    def network(self) -> Network:
        return build_network(self.card.network, len(self.card.classes), **self.card.shape)

    def layers(self, inputs: NDArray[np.float32], domain: str = "target") -> Layers:
        """The activations of each input, which do not depend on the other inputs."""
        return apply(self.network, self.weights, torch.tensor(inputs), self.moments[domain])

    def probabilities(self, inputs: NDArray[np.float32]) -> NDArray[np.float32]:
        """One row an input, and one column for each of `card.classes`."""
        return self.layers(inputs).logits.softmax(-1).numpy()

    def save(self, path: Path) -> None:
        tensors = dict(self.weights)
        for domain, moments in self.moments.items():
            tensors |= {f"{domain}.{name}": tensor.clone() for name, tensor in vars(moments).items()}
        with whole_file(path) as partial:
            partial.write_bytes(save(tensors, metadata={"bearingtwin": self.card.model_dump_json()}))

    @classmethod
    def load(cls, path: Path) -> Self:
        """Safetensors files hold numbers and text alone, so loading one runs no code."""
        if not path.is_file():
            raise BearingtwinError(
                f"{path} is not a file; a model is one of the .safetensors files of a study"
            )
        try:
            with safe_open(path, "pt") as file:
                card = Card.model_validate_json((file.metadata() or {})["bearingtwin"])
                network = build_network(card.network, len(card.classes), **card.shape)
                weights = {
                    name: file.get_tensor(name).view(each.shape) for name, each in network.parameters.items()
                }
                moments = {
                    domain: Moments(*(file.get_tensor(f"{domain}.{name}") for name in ("mean", "variance")))
                    for domain in ("source", "target")
                }
        except (SafetensorError, KeyError, ValueError, TypeError, RuntimeError):
            raise BearingtwinError(
                f"{path} is not a model that this version of bearingtwin can read"
            ) from None
        return cls(card, weights, moments)


def measure_moments(network: Network, weights: Weights, prepared: Prepared, rows: Tensor) -> Moments:
    """The moments of the features that the network standardises, over the inputs numbered `rows`."""
    seen = []

    def record(features: Tensor) -> Tensor:
        seen.append(features[0].cpu())
        return features

    for chunk in rows.split(ROWS_AT_ONCE):
        network.forward(_one_lane(weights, rows.device), prepared, chunk[None], record)
    return Moments.of(torch.cat(seen))


def apply(network: Network, weights: Weights, inputs: Tensor, normalise: Normalise) -> Layers:
    lane = _one_lane(weights, inputs.device)
    parts = [
        network.forward(lane, network.prepare(chunk), torch.arange(len(chunk))[None], normalise)
        for chunk in inputs.split(ROWS_AT_ONCE)
    ]
    return Layers(*(torch.cat(layer, 1)[0] for layer in zip(*parts, strict=True)))


def _one_lane(weights: Weights, device: torch.device) -> Weights:
    return {name: weight[None].to(device) for name, weight in weights.items()}
