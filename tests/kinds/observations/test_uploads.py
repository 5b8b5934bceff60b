import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from reviewapp.extracts.models import Extract, Upload
from scoring.messages import InputError
from tests.pipeline import make_extract
from tests.scoring.omop.test_omop import export
from tests.working import run_jobs

pytestmark = pytest.mark.django_db


def uploaded(api, name, content):
    given = {"name": "Laboratory", "kind": "observations", "file": SimpleUploadedFile(name, content)}
    assert api.post("/api/uploads/", given, format="multipart").status_code == 202
    run_jobs()
    return Upload.objects.latest("pk")


def import_as_shown(pages, upload, **changes):
    url = reverse("extracts:upload", args=[upload.public_id])
    form = pages.get(url).context["form"]
    pages.post(url, {field.name: field.value() for field in form if field.value()} | changes)
    run_jobs()


def test_a_zip_of_omops_tables_is_imported(admin, api_of, pages_of, tmp_path):
    [archive] = export(tmp_path, "zip")

    upload = uploaded(api_of(admin), "cdm.zip", archive.read_bytes())
    assert "Tables of OMOP that are used" in pages_of(admin).get(f"/uploads/{upload.public_id}/", follow=True).text
    import_as_shown(pages_of(admin), upload)

    assert Extract.objects.get().item_count == 5


def test_a_table_without_numbers_waits_until_another_column_is_chosen(admin, api_of, pages_of):
    table = pd.DataFrame({"code": "K", "value": ["final"] * 30, "measured": range(30)})
    upload = uploaded(api_of(admin), "labs.csv", table.to_csv(index=False).encode())

    import_as_shown(pages_of(admin), upload)
    page = pages_of(admin).get(reverse("extracts:upload", args=[upload.public_id])).text
    assert "no numeric results" in page
    assert "ready to import" not in page
    assert "no numeric results" in api_of(admin).get(f"/api/uploads/{upload.public_id}/").json()["preview"]["obstacle"]
    assert not Extract.objects.exists()

    import_as_shown(pages_of(admin), upload, value="measured")
    assert Extract.objects.get().item_count == 30


def test_a_script_that_imports_a_table_without_numbers_stops_with_the_cause(admin):
    with pytest.raises(InputError, match="no numeric results"):
        make_extract(admin, pd.DataFrame({"code": ["K"], "value": ["final"]}), kind="observations")


def wide_table(days, **more):
    rows = range(len(days))
    return pd.DataFrame({"patient": rows, "date": days, "SBP": [110 + row for row in rows], "Locker": rows, **more})


def test_an_admin_unticks_a_column_of_a_wide_table_and_the_next_file_is_read_alike(admin, api_of, pages_of):
    upload = uploaded(api_of(admin), "vitals.csv", wide_table(["2024-01-01"] * 30).to_csv(index=False).encode())
    import_as_shown(pages_of(admin), upload, measures=["SBP"])
    first = Extract.objects.get()

    second = make_extract(admin, wide_table(["2024-02-01"] * 5, Pulse=70), source=first.source, delivery="additions")

    assert first.item_count == 30
    assert second.settings.values["wide"] == {"SBP": True, "Locker": False, "Pulse": True}
    assert second.item_count == 40
    page = pages_of(admin).get(reverse("extracts:settings", args=[second.public_id])).text
    assert "SBP, Pulse" in page
