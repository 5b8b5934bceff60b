from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from reviewapp.audit.models import AuditEntry
from reviewapp.extracts import importing, storage
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.models import Extract, Source, Upload
from reviewapp.jobs.models import Job
from reviewapp.jobs.registry import CHORES
from reviewapp.jobs.services import retry_job
from tests.extracts.samples import APRIL, MARCH, page_of
from tests.scoring.reading.files import ROWS, as_xlsx
from tests.working import run_jobs


def test_the_preview_shows_the_proposal_with_its_reasons_and_imports_nothing(pages, upload):
    page = page_of(pages, upload(MARCH))
    for text in ("3 items are ready", "An identifier", "Looks like a name", "Dates", "[Not Available]", "C50.4"):
        assert text in page
    assert "Unmistakable" not in page
    assert not Source.objects.exists()


def test_accepting_the_proposal_keeps_every_cell_as_written(imported, files):
    extract = imported(MARCH)
    records = ExtractData.of(extract).tables["records"]
    assert list(records["record_id"]) == ["007", "7", "8"]
    assert list(records["grading"]) == ["1", "", "[Not Available]"]
    assert extract.site_counts == {"breast": 1, "prostate": 1, "lung": 1}
    assert [extract.report["files"][0][count] for count in ("read", "kept", "reported")] == [3, 3, 0]
    assert all(extract.prefix in path.as_posix() for path in files())
    assert {"upload.received", "upload.viewed", "extract.imported"} <= {row.action for row in AuditEntry.objects.all()}


def test_a_dropped_column_is_stored_nowhere(imported, files):
    extract = imported(MARCH, use_5="dropped", age_name="age", age_born="born", age_at="seen")
    stored = [str(storage.read_table(path).to_dict()) for path in (extract.tables | extract.indexes["1"]).values()]
    stored += [str(list(model.objects.values())) for model in (Extract, Upload, AuditEntry, Job)]
    assert len(files()) == len(extract.tables) + len(extract.indexes["1"])
    assert not any(value in text for text in stored for value in ("Unmistakable", "1945"))
    assert list(ExtractData.of(extract).tables["records"]["age"]) == ["74", "71", "59"]


def test_settings_that_cannot_work_are_refused_with_the_input_kept(upload, submit):
    response = submit("extracts:upload", upload(MARCH), use_3="dropped", bins=7)
    assert "“icd10” is needed" in response.text
    assert response.context["form"]["bins"].value() == "7"
    assert not Extract.objects.exists()


def test_an_age_from_dates_that_could_be_read_either_way_needs_a_day_order(upload, submit):
    waiting = upload("id,sex,from,to\n1,W,01/02/1950,02/01/2020\n2,M,03/04/1960,03/05/2020\n")
    response = submit("extracts:upload", waiting, age_name="age", age_born="from", age_at="to")
    assert "could have the day or the month first" in response.text
    extract = submit("extracts:upload", waiting, day_order="month-first").context["extract"]
    assert list(ExtractData.of(extract).tables["records"]["age"]) == ["70", "60"]


@pytest.mark.parametrize(
    ("content", "cause", "stays"),
    [
        (b"\n\n", "is empty", False),
        (bytes(range(256)), "binary", False),
        (b"a,b\n1,2\n3\n", "line 3 has 1", True),
        (b'a,b\n1,"2\n', "Line 2", False),
        (b"%PDF-1.7 Unmistakable", "binary", False),
        (b"PK\x03\x04 cut short", "damaged", False),
        (b"surname,street\nUnmistakable,Low\n", "only identifiers or personal details", False),
        (MARCH.encode() + b"\x81", "Name its encoding", True),
    ],
    ids=["empty", "binary", "ragged", "quote", "pdf", "zip", "personal", "cp850"],
)
def test_a_bad_file_names_its_cause_and_stays_only_if_another_reading_can_help(
    pages, upload, files, content, cause, stays
):
    assert cause in page_of(pages, upload(content))
    assert not Source.objects.exists()
    assert [path.parts[-3] for path in files()] == (["uploads"] if stays else [])


def test_a_question_is_asked_once_and_remembered_for_the_next_file(pages, upload, submit):
    waiting = upload(as_xlsx(Notes=[["Read me"]], Data=ROWS))
    assert "Which one is the table?" in page_of(pages, waiting)
    pages.post(reverse("extracts:reread", args=[waiting.public_id]), {"sheet": "Data"})
    run_jobs()
    source = submit("extracts:upload", waiting).context["extract"].source
    assert upload(as_xlsx(Notes=[["Read me"]], Data=ROWS[:3]), source).extract.item_count == 2


def test_the_next_file_imports_in_one_step_with_the_confirmed_settings(imported, upload):
    first = imported(MARCH, use_4="unscored")
    second = upload(APRIL, first.source).extract
    assert (second.source, second.settings) == (first.source, first.settings)


def test_a_changed_shape_waits_and_says_what_changed(pages, imported, upload, submit):
    waiting = upload(APRIL.replace("grading", "grade"), imported(MARCH).source)
    page = page_of(pages, waiting)
    assert "this file lacks: grading" in page
    assert "new in this file: grade" in page
    assert submit("extracts:upload", waiting).context["extract"].settings.version == 2


def test_the_same_file_twice_is_noticed_and_said(pages, imported, upload):
    first = imported(MARCH)
    for source in (first.source, None):
        assert "already imported" in page_of(pages, upload(MARCH, source))
    assert Extract.objects.count() == 1


def test_several_files_make_one_extract(pages, submit):
    both = [SimpleUploadedFile(name, text.encode()) for name, text in (("north.csv", MARCH), ("south.csv", APRIL))]
    pages.post(reverse("extracts:new-source"), {"files": both})
    run_jobs()
    extract = submit("extracts:upload", Upload.objects.get()).context["extract"]
    assert (extract.item_count, [file["name"] for file in extract.report["files"]]) == (6, ["north.csv", "south.csv"])


def test_an_import_that_broke_off_leaves_no_extract_and_can_be_repeated(admin, upload, submit, files, monkeypatch):
    waiting = upload(MARCH)
    with monkeypatch.context() as broken:
        broken.setattr(importing, "settings_version", lambda *arguments: 1 / 0)
        submit("extracts:upload", waiting)
    assert not Source.objects.exists()
    retry_job(actor=admin, job=Upload.objects.get().job)
    run_jobs()
    extract = Extract.objects.get()
    assert len(files()) == len(extract.tables) + len(extract.indexes["1"])


def test_a_discarded_upload_loses_its_file(pages, upload, files, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        pages.post(reverse("extracts:discard", args=[upload(MARCH).public_id]))
    assert files() == []


def do_chores():
    for chore in CHORES:
        chore()


def test_files_that_a_new_database_does_not_know_are_left_alone(imported, files):
    imported(MARCH).delete()
    do_chores()
    assert files() != []


def test_an_abandoned_upload_is_swept_and_nothing_else(imported, upload, files):
    imported(MARCH)
    upload(APRIL)
    before = files()
    do_chores()
    assert files() == before
    Upload.objects.update(touched_at=timezone.now() - timedelta(days=2))
    do_chores()
    assert files() == [path for path in before if "uploads" not in path.parts[-3]]


def test_a_file_s_text_stays_text_on_every_page(pages, upload, submit):
    waiting = upload("id,<b>x</b>\n1,<i>y</i>\n2,z\n", source_name="<u>name</u>")
    texts = [page_of(pages, waiting), submit("extracts:upload", waiting).text, pages.get("/", follow=True).text]
    assert not any(tag in text for text in texts for tag in ("<b>", "<i>", "<u>"))
