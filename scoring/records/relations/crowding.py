"""Among hundreds of columns, many records break some relation by chance, and so an exception says less."""

import math
from collections.abc import Collection, Sequence

from scoring.records.relations.relation import Relation
from scoring.records.relations.slips import Spelling

USUAL_SHARE = 0.01
"""Exceptions keep their whole firmness up to this share of the records."""
MOST_OF_ONE = 0.005
"""One relation counts with at most this share, since a systematic fault makes no other fault less sure."""


def discounts(relations: Sequence[Relation], core: Collection[str], records: int) -> dict[str, float]:
    """By its key, the firmness that each relation loses if it has no `core` column. A misspelling loses none.

    It is the log of how many times too many exceptions these relations have together, as in Bonferroni's correction.
    """
    outside = [each for each in relations if set(each.columns).isdisjoint(core) and not isinstance(each, Spelling)]
    share = sum(min(each.exceptions / records, MOST_OF_ONE) for each in outside)
    if not core or share <= USUAL_SHARE:
        return {}
    return dict.fromkeys((each.key for each in outside), math.log(share / USUAL_SHARE))
