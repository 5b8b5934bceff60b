from datetime import date, timedelta

import numpy as np
import pytest

from scoring.reading import Report, Table
from scoring.records.more_meanings import with_more_meanings
from scoring.records.proposal import propose
from scoring.records.settings import Column, RecordSettings
from tests.clinic import clinic

RECORDS = 1500


def roles_of(frame):
    settings = propose(Table(frame.astype(str), np.arange(len(frame)), Report("CSV")))
    return {column.name: column.role for column in settings.columns if column.role != "clinical"}


@pytest.fixture(scope="module")
def tumours():
    return clinic(RECORDS)[["sex", "code", "morphology", "age"]]


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_a_sound_table_has_only_clinical_columns(tumours):
    assert roles_of(tumours) == {}


def test_groups_sums_and_summaries_of_flags_are_derived_whatever_their_headers(tumours, random):
    first, second = random.integers(1, 400, (2, RECORDS))
    flags = random.integers(2, size=(3, RECORDS))
    frame = tumours.assign(
        v1=tumours["age"].str[0] + "0s",
        v2=first,
        v3=second,
        v4=first + second,
        v5=flags[0],
        v6=flags[1],
        v7=flags[2],
        v8=np.array(list("ABCD"))[(flags[0] + 2 * flags[1]) * flags[2]],
    )
    assert roles_of(frame) == {"v1": "derived", "v4": "derived", "v8": "derived"}


def test_two_columns_that_were_entered_apart_both_stay(tumours, random):
    first = random.choice(list("ABCD"), RECORDS)
    second = np.where(random.random(RECORDS) < 0.02, "A", first)
    assert roles_of(tumours.assign(v1=first, v2=second)) == {}


def test_the_days_between_two_dates_are_derived(tumours, random):
    start, days = random.integers(1, 900, (2, RECORDS)).tolist()
    first = [date(2018, 1, 1) + timedelta(each) for each in start]
    second = [day + timedelta(each) for day, each in zip(first, days, strict=True)]
    assert roles_of(tumours.assign(v1=first, v2=second, v3=days)) == {"v3": "derived"}


def test_places_are_context_by_their_values_and_payers_by_their_header(tumours, random):
    towns = random.choice(np.arange(350_000, 359_000, 113), RECORDS, p=random.dirichlet(np.ones(80)))
    frame = tumours.assign(
        v1=[f"T{town}" for town in towns],
        v2=[f"R{town % 7}" for town in towns],
        Krankenkasse=random.choice(list("ABC"), RECORDS),
        surgery_in_hospital=random.choice(list("ABC"), RECORDS),
    )
    assert roles_of(frame) == {"v1": "context", "v2": "context", "Krankenkasse": "context"}


def test_an_earlier_source_gains_roles_unless_somebody_chose_any(tumours, random):
    frame = tumours.assign(payer=random.choice(list("ABC"), RECORDS))
    earlier = RecordSettings(tuple(map(Column, frame)))
    assert with_more_meanings(frame, earlier).with_role("context") == ["payer"]
    chosen = RecordSettings((Column("sex", role="context"), *earlier.columns[1:]))
    assert with_more_meanings(frame, chosen).with_role("context") == ["sex"]
