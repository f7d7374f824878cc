import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import accuracy_score, balanced_accuracy_score

from bearingtwin.evaluation.intervals import clustered_interval, holm, mean_interval
from bearingtwin.evaluation.scoring import scores


@given(st.integers(2, 30))
def test_the_plain_interval_is_students(count):
    values = np.random.default_rng(count).normal(0.3, 1, count)
    test = stats.ttest_1samp(values, 0)
    assert mean_interval(pd.Series(values))[1:] == pytest.approx((*test.confidence_interval(), test.pvalue))


def test_tasks_that_repeat_their_bearings_value_count_as_one():
    bearings, targets = pd.Series(np.repeat(list("abc"), 12)), pd.Series(list("wxyz") * 9)
    estimate = clustered_interval(bearings.map({"a": 0.9, "b": 0.5, "c": 0.6}), bearings, targets)
    assert estimate[1:3] == pytest.approx(stats.ttest_1samp([0.9, 0.5, 0.6], 0).confidence_interval())


def test_the_clustered_interval_covers_the_truth_where_the_plain_one_fails():
    random = np.random.default_rng(0)
    bearings, targets = pd.Series(np.repeat(range(3), 12)), pd.Series(np.tile(range(4), 9))
    covered = []
    for _ in range(200):
        values = pd.Series(
            random.normal(size=3)[bearings] + random.normal(size=4)[targets] + random.normal(size=36)
        )
        covered.append(
            [
                e.low < 0 < e.high
                for e in (clustered_interval(values, bearings, targets), mean_interval(values))
            ]
        )
    clustered, plain = np.mean(covered, axis=0)
    assert plain < 0.7 < 0.93 < clustered


def test_one_value_has_no_interval():
    assert np.isnan(mean_interval(pd.Series([0.5]))[1:]).all()
    assert np.isnan(mean_interval(pd.Series([0.1 + 0.2, 0.3]))[1:]).all()


def test_holm():
    assert holm(pd.Series([0.04, 0.01, 0.03, 0.005])).tolist() == pytest.approx([0.06, 0.03, 0.06, 0.02])


@given(st.integers(0, 999))
def test_scores_are_scikit_learns_and_swapped_classes_are_seen(seed):
    random = np.random.default_rng(seed)
    labels, predicted = [*"abc", *random.choice(list("aabc"), 40)], list(random.choice(list("abc"), 43))
    ours = scores(labels, predicted, list("abc"))
    assert ours["accuracy"] == pytest.approx(accuracy_score(labels, predicted))
    assert ours["balanced_accuracy"] == pytest.approx(balanced_accuracy_score(labels, predicted))
    swapped = scores(labels, [{"a": "a", "b": "c", "c": "b"}[label] for label in labels], list("abc"))
    assert (swapped["accuracy"], swapped["matched_accuracy"]) == (labels.count("a") / 43, 1)
