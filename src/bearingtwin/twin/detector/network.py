"""The network that says what each family of peaks is. It runs on NumPy arrays and on torch tensors alike."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save
from scipy.special import expit, softmax

from bearingtwin.errors import BearingtwinError
from bearingtwin.signals.spectra import Floats
from bearingtwin.twin.detector.orders import PARTS

# `none` is noise, or a harmonic or sideband of another family.
KINDS = (*PARTS, "shaft", "electrical", "unexplained", "none")
SHIPPED = Path(__file__).with_name("detector.safetensors")
FORMAT_VERSION = 1


class Opinion(NamedTuple):
    """Probabilities for one stretch of a recording."""

    kinds: Floats  # (families, KINDS)
    defect: Floats  # (families,): that the family is a defect's, and not a sound bearing's trace
    damaged: float  # that the bearing has a defect, whether or not a family shows which
    rolling: float  # that a ball or the cage has one; these often give no steady family


def layer_sizes(features: int, width: int) -> dict[str, tuple[int, int]]:
    """Return the inputs and outputs of each layer of `read`."""
    hidden = dict.fromkeys(("second", "own", "context", "last", "whole"), (width, width))
    return {"first": (features, width), **hidden, "family": (width, len(KINDS) + 1)}


def read(weights: Mapping[str, Any], features: Any, arrays: Any = np) -> tuple[Any, Any]:
    """Return the logits of each family's kind and of its being a defect, and features of the whole stretch.

    Each family is read alone, and then again beside the strongest evidence of all families, so that one can
    explain another. `arrays` is the module that `weights` and `features` belong to: numpy or torch.
    """

    def layer(name: str, values: Any) -> Any:
        return values @ weights[f"{name}_weight"] + weights[f"{name}_bias"]

    alone = layer("second", layer("first", features).clip(min=0)).clip(min=0)
    context = layer("context", arrays.amax(alone, -2))
    together = (layer("own", alone) + context[..., None, :]).clip(min=0)
    together = together + layer("last", together).clip(min=0)
    return layer("family", together), layer("whole", arrays.amax(together, -2)).clip(min=0)


@dataclass(frozen=True)
class Detector:
    """Several networks that were trained apart, whose probabilities are averaged."""

    members: list[dict[str, Floats]]
    provenance: dict[str, Any]

    def opinion(self, features: Floats) -> Opinion:
        """Return the probabilities for the families of one stretch, in double precision."""
        each = [(weights, *read(weights, features.astype(np.float64))) for weights in self.members]
        family = np.stack([logits for _, logits, _ in each])
        damaged = [whole @ weights["damaged_weight"] + weights["damaged_bias"] for weights, _, whole in each]
        kinds = softmax(family[..., :-1], axis=-1).mean(0)
        return Opinion(kinds, expit(family[..., -1]).mean(0), *expit(damaged).mean(0).tolist())

    def save(self, path: Path) -> None:
        """Write the weights in half precision, with their provenance."""
        tensors = {
            f"{number}/{name}": values.astype(np.float16)
            for number, weights in enumerate(self.members)
            for name, values in weights.items()
        }
        facts = {
            "format_version": FORMAT_VERSION,
            "members": len(self.members),
            "provenance": self.provenance,
        }
        path.write_bytes(save(tensors, {"bearingtwin": json.dumps(facts, sort_keys=True)}))


@cache
def load_detector(path: Path = SHIPPED) -> Detector:
    """Return the detector in a file that `Detector.save` wrote: by default, the one in the package."""
    try:
        with safe_open(path, "numpy") as file:
            facts = json.loads(file.metadata()["bearingtwin"])
            if facts["format_version"] != FORMAT_VERSION:
                raise BearingtwinError(f"{path}: another release built this detector; build it again")
            members: list[dict[str, Floats]] = [{} for _ in range(facts["members"])]
            for key in file.keys():  # noqa: SIM118 (the file is no mapping)
                number, name = key.split("/")
                members[int(number)][name] = file.get_tensor(key).astype(np.float64)
            return Detector(members, facts["provenance"])
    except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
        raise BearingtwinError(f"{path} is not a detector that `./run detector` built: {error}") from None
