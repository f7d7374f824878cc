"""The fast networks against torch's own layers."""

import numpy as np
import plain
import pytest
import torch

from bearingtwin.training import filtering
from bearingtwin.training.network import build_network, initial_weights
from bearingtwin.training.normalisation import by_batch
from bearingtwin.training.settings import LeNetShape

LANES = 3


@pytest.fixture(params=["lane by lane", "all lanes at once"])
def _either_way(request, monkeypatch):
    """A GPU takes the second way."""
    if request.param == "all lanes at once":
        monkeypatch.setattr(filtering, "lanes_at_once", len)


def lenet_shape(first_kernel=5, second_kernel=3, filters=6):
    return LeNetShape(
        first_kernel=first_kernel,
        second_kernel=second_kernel,
        first_filters=filters,
        second_filters=filters + 2,
        dense_units=9,
        drop_rate=0,
    )


def stacked_weights(network):
    lanes = [initial_weights(network, np.random.default_rng(lane)) for lane in range(LANES)]
    return {name: torch.stack([lane[name] for lane in lanes]).requires_grad_() for name in lanes[0]}


def assert_same_function(logits, weights, reference, reference_logits):
    """In each lane, the outputs agree, and so does the gradient of every weight."""
    probe = torch.randn(logits.shape, generator=torch.Generator().manual_seed(0))
    gradients = dict(
        zip(weights, torch.autograd.grad((logits * probe).sum(), list(weights.values())), strict=True)
    )
    for lane in range(LANES):
        reference.load({name: weight[lane].detach() for name, weight in weights.items()})
        expected = reference_logits(lane)
        torch.testing.assert_close(logits[lane], expected, atol=1e-4, rtol=1e-3)
        wanted = torch.autograd.grad((expected * probe[lane]).sum(), list(reference.parameters()))
        reference.load({name: gradient[lane] for name, gradient in gradients.items()})
        for ours, theirs in zip(reference.parameters(), wanted, strict=True):
            assert (ours - theirs).norm() <= 2e-3 * theirs.norm()


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize("samples", [2048, 777])
def test_envelope_network(samples):
    torch.manual_seed(0)
    windows = torch.randn(30, samples) ** 3 * 40 + 7
    standard = (windows - windows.mean(1, keepdim=True)) / windows.std(1, correction=0, keepdim=True)
    network, reference, rows = build_network("envelope", 3), plain.Envelope(3), torch.randint(30, (LANES, 16))
    weights = stacked_weights(network)
    logits = network.forward(weights, network.prepare(windows), rows, by_batch(2)).logits
    assert_same_function(
        logits,
        weights,
        reference,
        lambda lane: torch.cat([reference(standard[x])[1] for x in rows[lane].chunk(2)]),
    )


@pytest.mark.parametrize("kernels", [(5, 3), (7, 3), (4, 2), (3, 3), (1, 1)])
def test_lenet(kernels):
    torch.manual_seed(0)
    shape, features, rows = lenet_shape(*kernels), torch.randn(20, 157), torch.randint(20, (LANES, 7))
    network, reference = build_network("lenet", 4, **shape.model_dump()), plain.LeNet(4, shape)
    weights = stacked_weights(network)
    logits = network.forward(weights, network.prepare(features), rows, lambda x: x).logits
    assert_same_function(logits, weights, reference, lambda lane: reference(features[rows[lane]]))


@pytest.mark.parametrize("first_kernel", range(1, 8))
def test_every_feature_reaches_the_lenets_output(first_kernel):
    torch.manual_seed(0)
    features = torch.randn(40, 157, requires_grad=True)
    network, rows = (
        build_network("lenet", 4, **lenet_shape(first_kernel, filters=32).model_dump()),
        torch.arange(40),
    )
    network.forward(
        stacked_weights(network), (features,), rows.expand(LANES, -1), lambda x: x
    ).logits.sum().backward()
    assert (features.grad.abs().sum(0) > 0).all()


def test_a_constant_window_gives_finite_logits():
    network = build_network("envelope", 3)
    windows = torch.cat([torch.zeros(1, 2048), torch.full((1, 2048), 3.3), 1e25 * torch.randn(2, 2048)])
    rows = torch.arange(4).expand(LANES, -1)
    assert (
        network.forward(stacked_weights(network), network.prepare(windows), rows, by_batch(1))
        .logits.isfinite()
        .all()
    )
