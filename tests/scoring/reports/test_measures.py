import numpy as np
import pytest

from scoring.reports.measures import class_f1, confusion, review_curve, roc, weighted_f1
from scoring.reports.statuses import NEGATIVE, POSITIVE, STATUSES


def test_f1_counts_each_status_by_its_weight_and_has_no_value_for_an_absent_one():
    true, read = np.array([POSITIVE, POSITIVE, NEGATIVE]), np.array([POSITIVE, NEGATIVE, NEGATIVE])
    weights = np.array([3, 1, 2])

    assert confusion(true, read)[:2, :2].tolist() == [[1, 1], [0, 1]]
    assert class_f1(true, read, weights)[:3] == [pytest.approx(6 / 7), pytest.approx(4 / 5), None]
    assert weighted_f1(true, read, weights) == pytest.approx((4 * 6 / 7 + 2 * 4 / 5) / 6)


def test_a_marker_with_no_decided_item_has_no_figures():
    nothing = np.array([])

    assert confusion(nothing, nothing).sum() == 0
    assert class_f1(nothing, nothing) == [None] * len(STATUSES)
    assert weighted_f1(nothing, nothing) is None
    assert roc(nothing.astype(bool), nothing) is None


def test_equal_probabilities_are_one_step_of_the_roc_curve():
    curve = roc(np.array([True, True, False, False]), np.array([0.9, 0.5, 0.5, 0.1]), np.array([1, 3, 1, 1]))

    assert curve.false_alarms.tolist() == [0, 0, 0.5, 1]
    assert curve.hits.tolist() == [0, 0.25, 1, 1]
    assert curve.area == 0.8125


def test_review_mends_the_least_confident_first_and_equals_together():
    sent, right = review_curve(np.array([True, False, False, True]), np.array([0.9, 0.5, 0.9, 1]), np.ones(4))

    assert sent.tolist() == [0, 0.25, 0.75, 1]
    assert right.tolist() == [0.5, 0.75, 1, 1]
