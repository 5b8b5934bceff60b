from datetime import date
from functools import cache
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.messages import InputError
from scoring.records.relations import RelationDetector
from scoring.records.relations.listing import list_relations
from scoring.records.rules import TESTS, Condition, Rule, RuleBook, RuleDetector
from scoring.records.rules.rule_file import FiledRule, RuleFile, read_rules
from tests.scoring.records.relations.tables import SETTINGS, SLIPS, records, with_slips

TODAY = date(2025, 1, 1)


@cache
def listed():
    table = with_slips(records(0))
    return list(list_relations(RelationDetector(settings=SETTINGS).fit(table), table, TODAY))


def failing(conditions, table, as_of=TODAY):
    (hits,) = RuleBook(SETTINGS, [Rule("own", "warning", "Wrong.", conditions)], built_in=()).apply(table, as_of)
    return hits.rows.tolist()


def test_a_rule_of_any_form_fails_the_exceptions_also_after_a_way_through_its_file():
    forms = {each.relation.form for each in listed() if len(each.rows)}
    assert forms == {"dependence", "bands", "order", "difference", "format", "spelling", "range"}
    file = RuleFile([FiledRule(str(each.draft.message), "warning", each.draft.conditions) for each in listed()])
    table = with_slips(records(0))
    for each, filed in zip(listed(), read_rules(BytesIO(file.to_json())).rules, strict=True):
        assert failing(filed.conditions, table) == sorted(each.rows), each.relation.describe()
        assert all(condition.column in str(condition.worded()) for condition in filed.conditions)


def test_the_rules_check_a_delivery_that_is_too_small_to_learn_from():
    rules = [Rule(each.relation.key, "warning", str(each.draft.message), each.draft.conditions) for each in listed()]
    table = with_slips(records(1, 30))
    detector = RuleDetector(settings=SETTINGS, rules=rules, as_of=TODAY).fit(table)
    assert np.flatnonzero(detector.anomaly_score(table)).tolist() == list(range(len(SLIPS)))
    explanation = detector.explain(table)[0]
    assert explanation.proposed == (("group", "G3"),)
    assert str(explanation.reason).endswith("This record has group “G0” and code “C11”. The rule lists group “G3”.")


def test_a_range_of_dates_moves_on_with_the_deliveries():
    (of_birth,) = (each for each in listed() if (each.relation.form, each.relation.columns) == ("range", ("born",)))
    table = pd.DataFrame({"born": ["1950-01-01", "2060-01-01"]})
    assert failing(of_birth.draft.conditions, table) == [1]
    assert failing(of_birth.draft.conditions, table, date(2061, 1, 1)) == []


CELLS = st.sampled_from(["", "1", "-1", "0", "2020-01-01", "today", "x", "C1"])
NAMES = st.sampled_from(["", "code", "size", "born"])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.builds(
        Condition,
        NAMES.filter(bool),
        st.sampled_from(list(TESTS)),
        st.lists(CELLS, max_size=2).map(tuple),
        NAMES,
        st.sampled_from(["", "", "days", "years"]),
        st.just("") | NAMES,
        st.just(()) | st.lists(st.lists(CELLS, min_size=2, max_size=3).map(tuple), max_size=2).map(tuple),
    )
)
def test_any_condition_is_refused_or_runs(condition):
    table = pd.DataFrame({"code": ["C1", "", "x"], "size": ["1", "x", ""], "born": ["2020", "", "2020-01-01"]})
    try:
        condition.check()
    except InputError:
        return
    assert set(failing((condition,), table)) <= {0, 1, 2}
    assert condition.column in str(condition.worded())


@pytest.mark.parametrize("line", [("C1",), ("C1", " "), ("C1", "G0", "G1")])
def test_a_faulty_line_of_a_table_is_named(line):
    with pytest.raises(InputError, match="Line 2 of the table"):
        Condition("group", "differs_from_table", other="code", table=(("C0", "G0"), line)).check()
