from functools import partial

import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract, Source, Upload
from reviewapp.extracts.services import import_file
from reviewapp.jobs.running import run_job
from tests.extracts.samples import page_of
from tests.kinds.samples import sample_tables, write_sample
from tests.together import at_once
from tests.working import run_jobs

HEADER = "record_id,sex,icd10,grading,size,born\n"
JANUARY = HEADER + "".join(f"{n:03},W,C50.4,{n % 3 + 1},{n}.5,{n + 12}.03.1945\n" for n in range(1, 9))
FEBRUARY = HEADER + "002,W,C50.4,1,2.5,14.03.1945\n009,W,C50.1,2,3.5,29.01.1950\n"
CHANGED_COLUMNS = {"records": "grade", "observations": "value", "visits": "code", "care-events": "age", "reports": "er"}
NAMES = {"records": "record_id", "observations": "observation_id", "visits": "visit", "reports": "report_id"}


@pytest.fixture
def source(imported):
    return imported(JANUARY).source


@pytest.fixture
def api(api_of, admin):
    return api_of(admin)


@pytest.fixture
def post(api):
    """Send a source's next file through the API, and return the upload's address."""

    def send(source, *contents, **fields):
        files = [SimpleUploadedFile(f"{number}.csv", text.encode()) for number, text in enumerate(contents)]
        response = api.post("/api/uploads/", {"file": files, "source_id": source.public_id, **fields}, "multipart")
        assert response.status_code == 202, response.text
        return f"/api/uploads/{response.json()['id']}/"

    return send


@pytest.fixture
def deliver(api, post):
    def send(*given, **fields):
        address = post(*given, **fields)
        run_jobs()
        return api.get(address).json()

    return send


def values_of(source):
    data = ExtractData.of(source.newest_extract())
    return data.tables["records"].astype(str).set_index("record_id")


def items_of(extract):
    return sorted(StoredIndex(extract).fingerprints.tolist())


@pytest.mark.parametrize("kind", CHANGED_COLUMNS)
def test_additions_give_the_items_of_the_whole_file(kind, admin, tmp_path, deliver, api):
    name, column = NAMES.get(kind, "patient_id"), CHANGED_COLUMNS[kind]
    now = sample_tables(kind)
    ids = now[0][name].unique()
    before = [table[~table[name].isin(ids[-3:])].copy() for table in now]
    before[0].loc[0, column] = next(value for value in now[0][column][::-1] if value not in ("", now[0][column][0]))
    sent = [table[table[name].isin([*ids[:2], *ids[-3:]])].to_csv(index=False) for table in now]
    first = import_file(actor=admin, path=write_sample(kind, tmp_path, before), name="Monthly", kind=kind)

    as_whole = deliver(first.source, *sent)
    assert as_whole["state"] == "preview"
    assert "would drop most of its records" in str(as_whole["preview"]["changes"])
    added = deliver(first.source, *sent, delivery="additions")
    assert added["state"] == "imported", added
    extract = api.get(f"/api/extracts/{added['id']}/").json()
    assert extract["record_changes"] == {"added": 3, "changed": 1, "unchanged": 1, "gone": 0}
    merged = first.source.newest_extract()
    whole = import_file(actor=admin, path=write_sample(kind, tmp_path), name="", source=first.source, delivery="whole")
    assert items_of(merged) == items_of(whole) != items_of(first)
    assert whole.changes == {"added": 0, "changed": 0, "unchanged": len(ids), "gone": 0}


@pytest.mark.parametrize(("second", "proposed"), [(FEBRUARY, "additions"), (JANUARY + "009,M,C61,1,1.5,\n", "whole")])
def test_the_page_proposes_the_delivery_once_and_remembers_it(second, proposed, upload, imported, submit, pages):
    source = submit("extracts:upload", upload(JANUARY, delivery="")).context["extract"].source
    asked = upload(second, source, delivery="")
    preview = pages.get(reverse("extracts:upload", args=[asked.public_id]))
    assert preview.context["delivery_form"]["delivery"].value() == proposed
    assert "1 added" in submit("extracts:upload", asked, delivery=proposed).text
    assert Source.objects.get().delivery == proposed
    third = upload(second + "010,W,C50.4,1,1.5,13.01.1950\n", source, delivery="")
    assert (third.extract.delivery, third.extract.item_count) == (proposed, 10)


