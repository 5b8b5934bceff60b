import subprocess
import sys

import pytest
from django.conf import settings
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from reviewapp.accounts.apps import create_default_sites
from reviewapp.accounts.models import Site
from reviewapp.audit.models import AuditEntry
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.models import Extract, Source
from reviewapp.extracts.services import change_settings, delete_extract
from reviewapp.rankings.services import start_ranking
from reviewapp.review.models import Verdict
from scoring.messages import InputError
from tests.extracts.samples import APRIL, MARCH
from tests.pipeline import judge, make_extract, make_ranking, make_study, simulated

pytestmark = pytest.mark.database


def test_changed_settings_are_a_new_version_and_a_ranking_keeps_its_own(analyst, imported, submit):
    extract = imported(MARCH)
    ranking = make_ranking(analyst, extract)
    changed = submit("extracts:settings", extract, use_4="unscored", site_column="").context["extract"]
    assert (changed.settings.version, changed.site_counts) == (2, {"other": 3})
    assert "grading" not in ExtractData.of(changed).variables
    ranking.refresh_from_db()
    assert ranking.settings.version == 1


def test_saving_unchanged_settings_makes_no_version(imported, submit):
    assert submit("extracts:settings", imported(MARCH)).context["extract"].settings.version == 1


def test_a_dropped_column_cannot_be_brought_back(admin, imported):
    extract = imported(MARCH)
    columns = [
        column | {"use": "unscored"} if column["use"] == "dropped" else column
        for column in extract.settings.values["columns"]
    ]
    with pytest.raises(InputError, match="values never change"):
        change_settings(actor=admin, extract=extract, values=extract.settings.values | {"columns": columns})


def test_a_new_site_is_pointed_out_and_takes_its_items_once_the_settings_are_saved(pages, imported, submit):
    extract = imported(MARCH)
    Site.objects.create(slug="upper-lobe", name="Upper lobe", codes=["C34.1"])
    assert "sites have changed" in pages.get(reverse("extracts:extract", args=[extract.public_id])).text
    assert submit("extracts:settings", extract).context["extract"].site_counts["upper-lobe"] == 1


def test_the_start_page_takes_as_many_queries_for_many_sources_as_for_one(pages, imported, django_assert_num_queries):
    imported(MARCH)
    with CaptureQueriesContext(connection) as few:
        pages.get(reverse("extracts:sources"))
    count = len(few)
    imported(APRIL)
    with django_assert_num_queries(count):
        assert pages.get(reverse("extracts:sources")).text.count("march.csv") == 2


def test_deleting_one_extract_leaves_the_source_s_others(pages, imported, upload):
    first = imported(MARCH)
    second = upload(APRIL, first.source).extract
    address = reverse("extracts:delete", args=[first.public_id])
    pages.post(address)
    assert Extract.objects.count() == 2
    pages.post(address, {"understood": "on"})
    assert list(Extract.objects.all()) == [second]


@pytest.mark.django_db(transaction=True)
def test_a_deleted_extract_s_files_values_and_jobs_are_gone(make_user, files):
    create_default_sites()
    person = make_user("person", "admin", "analyst")
    expert = make_user("expert", "expert", sites=["breast", "colorectal", "prostate"])
    extract = make_extract(person, simulated()[0].assign(hospital=["Unmistakable", "Other"] * 150))
    judge(expert, make_study(person, extract), "implausible", note="Unmistakable", count=3)
    waiting = start_ranking(actor=person, extract=extract, detector="fpof", seed=9).job
    delete_extract(actor=person, extract=extract)
    waiting.refresh_from_db()
    assert (files(), Source.objects.count(), Verdict.objects.count(), waiting.state) == ([], 0, 0, "cancelled")
    assert AuditEntry.objects.filter(action="extract.deleted").exists()
    # Closing a database's file in this process would drop SQLite's locks on it, and let a later test corrupt it.
    read = "import pathlib, sys; sys.stdout.buffer.writelines(pathlib.Path(name).read_bytes() for name in sys.argv[1:])"
    stored = subprocess.check_output([sys.executable, "-c", read, *settings.DATA_DIR.glob("test.sqlite3*")])
    assert b"Unmistakable" not in stored
