"""The loop against a plain one, with methods as users write them."""

import copy

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from bearingtwin import Batch, BearingtwinError, Classifier, Method
from bearingtwin.seeding import stream
from bearingtwin.training.device import CPU, use_device
from bearingtwin.training.engine.loop import Labelled, Run, batches, fit
from bearingtwin.training.method import total
from bearingtwin.training.methods.ddatn import DDATN
from bearingtwin.training.networks.envelope import Envelope
from bearingtwin.training.settings import Training

TRAINING = Training(steps=6, batch_size=8, learning_rate=0.01)
RANDOM = torch.Generator().manual_seed(0)
SOURCE = Labelled(torch.randn(20, 1, 512, generator=RANDOM), torch.arange(20) % 3)
TARGET = torch.randn(12, 1, 512, generator=RANDOM) ** 3


def small_network():
    return nn.Sequential(
        nn.Conv1d(1, 4, 8, 8, bias=False), nn.BatchNorm1d(4), nn.Tanh(), nn.Flatten(), nn.LazyLinear(5)
    )


def fitted(kind, network=small_network, purposes=("",), device=CPU, **settings):
    """Each run as it started, and its result."""
    started = []

    def build():
        started.append(copy.deepcopy(method := kind(Classifier(network(), TARGET[:2], 3, 7), **settings)))
        return method

    results = list(fit([Run(build, [SOURCE], TARGET, 0, each) for each in purposes], TRAINING, device))
    return list(zip(started[1:], results, strict=False))


class MCD(Method):
    """Maximum classifier discrepancy (Saito et al., 2018): two optimisers, and three updates a step."""

    def __init__(self, model):
        super().__init__(model)
        self.second = nn.Linear(model.features, model.classes)

    def optimisers(self, learning_rate):
        heads = nn.ModuleList([self.model.hidden, self.model.logits, self.second])
        return [
            torch.optim.SGD(each.parameters(), learning_rate, momentum=0.9)
            for each in (self.model.network, heads)
        ]

    def both(self, inputs):
        layers = self.model(inputs)
        return layers.logits, self.second(layers.features)

    def update(self, batch, optimisers):
        def supervised():
            return sum(F.cross_entropy(logits, batch.labels) for logits in self.both(batch.source))

        def discrepancy():
            return F.l1_loss(*(logits.softmax(1) for logits in self.both(batch.target)))

        self.descend(classification := supervised(), *optimisers)
        self.descend(supervised() - discrepancy(), optimisers[1])
        self.descend(apart := discrepancy(), optimisers[0])
        return {"classification": classification, **({"discrepancy": apart} if batch.step >= 2 else {})}


def plain_loop(method, purpose):
    own = type(method).optimisers is not Method.optimisers
    optimisers = method.optimisers(0.01) if own else [torch.optim.Adam(method.parameters(), 0.01)]
    orders = (
        batches(rows, 8, 6, stream(0, purpose, role)) for rows, role in ((20, "source"), (12, "target"))
    )
    for step, (source, target) in enumerate(zip(*orders, strict=True)):
        at = torch.tensor(step)
        batch = Batch(SOURCE.inputs[source], SOURCE.labels[source], TARGET[target], target, at, at / 6)
        losses = method.train().update(batch, optimisers)
    return total(losses).item()


@pytest.mark.parametrize("device", ["cpu", "cuda"])
@pytest.mark.parametrize(
    ("kind", "network", "settings"), [(DDATN, Envelope, {"warm_up_steps": 2}), (MCD, small_network, {})]
)
def test_each_run_follows_a_plain_loop_and_every_parameter_moves(kind, network, settings, device):
    """The built-in pair trains in lanes, and on a GPU as a graph."""
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    runs = fitted(kind, network, "abc", use_device(device), **settings)
    for purpose, (start, result) in zip("abc", runs, strict=True):
        before = copy.deepcopy(start)
        assert result.curves["total"][-1].item() == pytest.approx(plain_loop(start, purpose), rel=1e-2)
        for first, plain, ours in zip(
            *(each.parameters() for each in (before, start, result.method)), strict=True
        ):
            assert (ours - plain).norm() < 0.1 * (first - plain).norm()


def test_a_loss_that_starts_late_keeps_its_steps():
    ((_, result),) = fitted(MCD)
    assert result.curves["discrepancy"].isnan().tolist() == [True] * 2 + [False] * 4


class Adversary(Method):
    def __init__(self, model, kept_in):
        super().__init__(model)
        self.heads = kept_in([nn.Linear(model.features, 1)])

    def losses(self, batch):
        layers = self.model(batch.source)
        return {"both": F.cross_entropy(layers.logits, batch.labels) + self.heads[0](layers.features).mean()}


class Forgetful(Adversary):
    def optimisers(self, learning_rate):
        return [torch.optim.SGD(self.model.parameters(), learning_rate)]


class Unreduced(Method):
    def losses(self, batch):
        return {"each": self.model(batch.source).logits}


class Unnamed(Method):
    def losses(self, batch):
        return self.model(batch.source).logits.mean()


class Diverging(Method):
    def losses(self, batch):
        return {"root": (-self.model(batch.source).logits.abs()).sqrt().sum()}


@pytest.mark.parametrize(
    ("kind", "settings", "cause"),
    [
        (Forgetful, {"kept_in": nn.ModuleList}, "no optimiser holds the parameter heads.0.weight"),
        (Adversary, {"kept_in": list}, "the loss both depends on a parameter .* that no optimiser holds"),
        (Unreduced, {}, r"the loss each must be one number, not of shape \(8, 3\)"),
        (Unnamed, {}, "a dictionary from names to tensors"),
        (Method, {}, "must define losses"),
        (Diverging, {}, "lower learning_rate"),
    ],
)
def test_a_method_that_cannot_train_is_an_error(kind, settings, cause):
    with pytest.raises(BearingtwinError, match=cause):
        fitted(kind, **settings)


@pytest.mark.parametrize(
    ("network", "cause"),
    [
        (nn.Identity, r"must return \(batch, features\)"),
        (lambda: nn.Conv1d(3, 1, 1), r"shape \(batch, 1, 512\)"),
    ],
)
def test_a_network_of_the_wrong_shape_is_an_error(network, cause):
    with pytest.raises(BearingtwinError, match=cause):
        fitted(MCD, network)


def test_dropout_follows_the_runs_seed_and_leaves_the_callers_generator_alone():
    def weights(outer_seed):
        state = torch.manual_seed(outer_seed).get_state()
        ((_, result),) = fitted(
            Adversary, lambda: small_network().append(nn.Dropout()), kept_in=nn.ModuleList
        )
        assert torch.equal(torch.get_rng_state(), state)
        return nn.utils.parameters_to_vector(result.method.parameters())

    assert torch.equal(weights(1), weights(2))


@given(st.integers(1, 40), st.integers(1, 50), st.integers(1, 20))
def test_batches_use_every_row_equally_and_keep_their_start(rows, size, steps):
    order = batches(rows, size, steps, np.random.default_rng(0))
    assert np.ptp(np.bincount(order.ravel(), minlength=rows)) <= 1
    assert (batches(rows, size, steps + 3, np.random.default_rng(0))[:steps] == order).all()
