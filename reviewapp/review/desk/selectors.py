"""The reviews and items that are an expert's. Any other answers 404, as if it did not exist."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import Http404

from reviewapp.accounts.models import User
from reviewapp.extracts.models import BlindingLock
from reviewapp.extracts.selectors import LARGE_FIELDS
from reviewapp.review.models import Assignment, Item, Offer, Review, Reviewer, Study, Verdict

# An expert waits for these after every key, and Django takes longer to build a query than the database to run it.
_REVIEWS = Review.objects.select_related("extract__source", "settings").defer(
    *(f"extract__{name}" for name in LARGE_FIELDS)
)
_OFFERS = Offer.objects.select_related("item__review__extract__source", "item__review__settings").defer(
    *(f"item__review__extract__{name}" for name in LARGE_FIELDS)
)
_ADJUDICATED_STUDIES = Reviewer.objects.filter(adjudicates=True).values_list("study_id", flat=True)
_SITES = User.sites.through.objects.values_list("site_id", flat=True)
_JUDGED_ITEMS = Verdict.objects.values("item_id")
_ASSIGNED_ITEMS = Assignment.objects.values("item_id")
_UNDONE = Assignment.objects.filter(done=False)


def open_reviews_of(expert: User) -> list[Review]:
    return _permitted(expert, list(_REVIEWS.filter(state=Review.State.OPEN).order_by("-blind", "pk")))


def review_for(expert: User, public_id: UUID) -> Review:
    for review in _permitted(expert, list(_REVIEWS.filter(public_id=public_id))):
        return review
    raise Http404


def offer_for(expert: User, review_id: UUID, item_id: UUID) -> Offer:
    for offer in _OFFERS.filter(item_is_open_to(expert), expert=expert, item__public_id=item_id):
        if offer.item.review.public_id == review_id and _permitted(expert, [offer.item.review]):
            return offer
    raise Http404


def item_is_open_to(expert: User) -> Q:
    """The condition on an offer or a verdict that its item is of the expert's present sites, or reassigned to them."""
    return Q(item__site__in=_SITES.filter(user=expert)) | Q(item__in=_ASSIGNED_ITEMS.filter(reserved_for=expert))


def _permitted(expert: User, reviews: Sequence[Review]) -> list[Review]:
    """The studies that the expert has joined, and the worklists that no open study locks them out of."""
    joined, blinded = set[int](), set[int]()
    if any(review.blind for review in reviews):
        joined.update(Reviewer.objects.filter(user=expert).values_list("study_id", flat=True))
    if not all(review.blind for review in reviews):
        blinded.update(BlindingLock.objects.filter(user=expert).values_list("source_id", flat=True))
    return [
        review
        for review in reviews
        if review.state != Review.State.PREPARING
        and (review.pk in joined if review.blind else review.extract.source_id not in blinded)
    ]


def joinable_studies(expert: User) -> list[Study]:
    """Open studies of the expert's sites that they have not joined. Only an analyst has that choice."""
    slugs = set(expert.sites.values_list("slug", flat=True))
    others = Study.objects.filter(state=Review.State.OPEN).exclude(reviewers__user=expert)
    return [study for study in others.select_related("extract__source") if slugs & study.site_counts.keys()]


def paused_worklists(expert: User) -> QuerySet[Review]:
    sources = expert.blinding_locks.values("source")
    return Review.objects.filter(blind=False, state=Review.State.OPEN, extract__source__in=sources)


def waiting_for(expert: User, *reviews: Review) -> QuerySet[Assignment]:
    """The assignments that this expert could take, whether or not a colleague holds them just now."""
    adjudicated = set[int]()
    if any(review.blind for review in reviews):
        adjudicated.update(_ADJUDICATED_STUDIES.filter(user=expert))
    rounds = Q(pk__in=[])
    for review in reviews:
        dispute = Q(round=Assignment.ADJUDICATION)
        rounds |= Q(review=review) & (dispute if review.pk in adjudicated else ~dispute)
    return _UNDONE.filter(
        rounds,
        Q(reserved_for=expert) | Q(reserved_for=None, site__in=_SITES.filter(user=expert)),
        ~Q(item__in=_JUDGED_ITEMS.filter(review__in=reviews, expert=expert)),
    )


def own_verdicts(expert: User, review: Review) -> QuerySet[Verdict]:
    verdicts = Verdict.objects.filter(item_is_open_to(expert), review=review, expert=expert, current=True)
    return verdicts.select_related("item").order_by("-pk")


def current_verdicts(item: Item) -> list[Verdict]:
    return list(Verdict.objects.filter(item=item, current=True).order_by("pk"))
