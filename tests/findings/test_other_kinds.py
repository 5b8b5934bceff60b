import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from reviewapp.extracts.services import import_file
from reviewapp.findings.comparison import compare_with_previous
from reviewapp.findings.errors_found import count_errors
from reviewapp.findings.index import Index
from reviewapp.review.desk.verdicts import give_verdict
from reviewapp.review.models import Offer
from scoring.simulate.observations import simulate_observations
from tests.access.registry import OTHER_KINDS
from tests.findings.workbooks import filled_in, rows_in, unpacked
from tests.kinds.samples import ID_COLUMNS, sample_tables, write_sample
from tests.pipeline import judge, make_extract, make_worklist


def test_a_finding_is_fixed_by_a_change_of_the_coded_value_that_no_expert_saw(admin, analyst, expert):
    table = pd.DataFrame({"id": ["a", "b"], "text": ["ER positive", "ER is positive"], "er": "negative"})
    first = make_extract(admin, table, kind="reports")
    judge(expert, make_worklist(analyst, first, "patterns"), "positive", count=2, fields=["report"])
    following = make_extract(admin, table.assign(er=["positive", "negative"]), source=first.source)
    entries = compare_with_previous(Index(following)).entries
    assert {entry.finding.source_id: entry.fate for entry in entries} == {"a/er": "fixed", "b/er": "remains"}


def test_an_observation_without_an_id_gets_a_proposal_and_is_fixed_by_it(admin, analyst, expert, api):
    table = simulate_observations(40)[0].drop(columns="observation_id")
    first = make_extract(admin, table, kind="observations")
    worklist = make_worklist(analyst, first, "robust")
    slip = worklist.items.exclude(proposed={}).first()
    give_verdict(expert=expert, offer=Offer.objects.create(item=slip, expert=expert), answer="implausible")
    [row] = rows_in(api.post(reverse("findings:api-workbooks", args=[first.public_id])).getvalue())
    assert f"would be {slip.proposed['value']}" in row["Why"]
    assert (row["Record id"], row["Proposed value"].partition(" (")[0]) == ("", f"value = {slip.proposed['value']}")

    corrected = table.iloc[[slip.row]].assign(value=slip.proposed["value"])
    later = Index(make_extract(admin, corrected, source=first.source, delivery="additions"))
    assert [entry.fate for entry in compare_with_previous(later).entries] == ["fixed"]
    assert (count_errors(later).fixed, count_errors(later).found) == (1, 1)


@pytest.mark.parametrize(
    ("app", "answer", "found_by", "in_doubt"),
    [
        ("observations", "implausible", {"patient", "code", "time"}, "value = "),
        ("visits", "implausible", {"patient", "visit", "type"}, "code = "),
        ("care_events", "recurrence", set(), "recurrence = (missing)"),
        ("reports", "equivocal", {"report", "marker"}, "coded = "),
    ],
)
def test_each_kinds_workbook_names_the_record_and_comes_back(
    app, answer, found_by, in_doubt, admin, analyst, expert, api
):
    upload, detector = OTHER_KINDS[app]
    extract = upload(admin)
    judge(expert, make_worklist(analyst, extract, detector), answer, count=8)
    book = api.post(reverse("findings:api-workbooks", args=[extract.public_id])).getvalue()
    row = rows_in(book)[0]
    assert {line.partition(" = ")[0] for line in row["Which record"].splitlines()} >= found_by
    assert row["Values in doubt"].startswith(in_doubt)
    assert row["Why"] not in ("", "An expert has found this implausible.")
    back = SimpleUploadedFile("back.xlsx", filled_in(book, {row["Record id"]: ["Corrected"]}))
    taken = api.post(reverse("findings:api-status-file", args=[extract.public_id]), {"file": back}, format="multipart")
    assert taken.json()["changed"] == 1


@pytest.mark.parametrize(
    ("kind", "detector", "answer"),
    [
        ("observations", "robust", "implausible"),
        ("visits", "cooccurrence", "implausible"),
        ("care-events", "published", "recurrence"),
        ("reports", "patterns", "equivocal"),
    ],
)
def test_each_kinds_queries_go_to_the_hospital_that_no_expert_sees(
    kind, detector, answer, admin, analyst, expert, api, tmp_path
):
    first, *others = sample_tables(kind)
    hospitals = pd.Series(["North", "South", "north"], dtype="str").take(first.index % 3).array
    first = first.assign(Hospital=hospitals).drop(columns="recurrence", errors="ignore")
    extract = import_file(actor=admin, path=write_sample(kind, tmp_path, [first, *others]), name=kind, kind=kind)
    items = judge(expert, make_worklist(analyst, extract, detector), answer, count=9)
    assert "orth" not in str([item.shown for item in items])
    books = unpacked(api.post(reverse("findings:api-workbooks", args=[extract.public_id])).getvalue())
    sent = {row["Record id"].split("/")[0]: name.casefold() for name, book in books.items() for row in rows_in(book)}
    expected = "queries-" + first.set_index(first[ID_COLUMNS[kind]].astype("str"))["Hospital"].str.lower() + ".xlsx"
    assert (len(books), sent) == (2, expected[list(sent)].to_dict())
