from datetime import timedelta

import pandas as pd
import pytest
from django.db.models import F

from reviewapp.extracts.services import delete_extract
from reviewapp.findings.errors_found import ErrorCounts, count_errors
from reviewapp.findings.index import Index
from reviewapp.findings.models import FollowUp
from reviewapp.findings.queries.counts import StageCounts, count_queries
from reviewapp.findings.queries.general import raise_query, withdraw_query
from reviewapp.findings.queries.selectors import queries_of
from scoring.messages import Message
from tests.findings.registry import records, review_all_but_h3
from tests.pipeline import judge, make_extract, make_worklist

pytestmark = pytest.mark.database


def set_statuses(api, url, **statuses):
    given = [{"source_id": key, "status": status} for key, status in statuses.items()]
    assert api.post(url("findings:api-statuses"), {"statuses": given}).json()["changed"] == len(given)


def test_queries_are_counted_by_reporter_and_stage(judged, analyst, api, url):
    set_statuses(api, url, A3="sent")
    FollowUp.objects.update(sent_at=F("sent_at") - timedelta(days=31))
    set_statuses(api, url, A4="sent", A5="unresolvable")
    general = raise_query(actor=analyst, source=judged.source, reporter="h1", seen=Message("Grades stopped."))
    counts = count_queries(queries_of(Index(judged)))
    assert counts.by_reporter == {"H/2": StageCounts(sent=1, overdue=1), "H1": StageCounts(not_sent=3, answered=1)}
    assert (counts.overall.total, counts.overall.unanswered) == (6, 5)
    withdraw_query(actor=analyst, query=general)
    assert count_queries(queries_of(Index(judged))).overall.total == 5


def test_errors_are_counted_once_over_all_deliveries(admin, analyst, expert, judged, api, url):
    set_statuses(api, url, A4="confirmed_at_source")
    table = records().set_index("record_id").drop("A5")
    table.loc["007", "sex"] = "M"
    table.loc["-7", "grade"] = "3"
    second = make_extract(admin, table.reset_index(), source=judged.source)
    review_all_but_h3(analyst, expert, second)
    table.loc["A3", "sex"] = "M"
    third = make_extract(admin, table.reset_index(), source=judged.source)
    assert count_errors(Index(second)) == ErrorCounts(fixed=1, remaining=2, gone=1, confirmed=1)
    assert count_errors(Index(third)) == ErrorCounts(fixed=2, remaining=1, gone=1, confirmed=1)
    delete_extract(actor=admin, extract=judged)
    assert count_errors(Index(third)) == ErrorCounts(fixed=2, remaining=1, gone=0, confirmed=1)


def test_a_recoded_status_is_a_fixed_error(admin, analyst, expert):
    table = pd.DataFrame({"id": ["a", "b"], "text": ["ER positive", "ER is positive"], "er": "negative"})
    first = make_extract(admin, table, kind="reports")
    judge(expert, make_worklist(analyst, first, "patterns"), "positive", count=2)
    following = make_extract(admin, table.assign(er=["positive", "negative"]), source=first.source)
    assert count_errors(Index(following)) == ErrorCounts(fixed=1, remaining=1, gone=0, confirmed=0)
