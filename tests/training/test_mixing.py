"""Calibration, against a loop, and what a run's training set is drawn from."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bearingtwin.features.calibration import calibrate
from bearingtwin.features.extraction import NAMES
from bearingtwin.training.engine.loop import Labelled
from bearingtwin.training.mixing import draw, subset

ROLES = ("real", "other", "simulated", "noise")


def features(rows, seed):
    values = np.random.default_rng(seed).lognormal(size=(rows, len(NAMES))).astype(np.float32)
    values[:, NAMES.index("min")] *= -1
    values[:, NAMES.index("mean")] -= 1
    return values


@given(st.integers(2, 9), st.integers(2, 5), st.floats(0, 3))
def test_calibrated_levels_match_a_loop(count, real_count, variation):
    simulated, real = features(count, 0), features(real_count, 1)
    calibrated = calibrate(simulated, real, variation)
    limit = variation * np.log(real[:, 1]).std(ddof=1) / np.log(simulated[:, 1]).std()
    for group in [*([index] for index in range(13)), *np.arange(13, 157).reshape(18, 8)]:
        levels = [abs(row[group].mean()) for row in simulated]
        power = 0 if NAMES[group[0]] in ("mean", "skewness", "median") else min(1, limit)
        for row, level in enumerate(levels):
            wanted = real[row % real_count, group].mean() * (level / stats.gmean(levels)) ** power
            assert calibrated[row, group].mean() == pytest.approx(wanted, rel=1e-4)


@pytest.mark.parametrize(("real_height", "height"), [(0.5, 1), (1, 1), (3, 3), (9, 9), (30, 9)])
def test_a_simulated_line_is_flattened_to_the_real_one_but_never_raised(real_height, height):
    def with_lines(height):
        return np.r_[np.ones(13), np.tile([1, 1, 1, height, 1, 1, 1, 1], 18)][None]

    calibrated = calibrate(with_lines(9), with_lines(real_height), 2.5)[0, 13:].reshape(18, 8)
    np.testing.assert_allclose(calibrated[:, 3] / calibrated[:, 0], height)


def test_calibrated_samples_take_the_real_units_and_stay_finite():
    simulated, real = features(6, 0), features(2, 1)
    np.testing.assert_allclose(
        calibrate(1e4 * simulated, 9.81 * real, 2.5), 9.81 * calibrate(simulated, real, 2.5), 1e-5
    )
    assert np.isfinite(calibrate(0 * simulated, real, 2.5)).all()
    assert np.isfinite(calibrate(simulated, 0 * real, 2.5)).all()


def drawn(counts, variation, seed=0, scale=1):
    """Each role has 40 rows of two classes, and `scale` multiplies its real rows."""
    values = features(160, 2)
    values[:40] *= np.reshape(scale, (-1, 1))
    tables = torch.tensor(values).view(4, 40, 1, -1)
    available = {
        role: Labelled(table, torch.arange(40) % 2) for role, table in zip(ROLES, tables, strict=True)
    }
    parts = [each.samples for each in draw(available, counts, variation, seed).values()]
    inputs, labels = map(torch.cat, zip(*parts, strict=True))
    return SimpleNamespace(features=inputs[:, 0], one_hot=torch.eye(2)[labels])


@pytest.mark.parametrize("added", ["simulated", "noise"])
def test_calibration_sees_only_the_runs_own_real_samples_of_the_same_class(added):
    counts = {"real": 6, added: 20}
    plain, direct = drawn(counts, 2.5), drawn(counts, None)
    assert torch.equal(plain.features[:6], drawn({"real": 6}, None).features)
    assert torch.equal(direct.features[6:], drawn({added: 20}, None).features)
    used = np.isin(features(160, 2)[:40, 1], plain.features[:6, 1])
    assert torch.equal(drawn(counts, 2.5, scale=np.where(used, 1, 100)).features, plain.features)
    louder = drawn(counts, 2.5, scale=np.arange(40) % 2 + 1)
    torch.testing.assert_close(louder.features, plain.features * (1 + plain.one_hot[:, 1:]))


def test_each_seed_labels_the_noise_anew():
    def labels(role, seed):
        chosen = drawn({role: 40}, None, seed)
        return chosen.one_hot[chosen.features[:, 1].argsort(), 1].tolist()

    assert labels("simulated", 0) == labels("simulated", 1)
    assert labels("noise", 0) != labels("noise", 1)
    assert sum(labels("noise", 1)) == 20


@given(st.integers(0, 99), st.integers(4, 1000), st.integers(0, 500))
def test_subsets_are_nested_and_keep_the_classes_in_proportion(seed, count, more):
    sizes = np.array([409, 197, 197, 197])
    labels = np.repeat(range(4), sizes)
    small, large = (subset(labels, n, np.random.default_rng(seed)) for n in (count, count + more))
    assert len(set(small)) == count
    assert set(small) <= set(large)
    assert np.abs(np.bincount(labels[small]) - count * sizes / 1000).max() < 1.5
