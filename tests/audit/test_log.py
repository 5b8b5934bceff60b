import csv
import os
import subprocess
import sys
from base64 import b64encode
from datetime import UTC, datetime
from io import StringIO
from uuid import UUID, uuid4

import pytest
from django.apps import apps
from django.urls import reverse

from reviewapp.audit import export
from reviewapp.audit.models import AuditEntry
from reviewapp.audit.services import ACTIONS, EXPORT_ENDINGS, codes_that_show_scores
from reviewapp.audit.subjects import SUBJECT_TYPES
from reviewapp.extracts.models import BlindingLock, Extract, Source, SourceSettings
from reviewapp.web.models import PublicModel

pytestmark = pytest.mark.database

NOON = datetime(2024, 3, 10, 12, tzinfo=UTC)


def entry(action, **fields):
    return AuditEntry.objects.create(action=action, **{"at": NOON} | fields)


def exported(response):
    return list(csv.DictReader(StringIO(b"".join(response.streaming_content).decode("utf-8-sig"))))


@pytest.fixture(params=["page", "api", "page's export", "api's export"])
def search(request, admin, pages_of):
    """The actions that the admin finds, by each way of reading the log."""
    client = pages_of(admin)

    def find(**query):
        if request.param == "page":
            return [row.action for row in client.get(reverse("audit:log"), query).context["entries"]]
        if request.param == "api":
            return [row["action"] for row in client.get(reverse("audit:api-log"), query).json()["results"]]
        route = "audit:download" if request.param == "page's export" else "audit:api-download"
        return [
            row["action"] for row in exported(client.get(reverse(route), query)) if row["action"] != "audit.exported"
        ]

    return find


def test_the_log_is_searched_by_person_action_day_and_id(search, expert):
    subject, source = uuid4(), uuid4()
    entry("site.added", actor_id=expert.public_id, subject_id=subject)
    entry("site.changed", source_id=source, at=NOON.replace(day=11, hour=23, minute=59))
    entry("token.made", at=NOON.replace(day=12, hour=0))
    assert search() == ["token.made", "site.changed", "site.added"]
    assert search(actor=expert.public_id) == ["site.added"]
    assert search(action="token.made") == ["token.made"]
    assert search(since="2024-03-11", until="2024-03-11") == ["site.changed"]
    assert (search(about=source), search(about=subject)) == (["site.changed"], ["site.added"])


def test_the_log_is_searched_by_name_and_by_the_short_id_that_the_page_shows(search):
    subject = UUID("a60a64bf-0000-4000-8000-000000000000")
    entry("site.added", subject_id=subject, subject_name="March 2024.csv", source_name="North")
    entry("site.changed", subject_id=UUID("a60a64c0" + "0" * 24), subject_name="20240301.csv")
    assert search(about="a60a64bf") == search(about="march") == search(about="north") == ["site.added"]
    assert search(about="20240301") == ["site.changed"]
    assert search(about="%") == []


def test_one_search_finds_all_exports(search):
    exports = ["backup.made", "findings.exported", "quality.exported", "ranking.downloaded", "results.exported"]
    for action in [*exports, "ranking.viewed", "upload.received"]:
        entry(action)
    assert sorted(search(action="exports")) == exports


def test_an_action_that_says_it_downloads_counts_as_an_export():
    downloads = [code for code, action in ACTIONS.items() if str(action.label).startswith(("Downloaded", "Exported"))]
    assert len(downloads) > 5
    assert all(code.endswith(EXPORT_ENDINGS) for code in downloads)


def test_every_model_with_a_public_id_can_be_named():
    models = {model._meta.model_name for model in apps.get_models() if issubclass(model, PublicModel)}
    assert models - {"review"} == set(SUBJECT_TYPES)


def test_a_reviewer_finds_no_hint_at_the_scores_of_their_studys_source(search, admin):
    source = Source.objects.create(name="Registry", kind_name="records")
    settings = SourceSettings.objects.create(source=source, version=1, values={}, sites={})
    extract = Extract.objects.create(
        source=source, settings=settings, tables={}, indexes={}, item_count=0, site_counts={}, attributes=[]
    )
    entry("hint", source_id=source.public_id, hints_at_scores=True)
    entry("no hint", source_id=source.public_id)
    entry("elsewhere", source_id=uuid4(), hints_at_scores=True)
    lock = BlindingLock.objects.create(source=source, extract=extract, user=admin, study_id=uuid4())
    assert search() == ["elsewhere", "no hint"]
    assert search(about=source.public_id) == ["no hint"]
    lock.delete()
    assert search() == ["elsewhere", "no hint", "hint"]


def test_paging_and_exporting_give_each_of_many_simultaneous_entries_once(admin, pages_of, monkeypatch):
    names = [str(number) for number in range(250)]
    AuditEntry.objects.bulk_create(AuditEntry(at=NOON, action="site.added", actor_name=name) for name in names)
    client, paged, address = pages_of(admin), [], reverse("audit:api-log")
    while address:
        page = client.get(address).json()
        paged, address = paged + page["results"], page["next"]
    monkeypatch.setattr(export, "ROWS_AT_ONCE", 100)
    rows = exported(client.get(reverse("audit:download"), {"action": "site.added"}))
    assert [row["actor_name"] for row in paged] == [row["actor_name"] for row in rows] == names[::-1]


def test_the_export_is_audited_and_runs_no_formula(admin, pages_of):
    entry("site.added", source_name="=1+1")
    itself, earlier = exported(pages_of(admin).get(reverse("audit:download")))
    assert (itself["action"], itself["actor_name"], earlier["source_name"]) == ("audit.exported", "admin", "'=1+1")


def test_a_page_counts_nothing_and_asks_the_log_once(admin, pages_of, django_assert_max_num_queries):
    AuditEntry.objects.bulk_create(AuditEntry(action="site.added") for _ in range(150))
    client = pages_of(admin)
    with django_assert_max_num_queries(8) as captured:
        client.get(reverse("audit:log"))
    [query] = [query["sql"] for query in captured if "audit_auditentry" in query["sql"]]
    assert "LIMIT 101" in query


@pytest.mark.parametrize(
    "query",
    [{"since": "0001-01-01"}, {"until": "9999-12-31"}, {"about": "\x00"}, {"cursor": b64encode(b"p=x").decode()}],
)
def test_a_wrong_search_is_refused(admin, pages_of, query):
    client = pages_of(admin)
    assert client.get(reverse("audit:api-log"), query).status_code in (400, 404)
    page = client.get(reverse("audit:log"), query)
    assert page.status_code == 404 or page.context["form"].errors


def test_a_process_without_pages_knows_every_action_that_shows_scores():
    code = "import django; django.setup(); import reviewapp.audit.services as s; print(*s.codes_that_show_scores())"
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "tests.settings"}
    known = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True).split()
    assert {"item.viewed_with_reason", "ranking.viewed", *codes_that_show_scores()} == set(known)
