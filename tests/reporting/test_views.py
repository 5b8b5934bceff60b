"""The SQL views give what the pages give."""

import io
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from uuid import uuid4

import pandas as pd
import pytest
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.urls import reverse

from reviewapp.dashboard.study.verdicts import drawn_items, given_verdicts
from reviewapp.extracts.services import delete_extract
from reviewapp.reporting import copying
from reviewapp.reporting.copying import copy_findings
from reviewapp.reporting.installing import attach_views, detach_views
from reviewapp.reporting.queries import view_queries
from reviewapp.review.desk.verdicts import give_verdict, withdraw_verdict
from reviewapp.review.models import Offer
from reviewapp.review.studies.services import close_study
from scoring.oncology.sites import USUAL_SITES
from tests.findings.registry import hide_column, records, review_all_but_h3
from tests.pipeline import judge, make_extract, make_ranking, make_study, make_worklist

pytestmark = pytest.mark.database

VIEWS = list(view_queries("sqlite"))
MANUAL = (Path(__file__).parents[2] / "docs/sql.md").read_text()
ALL_SITES = list(USUAL_SITES)


def select(query):
    with connection.cursor() as cursor:
        cursor.execute(query)
        return [list(row) for row in cursor.fetchall()]


def execute(statements):
    with connection.cursor() as cursor:
        cursor.execute(statements)


def sources_in_views():
    return [{name for (name,) in select(f"SELECT source_name FROM {view}")} for view in VIEWS]


@pytest.fixture
def extract(admin):
    return make_extract(admin, records())


@pytest.fixture
def judged(extract, analyst, expert):
    make_ranking(analyst, extract, "rules")
    review_all_but_h3(analyst, expert, extract)
    copy_findings()
    return extract


def test_the_rankings_are_those_of_the_download(api_of, analyst, extract):
    for ranking in [make_ranking(analyst, extract, detector) for detector in ("fpof", "combined")]:
        response = api_of(analyst).get(reverse("rankings:api-download", args=[ranking.public_id]))
        table = pd.read_csv(io.BytesIO(response.getvalue()), keep_default_na=False)
        table["id"] = table["id"].str.removeprefix("'")
        own = f"FROM reporting_rankings WHERE ranking_id = '{ranking.public_id}'"
        assert select(f"SELECT source_id, rank, score, fields, reason, site {own} ORDER BY rank") == (
            table.to_numpy().tolist()
        )
        assert select(f"SELECT source_id {own} ORDER BY position") == records()[["record_id"]].to_numpy().tolist()


def test_a_ranking_that_saw_a_column_hidden_since_gives_no_reasons(admin, analyst, extract):
    before = make_ranking(analyst, extract)
    hide_column(admin, make_extract(admin, records()[1:], source=extract.source), "hospital")
    hide_column(admin, extract, "hospital")
    after = make_ranking(analyst, extract)
    counts = select("SELECT ranking_id, count(*), count(reason) FROM reporting_rankings GROUP BY ranking_id")
    by_ranking = {str(ranking): rest for ranking, *rest in counts}
    assert (by_ranking[str(before.public_id)], by_ranking[str(after.public_id)]) == ([87, 0], [87, 87])


def test_samples_and_verdicts_are_those_of_the_downloads(make_user, analyst, expert, extract):
    second, adjudicator = (make_user(name, "expert", sites=ALL_SITES) for name in ("second", "adjudicator"))
    study = make_study(analyst, extract, random_size=40, overlap_share=1, adjudicators=[adjudicator])
    first, *_ = judge(expert, study, "implausible", fields=["sex", "grade"], note="Look")
    give_verdict(expert=expert, offer=Offer.objects.get(item=first, expert=expert), answer="unsure")
    judge(second, study, "plausible", count=study.items.count() - 1)
    judge(adjudicator, study, "implausible", count=2)
    close_study(actor=analyst, study=study)
    study.refresh_from_db()

    columns = ["source_id", "site", "expert", "answer", "fields", "note", "origin", "adjudicating", "final_answer"]
    verdicts = select(f"SELECT {', '.join(columns)} FROM reporting_verdicts")
    assert sorted(verdicts) == sorted(given_verdicts(study)[columns].to_numpy().tolist())
    items = drawn_items(study)
    assert {"finding", "unsure"} <= set(items["outcome"])
    assert sorted(
        select("SELECT source_id, sample, outcome, final_answer, simulated FROM reporting_samples")
    ) == sorted(
        [item.source_id, sample, item.outcome, item.answer, False]
        for item in items.itertuples()
        for sample in item.samples.split("|")
    )
    assert select("SELECT sum(weight) FROM reporting_samples") == [[pytest.approx(extract.item_count)]]


