"""What is hidden or dropped belongs to the source, whichever extract is saved, deleted or uploaded next."""

from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from reviewapp.audit.models import AuditEntry
from reviewapp.extracts import importing
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.models import Extract, Source, SourceSettings
from reviewapp.extracts.services import accept_upload, change_settings, delete_extract
from reviewapp.jobs.models import Job
from reviewapp.jobs.services import cancel_job, retry_job
from tests.extracts.samples import APRIL, MARCH
from tests.working import run_jobs

MAY = MARCH.replace("8,Other", "10,Other")
GRADING = "use_4"
BORN = "use_5"


def shown(extract):
    """The columns that an expert gets of a record."""
    extract = Extract.objects.get(pk=extract.pk)
    record = extract.kind.show(ExtractData.of(extract), [0])[0]
    return {field["name"] for field in extract.kind.present(record, extract.settings)}


def stored(extract):
    return set(ExtractData.of(extract).tables["records"])


def fields_of(pages, address):
    return {field.name: field.value() or "" for field in pages.get(address).context["form"]}


@pytest.fixture
def march(imported):
    return imported(MARCH)


@pytest.fixture
def april(march, upload):
    return upload(APRIL, march.source).extract


@pytest.fixture
def api(api_of, admin):
    return api_of(admin)


def test_saving_an_older_extract_shows_no_hidden_column(pages, march, april, submit):
    submit("extracts:settings", april, **{GRADING: "identifier"})
    assert "grading" not in shown(march)
    assert pages.get(reverse("extracts:extract", args=[march.public_id])).context["uses_changed"]
    page = submit("extracts:settings", march, bins=7)
    assert not page.context["uses_changed"]
    saved = page.context["extract"]
    assert "grading" not in shown(march) | shown(april) | set(ExtractData.of(saved).variables)


def test_the_next_file_follows_what_was_hidden_and_shown_on_an_older_extract(march, april, submit, upload):
    submit("extracts:settings", march, **{GRADING: "identifier"})
    may = upload(MAY, march.source).extract
    assert "grading" not in shown(april) | shown(may)
    submit("extracts:settings", april, **{GRADING: "variable"})
    june = upload(MAY.replace("10,Other", "11,Other"), march.source).extract
    assert "grading" in shown(april) & set(ExtractData.of(june).variables)


def test_a_column_stays_dropped_with_its_age_when_the_extract_that_dropped_it_is_deleted(admin, march, submit, upload):
    waiting = upload(APRIL, march.source, preview="on")
    age = {"age_name": "age", "age_born": "born", "age_at": "seen"}
    delete_extract(
        actor=admin, extract=submit("extracts:upload", waiting, **{BORN: "dropped"}, **age).context["extract"]
    )
    assert "born" not in shown(march)
    assert "source drops the column “born”" in submit("extracts:settings", march, **{BORN: "unscored"}).text
    assert stored(upload(APRIL, march.source).extract) & {"born", "age"} == {"age"}
    submit("extracts:settings", march, bins=7)
    assert Source.objects.get().column_uses["born"] == "dropped"


def test_a_preview_can_bring_a_dropped_column_back_and_an_older_extract_does_not_drop_it_again(march, submit, upload):
    april = submit("extracts:upload", upload(APRIL, march.source, preview="on"), use_1="unscored").context["extract"]
    submit("extracts:settings", march, bins=7)
    assert "surname" in shown(april) & shown(upload(MAY, march.source).extract)


def test_columns_that_were_absent_from_one_file_come_back_hidden_and_dropped(imported, submit, upload):
    source = imported(MARCH, **{GRADING: "identifier", BORN: "dropped"}).source
    narrow = "\n".join(",".join(cells[:4] + cells[6:]) for cells in (line.split(",") for line in APRIL.splitlines()))
    submit("extracts:upload", upload(narrow, source))
    may = submit("extracts:upload", upload(MAY, source)).context["extract"]
    assert stored(may) & {"grading", "born"} == {"grading"}
    assert "grading" not in shown(may)


