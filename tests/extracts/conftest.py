import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from reviewapp.extracts.models import Upload
from tests.working import run_jobs


@pytest.fixture(autouse=True)
def files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    return lambda: sorted(path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file())


@pytest.fixture
def pages(pages_of, admin):
    return pages_of(admin)


@pytest.fixture
def upload(pages):
    """Send a file through the page, let the worker read it, and return the upload."""

    def send(content, source=None, **fields):
        address = reverse("extracts:next-file", args=[source.public_id]) if source else reverse("extracts:new-source")
        file = SimpleUploadedFile("march.csv", content.encode() if isinstance(content, str) else content)
        assert pages.post(address, {"files": file, "delivery": "whole", **fields}).status_code == 302
        run_jobs()
        return Upload.objects.latest("pk")

    return send


@pytest.fixture
def submit(pages):
    """Post a page's settings form as it stands, with some fields changed, and follow it to the end."""

    def post(route, row, **changes):
        address = reverse(route, args=[row.public_id])
        fields = {field.name: field.value() or "" for field in pages.get(address).context["form"]}
        response = pages.post(address, fields | changes)
        run_jobs()
        return pages.get(response.url, follow=True) if response.status_code == 302 else response

    return post


@pytest.fixture
def imported(upload, submit):
    def accept(content, **changes):
        return submit("extracts:upload", upload(content), **changes).context["extract"]

    return accept
