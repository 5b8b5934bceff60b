import csv
import re
from base64 import b64decode
from io import BytesIO, StringIO

import pytest
from openpyxl import load_workbook

from reviewapp.accounts.models import Site
from reviewapp.dashboard.models import Report
from reviewapp.review.studies.services import close_study
from tests.dashboard.paper import judge_at_once
from tests.pipeline import judge, make_extract, make_ranking, make_study, simulated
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


def test_each_figure_has_the_unit_that_its_heading_names(analyst, expert, extract, page, api):
    study = make_study(analyst, extract, [make_ranking(analyst, extract, name) for name in ("fpof", "rules")])
    first_only = set(study.samples.first().draws.values_list("item", flat=True))
    judge_at_once(expert, study, lambda item: "implausible" if item.pk in first_only else "plausible")
    (table,) = (table for table in api("results", study).json()["tables"] if table["key"] == "comparison")
    (row,) = table["rows"]
    assert row["difference"] == pytest.approx(row["first_precision"] - row["second_precision"])
    assert row["difference"] > 0
    assert float(rows_of(page("results", study, file="comparison.csv"))[0]["difference"]) == row["difference"]
    for each in [table, *api("planner").json()["tables"]]:
        assert not any("points" in column["heading"] for column in each["columns"])

    sheet = workbook_of(page("report", study, file="tables.xlsx"))["Rankings compared"]
    cells = {heading.value: cell for heading, cell in sheet.columns}
    assert cells["Difference in points"].value == pytest.approx(100 * row["difference"])
    assert cells["Difference in points, lower limit"].value == pytest.approx(100 * row["difference_low"])
    assert cells["Difference in points"].number_format == "0.0"
    assert cells["Precision of the first"].number_format.endswith("0.0%")
    assert "%" not in cells["Precision of the first, count"].number_format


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


def test_a_report_of_an_earlier_edition_stays_and_a_revised_one_is_offered(analyst, judged, page, undrawn):
    def offered():
        return re.findall(r'class="button[^"]*" href="\?file=(report[^"]*)"', page("report", judged).text)

    close_study(actor=analyst, study=judged)
    run_jobs()
    assert offered() == ["report.html"] * 2
    current = page("report", judged, file="report.html").text

    Report.objects.update(edition=1, pages={"en-gb": "As 0.1.0 stored it"})
    assert offered() == ["report-revised.html"] * 2
    assert page("report", judged, file="report.html").text == "As 0.1.0 stored it"
    revised = page("report", judged, file="report-revised.html").text
    assert revised == current.replace("Study report", "Revised study report") != current


def test_a_chart_follows_the_verdicts_and_the_theme(study, expert, page):
    def picture(theme):
        return page("results", study, file="precision.intervals.svg", theme=theme).text

    judge(expert, study, count=1)
    before = picture("light")
    judge(expert, study)
    assert "0 of 20" in picture("light")
    assert "0 of 20" not in before
    assert picture("dark") != picture("light")
