from collections import Counter

import numpy as np

from scoring.variety import with_varied_start


def varied(causes, scores):
    """The causes and the positions in their new order."""
    causes = np.array(causes)
    raised = with_varied_start(scores, np.argsort(-scores), lambda positions: causes[positions].tolist())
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
