import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from bearingtwin.errors import BearingtwinError
from bearingtwin.training.engine import batches, fit
from bearingtwin.training.settings import Training

TRAINING = Training(steps=30, batch_size=2, learning_rate=0.05)
CPU = torch.device("cpu")


def test_each_lane_follows_torchs_adam():
    torch.manual_seed(0)
    initial = [{"w": torch.randn(3, 2), "b": torch.randn(5)} for _ in range(2)]

    def loss(w, b):
        return (w**4).sum((-1, -2)) + b.cos().sum(-1)

    fitted = fit(initial, lambda weights, step: {"total": loss(**weights)}, TRAINING, CPU)
    for lane, result in zip(initial, fitted, strict=True):
        weights = {name: value.clone().requires_grad_() for name, value in lane.items()}
        assert result.curves["total"][0] == loss(**weights)
        optimiser = torch.optim.Adam(weights.values(), lr=0.05)
        for _ in range(30):
            optimiser.zero_grad()
            loss(**weights).backward()
            optimiser.step()
        torch.testing.assert_close(result.weights, weights)


def test_a_diverged_run_is_an_error():
    with pytest.raises(BearingtwinError, match="learning_rate"):
        fit(
            [{"w": -torch.ones(2)}],
            lambda weights, step: {"total": weights["w"].sqrt().sum(1)},
            TRAINING,
            CPU,
        )


@given(st.integers(1, 40), st.integers(1, 50), st.integers(1, 20))
def test_batches_use_every_row_equally_and_keep_their_start(rows, size, steps):
    order = batches(np.arange(rows), size, steps, np.random.default_rng(0))
    assert np.ptp(np.bincount(order.ravel(), minlength=rows)) <= 1
    assert (batches(np.arange(rows), size, steps + 3, np.random.default_rng(0))[:steps] == order).all()
