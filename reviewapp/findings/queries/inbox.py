"""The replies that go back to an expert: those to the queries that their verdicts raised."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.selectors import LARGE_FIELDS
from reviewapp.extracts.withholding import withheld_by
from reviewapp.findings.models import FollowUp, Reply, Status
from reviewapp.findings.queries.content import visible_reply
from reviewapp.review.desk.conditions import ITEM_IS_PERMITTED
from reviewapp.review.desk.selectors import share_settings
from reviewapp.review.desk.visibility import PastVerdict, past_verdict
from reviewapp.review.models import Review, Verdict
from reviewapp.review.standing.lapsing import lapsed_items

SEEN = Action("replies.viewed", _("Saw the replies to their queries"), shows_scores=True, shows_records=True)

_QUERIED_ITEMS = f"""
    SELECT item.id FROM findings_followup_items link JOIN review_item item ON item.id = link.item_id
    WHERE {ITEM_IS_PERMITTED}
"""


@dataclass(frozen=True)
class OwnReply:
    reply: Reply
    past: PastVerdict
    source_id: str
    """Empty for a study, whose experts see no ids."""
    in_study: bool
    is_new: bool


def replies_for(expert: User) -> QuerySet[Reply]:
    """An expert's replies, unread first, then the latest.

    A bare “corrected” is left out, unless they asked a question.
    """
    verdicts = _verdicts_of(expert)
    links = FollowUp.items.through.objects
    raised, asked = (
        Q(follow_up__in=links.filter(item__in=given.values("item")).values("followup"))
        for given in (verdicts, verdicts.exclude(question=""))
    )
    replies = Reply.objects.filter(asked | (raised & ~Q(status=Status.CORRECTED, right_value="", text="")))
    is_read = Exists(Reply.read_by.through.objects.filter(reply=OuterRef("pk"), user=expert))
    return replies.annotate(is_read=is_read).order_by("is_read", "-pk")


def unread_replies(expert: User) -> QuerySet[Reply]:
    return replies_for(expert).filter(is_read=False)  # type: ignore[misc]


def mark_read(*, expert: User, reply_ids: Iterable[int]) -> None:
    link = Reply.read_by.through
    unread = unread_replies(expert).filter(pk__in=reply_ids).values_list("pk", flat=True)
    link.objects.bulk_create([link(reply_id=pk, user_id=expert.pk) for pk in unread], ignore_conflicts=True)


def viewed_replies(expert: User, replies: Sequence[Reply]) -> list[OwnReply]:
    """Pair each of these replies with the expert's verdict that it answers, and audit the view."""
    links = FollowUp.items.through.objects.filter(followup__in=[reply.follow_up_id for reply in replies])
    verdicts = {
        each.item_id: each for each in _with_reviews(_verdicts_of(expert).filter(item__in=links.values("item")))
    }
    named = links.order_by("item").values_list("followup", "item", "followup__standing__record_id")
    raised = {follow_up: (verdicts[item], record_id) for follow_up, item, record_id in named if item in verdicts}
    known = [(reply, *raised[reply.follow_up_id]) for reply in replies if reply.follow_up_id in raised]
    items = {verdict.item for _reply, verdict, _record_id in known}
    for review in {item.review for item in items}:
        ids = {each for item in items if item.review == review for each in item.source_ids}
        SEEN.record(expert, review, source=review.extract.source, record_ids=ids)
    lapsed = lapsed_items(items)
    return [_own_reply(*each, lapsed) for each in known]


def _verdicts_of(expert: User) -> QuerySet[Verdict]:
    """The expert's verdicts that raised a query, on items that the expert may still open."""
    permitted = RawSQL(_QUERIED_ITEMS % {"expert": f"{expert.pk:d}"}, ())
    verdicts = Verdict.objects.filter(item__in=permitted, expert=expert, current=True)
    return verdicts.exclude(review__extract__source__in=expert.blinding_locks.values("source"))


def _with_reviews(verdicts: QuerySet[Verdict]) -> list[Verdict]:
    given = list(verdicts.select_related("item"))
    reviews = Review.objects.select_related("extract__source", "settings")
    by_id = reviews.defer(*(f"extract__{name}" for name in LARGE_FIELDS)).in_bulk({each.review_id for each in given})
    share_settings(by_id.values())
    for verdict in given:
        verdict.item.review = by_id[verdict.review_id]
    return given


def _own_reply(reply: Reply, verdict: Verdict, record_id: str, lapsed: set[int]) -> OwnReply:
    item, review = verdict.item, verdict.item.review
    return OwnReply(
        reply=visible_reply(reply, item.doubted_fields, withheld_by(review.extract.source)),
        past=past_verdict(verdict, lapsed=item.pk in lapsed),
        source_id="" if review.blind else record_id or ", ".join(item.source_ids[:1]),
        in_study=review.blind,
        is_new=not reply.is_read,  # type: ignore[attr-defined]
    )
