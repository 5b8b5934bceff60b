"""No page asks the database more often because there is more to show."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from reviewapp.kinds.observations.ranges.proposed import ProposedRanges
from reviewapp.review.studies.services import close_study
from tests.access.registry import OTHER_KINDS, Registry, signed_in_pages
from tests.pipeline import judge, make_ranking, make_study
from tests.working import run_jobs

pytestmark = pytest.mark.database

MOST_QUERIES = 25
WITHOUT_DATA = ("account_", "mfa_", "home", "observations:api-experiment")
"""They lead elsewhere, or need a password, a second factor or an experiment."""


def query_counts(pages):
    counts = {}
    for name, client, path in pages:
        with CaptureQueriesContext(connection) as queries:
            status = client.get(path).status_code
        assert status == 200 or name.startswith(WITHOUT_DATA), name
        # A session is renewed by the clock.
        counts[name] = sum("SAVEPOINT" not in q["sql"] and "django_session" not in q["sql"] for q in queries)
    return counts


def assert_bounded(small, large):
    assert {name: (small[name], count) for name, count in large.items() if count > small[name]} == {}
    assert {name: count for name, count in small.items() if count > MOST_QUERIES} == {}


def test_every_page_has_a_bound_on_queries(db):
    registry, counts = Registry(), []
    for size in (1, 2):
        registry.grow(records=80 * size, verdicts=6 * size, worklists=size)
        counts.append(query_counts(registry.pages()))
    assert_bounded(*counts)
    unwalked = {name for name, _, _ in signed_in_pages()} - counts[0].keys()
    assert {name.split(":")[0] for name in unwalked} == OTHER_KINDS.keys()


@pytest.mark.parametrize("app", OTHER_KINDS)
def test_so_have_the_pages_of_the_other_kinds(app, make_user, expert, pages_of):
    manager, (upload, detector), counts = make_user("manager", "admin", "analyst"), OTHER_KINDS[app], []
    extract, client = upload(manager), pages_of(manager)
    for size in (2, 6):
        ranking = make_ranking(manager, extract, detector)
        study = make_study(manager, extract, [ranking], top_size=size, random_size=size)
        judge(expert, study, extract.kind.answers[0].code)
        close_study(actor=manager, study=study)
        run_jobs()
        ids = {"extract_id": extract.public_id, "ranking_id": ranking.public_id, "study_id": study.public_id}
        own = [(name, path) for name, _, path in signed_in_pages() if name.startswith((f"{app}:", "rankings:"))]
        queries = {}
        if app == "observations":
            queries["observations:ranges-edit"] = f"?measure={ProposedRanges(manager, extract.public_id).lines[0].key}"
        counts.append(query_counts((name, client, path(ids) + queries.get(name, "")) for name, path in own))
    assert_bounded(*counts)
