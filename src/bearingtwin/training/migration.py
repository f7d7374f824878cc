"""Reads version 1 of the model format as the present one."""

from typing import Any

import torch
from torch import Tensor

_NETWORKS = {"envelope": "envelope", "lenet": "lenet", "orders": "evidence", "linear": "flat"}
# The layers of version 1 that were dense, with weights of shape (inputs, outputs).
_DENSE = {"hidden": "hidden", "logits": "logits", "evidence": "network.evidence"}
_RENAMED = {
    "filters": "network.peaks.filters",
    "first.weight": "network.first_weight",
    "second.weight": "network.second_weight",
}


def from_version_1(
    fields: dict[str, Any], tensors: dict[str, Tensor]
) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """Return the card and the tensors of a model file of version 1, as version 2 has them.

    The source's moments are dropped. Only a t-SNE plot needs them, and it measures them again.
    """
    card, shape = dict(fields), dict(fields["shape"])
    network, spectrum = _NETWORKS[card["network"]], card.pop("spectrum", None)
    mean, variance = tensors["target.mean"], tensors["target.variance"]

    state = {new: tensors[old] for old, new in _RENAMED.items() if old in tensors}
    for old, new in _DENSE.items():
        if f"{old}.weight" in tensors:
            state |= {
                f"{new}.weight": tensors[f"{old}.weight"].T,
                f"{new}.bias": tensors[f"{old}.bias"].flatten(),
            }
    if "signature" in tensors:
        state["network.signature.weight"] = tensors["signature"].T
    if network == "lenet":
        state |= {
            f"network.{layer}_bias": tensors[f"{layer}.bias"].flatten() for layer in ("first", "second")
        }
    if network == "envelope":
        state |= {"network.norm.running_mean": mean.flatten(), "network.norm.running_var": variance.flatten()}
        state["network.norm.num_batches_tracked"] = torch.tensor(1)
        card |= {"input": "time", "input_shape": (1, card["windowing"]["samples"])}
        del shape["hidden"]
    else:
        state |= {"scaler.mean": mean, "scaler.variance": variance}
        card |= {
            "input": f"{spectrum}_features" if network == "lenet" else "evidence",
            "input_shape": mean.shape,
        }

    of_classifier = {
        name: shape.pop(name) for name in ("dense_units", "drop_rate", "inputs") if name in shape
    }
    layer = "logits" if network == "flat" else card["plotted_layer"].replace("flatten", "features")
    card |= {
        "version": 2,
        "network": network,
        "shape": shape,
        "settings": card["settings"] | of_classifier,
        "hidden_units": len(state.get("hidden.bias", ())),
        "plotted_layer": layer,
        "normalises_by_domain": network == "envelope",
    }
    return card, state
