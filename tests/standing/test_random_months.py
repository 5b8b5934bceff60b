"""Random sequences of deliveries, settings, verdicts and deletions, against a plain account of what should stand."""

import random
from dataclasses import dataclass
from itertools import count

import pandas as pd
import pytest
from django.core import serializers

from reviewapp.extracts.models import Extract
from reviewapp.extracts.services import delete_extract
from reviewapp.findings.index import Index
from reviewapp.findings.models import Status
from reviewapp.findings.selectors import findings_of
from reviewapp.findings.services import reopen, set_statuses
from reviewapp.review.desk.alike import items_like, settle_alike
from reviewapp.review.desk.queue import next_offer
from reviewapp.review.desk.selectors import offer_for
from reviewapp.review.desk.verdicts import give_verdict, withdraw_verdict
from reviewapp.review.models import Item, Review, Standing, Verdict
from tests.findings.registry import hide_column
from tests.pipeline import make_extract, make_worklist
from tests.working import run_jobs

pytestmark = pytest.mark.database

FIELDS = ["colour", "shape", "texture"]
STEPS = 24


@dataclass
class Said:
    item_id: int
    answer: str
    concerns: list
    values: dict


class Months:
    """A changed field always gets a value that the record never had. No two records are twins."""

    def __init__(self, seed, admin, analyst, expert):
        self.random, self.serial = random.Random(seed), count(100)
        self.admin, self.analyst, self.expert = admin, analyst, expert
        self.records, self.said, self.sent, self.held = {}, {}, set(), {}
        self.columns, self.hidden, self.source = [*FIELDS, "size", "last_contact"], set(), None
        self._add(16)
        self._upload(self.records, "")
        make_worklist(analyst, self.newest)

    @property
    def newest(self):
        return Extract.objects.latest("pk")

    def deliver_whole(self):
        self._change_some()
        del self.records[self.random.choice(list(self.records))]
        for values in self.records.values():
            values["last_contact"] = f"2{next(self.serial) % 20:03}-01-01"
        if self.random.random() < 0.4:
            self.columns.append(f"extra_{next(self.serial)}")
        self._upload(self.random.sample(list(self.records), len(self.records)), "whole")

    def deliver_additions(self):
        self._upload(self._change_some(), "additions")

    def hide_or_show(self):
        name = self.random.choice(FIELDS[:2])
        self.hidden ^= {name}
        hide_column(self.admin, self.newest, name, hidden=name in self.hidden)

    def judge(self):
        for _ in range(4):
            if offer := self._next():
                give_verdict(expert=self.expert, offer=offer, **(verdict := self._verdict(offer.item)))
                self._note([offer.item], verdict)

    def judge_in_bulk(self):
        if offer := self._next():
            keys = [other.key for other in items_like(self.expert, offer).others]
            settle_alike(expert=self.expert, offer=offer, keys=keys, **(verdict := self._verdict(offer.item)))
            items = offer.item.review.items.filter(fingerprint__in=keys, reopened=False)
            self._require_cause(items)
            self._note([offer.item, *items], verdict)

    def withdraw(self):
        if given := [said.item_id for history in self.said.values() for said in history]:
            verdict = Verdict.objects.filter(item=self.random.choice(given), current=True).first()
            if verdict:
                together = Verdict.objects.filter(batch=verdict.batch) if verdict.batch else [verdict]
                gone = {each.item_id for each in together}
                offer = offer_for(self.expert, verdict.review.public_id, verdict.item.public_id)
                withdraw_verdict(expert=self.expert, offer=offer)
                self.said = {key: [said for said in was if said.item_id not in gone] for key, was in self.said.items()}

    def reopen(self):
        index = Index(self.newest)
        if rows := list(index.verdicts.current):
            row = self.random.choice(rows)
            reopen(actor=self.analyst, index=index, position=row + 1)
            self.said[index.source_ids([row])[0]] = []

    def send(self):
        findings = findings_of(Index(self.newest))
        set_statuses(actor=self.analyst, extract=self.newest, changes=[(each, Status.SENT) for each in findings])
        self.sent |= {each.item.pk for each in findings}

    def delete_an_older_extract(self):
        if older := list(Extract.objects.order_by("pk"))[:-1]:
            extract = self.random.choice(older)
            lost = self.held.pop(extract.pk).difference(*self.held.values())
            delete_extract(actor=self.admin, extract=extract)
            run_jobs()
            stored = serializers.serialize("json", [*Item.objects.all(), *Standing.objects.all()])
            assert [key for key in lost if key in stored] == []

    def check(self):
        index = Index(self.newest)
        findings = findings_of(index)
        expected = {key for key in self.records if any(said.answer == "implausible" for said in self._standing(key))}
        assert {finding.source_id for finding in findings} == expected
        assert all(finding.status == Status.SENT for finding in findings if finding.item.pk in self.sent)
        assert not any(self.hidden & finding.values.keys() for finding in findings)
        cleared = {key for key in self.records if any(said.answer == "plausible" for said in self._standing(key))}
        tally = index.tally(list(range(len(self.records))))
        assert (tally["finding"], tally["clear"]) == (len(expected), len(cleared - expected))

    def _standing(self, key):
        now = self.records[key]
        return [
            said for said in self.said.get(key, ()) if all(said.values[name] == now[name] for name in said.concerns)
        ]

    def _next(self):
        offer = next_offer(expert=self.expert, review=Review.objects.get(state="open"))
        self._require_cause([offer.item] if offer else [])
        return offer

    def _require_cause(self, asked):
        for item in asked:
            standing = self._standing(item.source_ids[0])
            assert not any(said.answer == "implausible" for said in standing)
            clearings = [said for said in standing if said.answer == "plausible"]
            assert not clearings or set(item.suspect_fields).difference(*(said.concerns for said in clearings))

    def _verdict(self, item):
        answer = self.random.choice(["plausible", "implausible", "implausible", "unsure"])
        marked = [self.random.choice([name for name in FIELDS if name in item.compared])]
        return {"answer": answer, "fields": marked if answer == "implausible" else []}

    def _note(self, items, verdict):
        for item in items:
            [key] = item.source_ids
            said = Said(item.pk, verdict["answer"], verdict["fields"] or item.suspect_fields, dict(self.records[key]))
            self.said.setdefault(key, []).append(said)

    def _add(self, records):
        keys = [f"K{next(self.serial)}X" for _ in range(records)]
        for key in keys:
            values = {name: self.random.choice(["red", "red", "red", "blue", "green"]) for name in FIELDS}
            self.records[key] = values | {"size": key[1:-1], "last_contact": "2001-01-01"}
        return keys

    def _change_some(self):
        changed = self.random.sample(list(self.records), 5)
        for key in changed:
            self.records[key][self.random.choice(FIELDS)] = f"new{next(self.serial)}"
        return changed + self._add(2)

    def _upload(self, keys, delivery):
        for values in self.records.values():
            values |= {name: values.get(name, "same") for name in self.columns}
        table = pd.DataFrame([{"record_id": key} | self.records[key] for key in keys])
        extract = make_extract(self.admin, table, source=self.source, delivery=delivery)
        self.source, self.held[extract.pk] = extract.source, set(self.records)


CHANGES = [Months.deliver_whole, Months.deliver_additions, Months.hide_or_show, Months.delete_an_older_extract]
WORK = [Months.judge, Months.judge, Months.judge_in_bulk, Months.withdraw, Months.reopen, Months.send]


@pytest.mark.parametrize("seed", range(2))
def test_no_finding_is_lost_and_no_record_is_asked_again_without_cause(seed, admin, analyst, expert):
    months = Months(seed, admin, analyst, expert)
    for step in [Months.judge, *months.random.sample((CHANGES + WORK) * 3, STEPS)]:
        step(months)
        run_jobs()
        months.check()
    for extract in Extract.objects.all():
        delete_extract(actor=admin, extract=extract)
    assert not any(model.objects.exists() for model in (Review, Item, Standing, Verdict))
