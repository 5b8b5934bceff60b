"""Files that make one table together, and labelled files, through the page, the API and the command."""

import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from reviewapp.cli import main
from reviewapp.extracts.models import Extract, Upload
from reviewapp.kinds.records.presenting import present_record
from tests.scoring.reading.files import as_csv, as_statistics_file, as_zip
from tests.scoring.reading.registry_files import obds_file
from tests.scoring.reading.test_joining import PATIENTS, TUMOURS
from tests.scoring.reading.test_merging import BIOPSY, RESECTION
from tests.working import run_jobs

JOINED = {"patients.csv": as_csv(PATIENTS), "tumours.csv": as_csv(TUMOURS)}
REPORTS = {"biopsy.xml": obds_file(BIOPSY), "resection.xml": obds_file(RESECTION)}
CZECH = as_csv([["id", "kraj"], ["1", "Plzeňský"], ["2", "Středočeský"]], encoding="cp1250")


def uploaded(files):
    return [SimpleUploadedFile(name, content) for name, content in files.items()]


@pytest.mark.parametrize(
    ("files", "count", "said"),
    [
        (JOINED, 4, "Rows of patients.csv without a tumour: 2 (line 4, 5)."),
        ({"all.zip": as_zip(JOINED)}, 4, "Tumours without a row in patients.csv: 1 (line 5)."),
        (REPORTS, 1, "Files whose reports are merged: 2."),
        ({"all.zip": as_zip(REPORTS)}, 1, "Files whose reports are merged: 2."),
        ({"czech.csv": CZECH}, 2, ""),
    ],
    ids=["joined", "joined in a zip", "merged", "merged in a zip", "Windows-1250"],
)
def test_the_page_the_api_and_the_command_agree(pages, api_of, admin, tmp_path, capsys, files, count, said):
    pages.post(reverse("extracts:new-source"), {"files": uploaded(files)})
    run_jobs()
    assert said in pages.get(reverse("extracts:upload", args=[Upload.objects.get().public_id])).text

    api = api_of(admin)
    sent = api.post("/api/uploads/", {"file": uploaded(files), "preview": False}, format="multipart").json()
    run_jobs()
    extract = api.get(f"/api/extracts/{sent['id']}/").json()
    assert extract["item_count"] == count
    assert said in " ".join(extract["files"][0]["notes"])

    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    paths = [str(tmp_path / name) for name in files]
    assert main(["score", *paths, "--method", "fpof", "--out", str(tmp_path / "out.csv")]) == 0
    assert len(pd.read_csv(tmp_path / "out.csv")) == count
    assert said in "".join(capsys.readouterr())


def test_an_expert_sees_a_file_s_labels_and_those_of_a_dropped_column_are_stored_nowhere(imported):
    frame = pd.DataFrame({"id": ["a", "b", "c"], "route": [1, 2, 1], "surname": [1, 2, 3]})
    labels = {"route": {1: "Screening", 2: "Symptoms"}, "surname": {1: "SECRET"}}
    imported(as_statistics_file(frame, "dta", variable_value_labels=labels))
    settings = Extract.objects.get().settings
    [shown] = present_record([{"name": "route", "value": "2"}], settings)
    assert (shown["value"], shown["label"]) == ("2", "Symptoms")
    assert "SECRET" not in str(settings.values)
