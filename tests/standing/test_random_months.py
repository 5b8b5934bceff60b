"""Random sequences of deliveries, settings, verdicts and deletions, against a plain account of what should stand."""

import random
from copy import deepcopy
from dataclasses import dataclass
from itertools import count

import pandas as pd
import pytest
from django.core import serializers

from reviewapp.extracts.models import Extract
from reviewapp.extracts.services import delete_extract
from reviewapp.findings.index import Index
from reviewapp.findings.models import Status
from reviewapp.findings.queries.sending import download_workbooks
from reviewapp.findings.selectors import findings_of
from reviewapp.findings.services import reopen
from reviewapp.review.desk.alike import items_like, settle_alike
from reviewapp.review.desk.queue import next_offer
from reviewapp.review.desk.selectors import offer_for
from reviewapp.review.desk.verdicts import give_verdict, withdraw_verdict
from reviewapp.review.models import Item, Review, Standing, Verdict
from tests.findings.registry import hide_column
from tests.pipeline import make_extract, make_worklist
from tests.standing.narrowing import assert_narrowing_loses_nothing
from tests.working import run_jobs

pytestmark = pytest.mark.database

FIELDS = ["colour", "shape", "texture"]


@dataclass
class Said:
    item_id: int
    answer: str
    concerns: list
    suspects: list
    values: dict
    """Of the fields that were shown."""
    extract_id: int

    def differs(self, now, fields):
        return any(self.values[name] != now[name] for name in fields if name in self.values and name in now)

    def replaces(self, finding, now):
        is_on_its_fields = self.answer == "implausible" and set(self.concerns) & set(finding.concerns)
        return (self.answer == "plausible" or is_on_its_fields) and not self.differs(now, finding.concerns)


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

    def change_an_answer(self):
        """Only where nothing else was said of its records, so that no answer has to overrule another."""
        alone = {history[0].item_id: history[0] for history in self.said.values() if len(history) == 1}
        if verdict := self.random.choice([*Verdict.objects.filter(item__in=alone, current=True)] or [None]):
            leads = verdict.batch and verdict.origin != Verdict.Origin.BULK
            together = Verdict.objects.filter(batch=verdict.batch, current=True) if leads else [verdict]
            if all(each.item_id in alone for each in together):
                offer = offer_for(self.expert, verdict.review.public_id, verdict.item.public_id)
                give_verdict(expert=self.expert, offer=offer, **(new := self._verdict(offer.item)))
                for each in together:
                    said = alone[each.item_id]
                    self.sent.discard(each.item_id)
                    said.answer, said.concerns = new["answer"], new["fields"] or each.item.suspect_fields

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
        if findings := findings_of(Index(self.newest)):
            download_workbooks(actor=self.analyst, index=Index(self.newest)).file_to_stream.close()
        self.sent |= {each.item.pk for each in findings}

    def delete_an_older_extract(self):
        if older := list(self.held)[:-1]:
            self._delete(self.random.choice(older))

    def delete_the_newest_extract(self):
        if len(self.held) > 1:
            self._delete(max(self.held))
            self.records = deepcopy(self.held[max(self.held)])

    def _delete(self, extract_id):
        lost = set(self.held.pop(extract_id)).difference(*self.held.values())
        for key, history in self.said.items():
            for said in history:
                if said.extract_id == extract_id:
                    said.extract_id = self._heir(key, said)
            history[:] = [said for said in history if said.extract_id]
        delete_extract(actor=self.admin, extract=Extract.objects.get(pk=extract_id))
        run_jobs()
        stored = serializers.serialize("json", [*Item.objects.all(), *Standing.objects.all()])
        assert [key for key in lost if key in stored] == []

    def _heir(self, key, said):
        """The next extract that holds the record, or else the last one that holds it as it was judged."""
        holders = [pk for pk, records in self.held.items() if key in records]
        judged = {(name, value) for name, value in said.values.items() if not name.startswith("extra")}
        unchanged = [pk for pk in holders if judged <= self.held[pk][key].items()]
        return min((pk for pk in holders if pk > said.extract_id), default=max(unchanged, default=None))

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
        assert_narrowing_loses_nothing(index)

    def _standing(self, key):
        now, history = self.records[key], self.said.get(key, [])
        return [
            said
            for place, said in enumerate(history, 1)
            if not said.differs(now, said.concerns)
            and not (said.answer == "implausible" and any(later.replaces(said, now) for later in history[place:]))
        ]

    def _next(self):
        offer = next_offer(expert=self.expert, review=Review.objects.get(state="open"))
        self._require_cause([offer.item] if offer else [])
        return offer

    def _require_cause(self, asked):
        for item in asked:
            standing = self._standing(item.source_ids[0])
            now = self.records[item.source_ids[0]]
            if findings := [said for said in standing if said.answer == "implausible"]:
                assert findings[-1].differs(now, findings[-1].suspects)
            else:
                assert all(said.differs(now, item.suspect_fields) for said in standing if said.answer == "plausible")

    def _verdict(self, item):
        answer = self.random.choice(["plausible", "implausible", "implausible", "unsure"])
        marked = [self.random.choice([name for name in FIELDS if name in item.compared])]
        return {"answer": answer, "fields": marked if answer == "implausible" else []}

    def _note(self, items, verdict):
        for item in items:
            [key] = item.source_ids
            values = {name: value for name, value in self.records[key].items() if name in item.compared}
            concerns = verdict["fields"] or item.suspect_fields
            said = Said(item.pk, verdict["answer"], concerns, item.suspect_fields, values, max(self.held))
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
        self.source, self.held[extract.pk] = extract.source, deepcopy(self.records)


DELIVERIES = [Months.deliver_whole, Months.deliver_additions]
CHANGES = [Months.hide_or_show, Months.delete_an_older_extract, Months.delete_the_newest_extract]
WORK = [Months.judge, Months.judge_in_bulk, Months.change_an_answer, Months.withdraw, Months.reopen, Months.send]


@pytest.mark.parametrize("seed", range(2))
def test_no_finding_is_lost_and_no_record_is_asked_again_without_cause(seed, admin, analyst, expert):
    months = Months(seed, admin, analyst, expert)
    steps = (DELIVERIES + CHANGES + WORK + [Months.judge]) * 2
    for step in [Months.judge, months.random.choice(DELIVERIES), *months.random.sample(steps, len(steps))]:
        step(months)
        run_jobs()
        months.check()
    for extract in Extract.objects.all():
        delete_extract(actor=admin, extract=extract)
    assert not any(model.objects.exists() for model in (Review, Item, Standing, Verdict))
