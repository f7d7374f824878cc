"""Models of format version 1, laid out as that version stored them, against its own arithmetic."""

import json

import numpy as np
import plain
import pytest
import torch
import toy
from safetensors.torch import save_file

from bearingtwin import BearingtwinError, Model
from bearingtwin.training.settings import LeNetShape

LENET = {"first_kernel": 5, "second_kernel": 3, "first_filters": 6, "second_filters": 8, "dense_units": 9}


def stored(path, network, shape, spectrum, width, layers, version=1):
    """Random weights. `layers` gives each one's shape, and a dense layer's inputs and outputs."""
    torch.manual_seed(0)
    tensors = {}
    for name, size in layers.items():
        if name in ("evidence", "hidden", "logits"):
            tensors |= {f"{name}.weight": torch.randn(size) / 8, f"{name}.bias": torch.randn(1, size[1])}
        else:
            tensors[name] = torch.randn(size) / 4
    for domain in ("source", "target"):
        tensors |= {f"{domain}.mean": torch.randn(1, width), f"{domain}.variance": 0.5 + torch.rand(1, width)}
    card = {
        "version": version,
        "task": "t",
        "method": "m",
        "seed": 3,
        "classes": toy.CLASSES,
        "settings": {"steps": 9},
    }
    card |= {
        "network": network,
        "shape": shape,
        "spectrum": spectrum,
        "windowing": toy.WINDOWING.model_dump(),
    }
    card |= {"plotted_layer": "flatten", "trained_on": "real"}
    save_file(tensors, path, {"bearingtwin": json.dumps(card)})
    return tensors


def standardised(values, tensors):
    return (values - tensors["target.mean"]) / (tensors["target.variance"] + 1e-5).sqrt()


def dense(values, tensors, name):
    return values @ tensors[f"{name}.weight"] + tensors[f"{name}.bias"]


def assert_opens(path, inputs, logits):
    model = Model.load(path)
    np.testing.assert_allclose(model.probabilities(inputs), logits.softmax(1).detach(), atol=1e-4)
    assert (model.card.seed, model.card.classes, model.card.settings["steps"]) == (3, toy.CLASSES, 9)
    model.save(path)
    assert Model.load(path).card == model.card


def head(values, tensors):
    return dense(dense(values, tensors, "hidden").relu(), tensors, "logits")


def test_the_envelope_network(tmp_path):
    shape = {"filters": 16, "taps": 16, "stride": 2, "frame": 64, "levels": 5, "hidden": 64}
    layers = {"filters": (16, 1, 16), "hidden": (80, 64), "logits": (64, 3)}
    tensors, reference = stored(tmp_path / "m", "envelope", shape, None, 80, layers), plain.Envelope(3)
    reference.convolution.weight.data, reference.norm = tensors["filters"], torch.nn.Identity()
    windows = 5 + 3 * torch.randn(4, 2048) ** 3
    scaled = (windows - windows.mean(1, keepdim=True)) / windows.std(1, correction=0, keepdim=True)
    assert_opens(tmp_path / "m", windows, head(standardised(reference.flatten(scaled), tensors), tensors))


@pytest.mark.parametrize("spectrum", ["envelope", "raw"])
def test_the_lenet(tmp_path, spectrum):
    layers = {
        "first.weight": (6, 5, 5),
        "first.bias": (1, 1, 6),
        "second.weight": (9, 6, 8),
        "second.bias": (1, 8),
    }
    shape = LENET | {"drop_rate": 0.5}
    tensors = stored(
        tmp_path / "m", "lenet", shape, spectrum, 157, layers | {"hidden": (8, 9), "logits": (9, 3)}
    )
    reference = plain.LeNet(3, LeNetShape(**shape))
    reference.first.weight.data, reference.first.bias.data = (
        tensors["first.weight"][:, None],
        tensors["first.bias"][0, 0],
    )
    reference.second.weight.data = tensors["second.weight"].permute(2, 1, 0).reshape(8, 6, 3, 3)
    reference.second.bias.data, reference.head = tensors["second.bias"][0], torch.nn.Identity()
    windows = toy.vibration("outer")[:4096].reshape(2, -1)
    features = torch.tensor(
        np.float32([plain.features(each, 12_000, 1500, toy.BEARING, spectrum) for each in windows])
    )
    logits = head(reference(standardised(features, tensors)), tensors)
    assert_opens(tmp_path / "m", features, logits)
    from_windows = Model.load(tmp_path / "m").probabilities(windows, 1500, toy.BEARING)
    np.testing.assert_allclose(from_windows, logits.softmax(1).detach(), atol=1e-3)


@pytest.mark.parametrize("signature", [0, 4])
def test_the_twins_network(tmp_path, signature):
    layers = {"evidence": (5, 64), "hidden": (64, 64), "logits": (64, 3)} | (
        {"signature": (4, 64)} if signature else {}
    )
    shape = {"evidence": 5, "signature": signature, "hidden": 64}
    tensors, inputs = stored(tmp_path / "m", "orders", shape, "envelope", 12, layers), torch.randn(6, 12)
    scaled = standardised(inputs, tensors)
    first = dense(scaled[:, :5], tensors, "evidence") + (
        scaled[:, -4:] @ tensors["signature"] if signature else 0
    )
    assert_opens(tmp_path / "m", inputs, head(first.relu(), tensors))


def test_the_envelope_rule(tmp_path):
    tensors = stored(tmp_path / "m", "linear", {"inputs": 12}, "envelope", 12, {"logits": (12, 3)})
    assert_opens(
        tmp_path / "m", inputs := torch.randn(6, 12), dense(standardised(inputs, tensors), tensors, "logits")
    )


def test_a_later_version_is_refused_by_name(tmp_path):
    stored(tmp_path / "m", "linear", {}, None, 1, {}, version=3)
    with pytest.raises(BearingtwinError, match="newer bearingtwin"):
        Model.load(tmp_path / "m")
