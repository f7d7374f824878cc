"""A trained run: its weights, what is needed to apply them, and their file."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from pydantic import JsonValue, PositiveFloat
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from bearingtwin.bearings import Bearing
from bearingtwin.errors import BearingtwinError
from bearingtwin.files import whole_file
from bearingtwin.schema import Settings
from bearingtwin.segments.settings import Windowing
from bearingtwin.training.classifier import Classifier, Standardise
from bearingtwin.training.inputs.computing import compute, stacked
from bearingtwin.training.method import Method
from bearingtwin.training.migration import from_version_1
from bearingtwin.training.plugins import built, is_plugin, load_class, without_folder
from bearingtwin.training.registry import INPUTS, network_class
from bearingtwin.training.settings import Keywords

VERSION = 2


class Origin(Settings):
    """What a study says of one of its runs."""

    task: str
    method: str
    seed: int
    classes: tuple[str, ...]
    input: str
    network: str
    shape: Keywords  # the network's settings
    windowing: Windowing
    trained_on: Literal["real", "simulated", "mixed"]
    settings: dict[str, JsonValue]  # of the training and the method
    names_classes: bool = True  # false if it took for granted that an unlabelled target holds every class
    # Of the recordings behind its windows, where their tables say so. It is at most the windows' own rate.
    lowest_rate_hz: PositiveFloat | None = None


class Card(Origin):
    """What a model file says about itself."""

    version: Literal[2] = 2
    input_shape: tuple[int, int]
    hidden_units: int
    plotted_layer: Literal["features", "hidden", "logits"]
    normalises_by_domain: bool


@dataclass(frozen=True)
class Model:
    """A trained classifier, with the input that it reads.

    Attributes:
        card: how it was trained, and its classes.
        classifier: the torch module, which takes computed inputs of shape (batch, channels, length).
    """

    card: Card
    classifier: Classifier

    @classmethod
    def of(cls, method: Method, origin: Origin) -> Self:
        """Return the model that `method` has trained."""
        card = Card(
            **{**dict(origin), "network": without_folder(origin.network)},
            input_shape=method.model.input_shape,
            hidden_units=method.model.hidden_units,
            plotted_layer=method.plotted_layer,
            normalises_by_domain=method.normalises_by_domain,
        )
        return cls(card, method.model)

    @property
    def needs_bearing(self) -> bool:
        """Whether its input is read at the bearing's fault frequencies."""
        return INPUTS[self.card.input]

    def probabilities(
        self, windows: ArrayLike, rpm: float | None = None, bearing: Bearing | None = None
    ) -> NDArray[np.float32]:
        """Give the probability of each class for each window. None depends on the other windows.

        Args:
            windows: real numbers of shape (windows, samples) or (windows, channels, samples), with the length
                and the sample rate of `card.windowing`.
            rpm: the shaft's speed, if the model `needs_bearing`.
            bearing: its geometry. Without it, such a model takes `windows` to be its computed inputs, such as
                the 157 features.

        Returns:
            One row a window, and one column for each of `card.classes`.
        """
        return self.classifier.layers(self.inputs(windows, rpm, bearing)).logits.softmax(-1).numpy()

    def inputs(self, windows: ArrayLike, rpm: float | None = None, bearing: Bearing | None = None) -> Tensor:
        """Return what `classifier` sees of the windows. The arguments are those of `probabilities`."""
        card, given = self.card, np.asarray(windows)
        computed = self.needs_bearing and bearing is None
        length = card.input_shape[1] if computed else card.windowing.samples
        if (
            given.dtype.kind not in "fiu"
            or given.ndim not in (2, 3)
            or given.shape[-1] != length
            or not given.size
        ):
            wanted = f"its {card.input} input, or windows with rpm and bearing" if computed else "windows"
            raise BearingtwinError(
                f"the model takes {wanted}: rows of {length} numbers, "
                f"not {given.dtype} of shape {given.shape}"
            )
        if not np.isfinite(given).all():
            raise BearingtwinError("the windows hold samples that are not numbers")
        if self.needs_bearing and not computed and not (rpm and rpm > 0):
            raise BearingtwinError(f"a model of the input {card.input} needs the recording's rpm, above zero")
        rows = given.reshape(len(given), -1, length).astype(np.result_type(given, np.float32), copy=False)
        channels = rows.shape[1]
        if not computed:
            rows = stacked(compute(card.input, rows, card.windowing.sample_rate_hz, rpm, bearing))
        if rows.shape[1:] != card.input_shape:
            needed = card.input_shape[0] * channels // rows.shape[1]  # a channel may give several rows
            raise BearingtwinError(
                f"the model reads {needed} channel{'s' * (needed != 1)}, not {channels}. "
                "Give those that it learnt from, in the same order"
            )
        return torch.tensor(rows, dtype=torch.float32)

    def save(self, path: str | Path) -> None:
        """Write a safetensors file, which holds the weights and the card, and no code."""
        tensors = {name: each.contiguous().clone() for name, each in self.classifier.state_dict().items()}
        with whole_file(Path(path)) as partial:
            partial.write_bytes(save(tensors, metadata={"bearingtwin": self.card.model_dump_json()}))

    @classmethod
    def load(cls, path: str | Path, network: str | type[nn.Module] | None = None) -> Self:
        """Read a model's file. It runs no code but that which `network` names.

        Args:
            path: a .safetensors file of a study, or of `save`.
            network: needed for a network of your own: its class, `FILE.py:Class` or `package.module:Class`.
        """
        card, tensors = _read(Path(path))
        if is_plugin(card.network) and network is None:
            raise BearingtwinError(
                f"{path} has the network {card.network!r:.200}, which is not built in. If you trust its "
                "code, name it with --network FILE.py:Class, or with network= in Python"
            )
        if network is not None and not is_plugin(card.network):
            raise BearingtwinError(f"{path} has the built-in network {card.network}, so name no other")
        try:
            kind = (
                network
                if isinstance(network, type)
                else load_class(network_class(network or card.network), nn.Module)
            )
            with torch.random.fork_rng([]):
                example = torch.zeros(2, *card.input_shape)
                classifier = new_classifier(kind, card.shape, example, len(card.classes), card.hidden_units)
            if "scaler.mean" in tensors:
                classifier.scaler = Standardise.of(example)
            classifier.load_state_dict(tensors)
        except (ValueError, TypeError, RuntimeError) as error:
            cause = " ".join(str(error).split())[:300]
            raise BearingtwinError(
                f"the weights of {path} do not fit the network {card.network}: {cause}"
            ) from None
        return cls(card, classifier.eval())


