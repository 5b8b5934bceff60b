import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import f1_score, roc_auc_score

from scoring.reports.measures import confusion, review_curve, roc, weighted_f1
from scoring.reports.statuses import STATUSES


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.tuples(st.sampled_from(STATUSES), st.sampled_from(STATUSES), st.integers(1, 5)), min_size=1))
def test_weighted_f1_agrees_with_scikit_learn(cases):
    true, read, weights = map(np.array, zip(*cases, strict=True))
    expected = f1_score(true, read, average="weighted", sample_weight=weights, zero_division=0)

    assert weighted_f1(confusion(true, read, weights)) == pytest.approx(expected)


def test_the_area_under_the_curve_agrees_with_scikit_learn_where_probabilities_tie():
    random = np.random.default_rng(0)
    probability, weights = random.random(200).round(1), random.integers(1, 5, 200)
    is_positive = random.random(200) < probability

    expected = roc_auc_score(is_positive, probability, sample_weight=weights)
    assert roc(is_positive, probability, weights).area == pytest.approx(expected)


def test_review_mends_the_least_confident_first_and_equals_together():
    sent, right = review_curve(np.array([True, False, False, True]), np.array([0.9, 0.5, 0.9, 1]), np.ones(4))

    assert sent.tolist() == [0, 0.25, 0.75, 1]
    assert right.tolist() == [0.5, 0.75, 1, 1]
