import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.fault_patterns import Cause, PatternFinder
from scoring.messages import Message

WOMAN_WITH_PROSTATE = (("sex", "W"), ("icd10", "C61"))


def patterns(*faults):
    """Each fault is its values and then its marked fields, among 400 right records."""
    rows = [fault[0].split() for fault in faults] + [["M", "C61", "T", "2"], ["W", "C50", "L", "2"]] * 200
    table = pd.DataFrame(rows, columns=["sex", "icd10", "side", "grade"])
    return list(PatternFinder(table, {row: fault[1:] for row, fault in enumerate(faults)}).patterns().values())


def test_a_common_value_is_joined_by_the_one_it_clashes_with_however_often_the_fault_repeats():
    assert patterns(*[("W C61 L 2", "sex")] * 300) == [WOMAN_WITH_PROSTATE] * 300


def test_of_equal_clashes_the_one_that_most_faults_share_is_taken():
    assert set(patterns(("W C61 T 2", "sex"), ("W C50 T 2", "sex"))) == {(("sex", "W"), ("side", "T"))}


def test_a_value_that_clashes_with_nothing_stands_alone():
    assert patterns(*[("M C61 T 7", "grade")] * 30) == [(("grade", "7"),)] * 30


def test_several_marked_fields_are_taken_as_they_are_and_unknown_ones_left_out():
    assert patterns(("W C61 T 2", "icd10", "other", "sex"), ("W C61 T 2", "other")) == [WOMAN_WITH_PROSTATE]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(
    st.lists(st.tuples(*[st.sampled_from(["", "1", "x"])] * 3), min_size=1),
    st.lists(st.sampled_from("abc"), min_size=1),
)
def test_a_pattern_matches_the_rows_that_hold_its_values(rows, fields):
    table = pd.DataFrame(rows, columns=list("abc"))
    finder = PatternFinder(table, {0: fields})
    pattern = tuple((name, table[name][0]) for name in fields)
    expected = [row for row, values in table.iterrows() if all(values[name] == value for name, value in pattern)]
    assert finder.rows_of(pattern).tolist() == expected
    assert expected[0] == 0


def test_a_value_that_is_right_in_other_records_is_no_pattern():
    rows = [("C20", "C18.9")] + [("C20", "C20.9")] * 20 + [("C18.9", "C18.9")] * 5 + [("C50", "C50.9")] * 500
    table = pd.DataFrame(rows, columns=["icd10", "topography"])
    assert PatternFinder(table, {0: ["icd10"]}).groups() == []
    (both,) = PatternFinder(table, {0: ["icd10", "topography"]}).groups()
    assert (both.pattern, both.matching.tolist()) == ((("icd10", "C20"), ("topography", "C18.9")), [0])


def test_faults_in_dates_go_together_and_only_a_repeated_date_is_a_pattern():
    days = pd.date_range("2020-01-01", periods=40).strftime("%Y-%m-%d")
    table = pd.DataFrame({"seen": days, "died": [*days[:-4][::-1], *["1900-01-01"] * 4]})
    faults = {row: ["seen", "died"] for row in range(9)} | {row: ["died"] for row in range(36, 39)}
    groups = PatternFinder(table, faults).groups()
    assert [(len(each.faults), each.columns, each.pattern) for each in groups] == [
        (9, ["seen", "died"], ()),
        (3, ["died"], (("died", "1900-01-01"),)),
    ]


def test_a_fault_goes_with_the_cause_that_has_its_fields_and_a_rule_first():
    table = pd.DataFrame({name: list("123456") for name in "abc"})
    causes = [
        Cause("relation", Message(""), ["a", "b"], np.arange(5)),
        Cause("rule", Message(""), ["a"], np.array([0, 1]), is_rule=True),
    ]
    groups = PatternFinder(table, {0: ["a"], 1: ["a", "b"], 2: [], 3: ["c"], 4: ["c"]}).groups(causes)
    assert [(each.cause and each.cause.key, each.faults) for each in groups] == [
        ("rule", [0]),
        ("relation", [1, 2]),
        (None, [3, 4]),
    ]
