"""An extract's pairs as an analyst sees them."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.kinds import Pair
from reviewapp.findings.index import Index
from reviewapp.findings.values import Change, changes_between, visible_values
from reviewapp.kinds.records.pairs.stored import stored_pairs
from reviewapp.kinds.records.rules.selectors import switched_off
from reviewapp.review.models import Outcome
from scoring.messages import Message
from scoring.records.rules.families.pairs import SUSPICIONS

VIEWED = Action("pairs.viewed", _("Viewed duplicates and multiple primaries"), shows_scores=True, shows_records=True)


class Record(NamedTuple):
    source_id: str
    position: int


class ListedPair(NamedTuple):
    rule: str
    suspicion: Message
    first: Record
    second: Record
    differences: list[Change]
    outcome: Outcome


def pairs_of(index: Index, rule: str = "") -> pd.DataFrame:
    """The pairs of the rules that are switched on, or of one of them. Within a rule the surest come first."""
    pairs = stored_pairs(index)
    pairs = pairs[~pairs["rule"].isin(switched_off(index.extract.source))]
    return pairs[pairs["rule"] == rule] if rule else pairs


def viewed_pairs(actor: User, index: Index, pairs: pd.DataFrame, places: Sequence[int]) -> list[ListedPair]:
    chosen = list(map(Pair._make, pairs[list(Pair._fields)].iloc[list(places)].itertuples(index=False)))
    rows = [row for pair in chosen for row in (pair.first, pair.second)]
    ids, values = index.source_ids(rows), visible_values(index, rows)
    records = {row: Record(source_id, row + 1) for row, source_id in zip(rows, ids, strict=True)}
    VIEWED.record(actor, index.extract, source=index.extract.source, record_ids=ids)
    return [
        ListedPair(
            rule=pair.rule,
            suspicion=SUSPICIONS[pair.rule],
            first=records[pair.first],
            second=records[pair.second],
            differences=changes_between(values[pair.first], values[pair.second]),
            outcome=index.verdicts.on_pairs.outcome(pair),
        )
        for pair in chosen
    ]
