import csv
import re
from base64 import b64decode
from collections import defaultdict
from io import BytesIO, StringIO
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from reviewapp.accounts.models import Site
from reviewapp.dashboard.exhibit import built
from reviewapp.dashboard.masking import too_few
from reviewapp.dashboard.models import Report
from reviewapp.dashboard.study.evidence import Evidence
from reviewapp.dashboard.study.pages import study_builders
from reviewapp.review.studies.services import close_study
from tests.dashboard.paper import judge_at_once
from tests.pipeline import judge, make_extract, make_study, simulated
from tests.working import run_jobs


def rows_of(response):
    return list(csv.DictReader(StringIO(response.getvalue().decode("utf-8-sig"), newline="")))


def workbook_of(response):
    return load_workbook(BytesIO(response.getvalue()))


def with_pictures(report):
    return re.sub(r"base64,([^\"]+)", lambda found: b64decode(found[1]).decode(), report)


@pytest.fixture
def marked(analyst, expert):
    """A study of all 60 records, where three have a value that no other has and the rest one like a formula."""
    records = simulated()[0].head(60).assign(grade=["telltale"] * 3 + ["=1+1"] * 30 + ["<b>G2</b>"] * 27)
    study = make_study(analyst, make_extract(analyst, records), random_size=60)
    judge_at_once(expert, study, lambda item: "implausible" if item.row < 9 else "plausible")
    return study


def test_verdicts_carry_the_sources_ids_and_notes_round_trip(study, expert, page):
    note = 'a, "b"\nc'
    (item,) = judge(expert, study, "implausible", count=1, note=note, fields=["sex"])
    (verdict,) = rows_of(page("report", study, file="verdicts.csv"))
    assert [verdict[key] for key in ("source_id", "expert", "fields", "note")] == [
        item.source_ids[0],
        "expert",
        "sex",
        note,
    ]
    items = {row["source_id"]: row for row in rows_of(page("report", study, file="items.csv"))}
    assert items.keys() == {source_id for each in study.items.all() for source_id in each.source_ids}
    assert [row["source_id"] for row in items.values() if row["outcome"] != "unjudged"] == item.source_ids
    assert sorted(int(row["rank_fpof"]) for row in items.values() if "fpof" in row["samples"]) == list(range(1, 13))


def test_csv_workbook_and_api_hold_the_same_table(judged, page, tables):
    given = tables("results", judged)["precision"]
    as_text = [{key: "" if value is None else str(value) for key, value in row.items()} for row in given]
    assert rows_of(page("results", judged, file="precision.csv")) == as_text
    sheet = workbook_of(page("report", judged, file="tables.xlsx"))["Precision and lift"]
    for row, cells in zip(given, list(sheet.values)[1:], strict=True):
        assert list(cells) == pytest.approx(list(row.values()))


def test_values_stay_text_in_pages_charts_and_spreadsheets(marked, page):
    assert "<b>G2" not in page("variables", marked, variable="grade").text
    assert "&lt;b&gt;G2" in page("variables", marked, variable="grade", file="values.bars.svg").text
    assert "'=1+1" in [row["value"] for row in rows_of(page("variables", marked, variable="grade", file="values.csv"))]
    cells = [cell for sheet in workbook_of(page("report", marked, file="tables.xlsx")) for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if cell.value == "=1+1"} == {"s"}


def test_report_and_workbook_hold_no_ids_and_no_rare_values(marked, page, undrawn):
    assert "telltale" in page("variables", marked, variable="grade").text
    book = workbook_of(page("report", marked, file="tables.xlsx"))
    cells = str([list(sheet.values) for sheet in book])
    for published in (with_pictures(page("report", marked, file="report.html").text), cells):
        assert "masked" in published
        assert "telltale" not in published
        assert not any(item.source_ids[0] in published for item in marked.items.all())
    for sheet in (sheet for sheet in book if sheet.title.startswith(("Sites in", "Values in", "Shift in"))):
        counts = [
            cell.value for heading, *column in sheet.columns if heading.value.endswith(", count") for cell in column
        ]
        assert counts
        assert not {1, 2, 3, 4} & set(counts)


