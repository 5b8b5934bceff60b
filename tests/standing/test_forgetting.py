"""Deleting a patient's last extract leaves nothing of them, whoever shared an item or an id with them."""

import pandas as pd
import pytest

from reviewapp.extracts.services import delete_extract, import_file
from reviewapp.findings.index import Index
from reviewapp.findings.models import Status
from reviewapp.findings.queries.replies import set_statuses
from reviewapp.findings.queries.selectors import queries_of
from reviewapp.reporting.copying import copy_findings
from reviewapp.review.desk.verdicts import give_verdict
from reviewapp.review.models import Offer
from reviewapp.review.sharing.services import hand_over
from scoring.simulate.observations import simulate_observations
from tests.kinds.samples import sample_tables, write_sample
from tests.pipeline import judge, make_extract, make_worklist
from tests.review.test_proposing import staged
from tests.standing.test_kinds import DETECTORS
from tests.standing.traces import files_that_hold, tables_that_hold
from tests.working import run_jobs

pytestmark = pytest.mark.django_db

GONE = "departed"


@pytest.fixture
def delete(admin, django_capture_on_commit_callbacks):
    def delete(extract):
        with django_capture_on_commit_callbacks(execute=True):
            delete_extract(actor=admin, extract=extract)

    return delete


@pytest.mark.parametrize(("kind", "detector"), [*DETECTORS.items(), ("records", "fpof")])
def test_no_table_or_file_keeps_the_id_of_a_judged_record(kind, detector, admin, analyst, expert, delete, tmp_path):
    own, *others = sample_tables(kind)
    column = own.columns[0]
    tables = [table.assign(**{column: GONE + table[column].astype(str) + "x"}) for table in (own, *others)]
    first = import_file(actor=admin, path=write_sample(kind, tmp_path, tables), name=kind, kind=kind)
    gone, kept = judge(expert, make_worklist(analyst, first, detector), first.kind.answers[1].code, count=2)
    gone_id = gone.source_ids[0].partition("/")[0]
    assert tables_that_hold(gone_id)
    assert files_that_hold(gone_id)
    queries = [query for query in queries_of(Index(first)) if query.row == gone.row]
    set_statuses(actor=analyst, extract=first, queries=queries, status=Status.CORRECTED, reply=gone_id)
    hand_over(actor=analyst, extract=first, record_ids=gone.source_ids[:1], expert=expert)
    copy_findings()

    paths = write_sample(kind, tmp_path, [table[table[column] != gone_id] for table in tables])
    later = import_file(actor=admin, path=paths, name=kind, source=first.source, delivery="whole")
    run_jobs()
    delete(first)
    assert tables_that_hold(gone_id) + files_that_hold(gone_id) == []
    assert kept.pk in {verdict.item_id for verdict in Index(later).verdicts.current.values()}


@pytest.mark.parametrize("order", [1, -1])
def test_twins_of_two_patients_each_keep_the_verdict_and_only_their_own_name(order, admin, analyst, expert, delete):
    table = simulate_observations(12)[0].drop(columns="observation_id")
    odd = table[:1].assign(value="99999")
    twins = [odd.assign(patient_id=name) for name in (GONE, "stays")[::order]]
    first = make_extract(admin, pd.concat([table, *twins]), kind="observations")
    [item] = [item for item in make_worklist(analyst, first, "robust").items.all() if len(item.source_ids) == 2]
    give_verdict(expert=expert, offer=Offer.objects.create(item=item, expert=expert), answer="implausible")

    later = make_extract(admin, pd.concat([odd.assign(patient_id="stays"), table]), source=first.source)
    run_jobs()
    assert list(Index(later).verdicts.current) == [0]
    delete(first)
    assert list(Index(later).verdicts.current) == [0]
    assert tables_that_hold(GONE) == []


def test_a_record_that_shared_its_id_leaves_no_value_with_the_other(admin, analyst, expert, delete):
    table = staged().assign(ward="W1")
    first = make_extract(admin, pd.concat([table, table[:1].assign(ward=GONE, stage="I")]))
    judge(expert, make_worklist(analyst, first, "rules"), "implausible")
    later = make_extract(admin, table, source=first.source)
    run_jobs()
    delete(first)
    assert 0 in Index(later).verdicts.current
    assert tables_that_hold(GONE) == []
