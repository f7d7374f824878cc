"""Each baseline against its paper's equations, written out with loops."""

import copy
import itertools
import math

import pytest
import torch
import torch.nn.functional as F
from torch import nn

from bearingtwin import Batch, BearingtwinError, Classifier, Method
from bearingtwin.seeding import stream
from bearingtwin.training.device import CPU
from bearingtwin.training.engine.loop import Labelled, Run, batches, fit
from bearingtwin.training.method import total
from bearingtwin.training.methods.mixstyle import mixed
from bearingtwin.training.model import new_classifier
from bearingtwin.training.plugins import load_class
from bearingtwin.training.registry import (
    METHODS,
    WINDOW_NETWORKS,
    WITHOUT_TARGET,
    method_class,
    network_class,
)
from bearingtwin.training.settings import WindowTraining

RANDOM = torch.Generator().manual_seed(1)
SOURCE, TARGET = (torch.randn(rows, 1, 5, generator=RANDOM, dtype=torch.float64) * 3 for rows in (6, 4))
LABELS = torch.tensor([0, 1, 1, 2, 0, 1])
BATCH = Batch(SOURCE, LABELS, TARGET, torch.arange(4), torch.tensor(50), torch.tensor(0.2).double())
RAMP = 2 / (1 + math.exp(-10 * 0.2)) - 1
BANDWIDTHS = (0.25, 0.5, 1, 2, 4)


def built(name, **settings):
    torch.manual_seed(3)
    network = nn.Sequential(nn.Flatten(), nn.Linear(5, 4))
    kind = load_class(method_class(name), Method)
    return kind(Classifier(network, SOURCE.float(), 3 + kind.rejects_unknown, 6), **settings).double().train()


def mean(values):
    values = list(values)
    return sum(values) / len(values)


def kernel(rows, bandwidths=BANDWIDTHS, held=torch.Tensor.detach):
    scale = held(mean(((a - b) ** 2).sum() for a, b in itertools.permutations(rows, 2)))
    return lambda i, j: sum(torch.exp(-((rows[i] - rows[j]) ** 2).sum() / (b * scale)) for b in bandwidths)


def mmd(k, source=(1,) * 6, target=(1,) * 4):
    weights = [*(w / sum(source) for w in source), *(-w / sum(target) for w in target)]
    return sum(u * v * k(i, j) for (i, u), (j, v) in itertools.product(enumerate(weights), repeat=2))


def domain(guesses, weights=(1,) * 10):
    p = [guess.sigmoid()[0] for guess in guesses]
    source = sum(-w * (1 - each).log() for w, each in zip(weights[:6], p[:6], strict=True)) / sum(weights[:6])
    target = sum(-w * each.log() for w, each in zip(weights[6:], p[6:], strict=True)) / sum(weights[6:])
    return (source + target) / 2


def plain_transfer(name, method, layers):
    """The transfer loss, and the factor with which its gradient reaches the network."""
    hidden, p = layers.hidden, layers.logits.softmax(1)
    soft, guessed = p.tolist(), p.argmax(1).tolist()
    match name:
        case "coral":
            return ((hidden[:6].T.cov() - hidden[6:].T.cov()) ** 2).sum() / (4 * 6**2), 1
        case "dan":
            return mmd(kernel(hidden)) + mmd(kernel(layers.logits)), 1
        case "jmmd":
            first, second = kernel(hidden), kernel(p, [1])
            return mmd(lambda i, j: first(i, j) * second(i, j)), 1
        case "lmmd":
            classes = set(LABELS.tolist()) & set(guessed[6:])
            weights = (([float(y == c) for y in LABELS], [row[c] for row in soft[6:]]) for c in classes)
            return mean(mmd(kernel(hidden, held=torch.clone), *each) for each in weights), 1
        case "dann":
            return domain(map(method.discriminator, hidden)), -RAMP
        case "cdan":
            joint = [torch.outer(q, h).flatten() for q, h in zip(p.detach(), hidden, strict=True)]
            weights = [1 + math.exp(sum(q * math.log(q) for q in row)) for row in soft]
            return domain(map(method.discriminator, joint), weights), -RAMP
        case "mdd":
            q = [method.second(row).softmax(0)[c] for row, c in zip(hidden, guessed, strict=True)]
            return 4 * mean(-each.log() for each in q[:6]) + mean(
                -(1 - each).log() for each in q[6:]
            ), -RAMP / 10
        case "pada":
            return domain(map(method.discriminator, hidden), [*gamma(layers)[LABELS], *[1] * 4]), -RAMP
        case "osbp":
            return mean(-0.5 * row[3].log() - 0.5 * (1 - row[3]).log() for row in p[6:]), -RAMP


