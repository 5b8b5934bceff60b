import pytest
from django.core.files.uploadedfile import SimpleUploadedFile


@pytest.mark.parametrize(
    ("content_type", "length"), [("multipart/form-data; boundary=x", 22 * 2**30), ("application/json", 3 * 2**20)]
)
def test_a_body_past_the_limit_is_refused_unread(admin, pages_of, content_type, length):
    response = pages_of(admin).generic("POST", "/api/uploads/", "x", content_type, CONTENT_LENGTH=str(length))
    assert response.status_code == 413
    assert "is larger than" in response.json()["detail"]


def files(count):
    return {"files": [SimpleUploadedFile("part.csv", b"a") for _ in range(count)]}


@pytest.mark.parametrize("address", ["/sources/new/", "/code-lists/", "/api/uploads/"])
@pytest.mark.parametrize(
    ("fields", "status", "limit"),
    [
        (lambda: files(101), 400, "At most 100 files"),
        (lambda: {"name": [""] * 20_001}, 400, "more than 20,000 fields"),
        (lambda: {"name": "x" * 3 * 2**20}, 413, "larger than 2,621,440 bytes"),
    ],
    ids=["files", "fields", "text"],
)
def test_a_form_past_a_limit_is_told_the_limit(admin, pages_of, api_of, address, fields, status, limit):
    is_api = address.startswith("/api/")
    response = (
        api_of(admin).post(address, fields(), format="multipart") if is_api else pages_of(admin).post(address, fields())
    )
    assert response.status_code == status
    assert limit in (response.json()["detail"] if is_api else response.context["reason"])


def test_a_page_names_the_limit_of_its_query_and_of_its_body(admin, pages_of):
    pages = pages_of(admin)
    assert "more than 20,000 fields" in pages.get("/sources/?" + "a&" * 20_001).text
    too_large = pages.generic("POST", "/sources/new/", "x", "multipart/form-data", CONTENT_LENGTH=str(22 * 2**30))
    assert (too_large.status_code, too_large["Content-Type"]) == (413, "text/html; charset=utf-8")
    assert "is larger than" in too_large.text
