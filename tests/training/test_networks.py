"""The fast networks against torch's own layers."""

import plain
import pytest
import torch
from torch import nn

from bearingtwin.training.engine import filtering
from bearingtwin.training.engine.channels_last import ChannelsLast
from bearingtwin.training.model import new_classifier
from bearingtwin.training.networks.envelope import Envelope
from bearingtwin.training.networks.lenet import LeNet
from bearingtwin.training.settings import LeNetShape


def lenet(inputs, first_kernel=5, second_kernel=3, filters=6):
    shape = LeNetShape(
        first_kernel=first_kernel,
        second_kernel=second_kernel,
        first_filters=filters,
        second_filters=filters + 2,
        dense_units=9,
        drop_rate=0,
    )
    return new_classifier(LeNet, shape.of_network, inputs, 4, 9).train(), shape


def assert_same_function(ours, logits, reference, reference_logits):
    """The outputs agree, and so does the gradient of every weight."""
    weights, probe = dict(ours.named_parameters()), torch.randn(logits.shape)
    gradients = dict(
        zip(weights, torch.autograd.grad((logits * probe).sum(), [*weights.values()]), strict=True)
    )
    reference.load({name: weight.detach() for name, weight in weights.items()})
    torch.testing.assert_close(logits, expected := reference_logits(), atol=1e-4, rtol=1e-3)
    wanted = torch.autograd.grad((expected * probe).sum(), list(reference.parameters()))
    reference.load(gradients)
    for mine, theirs in zip(reference.parameters(), wanted, strict=True):
        assert (mine - theirs).norm() <= 2e-3 * theirs.norm()


@pytest.mark.parametrize("input_needs_gradient", [False, True])
@pytest.mark.parametrize("samples", [2048, 777])
def test_envelope_network(samples, input_needs_gradient):
    torch.manual_seed(0)
    windows = (torch.randn(16, 1, samples) ** 3).requires_grad_(input_needs_gradient)
    ours, reference = new_classifier(Envelope, {}, windows, 3, 64).train(), plain.Envelope(3)
    assert_same_function(
        ours,
        ours.across(*windows.chunk(2)).logits,
        reference,
        lambda: torch.cat([reference(domain[:, 0])[1] for domain in windows.chunk(2)]),
    )


@pytest.mark.parametrize("lanes_at_once", [lambda _: 1, len], ids=["as on a CPU", "as on a GPU"])
def test_filtered_peaks_in_lanes(monkeypatch, lanes_at_once):
    monkeypatch.setattr(filtering, "lanes_at_once", lanes_at_once)
    torch.manual_seed(0)
    filters, windows = torch.randn(3, 4, 1, 6, requires_grad=True), torch.randn(3, 5, 99)
    ours = torch.func.vmap(lambda *both: filtering.filtered_peaks(*both, 2, 8))(filters, windows)
    outputs = [nn.functional.conv1d(x[:, None], w, stride=2) for w, x in zip(filters, windows, strict=True)]
    theirs = torch.stack([nn.functional.max_pool1d(each, 8, ceil_mode=True).mT for each in outputs])
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(
        *(torch.autograd.grad(x.square().sum(), filters) for x in (ours, theirs)), atol=1e-3, rtol=1e-4
    )


def test_the_envelope_network_gives_each_channel_its_own_features():
    windows = torch.randn(4, 3, 512)
    (single := Envelope().eval()).peaks = (triple := Envelope(channels=3).eval()).peaks
    torch.testing.assert_close(triple(windows), torch.cat([single(each) for each in windows.split(1, 1)], 1))


@pytest.mark.parametrize("kernels", [(5, 3), (7, 3), (4, 2), (3, 3), (1, 1)])
def test_lenet(kernels):
    torch.manual_seed(0)
    ours, shape = lenet(features := torch.randn(7, 1, 157), *kernels)
    reference = plain.LeNet(4, shape)
    assert_same_function(ours, ours(features).logits, reference, lambda: reference(features[:, 0]))


@pytest.mark.parametrize("first_kernel", range(1, 8))
def test_every_feature_reaches_the_lenets_output(first_kernel):
    torch.manual_seed(0)
    features = torch.randn(120, 1, 157, requires_grad=True)
    lenet(features, first_kernel, filters=32)[0](features).logits.sum().backward()
    assert (features.grad.abs().sum(0) > 0).all()


class Everything(nn.Module):
    """1-D layers in the ways that people write them."""

    def __init__(self):
        super().__init__()
        self.first = nn.Conv1d(2, 4, 9, stride=2, padding=3, padding_mode="circular")
        self.second = nn.Conv1d(4, 6, 3, padding="same", dilation=2, groups=2, bias=False)
        self.norm, self.pool = nn.BatchNorm1d(6), nn.MaxPool1d(3, stride=2, padding=1, ceil_mode=True)

    def forward(self, x):
        x, _ = nn.functional.max_pool1d(self.first(x), 2, return_indices=True)
        x = nn.functional.max_pool1d(self.pool(self.norm(self.second(x)).relu_()), kernel_size=(2,))
        return x.view(x.size(0), -1)


def test_channels_last_changes_only_the_rounding():
    torch.manual_seed(0)
    network, windows = Everything(), torch.randn(5, 2, 101)
    usual = network(windows)
    with ChannelsLast():
        faster = network(windows)
        assert not network.first(windows).is_contiguous()
    torch.testing.assert_close(faster, usual)
    gradients = (torch.autograd.grad(x.square().sum(), [*network.parameters()]) for x in (faster, usual))
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)
