from datetime import date, timedelta

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from scoring.messages import InputError
from scoring.records.rules import Condition, Rule, RuleBook
from scoring.records.settings import Column, RecordSettings

SETTINGS = RecordSettings(tuple(map(Column, "abc")))
CODES = ["1", "2", "10", "-1.5", "x", "X", "xy", "C50.4"]


def failing(rows, *conditions):
    book = RuleBook(SETTINGS, [Rule("own", "error", "Wrong.", conditions)], built_in=())
    (hits,) = book.apply(pd.DataFrame(rows, columns=list("abc"), dtype=str))
    return hits.rows.tolist()


def holds_slowly(condition, record):
    value = record[condition.column].lower()
    given = [record[condition.other].lower()] if condition.other else [text.lower() for text in condition.values]
    if value == "" or "" in given:
        return condition.test == "is_missing"
    if condition.test in ("less_than", "greater_than"):
        try:
            difference = float(value) - float(given[0])
        except ValueError:
            return False
        return difference < 0 if condition.test == "less_than" else difference > 0
    return {
        "is_one_of": value in given,
        "is_not_one_of": value not in given,
        "differs_from": value not in given,
        "starts_with": any(value.startswith(start) for start in given),
        "is_missing": False,
        "is_present": True,
    }[condition.test]


def conditions_of(tests, **targets):
    return st.builds(Condition, st.sampled_from("abc"), st.sampled_from(tests.split()), **targets)


any_condition = st.one_of(
    conditions_of(
        "is_one_of is_not_one_of starts_with", values=st.lists(st.sampled_from(CODES), min_size=1).map(tuple)
    ),
    conditions_of("is_missing is_present"),
    conditions_of("less_than greater_than", values=st.sampled_from([("2",), ("-1",)])),
    conditions_of("less_than greater_than differs_from", other=st.sampled_from("abc")),
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.tuples(*[st.sampled_from(["", *CODES])] * 3), max_size=30),
    st.lists(any_condition, min_size=1, max_size=3),
)
def test_the_engine_equals_a_loop_over_records(rows, conditions):
    records = [dict(zip("abc", row, strict=True)) for row in rows]
    expected = [row for row, record in enumerate(records) if all(holds_slowly(each, record) for each in conditions)]
    assert failing(rows, *conditions) == expected


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.dates(date(1999, 12, 1), date(2000, 3, 5)), st.dates(date(1999, 12, 1), date(2000, 3, 5)))
def test_dates_compare_by_the_calendar_and_with_years(first, second):
    rows = [(str(first), str(second), "")]
    assert bool(failing(rows, Condition("a", "less_than", other="b"))) == (first < second)
    assert bool(failing(rows, Condition("a", "less_than", ("2000",)))) == (first.year < 2000)


@pytest.mark.parametrize(
    "conditions",
    [
        (),
        (Condition("a", "is_one_of"),),
        (Condition("a", "starts_with", (" ",)),),
        (Condition("a", "less_than", ("old",)),),
        (Condition("a", "less_than", ("1",), "b"),),
        (Condition("a", "differs_from"),),
        (Condition("a", "is_outside", ("31.12.2020", "01.01.2000")),),
        (Condition("a", "later_by_more_than", ("1.5",), "b", "days"),),
        (Condition("a", "later_by_more_than", ("1",), "b"),),
        (Condition("a", "is_missing", ("1",)),),
    ],
)
def test_a_senseless_rule_is_refused(conditions):
    with pytest.raises(InputError):
        failing([], *conditions)


def test_a_rule_whose_column_is_gone_is_set_aside_with_the_reason():
    rule = Rule("own", "error", "Wrong.", (Condition("gone", "is_present"),))
    assert str(RuleBook(SETTINGS, [rule]).blocked[rule]) == "The source has no column “gone”."


DATED = RecordSettings(tuple(Column(name, "unscored", why="date") for name in "ab"), day_order="day-first")


def failing_dates(rows, condition, settings=DATED):
    book = RuleBook(settings, [Rule("own", "error", "Wrong.", (condition,))], built_in=())
    (hits,) = book.apply(pd.DataFrame(rows, columns=[each.name for each in settings.columns], dtype=str)[book.columns])
    return hits.rows.tolist()


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.dates(date(1999, 11, 1), date(2000, 4, 1)), st.integers(-50, 50), st.integers(0, 40))
def test_days_between_dates_are_counted_by_the_calendar(first, days, limit):
    rows = [(str(first + timedelta(days)), str(first))]
    expected = {
        "later_by_more_than": days > limit,
        "earlier_by_more_than": days < -limit,
        "apart_by_at_most": abs(days) <= limit,
    }
    found = {test: bool(failing_dates(rows, Condition("a", test, (str(limit),), "b", "days"))) for test in expected}
    assert found == expected


def test_a_year_ends_on_its_anniversary_and_a_partial_date_fails_only_with_all_its_days():
    rows = [(end, "2019-03-15") for end in ("2020-03-15", "2020-03-16", "2020-03", "2020-04", "2020", "2021", "")]
    assert failing_dates(rows, Condition("a", "later_by_more_than", ("1",), "b", "years")) == [1, 3, 5]


@pytest.mark.parametrize("written", ["2020-04-03", "03.04.2020", "3/4/2020", "20200403", "3 Apr 2020"])
def test_a_date_is_read_as_files_write_it(written):
    rows = [("2020-04-02", ""), ("2020-04-03", ""), ("2020-03-05", ""), ("2020", "")]
    assert failing_dates(rows, Condition("a", "less_than", (written,))) == [0, 2]
    assert failing_dates(rows, Condition("a", "is_one_of", (written,))) == [1]


def test_a_date_that_could_be_two_is_not_guessed():
    rule = Rule("own", "error", "Wrong.", (Condition("a", "less_than", ("03/04/2020",)),))
    assert "either the day or the month" in str(RuleBook(replace(DATED, day_order=""), [rule]).blocked[rule])


def test_the_year_of_a_split_date_stands_for_the_date():
    parts = [Column(part, "number", meaning="diagnosis_date", part=part) for part in ("year", "month")]
    split = RecordSettings((*parts, DATED.columns[0]))
    rows = [("2020", "2", "2020-05-01"), ("2020", "4", "2020-05-01")]
    assert failing_dates(rows, Condition("a", "later_by_more_than", ("30",), "year", "days"), split) == [0]