@pytest.mark.parametrize("way", ["page", "older tab", "api", "api with older settings"])
def test_a_preview_from_before_the_change_brings_nothing_back(pages, api, march, submit, upload, way):
    waiting = upload(MAY, march.source, preview="on")
    page = reverse("extracts:upload", args=[waiting.public_id])
    tab = fields_of(pages, page)
    settings = api.get(reverse("extracts:api-upload", args=[waiting.public_id])).json()["preview"]["settings"]
    submit("extracts:upload", upload(APRIL, march.source, preview="on"), **{GRADING: "identifier", BORN: "dropped"})
    if way == "page":
        submit("extracts:upload", waiting)
    elif way == "older tab":
        refused = pages.post(page, tab)
        assert "changed after you opened the page: Use of grading, Use of born" in refused.text
        pages.post(page, {field.name: field.value() or "" for field in refused.context["form"]})
    else:
        body = {} if way == "api" else {"settings": settings}
        api.post(reverse("extracts:api-upload-accept", args=[waiting.public_id]), body)
    run_jobs()
    assert "uploaded later is already imported" in pages.get(page).text
    submit("extracts:upload", waiting)
    may = Extract.objects.get(public_id=waiting.public_id)
    assert "born" not in stored(may)
    assert "grading" not in shown(may)


def test_a_column_that_is_dropped_during_an_import_is_not_stored(admin, march, upload, files, monkeypatch):
    waiting, write_index = upload(APRIL, march.source, preview="on"), importing.write_index

    def drop_meanwhile(*arguments):
        Source.objects.update(column_uses=Source.objects.get().column_uses | {"born": "dropped"})
        return write_index(*arguments)

    monkeypatch.setattr(importing, "write_index", drop_meanwhile)
    accept_upload(actor=admin, upload=waiting)
    run_jobs()
    april = Extract.objects.get(public_id=waiting.public_id)
    assert "born" not in stored(april)
    assert sum(april.prefix in path.as_posix() for path in files()) == len(april.tables) + len(april.indexes["2"])


def test_the_api_keeps_a_column_hidden_unless_the_caller_has_seen_it_so(api, march, april, submit):
    read, write = (reverse(f"extracts:api-{name}", args=[march.public_id]) for name in ("extract", "settings"))
    before = api.get(read).json()["settings"]
    submit("extracts:settings", april, **{GRADING: "identifier"})
    assert api.put(write, {"settings": before, "seen": before}).status_code == 409
    assert api.put(write, {"settings": before}).status_code == 202
    run_jobs()
    assert "grading" not in shown(march) | shown(april)
    api.put(write, {"settings": before, "seen": api.get(read).json()["settings"]})
    run_jobs()
    assert "grading" in shown(march)


def test_saving_from_an_older_tab_is_a_conflict_that_loses_neither_change(pages, march, submit):
    address = reverse("extracts:settings", args=[march.public_id])
    tab = fields_of(pages, address)
    submit("extracts:settings", march, **{GRADING: "identifier"})
    refused = pages.post(address, tab | {"bins": 7})
    assert "changed after you opened the page: Use of grading." in refused.text
    assert [refused.context["form"][name].value() for name in (GRADING, "bins")] == ["identifier", "7"]
    assert not Job.objects.filter(state="queued").exists()


def test_cancelled_settings_have_no_effect_until_they_are_tried_again(admin, march, upload):
    values = march.settings.values
    hidden = [c | {"use": "unscored", "why": "identifier"} if c["name"] == "grading" else c for c in values["columns"]]
    change_settings(actor=admin, extract=march, values=values | {"columns": hidden})
    cancel_job(actor=admin, job=march.job)
    run_jobs()
    assert "grading" in shown(march) & shown(upload(APRIL, march.source).extract)
    assert SourceSettings.objects.count() == 1
    assert not AuditEntry.objects.filter(action="extract.settings_changed").exists()
    retry_job(actor=admin, job=march.job)
    run_jobs()
    assert "grading" not in shown(march)


@pytest.mark.database
def test_the_upgrade_takes_the_strictest_use_that_no_admin_replaced(admin, imported, submit, upload):
    march = imported(MARCH, use_6="identifier")
    submit("extracts:settings", march, use_6="unscored")
    waiting = upload(APRIL, march.source, preview="on")
    april = submit("extracts:upload", waiting, **{GRADING: "identifier", BORN: "dropped"}).context["extract"]
    delete_extract(actor=admin, extract=april)
    expected = Source.objects.get().column_uses
    Source.objects.update(column_uses={})
    job = Job.objects.create(name="extracts.apply_settings", state="cancelled", queue="short", role="admin")
    Job.objects.filter(pk=job.pk).update(arguments={"extract_id": march.pk, "settings_id": march.settings_id})
    Extract.objects.update(job=job)
    migration = import_module("reviewapp.extracts.migrations.0003_gather_column_uses")
    migration.gather_column_uses(apps, None)
    migration.move_requested_settings(apps, None)
    assert Source.objects.get().column_uses == expected
    assert [expected[name] for name in ("seen", "grading", "born")] == ["unscored", "hidden", "dropped"]
    retry_job(actor=admin, job=job)
    run_jobs()
    assert shown(march) == {"sex", "icd10", "seen"}