def gamma(layers):
    shares = 0.98 / 3 + 0.02 * layers.logits[6:].detach().softmax(1).mean(0)
    return shares / shares.max()


@pytest.mark.parametrize("name", ["coral", "dan", "jmmd", "lmmd", "dann", "cdan", "mdd", "pada", "osbp"])
def test_the_loss_and_the_networks_gradient_are_those_of_the_paper(name):
    method = built(name)
    layers, weights = method.model(torch.cat([SOURCE, TARGET])), method.model.network[1].weight
    transfer, factor = plain_transfer(name, method, layers)
    shares = gamma(layers)[LABELS] if name == "pada" else torch.ones(6)
    errors = [-row.softmax(0)[y].log() for row, y in zip(layers.logits, LABELS, strict=False)]
    supervised = sum(w * each for w, each in zip(shares, errors, strict=True)) / shares.sum()
    ours = total(method.losses(BATCH))
    assert transfer > 1e-3
    torch.testing.assert_close(ours, supervised + transfer, atol=1e-6, rtol=1e-6)
    expected = torch.autograd.grad(supervised + factor * transfer, weights)
    torch.testing.assert_close(torch.autograd.grad(ours, weights), expected, atol=1e-6, rtol=1e-5)


def test_mcd_takes_the_papers_three_steps():
    ours = built("mcd", repeats=3)
    plain, optimisers = copy.deepcopy(ours), ours.optimisers(0.01)
    heads = [*plain.model.hidden.parameters(), *plain.model.logits.parameters(), *plain.second.parameters()]
    network, heads = torch.optim.Adam(plain.model.network.parameters(), 0.01), torch.optim.Adam(heads, 0.01)

    def both(inputs):
        return plain.model(inputs).logits, plain.second(plain.model.network(inputs))

    def supervised():
        return sum(F.cross_entropy(each, LABELS) for each in both(SOURCE))

    def apart():
        first, second = both(TARGET)
        return (first.softmax(1) - second.softmax(1)).abs().mean()

    for _ in range(2):
        ours.update(BATCH, optimisers)
        plain.descend(supervised(), network, heads)
        plain.descend(supervised() - apart(), heads)
        for _ in range(3):
            plain.descend(apart(), network)
    torch.testing.assert_close(ours.state_dict(), plain.state_dict())


def test_group_dro_raises_the_weight_of_each_source_and_class_by_its_loss():
    method, weights = built("group_dro", step_size=0.5), [1.0] * 6
    errors = F.cross_entropy(method.model(SOURCE).logits, LABELS, reduction="none").tolist()
    losses = [errors[0], mean(errors[1:3]), 0, errors[4], errors[5], errors[3]]
    for _ in range(2):
        weights = [w * math.exp(0.5 * each) for w, each in zip(weights, losses, strict=True)]
        expected = sum(w * each for w, each in zip(weights, losses, strict=True)) / sum(weights)
        assert total(method.losses(BATCH._replace(sources=2))).item() == pytest.approx(expected)


def test_mixstyle_mixes_the_moments_and_keeps_the_shapes():
    maps, partners, shares = (
        SOURCE.view(3, 2, 5),
        torch.tensor([2, 0, 1]),
        torch.tensor([0.0, 0.3, 1]).double(),
    )
    result = mixed(maps, partners, shares[:, None, None])
    for row, (partner, share) in enumerate(zip(partners, shares, strict=True)):
        for moment in (lambda x: x.mean(-1), lambda x: x.std(-1, correction=0)):
            expected = share * moment(maps[row]) + (1 - share) * moment(maps[partner])
            torch.testing.assert_close(moment(result[row]), expected, atol=1e-4, rtol=0)
        assert torch.stack([result[row, 0], maps[row, 0]]).corrcoef()[0, 1] == pytest.approx(1)
    with pytest.raises(BearingtwinError, match="MaxPool1d"):
        built("mixstyle")


