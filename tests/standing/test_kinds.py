"""Verdicts of every kind outlast the next delivery."""

import pandas as pd
import pytest

from reviewapp.extracts.services import change_settings, delete_extract, import_file
from reviewapp.findings.comparison import Fate, compare_with_previous
from reviewapp.findings.index import Index
from reviewapp.findings.selectors import findings_of
from reviewapp.review.models import Review
from tests.kinds.care_events import test_pipeline as care_events
from tests.kinds.reports import test_pipeline as reports
from tests.kinds.samples import ID_COLUMNS, sample_tables, write_sample
from tests.pipeline import judge, make_extract, make_ranking, make_worklist
from tests.standing.narrowing import assert_narrowing_loses_nothing
from tests.working import run_jobs

pytestmark = pytest.mark.django_db

DETECTORS = {"observations": "robust", "visits": "cooccurrence", "care-events": "published", "reports": "patterns"}


def answers(extract):
    assert_narrowing_loses_nothing(Index(extract))
    index = Index(extract)
    current = index.verdicts.current
    return sorted(zip(index.source_ids(list(current)), (verdict.answer for verdict in current.values()), strict=True))


@pytest.mark.parametrize("kind", DETECTORS)
def test_another_order_and_column_and_a_deletion_change_no_verdict(kind, admin, analyst, expert, tmp_path):
    first = import_file(actor=admin, path=write_sample(kind, tmp_path), name=kind, kind=kind)
    worklist = make_worklist(analyst, first, DETECTORS[kind])
    judged = [item for answer in first.kind.answers[:2] for item in judge(expert, worklist, answer.code, count=2)]
    given, findings = answers(first), {finding.source_id for finding in findings_of(Index(first))}
    assert len(given) >= 4

    paths = write_sample(kind, tmp_path, [table[::-1].assign(batch="B") for table in sample_tables(kind)])
    later = import_file(actor=admin, path=paths, name=kind, source=first.source, delivery="whole")
    run_jobs()
    delete_extract(actor=admin, extract=first)
    assert answers(later) == given
    assert {finding.source_id for finding in findings_of(Index(later))} == findings
    queued = {source_id for item in Review.objects.get(state="open").items.all() for source_id in item.source_ids}
    assert queued
    assert queued.isdisjoint(source_id for item in judged for source_id in item.source_ids)


@pytest.mark.parametrize(("kind", "renumbers"), [("observations", False), ("visits", True), ("care-events", True)])
def test_verdicts_follow_their_items_to_another_id_column(kind, renumbers, admin, analyst, expert, tmp_path):
    name, tables = ID_COLUMNS[kind], sample_tables(kind)
    first = import_file(actor=admin, path=write_sample(kind, tmp_path), name=kind, kind=kind)
    judge(expert, make_worklist(analyst, first, DETECTORS[kind]), first.kind.answers[1].code, count=2)

    ids = tables[0][name].astype(str).drop_duplicates().tolist()
    new_ids = dict(zip(ids, ids[::-1] if renumbers else ids, strict=True))
    other_name = {"care-events": "person_id", "visits": "row_id"}.get(kind, "id")
    tables = [
        table.assign(**{name: table[name].astype(str).map(new_ids)}).rename(columns={name: other_name})
        for table in tables
    ]
    paths = write_sample(kind, tmp_path, tables)
    later = import_file(actor=admin, path=paths, name=kind, source=first.source, delivery="whole")
    assert later.kind.id_columns(later.settings) == (other_name,)
    expected = [(new_ids[source_id.split("/")[0]], answer) for source_id, answer in answers(first)]
    assert [(source_id.split("/")[0], answer) for source_id, answer in answers(later)] == sorted(expected)


def test_an_answer_stays_in_the_final_statuses_once_the_registry_has_followed_it(admin, analyst, expert, pages_of):
    table = pd.DataFrame({"id": ["a", "b"], "text": ["ER positive", "ER is positive"], "er": "negative"})
    first = make_extract(admin, table, kind="reports")
    judge(expert, make_worklist(analyst, first, "patterns"), "equivocal", count=2)
    later = make_extract(admin, table.assign(er="equivocal"), source=first.source)
    run_jobs()
    assert findings_of(Index(later)) == []
    final = reports.final(pages_of(analyst), later).query("marker == 'er'")
    assert final[["status", "origin"]].to_numpy().tolist() == [["equivocal", "expert"]] * 2


