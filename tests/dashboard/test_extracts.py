from xml.etree.ElementTree import fromstring

import pytest
from scipy.spatial.distance import jensenshannon

from tests.pipeline import make_extract, simulated


@pytest.fixture
def records():
    return simulated()[0].assign(hospital=["north", "south", "west"] * 100)


def test_missing_values_are_counted_by_any_column(analyst, records, tables, page):
    records["grade"] = (records["hospital"] != "south").map({True: "G2", False: ""}).where(records.index >= 30, "G1")
    extract = make_extract(analyst, records)
    found = tables("quality", extract, by="hospital", fault="missing-grade")
    assert [(row["group"], row["share_count"]) for row in found["by_group"]] == [
        ("south", 90),
        ("north", 0),
        ("west", 0),
    ]
    assert next(row for row in found["missing_values"] if row["fault"] == "grade")["highest"] == "south"
    assert "“south” stands out" in page("quality", extract, by="hospital", fault="missing-grade").text


def test_a_hospital_whose_name_holds_control_characters_is_charted(analyst, records, page):
    records["hospital"] = records["hospital"].replace("south", "so\x1auth\x1b[0m")
    picture = page("quality", make_extract(analyst, records), by="hospital", file="by_group.intervals.svg")
    assert "so\ufffduth\ufffd[0m" in fromstring(picture.content).itertext()


def test_rule_failures_are_counted_by_any_column(analyst, records, tables):
    def failing(frame):
        rows = tables("quality", make_extract(analyst, frame), by="hospital")["by_group"]
        return {row["group"]: row["share_count"] for row in rows}

    before = failing(records)
    planted = (records["hospital"] == "west") & (records["icd10"] == "C61")
    after = failing(records.assign(sex=records["sex"].mask(planted, "F")))
    assert after["north"] == before["north"]
    assert after["west"] >= planted.sum() > before["west"]


def test_a_column_that_cannot_split_is_refused(extract, api):
    assert "cannot be split" in api("quality", extract, by="nothing").json()["detail"]


def test_drift_is_from_the_sources_previous_extract(analyst, records, tables, page):
    first = make_extract(analyst, records)
    assert "no earlier extract" in page("quality-drift", first).text
    second = make_extract(analyst, records.assign(hospital=["north", "north", "east"] * 100), source=first.source)
    moved, *others = tables("drift", second)["drift"]
    assert (moved["column"], moved["new_values"]) == ("hospital", 1)
    assert moved["divergence"] == pytest.approx(jensenshannon([1, 1, 1, 0], [2, 0, 0, 1], base=2) ** 2)
    assert {row["divergence"] for row in others} == {0}
    assert "more than chance allows: hospital." in page("quality-drift", first, baseline=second.public_id).text


def test_the_planner_gives_width_and_hours(tables, page):
    plan = next(row for row in tables("planner", overlap=0, seconds=120)["plan"] if row["size"] == 300)
    assert (round(plan["widest"], 2), plan["verdicts"], plan["hours"]) == (0.12, 900, 30)
    assert "at most 11.6 points wide" in page("planner").text
    assert page("planner", file="plan.lines.svg")["Content-Type"] == "image/svg+xml"


def test_the_planner_splits_a_sample_among_an_extracts_sites(extract, tables, api):
    strata = tables("planner", size=60, strata=extract.public_id)["strata"]
    assert sum(row["drawn"] for row in strata) == 60
    assert sum(row["drawn"] * row["weight"] for row in strata) == pytest.approx(300)
    assert api("planner", size=301, strata=extract.public_id).status_code == 400


@pytest.mark.parametrize("wrong", [{"size": 0}, {"width": "nan"}, {"seconds": "inf"}, {"strata": "x"}])
def test_the_planner_refuses_impossible_input(wrong, page, api):
    assert "errorlist" in page("planner", **wrong).text
    assert api("planner", **wrong).status_code == 400
