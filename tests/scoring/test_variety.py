from collections import Counter

import numpy as np

from scoring.records.combined import CombinedDetector
from scoring.variety import Variety


def varied(causes, scores, variety=CombinedDetector.variety):
    """The causes and the positions in their new order."""
    causes = np.array(causes)
    raised = variety.varied(scores, np.argsort(-scores), lambda positions: causes[positions].tolist())
    order = np.argsort(-raised)
    return causes[order].tolist(), order


def test_systematic_faults_share_the_first_hundred_and_the_rest_keep_their_order():
    causes = ["a"] * 900 + ["b"] * 200 + [str(number) for number in range(100)]
    found, order = varied(causes, np.linspace(20, 3, len(causes)))
    assert Counter(found[:100]).most_common(2) == [("a", 33), ("b", 33)]
    assert (np.diff(order[:100]) > 0).all()
    assert (np.diff(order[100:]) > 0).all()


def test_no_fault_gives_way_to_a_record_that_is_hardly_suspect():
    causes = ["a"] * 300 + [str(number) for number in range(100)]
    _, order = varied(causes, np.r_[np.linspace(20, 10, 300), np.linspace(2, 0, 100)])
    assert order.tolist() == list(range(400))


def test_items_without_a_cause_are_never_cut_and_ten_of_one_cause_may_stay():
    causes = [""] * 15 + ["a"] * 10 + ["b"] * 50
    _, order = varied(causes, np.linspace(9, 2, len(causes)), Variety(notable=1))
    assert order.tolist() == list(range(len(causes)))


def test_a_cause_that_would_fill_the_top_keeps_three_places():
    found, _ = varied(["a"] * 56 + ["b", "c"], np.r_[np.full(56, 1.99), 1.98, 1.97], Variety(notable=1))
    assert found[:6] == ["a", "a", "a", "b", "c", "a"]