def test_an_answer_stays_in_the_recurrences_when_a_code_is_mapped_anew(admin, analyst, expert, pages_of, tmp_path):
    extract = import_file(actor=admin, path=write_sample("care-events", tmp_path), name="Cohort", kind="care-events")
    judged = judge(expert, make_worklist(analyst, extract, "published"), "recurrence", count=3)
    before, values = Index(extract).fingerprints, extract.settings.values
    change_settings(
        actor=admin, extract=extract, values=values | {"codes": dict.fromkeys(values["codes"], "radiation")}
    )
    run_jobs()
    extract.refresh_from_db()
    assert all(Index(extract).fingerprints[item.row] != before[item.row] for item in judged)
    make_ranking(analyst, extract, "published")
    listing = care_events.url("care_events:recurrences", extract) + "?file=patients.csv"
    listed = care_events.csv(pages_of(analyst).get(listing)).set_index("id")
    assert set(listed.index[listed.iloc[:, 1] == "expert"]) == {item.source_ids[0] for item in judged}


def test_a_patient_without_recurrence_is_asked_again_for_a_new_sign_and_for_nothing_else(
    admin, analyst, expert, tmp_path
):
    patients, events = (table.astype(str) for table in (care_events.PATIENTS, care_events.EVENTS))
    paths = write_sample("care-events", tmp_path, [patients, events])
    first = import_file(actor=admin, path=paths, name="Cohort", kind="care-events")
    worklist = make_worklist(analyst, first, "published")
    given = ["no_recurrence", "no_recurrence", "recurrence"]
    signed, followed, recurred = (judge(expert, worklist, answer, count=1)[0].source_ids[0] for answer in given)

    signs = events[events["patient_id"].isin([signed, recurred]) & (events["event"] != "Mammography")]
    routine = events[events["patient_id"] == followed].tail(1).assign(event="Mammography")
    paths = write_sample("care-events", tmp_path, [patients, pd.concat([events, signs, routine])])
    import_file(actor=admin, path=paths, name="Cohort", source=first.source, delivery="whole")
    run_jobs()
    queued = {item.source_ids[0] for item in Review.objects.get(state="open").items.all()}
    assert queued & {signed, followed, recurred} == {signed}


def test_a_corrected_code_of_a_visit_without_an_id_column_is_fixed(admin, analyst, expert, tmp_path):
    codes = {"v1": ["E11.9", "I10"], "v2": ["J45.0", "K21.9"], "v3": ["N18.30", "F32.1"]}

    def visits(codes):
        rows = [(visit, "diagnosis", code) for visit, own in codes.items() for code in own]
        return pd.DataFrame(rows, columns=["visit", "type", "code"])

    first = make_extract(admin, visits(codes), kind="visits")
    judge(expert, make_worklist(analyst, first, "cooccurrence"), "implausible", count=6)
    corrected = {"v1": ["I11.0", "E10.9"], "v2": ["J45.0"], "v3": ["N1830"], "v4": ["F32.2"]}
    later = import_file(
        actor=admin,
        path=write_sample("visits", tmp_path, [visits(corrected)]),
        name="Visits",
        source=first.source,
        delivery="whole",
    )
    run_jobs()

    entries = compare_with_previous(Index(later)).entries
    fates = {each.finding.verdict.trace.values["code"]: each.fate for each in entries}
    assert fates == {
        **dict.fromkeys(["E11.9", "I10"], Fate.FIXED),
        **dict.fromkeys(["J45.0", "N18.30"], Fate.REMAINS),
        **dict.fromkeys(["K21.9", "F32.1"], Fate.GONE),
    }
    changes = {(change.before, change.after) for each in entries if each.fate == Fate.FIXED for change in each.changes}
    assert changes == {("E11.9", "E10.9"), ("I10", "I11.0")}
