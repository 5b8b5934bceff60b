"""Records whose id is missing or repeated."""

import io

import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from reviewapp.findings.index import Index
from tests.findings.registry import records
from tests.pipeline import make_extract
from tests.standing.narrowing import assert_narrowing_loses_nothing

pytestmark = pytest.mark.database

TABLE = records().replace({"record_id": {"007": "", "-7": "", "A3": "P0", "A4": "P0", "B1": ""}})


@pytest.fixture
def extract(admin):
    return make_extract(admin, TABLE)


def test_the_list_tells_them_apart_by_row_and_takes_a_status_for_each(judged, api, url, listed):
    table = pd.read_csv(io.BytesIO(api.get(url("findings:api-corrections")).getvalue()), dtype=str)
    assert table["row"].tolist() == ["1", "2", "3", "4", "5"]
    table["status"] = ["", "sent", "corrected", "unresolvable", "sent"]
    back = SimpleUploadedFile("back.csv", table.to_csv(index=False).encode())
    api.post(url("findings:api-status-file"), {"file": back}, format="multipart")
    assert [each["status"] for each in listed("findings:api-list")] == ["open", *table["status"][1:]]


def test_a_finding_that_is_gone_is_not_taken_for_its_namesake(admin, judged, listed):
    table = TABLE.drop([0, 1, 2, 3])
    table.loc[5, "sex"] = "M"
    following = make_extract(admin, table, source=judged.source)
    assert [each["fate"] for each in listed("findings:api-changes", of=following)] == ["gone"] * 4 + ["remains"]
    assert_narrowing_loses_nothing(Index(following))
