from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import FindFPOF
from scoring.messages import InputError
from scoring.records import fpof, frequent_patterns
from tests.shared_data import shared_file


def held_patterns(row, max_length):
    return [pattern for length in range(1, max_length + 1) for pattern in combinations(enumerate(row), length)]


def slow_fpof(train, rows, support, max_length):
    counts = Counter(pattern for row in train for pattern in held_patterns(row, max_length))
    shares = {pattern: Fraction(count, len(train)) for pattern, count in counts.items()}
    frequent = {pattern: share for pattern, share in shares.items() if share >= Fraction(str(support))}
    sums = [sum(frequent.get(pattern, 0) for pattern in held_patterns(row, max_length)) for row in rows]
    return [Fraction(total, max(1, len(frequent))) for total in sums], len(frequent)


@st.composite
def tables(draw):
    width = draw(st.integers(1, 6))
    train = draw(st.lists(st.tuples(*[st.sampled_from(["a", "b", ""])] * width), min_size=1, max_size=25))
    new = draw(st.lists(st.tuples(*[st.sampled_from(["a", "b", "", "new"])] * width), max_size=4))
    return train + train[:2] * draw(st.integers(0, 12)), new


@settings(derandomize=True, deadline=None, max_examples=150)
@given(tables(), st.sampled_from([0, 0.1, 0.25, 0.5, 1]), st.integers(1, 7))
def test_scores_equal_those_from_counting_every_pattern(table, support, max_length):
    train, new = table
    expected, count = slow_fpof(train, train + new, support, max_length)
    detector = FindFPOF(min_support=support, max_length=max_length).fit(pd.DataFrame(train))
    assert detector.pattern_count_ == count
    assert 1 - detector.anomaly_score(pd.DataFrame(train + new)) == pytest.approx(np.array(expected, float), abs=1e-12)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(tables())
def test_the_first_field_named_is_the_one_whose_change_helps_most(table):
    train, new = table
    row = (new + train)[0]
    changed = [(*row[:at], value, *row[at + 1 :]) for at in range(len(row)) for value in ("a", "b", "")]
    (own, *others), _ = slow_fpof(train, [row, *changed], 0.1, 3)
    best = [max(others[3 * at : 3 * at + 3]) for at in range(len(row))]
    [explanation] = FindFPOF(max_length=3).fit(pd.DataFrame(train)).explain(pd.DataFrame([row]))
    assert explanation.fields[:1] == ((str(best.index(max(best))),) if max(best) > own else ())


@settings(derandomize=True, deadline=None, max_examples=40)
@given(tables(), st.sampled_from([0, 0.25, 1]), st.integers(1, 4))
def test_the_sums_for_a_wide_table_equal_those_for_a_narrow_one(table, support, max_length):
    train, new = table
    rows = pd.DataFrame(train + new)
    detector = FindFPOF(min_support=support, max_length=max_length).fit(pd.DataFrame(train))
    scores, explanations = detector.scored_and_explained(rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(frequent_patterns, "MOST_HALVED_COLUMNS", 0)
        patch.setattr(fpof, "CELLS_AT_ONCE", 9)
        assert detector.anomaly_score(rows).tolist() == scores.tolist()
        assert detector.explain(rows) == explanations


def test_working_in_small_batches_changes_no_bit(monkeypatch):
    data = pd.DataFrame(np.random.default_rng(0).choice(list("aaabbc"), (700, 7)))
    whole = FindFPOF(min_support=0.05).fit(data).anomaly_score(data)
    monkeypatch.setattr(frequent_patterns, "_WORDS_AT_ONCE", 40)
    monkeypatch.setattr(frequent_patterns, "_CELLS_AT_ONCE", 2000)
    assert np.array_equal(FindFPOF(min_support=0.05).fit(data).anomaly_score(data), whole)


def test_the_papers_three_records():
    data = pd.DataFrame({"sex": ["Male", "Female", "Male"], "site": ["Prostate", "Prostate", "Breast"]})
    detector = FindFPOF(min_support=0, max_length=1).fit(data)
    assert detector.pattern_count_ == 4
    assert 1 - detector.anomaly_score(data) == pytest.approx([1 / 3, 1 / 4, 1 / 4])
    assert str(detector.explain(data)[1].reason) == (
        "The record would fit the frequent patterns better if sex were “Male”."
    )


@pytest.mark.parametrize(("max_length", "count", "first"), [(5, 22, 0.1227), (1, 6, 0.2667)])
def test_the_example_of_the_r_package_fpmoutliers(max_length, count, first):
    data = pd.read_csv(shared_file("fpof-example/fp-outlier-customer-data.csv"), dtype=str)
    detector = FindFPOF(min_support=0.001, max_length=max_length).fit(data)
    assert detector.pattern_count_ == count
    assert 1 - detector.anomaly_score(data)[0] == pytest.approx(first, abs=5e-5)


def test_a_value_exactly_at_the_minimum_support_is_frequent():
    assert FindFPOF(min_support=0.07).fit(pd.DataFrame({"grade": ["1"] * 7 + ["2"] * 93})).pattern_count_ == 2


def test_a_table_without_frequent_values_says_so():
    data = pd.DataFrame({"code": [str(number) for number in range(20)]})
    assert "Lower min_support" in str(FindFPOF().fit(data).explain(data)[0].reason)


def test_many_nearly_constant_columns_shorten_the_default_patterns_and_refuse_a_chosen_length():
    data = pd.DataFrame(np.where(np.random.default_rng(0).random((2000, 200)) < 0.01, "yes", "no"))
    with pytest.raises(InputError, match=r"too many frequent patterns.*\(max_length\) to 2,"):
        FindFPOF(max_length=4).fit(data)
    shortened, chosen = FindFPOF().fit(data), FindFPOF(max_length=2).fit(data)
    assert shortened.pattern_count_ == chosen.pattern_count_ == 200 + 200 * 199 // 2
    assert np.array_equal(shortened.anomaly_score(data[:9]), chosen.anomaly_score(data[:9]))
    assert str(shortened.explain(data[:1])[0].reason).endswith("so the maximum length is 2.")


def test_too_many_candidates_are_refused_before_they_are_counted(monkeypatch):
    monkeypatch.setattr(frequent_patterns, "MAX_CANDIDATES", 5)
    with pytest.raises(InputError, match=r"\(max_length\) to 1,"):
        FindFPOF(max_length=2).fit(pd.DataFrame({"sex": ["F", "M"], "side": ["L", "R"]}))


def test_too_many_frequent_values_are_refused():
    with pytest.raises(InputError, match="More than 10,000 values are frequent"):
        FindFPOF(min_support=0).fit(pd.DataFrame({"code": [str(number) for number in range(10_001)]}))
