import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon

from scoring.evaluation.distribution import Shift, chance_divergence, diversity, shift, shifts
from scoring.evaluation.overlap import Region, overlap
from tests.scoring.evaluation.samples import sample


def test_overlap_counts_each_record_in_one_region():
    samples = {"a": sample("FcF", rows=[1, 2, 3]), "b": sample("cFc", rows=[2, 3, 4]), "none": sample("")}
    assert overlap(samples) == [Region(("a", "b"), 2, 1), Region(("a",), 1, 1), Region(("b",), 1, 0)]


def test_divergence_matches_scipy_and_names_the_values_that_moved_most():
    found = shift({"breast": 540, "bowel": 340, "prostate": 120}, {"breast": 14, "bowel": 66, "other": 20})
    assert found.divergence == pytest.approx(jensenshannon([540, 340, 120, 0], [14, 66, 0, 20], base=2) ** 2)
    assert (found.most_over, found.most_under) == ("bowel", "breast")


def test_variables_are_ordered_by_divergence():
    before = {"same": {"x": 1, "y": 2}, "moved": {"x": 1}, "dropped": {"x": 1}}
    found = shifts(before, {"same": {"x": 10, "y": 20}, "moved": {"y": 1}})
    assert list(found.items()) == [("moved", Shift(1, "y", "x")), ("same", Shift(0))]


def test_chance_explains_two_extracts_of_one_source_but_not_a_changed_one():
    random = np.random.default_rng(0)
    shares = random.dirichlet(np.full(30, 0.3))

    def extract(size):
        return dict(zip(map(str, range(30)), random.multinomial(size, shares).tolist(), strict=True))

    def exceeds(before, after):
        return shift(before, after).divergence > chance_divergence(before, after)

    assert sum(exceeds(extract(5000), extract(300)) for _ in range(50)) <= 1
    assert exceeds(extract(5000), extract(300) | {"new": 15})


def test_an_empty_side_has_no_shift():
    assert shift({}, {"x": 1}) == shift({"x": 1}, {}) == Shift()


def test_weights_restore_the_populations_shares():
    assert shift({"x": 90, "y": 10}, {"x": 4.5, "y": 0.5}).divergence == 0


def test_missing_is_a_value_of_its_own():
    assert diversity(np.array([2, 0, 2])) == 2
