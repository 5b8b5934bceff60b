"""Takes what a source's rules remember of a deleted extract out of them, and out of the rankings that ran them."""

from typing import Any

import numpy as np
from django.dispatch import receiver

from reviewapp.accounts.models import Role
from reviewapp.extracts.data import fingerprint_keys
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract
from reviewapp.extracts.signals import extract_deleting
from reviewapp.jobs.models import Queue
from reviewapp.jobs.registry import job_type
from reviewapp.jobs.running import Run
from reviewapp.kinds.records.rules.models import OwnRule, SwitchedOff
from reviewapp.rankings.models import Ranking
from scoring.messages import Message


@receiver(extract_deleting)
def _extract_deleting(extract: Extract, **_: Any) -> None:
    others = Ranking.objects.filter(extract__source=extract.source).exclude(extract=extract)
    gone = {"message": "", "conditions": [Message("A rule that was deleted with its extract").to_json()]}
    for pk, ran in others.values_list("pk", "own_rules"):
        if any(rule.get("quotes") == extract.pk for rule in ran):
            kept = [rule | gone if rule.get("quotes") == extract.pk else rule for rule in ran]
            others.filter(pk=pk).update(own_rules=kept)
    if extract.source.extracts.count() > 1 and _remembered(extract.source_id):
        forget_fingerprints.start(source_id=extract.source_id)


@job_type("records.forget_fingerprints", queue=Queue.SHORT, role=Role.ADMIN)
def forget_fingerprints(run: Run, source_id: int) -> None:
    """A fingerprint stays while an extract holds its record, so that no ranking is evaluated on what shaped it."""
    texts = np.array(list(_remembered(source_id)), object)
    keys = fingerprint_keys(texts)
    held = np.zeros(len(keys), bool)
    extracts = list(Extract.objects.filter(source=source_id))
    for done, extract in enumerate(extracts):
        for fingerprints in StoredIndex(extract).fingerprint_versions:
            held |= keys.isin(fingerprints)
        run.progress(done / len(extracts))
    gone = set(texts[~held])
    with run.finishing():
        for rows in _shaped(source_id):
            for pk, shaped_by in list(rows.select_for_update(of=["self"], no_key=True).values_list("pk", "shaped_by")):
                if not gone.isdisjoint(shaped_by):
                    rows.filter(pk=pk).update(shaped_by=[key for key in shaped_by if key not in gone])


def _remembered(source_id: int) -> set[str]:
    return {key for rows in _shaped(source_id) for keys in rows.values_list("shaped_by", flat=True) for key in keys}


def _shaped(source_id: int) -> list[Any]:
    return [
        OwnRule.objects.filter(source=source_id),
        SwitchedOff.objects.filter(source=source_id),
        Ranking.objects.filter(extract__source=source_id).exclude(own_rules=[]),
    ]