def new_classifier(
    network: type[nn.Module],
    settings: Keywords,
    inputs: Tensor,
    classes: int,
    hidden_units: int,
    drop_rate: float = 0.0,
) -> Classifier:
    """Return a classifier with random weights for inputs like `inputs`.

    The network gets `settings` as keyword arguments, and also `channels` and `length` if it takes them.
    """
    module = built(network, settings, channels=inputs.shape[1], length=inputs.shape[2])
    return Classifier(module, inputs[:2], classes, hidden_units, drop_rate)


def _read(path: Path) -> tuple[Card, dict[str, Tensor]]:
    if not path.is_file():
        raise BearingtwinError(f"{path} is not a file; a model is one of the .safetensors files of a study")
    try:
        with safe_open(path, "pt") as file:
            fields = json.loads((file.metadata() or {})["bearingtwin"])
            tensors = {name: file.get_tensor(name) for name in list(file.keys())}
        if fields["version"] > VERSION:
            raise BearingtwinError(f"{path} was written by a newer bearingtwin; upgrade to read it")
        if fields["version"] == 1:
            fields, tensors = from_version_1(fields, tensors)
        if fields["input"] in INPUTS:
            return Card.model_validate(fields), tensors
    except (SafetensorError, KeyError, ValueError, TypeError, RuntimeError):
        pass
    raise BearingtwinError(f"{path} is not a model that this version of bearingtwin can read")
