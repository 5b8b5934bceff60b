"""The reviews and items that are an expert's. Any other answers 404, as if it did not exist."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404

from reviewapp.accounts.models import User
from reviewapp.extracts.models import BlindingLock
from reviewapp.extracts.selectors import LARGE_FIELDS
from reviewapp.review.models import Assignment, Item, Offer, Review, Reviewer, Study, Verdict
from reviewapp.web.prepared import prepared


def reviews_of(expert: User) -> QuerySet[Review]:
    joined = Exists(Reviewer.objects.filter(study=OuterRef("pk"), user=expert))
    blinded = Exists(BlindingLock.objects.filter(source=OuterRef("extract__source"), user=expert))
    reviews = Review.objects.filter(joined | (Q(blind=False) & ~blinded)).exclude(state=Review.State.PREPARING)
    large = [f"extract__{name}" for name in LARGE_FIELDS]
    return reviews.select_related("extract__source", "settings").defer(*large)


@prepared
def _review(expert: User, public_id: UUID) -> QuerySet[Review]:
    return reviews_of(expert).filter(public_id=public_id)


@prepared
def _offer(expert: User, review: Review, item_id: UUID) -> QuerySet[Offer]:
    return Offer.objects.select_related("item__site").filter(
        expert=expert, item__review=review, item__public_id=item_id
    )


def review_for(expert: User, public_id: UUID) -> Review:
    for review in _review(expert, public_id):
        return review
    raise Http404


def offer_for(expert: User, review_id: UUID, item_id: UUID) -> Offer:
    review = review_for(expert, review_id)
    for offer in _offer(expert, review, item_id):
        offer.item.review = review
        return offer
    raise Http404


def joinable_studies(expert: User) -> list[Study]:
    """Open studies of the expert's sites that they have not joined. Only an analyst has that choice."""
    slugs = set(expert.sites.values_list("slug", flat=True))
    others = Study.objects.filter(state=Review.State.OPEN).exclude(reviewers__user=expert)
    return [study for study in others.select_related("extract__source") if slugs & study.site_counts.keys()]


def paused_worklists(expert: User) -> QuerySet[Review]:
    sources = expert.blinding_locks.values("source")
    return Review.objects.filter(blind=False, state=Review.State.OPEN, extract__source__in=sources)


def waiting_for(expert: User, review: Review) -> QuerySet[Assignment]:
    """The assignments that this expert could take, whether or not a colleague holds them just now."""
    return _waiting(expert, review).filter(review=review)


def waiting_in(expert: User, reviews: Sequence[Review]) -> QuerySet[Assignment]:
    return _waiting(expert, OuterRef("review")).filter(review__in=reviews)


def _waiting(expert: User, review: Review | OuterRef) -> QuerySet[Assignment]:
    adjudicates = Exists(Reviewer.objects.filter(study__review_ptr=review, user=expert, adjudicates=True))
    dispute = Q(round=Assignment.ADJUDICATION)
    sites = User.sites.through.objects.filter(user=expert).values("site")
    return Assignment.objects.filter(
        (dispute & adjudicates) | (~dispute & ~adjudicates),
        Q(reserved_for=expert) | Q(reserved_for=None, site__in=sites),
        ~Q(item__in=Verdict.objects.filter(review=review, expert=expert).values("item")),
        done=False,
    )


def own_verdicts(expert: User, review: Review) -> QuerySet[Verdict]:
    return Verdict.objects.filter(review=review, expert=expert, current=True).select_related("item").order_by("-pk")


@prepared
def current_verdicts(item: Item) -> QuerySet[Verdict]:
    return Verdict.objects.filter(item=item, current=True).order_by("pk")
