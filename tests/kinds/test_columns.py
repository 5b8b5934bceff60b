import pandas as pd
import pytest
from django.urls import reverse

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.models import Extract
from scoring import score_files
from tests.working import run_jobs

UNTOLD = pd.DataFrame({"a": "7", "b": "8", "d": range(20), "surname": "Private"}, dtype=str)


@pytest.fixture
def path(tmp_path):
    UNTOLD.to_csv(tmp_path / "values.csv", index=False)
    return tmp_path / "values.csv"


def test_an_admin_chooses_columns_beside_their_first_values_and_no_others_are_kept(admin, api_of, pages_of, path):
    with path.open("rb") as file:
        upload = api_of(admin).post("/api/uploads/", {"file": file, "kind": "observations"}, format="multipart").json()
    run_jobs()
    pages, preview = pages_of(admin), reverse("extracts:upload", args=[upload["id"]])
    assert "<td>Private</td>" in pages.get(preview).text

    pages.post(preview, {"code": "b", "value": "d"})
    run_jobs()

    extract = Extract.objects.get()
    assert extract.settings.values["columns"] == {"code": "b", "value": "d"}
    assert "Private" not in str([extract.profile, *map(pd.DataFrame.to_csv, ExtractData.of(extract).tables.values())])
    assert "code" not in pages.get(reverse("extracts:settings", args=[extract.public_id])).context["form"].fields


def test_the_command_takes_columns_as_settings(path):
    result = score_files(path, kind="observations", parameters={"code": "a", "value": "d"})

    assert (set(result["code"]), set(result["value"])) == ({"7"}, set(UNTOLD["d"]))
