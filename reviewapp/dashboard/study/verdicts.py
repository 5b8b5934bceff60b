"""A study's verdicts under the source's own ids."""

from collections import defaultdict
from typing import Any

import pandas as pd

from reviewapp.dashboard.study.evidence import Evidence
from reviewapp.review.judged import deciding_verdicts, with_verdicts
from reviewapp.review.models import Draw, Study

_ITEM_COLUMNS = ["source_id", "item", "site", "samples", "weight", "outcome", "answer", "fields", "notes", "simulated"]
_VERDICT_COLUMNS = ["source_id", "item", "site", "expert", "answer", "fields", "note", "origin"]
_VERDICT_COLUMNS += ["adjudicating", "revision", "seconds", "given_at", "final_answer"]


def drawn_items(study: Study) -> pd.DataFrame:
    """A row for each drawn item of the extract, twins included, with the answer that counts."""
    evidence = Evidence(study)
    items = {item.pk: item for item in with_verdicts(study.items.select_related("site").defer("shown", "variables"))}
    source_ids = dict(Draw.objects.filter(sample__study=study).values_list("row", "source_id"))
    rows: dict[int, dict[str, Any]] = {}
    holders = defaultdict(list)
    for arm in evidence.arms:
        ranks = {f"rank_{other.method.key}": arm.ranks_in(other.method).tolist() for other in evidence.ranked}
        for position, row in enumerate(arm.sample.rows.tolist()):
            item = items[arm.sample.items[position]]
            holders[row].append(arm.method.key)
            rows[row] = {
                "source_id": source_ids[row],
                "item": str(item.public_id),
                "site": item.site.slug,
                "samples": "|".join(holders[row]),
                "weight": None if arm.sample.ranked else arm.sample.weights[position],
                "outcome": item.outcome or "unjudged",
                "answer": item.answer,
                "fields": "|".join(item.marked),
                "notes": "\n".join(verdict.note for verdict in deciding_verdicts(item) if verdict.note),
                "simulated": any(verdict.origin == verdict.Origin.SIMULATED for verdict in item.current_verdicts),
                **{column: each[position] for column, each in ranks.items()},
            }
    columns = _ITEM_COLUMNS + [f"rank_{arm.method.key}" for arm in evidence.ranked]
    return pd.DataFrame([rows[row] for row in sorted(rows)], columns=columns)


def given_verdicts(study: Study) -> pd.DataFrame:
    """A row for each expert's current verdict and each drawn twin that it covers."""
    verdicts = study.verdicts.filter(current=True).select_related("item__site", "expert")
    details = list(study.extract.kind.detail_fields)
    rows = [
        [
            source_id,
            str(verdict.item.public_id),
            verdict.item.site.slug,
            verdict.expert.username if verdict.expert else "",
            verdict.answer,
            "|".join(verdict.fields),
            verdict.note,
            verdict.origin,
            verdict.adjudicating,
            verdict.revision,
            verdict.seconds,
            verdict.created_at.isoformat(timespec="seconds"),
            verdict.item.answer,
            *(verdict.details.get(name, "") for name in details),
        ]
        for verdict in verdicts.defer("item__shown", "item__variables").order_by("item__row", "pk")
        for source_id in verdict.item.source_ids
    ]
    return pd.DataFrame(rows, columns=_VERDICT_COLUMNS + details)
