"""A study's verdicts under the source's own ids."""

from collections import defaultdict
from typing import Any

import pandas as pd

from reviewapp.dashboard.study.evidence import Evidence
from reviewapp.review.models import Draw, Study, Verdict

_ITEM_COLUMNS = ["source_id", "item", "site", "samples", "weight", "outcome", "answer", "fields", "notes", "simulated"]
_VERDICT_COLUMNS = ["source_id", "item", "site", "expert", "answer", "fields", "note", "origin"]
_VERDICT_COLUMNS += ["adjudicating", "revision", "seconds", "given_at", "final_answer"]


def drawn_items(study: Study) -> pd.DataFrame:
    """A row for each drawn item of the extract, twins included, with the answer that counts."""
    evidence = Evidence(study)
    source_ids = dict(Draw.objects.filter(sample__study=study).values_list("row", "source_id"))
    items = _answered_items(study)
    rows: dict[int, dict[str, Any]] = {}
    holders = defaultdict(list)
    for arm in evidence.arms:
        ranks = {f"rank_{other.method.key}": arm.ranks_in(other.method).tolist() for other in evidence.ranked}
        for position, (row, item) in enumerate(zip(arm.sample.rows.tolist(), arm.sample.items.tolist(), strict=True)):
            holders[row].append(arm.method.key)
            rows[row] = {
                "source_id": source_ids[row],
                "samples": "|".join(holders[row]),
                "weight": None if arm.sample.ranked else arm.sample.weights[position],
                **items[item],
                **{column: each[position] for column, each in ranks.items()},
            }
    columns = _ITEM_COLUMNS + [f"rank_{arm.method.key}" for arm in evidence.ranked]
    return pd.DataFrame([rows[row] for row in sorted(rows)], columns=columns)


def _answered_items(study: Study) -> dict[int, dict[str, Any]]:
    current, notes = study.verdicts.filter(current=True).order_by("pk"), defaultdict(list)
    for item, answer, note in current.exclude(note="").values_list("item", "answer", "note"):
        notes[item, answer].append(note)
    simulated = set(current.filter(origin=Verdict.Origin.SIMULATED).values_list("item", flat=True))
    stored = study.items.values_list("pk", "public_id", "site__slug", "outcome", "answer", "marked")
    return {
        pk: {
            "item": str(public_id),
            "site": site,
            "outcome": outcome or "unjudged",
            "answer": answer,
            "fields": "|".join(marked),
            "notes": "\n".join(notes.get((pk, answer), ())),
            "simulated": pk in simulated,
        }
        for pk, public_id, site, outcome, answer, marked in stored
    }


def given_verdicts(study: Study) -> pd.DataFrame:
    """A row for each expert's current verdict and each drawn twin that it covers."""
    verdicts = study.verdicts.filter(current=True).order_by("item__row", "pk")
    of_item = ("item__source_ids", "item__public_id", "item__site__slug", "item__answer")
    own = ("answer", "fields", "note", "origin", "adjudicating", "revision", "seconds", "created_at", "details")
    details = list(study.extract.kind.detail_fields)
    rows = [
        [
            source_id,
            str(verdict.item__public_id),
            verdict.item__site__slug,
            verdict.expert__username or "",
            verdict.answer,
            "|".join(verdict.fields),
            verdict.note,
            verdict.origin,
            verdict.adjudicating,
            verdict.revision,
            verdict.seconds,
            verdict.created_at.isoformat(timespec="seconds"),
            verdict.item__answer,
            *(verdict.details.get(name, "") for name in details),
        ]
        for verdict in verdicts.values_list(*of_item, "expert__username", *own, named=True).iterator()
        for source_id in verdict.item__source_ids
    ]
    return pd.DataFrame(rows, columns=_VERDICT_COLUMNS + details)