def test_a_file_that_would_drop_most_records_waits_and_can_be_taken_as_additions(source, upload, submit, pages):
    waiting = upload(FEBRUARY, source)
    assert "would drop most of its records: 7 of 8" in page_of(pages, waiting)
    submit("extracts:upload", waiting, delivery="additions")
    assert list(values_of(source).index) == [f"{n:03}" for n in range(1, 10)]


def test_additions_that_are_accepted_as_the_whole_source_get_its_warning_first(source, deliver, api):
    address = f"/api/uploads/{deliver(source, FEBRUARY, delivery='additions', preview=True)['id']}/"
    for state in ("preview", "imported"):
        api.post(f"{address}accept/", {"delivery": "whole"})
        run_jobs()
        assert api.get(address).json()["state"] == state
    assert source.newest_extract().changes == {"added": 1, "changed": 1, "unchanged": 0, "gone": 7}


def test_the_usual_delivery_is_changed_for_the_source_and_not_by_one_file(source, deliver, api, pages):
    assert deliver(source, FEBRUARY, delivery="additions")["state"] == "imported"
    assert deliver(source, JANUARY + "010,M,C61,1,1.5,\n", delivery="whole")["state"] == "imported"
    assert api.get("/api/sources/").json()["results"][0]["delivery"] == "additions"
    assert api.put(f"/api/sources/{source.public_id}/delivery/", {"delivery": "whole"}).json() == {"delivery": "whole"}
    pages.post(reverse("extracts:usual-delivery", args=[source.public_id]), {"delivery": "additions"})
    assert Source.objects.get().delivery == "additions"


def test_a_source_without_ids_takes_no_additions(imported, api):
    source = imported("sex,icd10\n" + "W,C50.4\nM,C61\n" * 3).source
    given = {"file": SimpleUploadedFile("a.csv", b"sex,icd10\nW,C50.1\n"), "source_id": source.public_id}
    response = api.post("/api/uploads/", given | {"delivery": "additions"}, "multipart")
    assert (response.status_code, "Choose an id column" in response.text) == (400, True)


def test_additions_that_went_through_a_spreadsheet_change_only_what_changed(source, admin, tmp_path):
    path = tmp_path / "february.csv"
    path.write_text(HEADER.replace(",", ";") + "1;W;C50.4;2;1,5;1945-03-13\n2;W;C50.4;1;2,5;1945-03-14\n9;M;C61;1;;\n")
    extract = import_file(actor=admin, path=path, name="", source=source, delivery="additions")
    assert extract.changes == {"added": 1, "changed": 1, "unchanged": 1, "gone": 0}
    assert list(values_of(source).index) == [f"{n:03}" for n in range(1, 10)]


def test_known_records_keep_a_column_that_additions_lack_and_are_empty_in_a_new_one(source, admin, tmp_path):
    path = tmp_path / "february.csv"
    path.write_text("record_id,sex,icd10,size,born,side\n002,W,C50.2,2.5,14.03.1945,L\n009,W,C50.1,3.5,29.01.1950,R\n")
    import_file(actor=admin, path=path, name="", source=source, delivery="additions")
    values = values_of(source).loc[["001", "002", "009"], ["icd10", "grading", "side"]]
    assert values.to_numpy().tolist() == [["C50.4", "2", ""], ["C50.2", "3", "L"], ["C50.1", "", "R"]]


@pytest.mark.database
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("other", "states", "records"),
    [(FEBRUARY, ["imported", "preview"], 9), (HEADER + "010,W,C50.4,1,1.5,13.01.1950\n", ["imported"] * 2, 10)],
    ids=["the same file", "another file"],
)
def test_of_two_additions_at_once_none_is_lost_or_doubled(other, states, records, source, post):
    for content in (FEBRUARY, other):
        post(source, content, delivery="additions")
    uploads = Upload.objects.filter(extract=None)
    ids, jobs = zip(*uploads.values_list("pk", "job"), strict=True)
    at_once(*(partial(run_job, job) for job in jobs))
    assert sorted(upload.state for upload in Upload.objects.filter(pk__in=ids)) == states
    assert (Extract.objects.count(), len(values_of(source))) == (1 + states.count("imported"), records)


def test_a_waiting_preview_is_merged_into_the_extract_that_came_meanwhile(source, deliver, api):
    waiting = deliver(source, FEBRUARY, delivery="additions", preview=True)
    deliver(source, HEADER + "010,W,C50.4,1,1.5,13.01.1950\n", delivery="additions")
    api.post(f"/api/uploads/{waiting['id']}/accept/")
    run_jobs()
    assert pd.Index(["009", "010"]).isin(values_of(source).index).all()
