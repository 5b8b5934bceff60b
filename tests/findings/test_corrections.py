import io
from zipfile import ZipFile

import openpyxl
import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.findings.registry import NOTE, records
from tests.pipeline import make_extract

pytestmark = [pytest.mark.usefixtures("judged"), pytest.mark.database]


def as_table(content):
    return pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False)


def as_rows(content):
    return list(openpyxl.load_workbook(io.BytesIO(content)).active.values)


@pytest.fixture
def statuses(listed):
    return lambda: {
        each["source_id"]: each["status"] for each in listed("findings:api-list") if each["status"] != "open"
    }


@pytest.fixture
def upload(pages, url):
    return lambda content: (
        pages.post(url("findings:corrections"), {"file": SimpleUploadedFile("back", content)}, follow=True).text
    )


def test_the_list_keeps_ids_and_notes_as_text(api, url):
    table = as_table(api.get(url("findings:api-corrections")).getvalue())
    assert table.iloc[0, :5].tolist() == ["007", "sex", "sex = W", "'" + NOTE, ""]
    assert table.iloc[3, :5].tolist() == ["A4", "icd10|laterality", "icd10 = C50.4 | laterality = (missing)", "", ""]
    rows = as_rows(api.get(url("findings:api-corrections"), {"file_type": "xlsx"}).getvalue())
    assert [row[:5] for row in rows[:2]] == [
        ("source_id", "fields", "values", "note", "status"),
        ("007", "sex", "sex = W", NOTE, None),
    ]


@pytest.mark.parametrize("file_type", ["csv", "xlsx"])
def test_a_split_list_gives_each_hospital_a_file_of_its_own_records(pages, url, file_type):
    response = pages.post(url("findings:download"), {"file_type": file_type, "split_by": "hospital"})
    archive = ZipFile(io.BytesIO(response.getvalue()))
    read = as_rows if file_type == "xlsx" else lambda content: [None, *as_table(content).itertuples(index=False)]
    assert {name: [row[:2] for row in read(archive.read(name))[1:]] for name in archive.namelist()} == {
        f"corrections-H1.{file_type}": [("007", "H1"), ("-7", "H1"), ("A5", "H1")],
        f"corrections-H_2.{file_type}": [("A3", "H/2"), ("A4", "H/2")],
    }


def test_splitting_by_a_column_that_is_not_there_is_refused(api, url):
    response = api.get(url("findings:api-corrections"), {"split_by": "ward"})
    assert (response.status_code, response.json()["detail"]) == (400, "The extract has no column “ward” to split by.")


def test_statuses_are_set_for_ticked_findings_or_all_that_the_filter_keeps(pages, url, statuses):
    pages.post(url("findings:set-status"), {"new_status": "unresolvable", "row": ["0", "3"]})
    assert statuses() == {"007": "unresolvable", "A4": "unresolvable"}
    page = pages.post(url("findings:set-status") + "?status=open", {"new_status": "sent", "all": ""}, follow=True)
    assert "3 queries have a new status." in page.text
    assert statuses() == {"007": "unresolvable", "A4": "unresolvable", "-7": "sent", "A3": "sent", "A5": "sent"}
    sent = pages.post(url("findings:download") + "?status=sent", {"file_type": "csv"})
    assert as_table(sent.getvalue())["source_id"].tolist() == ["-7", "A3", "A5"]


def test_a_workbook_comes_back_with_statuses(api, url, upload, statuses):
    book = openpyxl.load_workbook(
        io.BytesIO(api.get(url("findings:api-corrections"), {"file_type": "xlsx"}).getvalue())
    )
    book.active["E2"], book.active["E4"] = "Corrected", "confirmed at source"
    book.save(content := io.BytesIO())
    assert "2 queries have a new status." in upload(content.getvalue())
    assert statuses() == {"007": "corrected", "A3": "confirmed_at_source"}


def test_an_upload_passes_over_empty_statuses_and_unknown_ids(upload, statuses):
    upload(b"source_id;status\nA3;sent\n")
    page = upload(b"source_id;status\nA3;\nP7;sent\n'-7;corrected\n")
    assert "and were passed over: 1." in page
    assert statuses() == {"A3": "sent", "-7": "corrected"}


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"source_id,status\nA3,sent\nA4,done\n", "Line 3: the status must be one of"),
        (b"source_id,status\nA3,sent\nA3,corrected\n", "Line 3 gives an id another status"),
        (b"id,state\nA3,sent\n", "needs the columns source_id and status"),
    ],
)
def test_a_faulty_upload_changes_nothing_and_says_why(upload, statuses, content, why):
    assert why in upload(content)
    assert statuses() == {}


def test_the_api_takes_statuses_as_json_and_as_a_file(api, url, statuses, listed):
    given = [{"source_id": "A4", "status": "confirmed_at_source"}, {"source_id": "P1", "status": "sent"}]
    taken = api.post(url("findings:api-statuses"), {"statuses": given}).json()
    assert (taken["changed"], taken["unknown_ids"]) == (1, ["P1"])
    file = SimpleUploadedFile("back.csv", b"source_id,status\nA5,sent\n")
    assert api.post(url("findings:api-status-file"), {"file": file}, format="multipart").json()["changed"] == 1
    assert statuses() == {"A4": "confirmed_at_source", "A5": "sent"}
    assert len(listed("findings:api-patterns")) == 1


def test_a_list_split_by_the_registrys_own_status_column_keeps_the_two_apart(admin, judged, api, url):
    following = make_extract(admin, records().assign(Status="open"), source=judged.source)
    response = api.get(url("findings:api-corrections", of=following), {"split_by": "Status"})
    table = as_table(ZipFile(io.BytesIO(response.getvalue())).read("corrections-open.csv"))
    assert table.loc[0, ["split_by", "status"]].tolist() == ["open", ""]


def test_a_mistyped_column_to_split_by_is_named(judged, pages, url):
    response = pages.post(url("findings:download"), {"file_type": "csv", "split_by": "hospitl"}, follow=True)
    assert "There is no column called “hospitl”." in response.text
