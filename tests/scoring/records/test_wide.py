"""What bounds the work on a wide table, and what is found all the same."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

from scoring.records.conflict import grouping
from scoring.records.conflict.inputs import MOST_CORE, Inputs
from scoring.records.proposal import roles
from scoring.records.relations import RelationDetector, discovery, order
from scoring.records.relations.listing import list_relations
from scoring.records.rules import RuleBook
from scoring.records.rules.condition import TODAY
from scoring.records.settings import Column, RecordSettings


def test_many_dates_in_a_row_are_compared_with_their_neighbours(monkeypatch):
    monkeypatch.setattr(order, "MOST_TRIED", 40)
    random = np.random.default_rng(0)
    days = random.integers(3_000, size=(600, 1)) + random.integers(1, 20, size=(600, 20)).cumsum(axis=1)
    days[0, 10] = days[0, 0]
    table = pd.DataFrame((np.datetime64("2010-01-01") + days).astype(str)).add_prefix("day")
    settings = RecordSettings(tuple(Column(name, "unscored", "date") for name in table))
    detector = RelationDetector(settings=settings).fit(table)
    assert sum(relation.form == "order" for relation in detector.relations_) <= 40
    assert {row: faults[0].fields[0] for row, faults in detector.faults(table).items()} == {0: "day10"}


def test_each_run_of_columns_is_searched_with_the_core(monkeypatch):
    monkeypatch.setattr(discovery, "SEARCHED_TOGETHER", 3)
    table = pd.DataFrame(np.random.default_rng(0).integers(6, size=(500, 9))).add_prefix("item")
    table = table.assign(item4=table["item3"] // 2, item8=table["item0"] // 2).astype(str)
    settings = RecordSettings((Column("item0", meaning="grade"), *map(Column, table.columns[1:])))
    learned = RelationDetector(settings=settings).fit(table).listed_relations()
    assert [each.columns for each in learned] == [("item3", "item4"), ("item0", "item8")]


def test_where_exceptions_outnumber_the_records_the_firmest_relations_stay(monkeypatch):
    monkeypatch.setattr(discovery, "FEWEST_EXCEPTIONS_KEPT", 0)
    loose, firm, fair = (
        order.Order(columns=("a", "b"), records=100, exceptions=count, scale="date") for count in (70, 1, 40)
    )
    assert discovery._firmest([loose, firm, fair], records=100) == [firm, fair]


def test_firmer_relations_among_other_columns_do_not_crowd_out_those_of_the_core(monkeypatch):
    monkeypatch.setattr(discovery, "FEWEST_EXCEPTIONS_KEPT", 0)
    of_core, firm, loose = (
        order.Order(columns=tuple(columns), records=100, exceptions=count, scale="date")
        for columns, count in (("ab", 70), ("cd", 40), ("ef", 80))
    )
    assert discovery._without_loosest([of_core, firm, loose], {"a", "b"}, records=100) == [of_core, firm]


def test_a_time_between_dates_with_a_meaning_is_derived_wherever_they_stand():
    random = np.random.default_rng(0)
    days = random.integers(3_000, size=(200, roles.MOST_DATES + 2))
    table = pd.DataFrame((np.datetime64("2010-01-01") + days).astype(str)).add_prefix("day")
    *others, diagnosis, contact = (Column(name, "unscored", "date") for name in table)
    table["followed"] = (days[:, -1] - days[:, -2]).astype(str)
    meant = replace(diagnosis, meaning="diagnosis_date"), replace(contact, meaning="last_contact_date")
    settings = RecordSettings((*others, *meant, Column("followed", "number")))
    assert roles.with_roles(table, settings).with_role("derived") == ["followed"]


def repeated(*meanings, times):
    return RecordSettings(
        tuple(Column(f"{each}{number}", meaning=each) for number in range(times) for each in meanings)
    )


def test_every_set_of_tnm_is_checked_but_not_with_every_site():
    settings = repeated("topography", "t", times=10)
    table = pd.DataFrame({each.name: ["C50.9" if each.meaning == "topography" else "1"] for each in settings.columns})
    parts = [len(hits.parts) for hits in RuleBook(settings).apply(table)]
    assert max(parts) == 19


def test_of_too_many_columns_with_a_meaning_the_first_of_each_stay_together():
    settings = repeated("topography", "grade", times=MOST_CORE)
    table = pd.DataFrame({column.name: ["1"] for column in settings.columns})
    assert Inputs.of(table, settings).core == {"topography0", "grade0"}


@pytest.mark.parametrize(("related", "size"), [(grouping.CROWDED, grouping.GROUP_SIZE), (80, grouping.NARROW)])
def test_among_many_related_columns_few_join_the_core(related, size):
    information = 1 - np.eye(related)
    assert len(grouping._clusters(information, list(range(related)), core=[0, 1])[0]) == size


def test_a_range_of_past_dates_ends_on_the_day_of_the_delivery():
    born = np.datetime64("2018-01-01") - np.random.default_rng(0).triangular(0, 25_000, 35_000, 1_000).astype(int)
    table = pd.DataFrame({"born": [*born.astype(str), "2038-05-01"]})
    settings = RecordSettings((Column("born", "unscored", "date"),))

    def exceptions(as_of):
        return list(RelationDetector(settings=settings, as_of=as_of).fit(table).faults(table))

    assert exceptions(date(2025, 1, 1)) == [1_000]
    assert exceptions(date(1990, 1, 1)) == [], "Where many dates are in the future, it is no limit."


def test_the_rule_from_a_range_of_past_dates_moves_on_even_if_one_date_is_a_day_ahead():
    delivered = date(2025, 1, 1)
    table = pd.DataFrame({"seen": [*(np.datetime64(delivered) + np.arange(-500, 2)).astype(str), "2025-03-01"]})
    detector = RelationDetector(settings=RecordSettings((Column("seen", "unscored", "date"),)), as_of=delivered)
    (listed,) = list_relations(detector.fit(table), table, delivered)
    assert listed.draft.conditions[-1].values[-1] == TODAY
