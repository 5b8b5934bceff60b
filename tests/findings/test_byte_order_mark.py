"""The pages' CSV files say that they are UTF-8, whichever app sends them. The API's are plain."""

from codecs import BOM_UTF8
from io import BytesIO
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from tests.pipeline import make_ranking


@pytest.fixture(autouse=True)
def _at_one_moment(judged, monkeypatch):
    """A correction list says when it was made."""
    now = timezone.now()
    monkeypatch.setattr("reviewapp.findings.corrections.timezone", SimpleNamespace(now=lambda: now))


def test_each_download_of_the_pages_is_the_apis_with_a_mark(analyst, extract, pages, api, url):
    ranking = [make_ranking(analyst, extract).public_id]
    pairs = [
        (pages.post(url("findings:download"), {"file_type": "csv"}), api.get(url("findings:api-corrections"))),
        (pages.get(reverse("dashboard:planner"), {"file": "plan.csv"}), api.get("/api/planner/?file=plan.csv")),
        (
            pages.post(reverse("rankings:ranking", args=ranking), {"download": "csv"}),
            api.get(reverse("rankings:api-download", args=ranking)),
        ),
    ]
    for of_page, of_api in pairs:
        content = of_page.getvalue()
        assert content == BOM_UTF8 + of_api.getvalue()
        assert int(of_page.get("Content-Length", len(content))) == len(content)


def test_the_audit_log_is_marked_once(admin, pages_of):
    content = pages_of(admin).get("/audit/download/").getvalue()
    assert content.startswith(BOM_UTF8)
    assert content.count(BOM_UTF8) == 1


def test_the_files_in_an_archive_are_marked_too(pages, api, url):
    choice = {"file_type": "csv", "split_by": "hospital"}
    marked = ZipFile(BytesIO(pages.post(url("findings:download"), choice).getvalue()))
    plain = ZipFile(BytesIO(api.get(url("findings:api-corrections"), choice).getvalue()))
    assert len(plain.namelist()) == 2
    assert {name: marked.read(name) for name in marked.namelist()} == {
        name: BOM_UTF8 + plain.read(name) for name in plain.namelist()
    }


def test_a_marked_list_can_be_uploaded_again(pages, url):
    content = pages.post(url("findings:download"), {"file_type": "csv"}).getvalue()
    returned = SimpleUploadedFile("corrections.csv", content.replace(b",,sex = ", b",corrected,sex = "))
    assert (
        "5 queries have a new status." in pages.post(url("findings:corrections"), {"file": returned}, follow=True).text
    )
