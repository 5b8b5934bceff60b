"""How far an expert has come in a review."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from reviewapp.accounts.models import User
from reviewapp.review.desk.conditions import ITEM_IS_PERMITTED, VERDICT_IS_FIRST_ANSWER, assignment_is_waiting
from reviewapp.review.models import Item, Review
from reviewapp.web.sql import select

_ANSWERS = f"verdict.review_id = review.id AND verdict.expert_id = %(expert)s AND {VERDICT_IS_FIRST_ANSWER}"
_TRAILS = f"""
    SELECT
        review.id,
        (SELECT COUNT(*) FROM review_verdict verdict WHERE {_ANSWERS}),
        CASE WHEN review.blind THEN (
            SELECT COUNT(DISTINCT item_id) FROM review_assignment assignment
            WHERE assignment.review_id = review.id AND {assignment_is_waiting("{ids}")}
        ) END,
        (
            SELECT item.public_id FROM review_verdict verdict JOIN review_item item ON item.id = verdict.item_id
            WHERE {_ANSWERS} AND {ITEM_IS_PERMITTED} AND NOT EXISTS (
                SELECT 1 FROM review_verdict WHERE item_id = %(before)s AND expert_id = %(expert)s AND revision = 1
                AND id <= verdict.id
            )
            ORDER BY verdict.id DESC LIMIT 1
        )
    FROM review_review review WHERE review.id IN ({{ids}})
"""


class Trail(NamedTuple):
    judged: int
    left: int | None
    """Only a study has an end."""
    previous: UUID | None
    """The item that was judged last, of those that the expert may still open. Changing an answer moves no item."""


def trails_in(expert: User, reviews: Sequence[Review], before: Item | None = None) -> list[Trail]:
    """The expert's trail in each review. With an item that they have judged, `previous` is the one before it."""
    ids = ", ".join(f"{review.pk:d}" for review in reviews) or "NULL"
    trails = {
        review_id: Trail(judged, left, previous and UUID(str(previous)))
        for review_id, judged, left, previous in select(_TRAILS.format(ids=ids), expert=expert, before=before)
    }
    return [trails.get(review.pk, Trail(0, None, None)) for review in reviews]