WINDOWS = Labelled(torch.randn(12, 1, 256, generator=RANDOM), torch.arange(12) % 3)


def trained(name, network="cnn", target=WINDOWS.inputs + 2, **settings):
    kind, shape = load_class(method_class(name), Method), load_class(network_class(network), nn.Module)
    training = WindowTraining(
        **{"steps": 5, "batch_size": 6, "learning_rate": 0.01, "network": network} | settings
    )
    started = []

    def build():
        method = kind(new_classifier(shape, {}, WINDOWS.inputs, 3 + kind.rejects_unknown, 8))
        started.append(copy.deepcopy(method))
        return method

    result = next(fit([Run(build, [WINDOWS], target if kind.uses_target else None, 0)], training, CPU))
    return started[-1], result.method


def test_adabn_changes_nothing_but_the_statistics():
    plain, adapted = (trained(name)[1].model for name in ("source_only", "adabn"))
    torch.testing.assert_close(list(plain.parameters()), list(adapted.parameters()))
    expected = adapted.network[0](WINDOWS.inputs + 2).mean((0, 2))
    torch.testing.assert_close(adapted.network[1].running_mean, expected)


def test_mixstyle_changes_the_training_and_not_the_trained_model():
    plain, styled = (trained(name)[1].model for name in ("source_only", "mixstyle"))
    assert not torch.equal(plain.logits.weight, styled.logits.weight)
    assert torch.equal(*(styled.layers(WINDOWS.inputs).logits for _ in range(2)))


@pytest.mark.parametrize("name", METHODS)
def test_the_registry_and_the_engine_know_what_each_method_needs(name):
    kind = load_class(method_class(name), Method)
    assert kind.uses_target == (name not in WITHOUT_TARGET)
    start, end = trained(name, "wdcnn", steps=3)
    assert not any(map(torch.equal, start.parameters(), end.parameters()))
    assert not kind.is_static or (kind.update is Method.update and kind.optimisers is Method.optimisers)


def test_one_cycle_follows_torchs_own_scheduler():
    plain, ours = trained("source_only", "plain_cnn", schedule="one_cycle", steps=10)
    shares = [0.25, 0.75, *((1 + math.cos(math.pi * (step + 0.5) / 8)) / 2 for step in range(8))]
    optimiser = torch.optim.Adam(plain.parameters(), 0.01)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, [*shares, 0].__getitem__)
    for rows in batches(12, 6, 10, stream(0, "", "source")):
        plain.descend(
            F.cross_entropy(plain.model(WINDOWS.inputs[rows]).logits, WINDOWS.labels[rows]), optimiser
        )
        schedule.step()
    torch.testing.assert_close(ours.model.logits.weight, plain.model.logits.weight, atol=1e-4, rtol=0)


@pytest.mark.parametrize("name", WINDOW_NETWORKS)
@pytest.mark.parametrize("shape", [(1, 128), (3, 256), (2, 1001)])
def test_each_network_takes_any_input(name, shape):
    inputs = torch.randn(2, *shape)
    model = new_classifier(load_class(network_class(name), nn.Module), {}, inputs, 4, 8)
    assert model.train()(inputs).logits.isfinite().all()


def test_resnet18_has_its_published_size():
    """The 2-D network has 11,176,512 weights before its classifier. In 1-D, its kernels lose an axis."""
    network = load_class(network_class("resnet18"), nn.Module)(channels=3)
    assert (
        sum(each.numel() * (each.shape[-1] if each.ndim == 3 else 1) for each in network.parameters())
        == 11_176_512
    )


@pytest.mark.parametrize("shape", [(1, 1024), (3, 250)])
def test_wdcnn_over_both_domains_equals_its_plain_layers(shape):
    ours = load_class(network_class("wdcnn"), nn.Module)(shape[0]).double()
    for parameter in ours.parameters():
        nn.init.normal_(parameter, generator=RANDOM)
    plain, (source, target) = copy.deepcopy(ours), torch.randn(2, 5, *shape, generator=RANDOM).double()
    outputs = ours.across_domains(source, target), torch.cat([plain(source), plain(target)])
    for output in outputs:
        output.square().sum().backward()
    torch.testing.assert_close(*outputs)
    torch.testing.assert_close(*([each.grad for each in network.parameters()] for network in (ours, plain)))
    torch.testing.assert_close(ours[1].running_var, plain[1].running_var)
