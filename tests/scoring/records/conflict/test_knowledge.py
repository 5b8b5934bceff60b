"""What conflict makes of roles, dates, wide tables and what oncology knows."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from scoring import ConflictDetector
from scoring.records.conflict.excuses import excused_cells
from scoring.records.conflict.implications import implications, is_implied
from scoring.records.conflict.layout import Layout
from scoring.records.settings import Column, RecordSettings
from tests.clinic import clinic, spoil


def settings_of(table, **columns):
    def column(name):
        return Column(name, **{"use": "number" if name == "age" else "variable"} | columns.get(name, {}))

    return RecordSettings(tuple(map(column, table)), coding="obds")


def assessed(table, **columns):
    return ConflictDetector(settings=settings_of(table, **columns)).fit(table).scored_and_explained(table)


def test_context_is_never_blamed_and_makes_no_record_suspect():
    table = clinic(600)
    table["hospital"] = table["site"].map({"breast": "A", "prostate": "B", "ovary": "C", "colon": "D"})
    away = spoil(table, "prostate", 1, hospital="A")[0]
    assert assessed(table)[0].argmax() == away
    scores, explanations = assessed(table, hospital={"role": "context"})
    assert scores[away] < 3
    assert not any("hospital" in each.fields for each in explanations)


def test_context_explains_what_one_hospital_always_does():
    table = clinic(1200)
    habit = (table["site"] == "colon") & (table["hospital"] == "A")
    table.loc[habit, "side"] = "R"
    slip = np.flatnonzero((table["site"] == "colon") & ~habit)[0]
    table.loc[slip, "side"] = "L"
    scores, _ = assessed(table, hospital={"role": "context"})
    assert scores.argmax() == slip
    assert scores[habit].mean() < assessed(table.drop(columns="hospital"))[0][habit].mean()


def test_a_derived_column_changes_nothing():
    table = clinic(200)
    with_copy = table.assign(copy=table["site"])
    spoil(with_copy, "ovary", 1, copy="colon")
    assert np.array_equal(assessed(with_copy, copy={"role": "derived"})[0], assessed(table)[0])


def test_a_date_clashes_by_its_distance_from_the_diagnosis():
    random = np.random.default_rng(0)
    table = clinic(800)[["site", "sex"]]
    diagnosed = [date(2020, 1, 1) + timedelta(int(days)) for days in random.integers(1500, size=len(table))]
    waited = random.integers(10, 30, len(table)) + 300 * (table["site"] == "prostate").to_numpy()
    row = np.flatnonzero(table["site"] == "ovary")[0]
    waited[row] = 320
    operated = [day + timedelta(int(days)) for day, days in zip(diagnosed, waited, strict=True)]
    table = table.assign(diagnosed=list(map(str, diagnosed)), operated=list(map(str, operated)))
    a_date = {"use": "unscored", "why": "date"}
    scores, explanations = assessed(table, operated=a_date, diagnosed=a_date | {"meaning": "diagnosis_date"})
    assert scores.argmax() == row
    assert {"operated", "diagnosed"} <= set(explanations[row].fields)
    assert f"operated “{operated[row]}” (320 days after diagnosed)" in str(explanations[row].reason)


def test_unrelated_columns_are_left_out_and_each_group_of_related_ones_is_checked():
    random = np.random.default_rng(0)
    table = clinic(800)
    first = spoil(table, "prostate", 1, sex="F")[0]
    noise = pd.DataFrame(random.choice(["", "", "1", "2"], (800, 120))).add_prefix("noise")
    drug = random.choice(list("abc"), 800)
    therapy = pd.DataFrame({f"drug{copy}": drug for copy in range(10)})
    therapy.loc[799, "drug3"] = "a" if drug[799] != "a" else "b"
    table = pd.concat([noise, table, therapy], axis="columns")
    detector = ConflictDetector().fit(table)
    scores, explanations = detector.scored_and_explained(table)
    assert len(detector.groups_) == 2
    assert {row: explanations[row].fields[0] for row in np.argsort(-scores)[:2]} == {first: "sex", 799: "drug3"}
    assert not any(name.startswith("noise") for each in explanations for name in each.fields)


def test_unrelated_dates_are_left_out_although_their_intervals_share_an_origin():
    random, table = np.random.default_rng(0), clinic(800)
    days = np.datetime64("2015-01-01") + random.integers(3_000, size=(22, 800))
    days[1] = days[0] + random.integers(10, 30, 800) + 300 * (table["site"] == "prostate").to_numpy()
    dated = dict(zip(["diagnosed", "operated", *(f"noise{n}" for n in range(20))], days.astype(str), strict=True))
    table, columns = table.assign(**dated), {name: {"use": "unscored", "why": "date"} for name in dated}
    columns["diagnosed"]["meaning"] = "diagnosis_date"
    (group,) = ConflictDetector(settings=settings_of(table, **columns)).fit(table).groups_
    assert set(dated).intersection(group.model.layout.names) == {"operated"}


def test_a_rare_value_implies_what_it_always_comes_with_unless_that_is_common_or_a_copy():
    table = clinic(3000).assign(trial="")
    rows = spoil(table, "prostate", 12, trial="yes", side="L")
    copies = table.iloc[[0] * 12].assign(trial="copied")
    table = pd.concat([table, copies], ignore_index=True)
    layout = Layout.of(table)
    levels = layout.encode(table)
    implied = pd.DataFrame(is_implied(levels, implications(levels, layout), layout), columns=layout.names)
    assert implied.index[implied.any(axis=1)].tolist() == rows.tolist()
    assert set(implied.columns[implied.any()]) == {"site", "code", "side", "sex", "morphology"}


def test_a_man_with_breast_cancer_ranks_below_a_woman_with_prostate_cancer():
    table = clinic(1000)
    man = spoil(table, "breast", 1, sex="M")[0]
    woman = spoil(table, "prostate", 1, sex="F")[0]
    meant = {"sex": {"meaning": "sex"}, "code": {"meaning": "topography"}, "morphology": {"meaning": "morphology"}}
    unaware, _ = assessed(table)
    scores, explanations = assessed(table, **meant)
    assert scores[woman] == unaware[woman]
    assert scores[man] < 0.6 * unaware[man]
    assert not explanations[man].proposed
    assert "it can be right" in str(explanations[man].reason)


@pytest.mark.parametrize(
    ("values", "excused"),
    [
        ({"topography": "C18.7", "morphology": "9680/3"}, {"topography"}),
        ({"topography": "C61.9", "morphology": "8500/3"}, {"morphology"}),
        ({"topography": "C18.7", "morphology": "8500/3"}, set()),
        ({"topography": "C18.7", "t": "4a", "n": "0", "m": "0", "stage": "IIB"}, {"stage"}),
        ({"topography": "C18.7", "t": "4a", "n": "1", "m": "0", "stage": "IIB"}, set()),
        ({"topography": "C18.7", "t": "X", "n": "0", "m": "0", "stage": "IIB"}, set()),
        ({"vital_status": "alive", "last_contact_date": "2020-01-01"}, {"last_contact_date"}),
        ({"vital_status": "dead", "last_contact_date": "2020-01-01"}, set()),
    ],
)
def test_only_what_is_known_as_right_is_excused(values, excused):
    settings = RecordSettings(tuple(Column(name, meaning=name) for name in values), coding="words")
    cells = excused_cells(pd.DataFrame([values]), settings)
    assert {name for name, rows in cells.items() if rows[0]} == excused
