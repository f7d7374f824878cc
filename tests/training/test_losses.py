"""Each method's loss, and its gradient, against its equation written with loops."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from bearingtwin import Layers, Method, Recorded, reverse_gradient
from bearingtwin.training.losses import gram, marginal
from bearingtwin.training.method import total
from bearingtwin.training.plugins import load_class
from bearingtwin.training.registry import method_class

BANDWIDTHS = (0.5, 2.0)
CLASSES = 3


def kernel_of(rows):
    pairs = [((a - b) ** 2).sum().item() for i, a in enumerate(rows) for j, b in enumerate(rows) if i != j]
    scale = sum(pairs) / len(pairs)
    return lambda a, b: sum(torch.exp(-((a - b) ** 2).sum() / (each * scale)) for each in BANDWIDTHS)


def mmd(rows, source_weights, target_weights):
    """Eq. 6, expanded into its three double sums."""
    if sum(source_weights) == 0 or sum(target_weights) == 0:
        return rows.sum() * 0
    kernel = kernel_of(rows)
    source = [(x, w / sum(source_weights)) for x, w in zip(rows, source_weights, strict=False)]
    target = [(x, w / sum(target_weights)) for x, w in zip(rows[len(source) :], target_weights, strict=True)]

    def product(first, second):
        return sum(u * v * kernel(a, b) for a, u in first for b, v in second)

    return product(source, source) + product(target, target) - 2 * product(source, target)


def by_loops(method, layers, labels):
    target_logits = layers.logits[len(labels) :]
    soft = [(row.exp() / row.exp().sum()).tolist() for row in target_logits]
    hard = [[float(p == max(row)) for p in row] for row in soft]

    def whole(rows):
        return mmd(rows, [1] * len(labels), [1] * len(soft))

    def by_class(weights):
        return [
            mmd(layers.features, [float(y == c) for y in labels], [row[c] for row in weights])
            for c in range(CLASSES)
        ]

    match method:
        case "ddc":
            return whole(layers.features)
        case "ftnn":
            pseudo = [row.exp().sum().log() - row.max() for row in target_logits]
            return sum(map(whole, layers)) / 3 + sum(pseudo) / len(pseudo)
        case "iwc":
            return sum(by_class(soft)) / CLASSES
        case "iwcm" | "dtn":
            return (whole(layers.features) + sum(by_class(soft if method == "iwcm" else hard)) / CLASSES) / 2
        case "ddatn":
            overall, terms = whole(layers.features), by_class(soft)
            mu = [(term / (overall + sum(terms))).item() for term in terms]
            return (1 - sum(mu)) * overall + sum(m * term for m, term in zip(mu, terms, strict=True))


def transfer(method, layers, labels):
    instance = load_class(method_class(method), Method)(None, bandwidths=BANDWIDTHS).to(layers.logits.dtype)
    return instance.transfer(layers, torch.tensor(labels))


@pytest.mark.parametrize("method", ["ddc", "ftnn", "dtn", "iwc", "iwcm", "ddatn"])
@pytest.mark.parametrize("labels", [[0, 1, 2, 1, 0], [2, 2, 0]], ids=["all classes", "one absent"])
def test_loss_and_gradient_match_the_equation(method, labels):
    torch.manual_seed(len(labels))
    layers = Layers(
        *(torch.randn(len(labels) + 4, n, dtype=torch.float64, requires_grad=True) for n in (5, 4, 3))
    )
    ours, plain = total(transfer(method, layers, labels)), by_loops(method, layers, labels)
    assert plain > 0.01
    torch.testing.assert_close(ours, plain)
    torch.testing.assert_close(
        *(torch.autograd.grad(x, layers, materialize_grads=True) for x in (ours, plain))
    )


def test_a_reversed_gradient_keeps_the_values_and_changes_the_sign():
    features = torch.tensor([1.0, -2.0], requires_grad=True)
    reversed_features = reverse_gradient(features, 0.25)
    reversed_features.square().sum().backward()
    assert (reversed_features.tolist(), features.grad.tolist()) == ([1, -2], [-0.5, 1])


@pytest.mark.parametrize(
    "method", ["ddc", "ftnn", "dtn", "iwc", "iwcm", "ddatn", "coral", "dan", "jmmd", "lmmd"]
)
@pytest.mark.parametrize("value", [0.0, 3.3])
def test_identical_features_and_certain_predictions_give_no_nan(method, value):
    logits = torch.tensor([[200.0, 0, 0]] * 6)
    layers = Layers(*(x.requires_grad_() for x in (torch.full((6, 5), value), torch.zeros(6, 4), logits)))
    result = transfer(method, layers, [0, 1, 1])
    assert total(result).item() == pytest.approx(0, abs=1e-5)
    gradients = torch.autograd.grad(total(result), layers, materialize_grads=True)
    assert all(
        each.isfinite().all()
        for each in (*gradients, *(each.value for each in result.values() if isinstance(each, Recorded)))
    )


@given(st.integers(0, 1000), st.floats(1e-3, 1e3), st.floats(-5, 5))
def test_mmd_ignores_scale_and_shift_and_is_zero_between_equal_samples(seed, scale, shift):
    rows = torch.randn(8, 3, dtype=torch.float64, generator=torch.Generator().manual_seed(seed))
    widths = torch.tensor(BANDWIDTHS).double()
    assert marginal(gram(rows, widths), 4) > 0
    torch.testing.assert_close(gram(scale * rows + shift, widths), gram(rows, widths))
    assert marginal(gram(rows.repeat(2, 1), widths), 8) < 1e-12