def test_the_findings_follow_the_correction_list(api_of, admin, analyst, expert, judged):
    api = api_of(analyst)

    def found(extract):
        copy_findings()
        listed = api.get(reverse("findings:api-list", args=[extract.public_id])).json()["results"]
        assert select(
            "SELECT source_id, fields, note, status FROM reporting_findings "
            f"WHERE extract_id = '{extract.public_id}' ORDER BY position"
        ) == [[each["source_id"], "|".join(each["faulty_fields"]), each["note"], each["status"]] for each in listed]
        return {each["source_id"]: each["status"] for each in listed}

    assert len(found(judged)) == 5
    statuses = {"statuses": [{"source_id": "A3", "status": "sent"}]}
    api.post(reverse("findings:api-statuses", args=[judged.public_id]), statuses)
    assert found(judged)["A3"] == "sent"

    twin = records()[2:3].assign(record_id="twin of A3")
    later = make_extract(admin, pd.concat([records()[2:], twin]), source=judged.source)
    assert found(later) == {"A3": "sent", "A4": "open", "A5": "open"}
    [item] = judge(expert, make_worklist(analyst, later), "implausible", count=1)
    assert item.source_ids[0] in found(later)
    statuses = {"statuses": [{"source_id": item.source_ids[0], "status": "sent"}]}
    for fields in (["grade"], ["hospital"]):
        api.post(reverse("findings:api-statuses", args=[later.public_id]), statuses)
        assert found(later)[item.source_ids[0]] == "sent"
        give_verdict(expert=expert, offer=Offer.objects.get(item=item), answer="implausible", fields=fields)
        assert found(later)[item.source_ids[0]] == "open"
    give_verdict(expert=expert, offer=Offer.objects.get(item=item), answer="plausible")
    assert item.source_ids[0] not in found(later)

    delete_extract(actor=admin, extract=judged)
    found(later)
    assert select("SELECT DISTINCT CAST(extract_id AS text) FROM reporting_findings") == [[str(later.public_id)]]


def test_a_finding_that_a_colleagues_withdrawal_leaves_is_copied(make_user, analyst, expert, extract):
    [item] = judge(expert, make_worklist(analyst, extract), "implausible", count=1)
    colleague = make_user("colleague", "expert", sites=ALL_SITES)
    late = Offer.objects.create(item=item, expert=colleague)
    give_verdict(expert=colleague, offer=late, answer="plausible")
    copy_findings()
    assert select("SELECT source_id FROM reporting_findings") == []
    withdraw_verdict(expert=colleague, offer=late)
    copy_findings()
    assert select("SELECT source_id FROM reporting_findings") == [item.source_ids]


def test_findings_that_have_not_changed_are_not_read_again(judged, monkeypatch):
    monkeypatch.delattr(copying, "findings_of")
    copy_findings()
    assert select("SELECT count(*) FROM reporting_findings") == [[5]]


@pytest.mark.parametrize("same_file", [True, False])
def test_an_open_study_takes_its_records_out_of_every_view(admin, analyst, expert, judged, same_file):
    """With the same file, nobody has joined the study yet."""
    unrelated = make_extract(admin, name="unrelated.csv")
    make_ranking(analyst, unrelated)
    everything = sources_in_views()
    assert all("registry.csv" in names for names in everything)
    expert.is_active = not same_file
    expert.save()
    second_source = make_extract(admin, records() if same_file else records()[:70], name="second.csv")
    study = make_study(analyst, second_source)
    assert sources_in_views() == [{"unrelated.csv"}, set(), set(), set()]
    close_study(actor=analyst, study=study)
    assert all(now >= before for now, before in zip(sources_in_views(), everything, strict=True))


def test_the_manual_names_every_column_and_its_queries_run(judged):
    for view in VIEWS:
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT * FROM {view}")
            assert [column[0] for column in cursor.description if f"`{column[0]}`" not in MANUAL] == []
    queries = re.findall(r"^SELECT .*?;", MANUAL, re.MULTILINE | re.DOTALL)
    assert queries
    assert all(map(select, queries))


def test_a_reader_set_up_by_the_manual_reads_the_views_and_changes_nothing(transactional_db, judged):
    if connection.vendor == "sqlite":
        with closing(sqlite3.connect(f"file:{connection.settings_dict['NAME']}?mode=ro", uri=True)) as reader:
            assert all(reader.execute(f"SELECT * FROM {view}").fetchall() for view in VIEWS)
            with pytest.raises(sqlite3.OperationalError):
                reader.execute("DELETE FROM reporting_rankings")
        return
    role = f"reader_{uuid4().hex}"
    [statements] = re.findall(r"^CREATE ROLE.*?(?=```)", MANUAL, re.MULTILINE | re.DOTALL)
    with transaction.atomic():
        execute(statements.replace("plausibly_reader", role))
        detach_views(plan=["a migration"])
        with pytest.raises(DatabaseError, match="being upgraded"), transaction.atomic():
            execute("SELECT count(*) FROM reporting_findings")
        attach_views(plan=[])
        execute(f"SET LOCAL ROLE {role}")
        assert all(select(f"SELECT * FROM {view}") for view in VIEWS)
        for refused in ("SELECT * FROM rankings_listeditem", "DELETE FROM reporting_rankings"):
            with pytest.raises(DatabaseError), transaction.atomic():
                execute(refused)
        transaction.set_rollback(True)


def test_migrations_change_the_tables_under_the_views_and_spare_an_analysts_own(transactional_db, admin):
    own = "own_view" if connection.vendor == "postgresql" else "reporting_rankings"
    if connection.vendor == "postgresql":
        execute("CREATE VIEW own_view AS SELECT * FROM reporting_rankings")
    call_command("migrate", "rankings", "0001", verbosity=0)
    call_command("migrate", verbosity=0)
    make_ranking(admin, make_extract(admin, records()))
    assert select(f"SELECT count(*) FROM {own}") == [[87]]
    execute("DROP VIEW IF EXISTS own_view")
