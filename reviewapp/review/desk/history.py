"""Lets an expert find a verdict that they gave."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.review.desk.selectors import own_verdicts, share_settings, worklists_for
from reviewapp.review.desk.visibility import PastVerdict, past_verdict, searchable_text
from reviewapp.review.models import Review, Verdict
from reviewapp.review.standing.lapsing import lapsed_items

LONGEST_SEARCH = 200
SEARCHED_AT_ONCE = 500

STUDY_VERDICTS_SEEN = Action("verdicts.viewed", _("Saw their own verdicts of a study"), shows_records=True)
WORKLIST_VERDICTS_SEEN = Action(
    "verdicts.viewed_with_reason", _("Saw their own verdicts of a worklist"), shows_scores=True, shows_records=True
)


class History:
    """The expert's verdicts in one review, or else in all worklists, open or closed."""

    def __init__(self, expert: User, review: Review | None = None) -> None:
        self.expert = expert
        self.reviews = {each.pk: each for each in ([review] if review else worklists_for(expert))}
        share_settings(self.reviews.values())

    def matching(self, search: str = "") -> Any:
        """The verdicts, the latest first, that have each word of the search in something that the expert may see."""
        verdicts = own_verdicts(self.expert).filter(review__in=list(self.reviews)).select_related("item__site")
        if not (words := search.casefold().split()):
            return verdicts
        texts = ((each, searchable_text(self._in_review(each))) for each in verdicts.iterator(SEARCHED_AT_ONCE))
        return [verdict for verdict, text in texts if all(word in text for word in words)]

    def show(self, verdicts: Iterable[Verdict]) -> Sequence[PastVerdict]:
        verdicts = list(map(self._in_review, verdicts))
        by_source = defaultdict(list)
        for verdict in verdicts:
            by_source[verdict.item.review.extract.source_id].append(verdict.item)
        for items in by_source.values():
            review, record_ids = items[0].review, [source_id for item in items for source_id in item.source_ids]
            seen = STUDY_VERDICTS_SEEN if review.blind else WORKLIST_VERDICTS_SEEN
            seen.record(self.expert, review, source=review.extract.source, record_ids=record_ids)
        lapsed = lapsed_items(verdict.item for verdict in verdicts if not verdict.item.review.blind)
        return [past_verdict(verdict, lapsed=verdict.item_id in lapsed) for verdict in verdicts]

    def _in_review(self, verdict: Verdict) -> Verdict:
        verdict.item.review = self.reviews[verdict.review_id]
        return verdict