def test_counts_of_values_do_not_give_away_a_masked_site(analyst, expert, page):
    codes = ["C50.4"] * 41 + ["C18.7"] * 11 + ["C61"] * 2 + ["C50.1"] * 6
    study = make_study(analyst, make_extract(analyst, simulated()[0].head(60).assign(icd10=codes)), [], random_size=60)
    judge_at_once(expert, study, lambda item: "plausible")
    book = workbook_of(page("report", study, file="tables.xlsx"))
    sites, values, distinct = (
        next(list(sheet.values) for sheet in book if sheet.title.startswith(title))
        for title in ("Sites in", "Values in", "Distinct")
    )
    assert {row[0]: row[1] for row in sites[1:]} == {"Breast": 47, "Colorectal": "masked", "Prostate": "masked"}
    counts = {row[1]: row[2:5] for row in values if row[0] == "icd10"}
    assert counts == {"C50.4": (40, 0.667, None), "Rarer values": ("masked",) * 3}
    assert all(row[-2:] == ("masked", "masked") for row in distinct[1:])


def test_what_is_published_of_values_is_the_same_for_none_few_or_several(analyst, expert):
    def published(rare):
        sexes = ["M"] * rare + ["D"] * (9 - rare) + ["W"] * 51
        records = simulated()[0].head(60).assign(icd10="C50.4", sex=sexes)
        study = make_study(analyst, make_extract(analyst, records), [], random_size=60)
        judge_at_once(expert, study, lambda item: "implausible")
        exhibits = built(study_builders(Evidence(study, masked=True), ["shift", "variables", "overlap"]))
        return {key: (exhibit.summary, exhibit.table.flat_rows()) for key, exhibit in exhibits.items()}

    assert published(0) == published(1) == published(5)


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(st.text("abcdef", min_size=1, max_size=1), st.integers(0, 12)))
def test_a_total_does_not_give_a_masked_count_away(counts):
    hidden = too_few(counts)
    assert hidden >= {value for value, count in counts.items() if 0 < count < 5}
    assert not hidden or sum(counts[value] for value in hidden) >= min(5, sum(counts.values()))
    assert bool(hidden) == any(0 < count < 5 for count in counts.values())


def test_the_shown_counts_and_the_total_leave_each_small_count_possible():
    total, possible = 30, defaultdict(set)
    for first, second in product(range(1, total), repeat=2):
        counts = {"a": first, "b": second, "c": total - first - second}
        if counts["c"] > 0:
            hidden = too_few(counts)
            shown = tuple(None if site in hidden else count for site, count in counts.items())
            for site in hidden:
                possible[shown, site].add(counts[site])
    assert all(counts >= {1, 2, 3, 4} for counts in possible.values())
    assert too_few({"a": 2, "b": 20, "c": 50}) == {"a", "b"}


def test_the_report_is_stored_at_closing_and_never_changes(analyst, judged, page, api, tables, undrawn):
    assert "Draft study report" in page("report", judged, file="report.html").text
    close_study(actor=analyst, study=judged)
    assert api("results", judged, file="report.html").status_code == 409
    assert "Open the report" not in page("report", judged).text
    run_jobs()
    report = page("report", judged, file="report.html").text
    assert judged.extract.sha256 in report
    assert "min_support = 0.1" in report
    assert "Draft" not in report
    assert not re.search(r"(src|href)=\"(?!data:)|<script", report)
    Site.objects.update(name="Renamed")
    assert page("report", judged, file="report.html").text == report
    assert Report.objects.get().pages.keys() == {"en-gb", "de"}
    judged.extract.delete()
    assert not Report.objects.exists()


def test_a_chart_follows_the_verdicts_and_the_theme(study, expert, page):
    def picture(theme):
        return page("results", study, file="precision.intervals.svg", theme=theme).text

    judge(expert, study, count=1)
    before = picture("light")
    judge(expert, study)
    assert "0 of 20" in picture("light")
    assert "0 of 20" not in before
    assert picture("dark") != picture("light")
