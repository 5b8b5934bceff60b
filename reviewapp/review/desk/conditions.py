"""What an expert may open and take, as SQL conditions on the parameter `expert`."""

from reviewapp.review.models import Assignment, Review, Verdict

_SITES = "SELECT site_id FROM accounts_user_sites WHERE user_id = %(expert)s"
_ROUTES = "SELECT key FROM review_route WHERE expert_id = %(expert)s"
_STUDIES = "SELECT study_id FROM review_reviewer WHERE user_id = %(expert)s"

REVIEW_IS_PERMITTED = f"""
    review.state != '{Review.State.PREPARING}' AND CASE WHEN review.blind
        THEN review.id IN ({_STUDIES})
        ELSE extract_.source_id NOT IN (SELECT source_id FROM extracts_blindinglock WHERE user_id = %(expert)s)
    END
"""
"""A study that the expert has joined, or a worklist that no open study locks them out of."""

ITEM_IS_PERMITTED = f"""(
    item.site_id IN ({_SITES})
    OR EXISTS (SELECT 1 FROM review_assignment WHERE item_id = item.id AND reserved_for_id = %(expert)s)
)"""
"""An item of the expert's present sites, or one that was reassigned to them."""

VERDICT_IS_FIRST_ANSWER = f"verdict.revision = 1 AND verdict.origin != '{Verdict.Origin.BULK}'"
"""A verdict that took a turn at the desk: no changed answer, and none that was given along with another."""

ITEM_IS_HELD = """EXISTS (
    SELECT 1 FROM review_assignment
    WHERE item_id = item.id AND NOT done AND expert_id != %(expert)s AND lease_ends_at >= %(now)s
)"""
"""A colleague has the item on their desk."""


def assignment_is_waiting(review_ids: str) -> str:
    """An assignment of these reviews that the expert could take, whether or not a colleague holds it just now."""
    return f"""
        assignment.review_id IN ({review_ids}) AND NOT assignment.done
        AND (assignment.round = {Assignment.ADJUDICATION}) = (assignment.review_id IN ({_STUDIES} AND adjudicates))
        AND (
            assignment.reserved_for_id = %(expert)s
            OR assignment.reserved_for_id IS NULL AND assignment.site_id IN ({_SITES})
                AND (assignment.route = '' OR assignment.route IN ({_ROUTES}))
        )
        AND assignment.item_id NOT IN (
            SELECT item_id FROM review_verdict WHERE review_id IN ({review_ids}) AND expert_id = %(expert)s
        )
    """
