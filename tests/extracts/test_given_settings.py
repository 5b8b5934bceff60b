"""A source's settings, downloaded and given to another source."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from reviewapp.extracts.models import Upload
from tests.extracts.samples import APRIL, MARCH, page_of
from tests.working import run_jobs

SEX, GRADING = 2, 4


def address(source):
    return reverse("extracts:source-settings", args=[source.public_id])


def as_file(content):
    return SimpleUploadedFile("settings.json", content)


@pytest.fixture
def strict(pages, imported):
    """The file of a source that hides the sex and drops the grading."""
    extract = imported(MARCH, bins=7, **{f"use_{SEX}": "identifier", f"use_{GRADING}": "dropped"})
    content = pages.get(address(extract.source)).getvalue()
    assert json.loads(content) == extract.settings.values
    return content


def test_a_new_source_takes_them_whole_through_the_api(admin, api_of, strict):
    api = api_of(admin)
    sent = {"file": SimpleUploadedFile("april.csv", APRIL.encode()), "settings": as_file(strict), "preview": False}
    assert api.post("/api/uploads/", sent, format="multipart").status_code == 202
    run_jobs()
    source = Upload.objects.latest("pk").extract.source
    assert api.get(f"/api/sources/{source.public_id}/settings/").json() == json.loads(strict)


def test_a_dropped_column_under_another_name_waits_and_is_named(pages, upload, strict):
    waiting = upload(APRIL.replace("grading", "grade"), settings=as_file(strict))
    page = page_of(pages, waiting)
    assert waiting.extract is None
    assert all(cause in page for cause in ("do not fit", "lacks: grading.", "new in this file: grade."))


def test_an_existing_source_withholds_what_they_withhold(pages, imported, upload, strict):
    extract = imported(APRIL)
    assert pages.post(address(extract.source), {"settings": as_file(strict)}).status_code == 302
    run_jobs()
    extract.refresh_from_db()
    extract.source.refresh_from_db()
    assert extract.settings.values["bins"] == 7
    assert [extract.source.column_uses[name] for name in ("sex", "grading")] == ["hidden", "dropped"]
    assert extract.settings.values["columns"][GRADING]["why"] == "identifier"
    following = upload(APRIL.replace("9,Other", "10,Other"), extract.source).extract
    assert following.settings.values["columns"][GRADING]["use"] == "dropped"


def test_they_bring_back_nothing_that_the_source_withholds(admin, api_of, pages, imported, upload, strict):
    source = Upload.objects.latest("pk").extract.source
    loose = imported(APRIL).settings.values
    notes = [
        "These columns stay hidden, as this source has them: sex.",
        "These columns stay dropped, as this source has them: grading.",
    ]

    answer = api_of(admin).put(f"/api/sources/{source.public_id}/settings/", {"settings": loose})
    assert answer.json()["notes"] == notes
    run_jobs()
    assert json.loads(pages.get(address(source)).getvalue())["bins"] == loose["bins"]

    waiting = upload(APRIL.replace("9,Other", "10,Other"), source, settings=as_file(json.dumps(loose).encode()))
    assert all(note in page_of(pages, waiting) for note in notes)
    source.refresh_from_db()
    assert [source.column_uses[name] for name in ("sex", "grading")] == ["hidden", "dropped"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"sex,icd10", "not a JSON object"),
        (b'{"columns": {"code": "x"}}', "settings are not valid"),
        (b'{"columns": [{"name": "x"}]}', "do not fit the file. The file’s columns have changed. Missing: x."),
    ],
)
def test_settings_that_do_not_fit_are_refused_with_the_cause(pages, imported, content, cause):
    assert cause in pages.post(address(imported(MARCH).source), {"settings": as_file(content)}).text


def test_a_code_list_that_this_installation_lacks_is_named(pages, upload, strict):
    elsewhere = strict.replace(b'"code_list": ""', b'"code_list": "Local"', 1)
    assert "no code list called “Local”" in page_of(pages, upload(APRIL, settings=as_file(elsewhere)))
