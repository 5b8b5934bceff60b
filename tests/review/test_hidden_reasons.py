"""A reason is hidden once a column that it speaks of is hidden, and only then."""

import re
from datetime import date

import pytest

from reviewapp.review.desk.reasons import speaks_of
from reviewapp.review.models import Item
from reviewapp.web.text import render_message
from scoring.messages import Message
from scoring.records.relations import RelationDetector
from scoring.records.relations.listing import list_relations
from tests.pipeline import make_extract, make_worklist, simulated
from tests.scoring.records.relations import tables

SEX_M = Message("%(column)s “%(value)s”", column="sex", value="M")
CLASH = Message("%(text)s", text=[Message("In the data, %(clash)s", clash=SEX_M)])


@pytest.mark.parametrize(
    ("reason", "suspects", "hidden"),
    [
        (CLASH, ["icd10"], "sex"),
        (Message("A woman has a tumour of a male genital organ."), ["sex", "icd10"], "sex"),
        (Message("The value of %(field)s is rare.", field="hospital"), [], "hospital"),
        (Message("Unusual beside %(others)s.", others=["year", "hospital"]), ["grade"], "hospital"),
    ],
)
def test_a_reason_that_names_or_suspects_the_column_is_hidden(reason, suspects, hidden):
    assert speaks_of(Item(reason=reason.to_json(), suspect_fields=suspects), {hidden})


@pytest.mark.parametrize("hidden", ["M", "t", "data", "se"])
def test_a_name_that_occurs_only_in_the_wording_or_as_a_value_hides_nothing(hidden):
    assert not speaks_of(Item(reason=CLASH.to_json(), suspect_fields=["sex"]), {hidden})


@pytest.mark.parametrize("detector", ["conflict", "fpof", "autoencoder", "combined"])
def test_a_detectors_reasons_speak_of_each_column_that_they_show(admin, analyst, detector):
    records = simulated(150)[0].rename(columns={"grade": "<grade>", "morphology": "<morphology>", "t": "<t>"})
    items = make_worklist(analyst, make_extract(admin, records), detector).items.all()
    shown = [(item, name) for item in items for name in re.findall(r"<\w+>", render_message(item.reason))]
    assert shown
    assert all(speaks_of(Item(reason=item.reason), {name}) for item, name in shown)


def test_the_reason_of_a_relation_speaks_of_each_of_its_columns():
    table = tables.with_slips(tables.records(0))
    detector = RelationDetector(settings=tables.SETTINGS).fit(table)
    broken = [each for each in list_relations(detector, table, date.today()) if each.reasons]
    assert len({each.relation.form for each in broken}) == 7
    for each in broken:
        assert all(speaks_of(Item(reason=each.reasons[0].to_json()), {name}) for name in each.relation.columns)


@pytest.mark.parametrize("detector", ["relations", "conflict"])
def test_a_reason_that_quotes_a_split_date_is_hidden_with_its_month(admin, analyst, detector):
    extract = make_extract(admin, tables.with_split_dates(tables.records(0, 400)))
    items = make_worklist(analyst, extract, detector).items.all()
    quoting = [item for item in items if re.search(r"20\d\d-\d\d", render_message(item.reason))]
    assert quoting
    assert all(speaks_of(Item(reason=item.reason), {month}) for item in quoting for month in ("MoI", "MoF"))


def test_a_reason_that_quotes_a_part_of_a_tnm_cell_is_hidden_with_the_cell(admin, analyst):
    records = simulated(400)[0].copy()
    records["tnm"] = ("T" + records.pop("t") + " N" + records.pop("n") + " M" + records.pop("m")).replace("T N M", "")
    items = make_worklist(analyst, make_extract(admin, records), "combined").items.all()
    quoting = [item for item in items if re.search(r"tnm \([TNM]\)", render_message(item.reason))]
    assert quoting
    assert all(speaks_of(Item(reason=item.reason), {"tnm"}) for item in quoting)
