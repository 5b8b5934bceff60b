from dataclasses import replace
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from reviewapp.accounts.access import SignedInRequest, requires
from reviewapp.accounts.models import Role
from reviewapp.review.desk import selectors
from reviewapp.review.desk.alike import as_listed, items_like, settle_alike, settled_with
from reviewapp.review.desk.details import details_form
from reviewapp.review.desk.folding import leading_fields
from reviewapp.review.desk.history import LONGEST_SEARCH, History
from reviewapp.review.desk.queue import skip
from reviewapp.review.desk.serializers import BulkVerdictSerializer, VerdictSerializer
from reviewapp.review.desk.serving import judge_and_serve, serve_desk
from reviewapp.review.desk.verdicts import LONGEST_NOTE, LONGEST_QUESTION, LONGEST_VALUE, withdraw_verdict
from reviewapp.review.desk.visibility import Desk, heading_of, open_reviews
from reviewapp.review.models import Offer, Review
from reviewapp.review.studies.team import set_reviewer
from scoring.messages import InputError

VERDICTS_ON_A_PAGE = 50


@requires(Role.EXPERT)
def start(request: SignedInRequest) -> HttpResponse:
    context = {
        "reviews": open_reviews(request.user),
        "joinable": [heading_of(study) for study in selectors.joinable_studies(request.user)],
        "paused": selectors.paused_worklists(request.user).values_list("name", flat=True),
    }
    return render(request, "review/start.html", context)


@requires(Role.EXPERT)
@require_POST
def join(request: SignedInRequest, review_id: UUID) -> HttpResponse:
    for study in selectors.joinable_studies(request.user):
        if study.public_id == review_id:
            set_reviewer(actor=request.user, study=study, person=request.user)
    return redirect("review:desk", selectors.review_for(request.user, review_id).public_id)


@requires(Role.EXPERT)
def next_item(request: SignedInRequest, review_id: UUID) -> HttpResponse:
    review = selectors.review_for(request.user, review_id)
    return _desk(request, review, serve_desk(request.user, review))


@requires(Role.EXPERT)
def item(request: SignedInRequest, review_id: UUID, item_id: UUID) -> HttpResponse:
    offer = selectors.offer_for(request.user, review_id, item_id)
    review = offer.item.review
    if request.method != "POST":
        return _desk(request, review, serve_desk(request.user, review, offer))
    if "skip" in request.POST:
        skip(expert=request.user, offer=offer)
        return _desk(request, review, serve_desk(request.user, review))
    if "withdraw" in request.POST:
        withdrawn = withdraw_verdict(expert=request.user, offer=offer)
        return _desk(request, review, _with_way_back(serve_desk(request.user, review), offer), withdrawn=withdrawn)
    given, desk = judge_and_serve(request.user, offer, _posted(VerdictSerializer, request))
    settled = settled_with(request.user, given) if given.batch and not offer.item.pair_rule else None
    return _desk(request, review, _with_way_back(desk, offer), settled=settled)


@requires(Role.EXPERT)
def alike(request: SignedInRequest, review_id: UUID, item_id: UUID) -> HttpResponse:
    offer = selectors.offer_for(request.user, review_id, item_id)
    review = offer.item.review
    if request.method == "POST":
        posted = _posted(BulkVerdictSerializer, request)
        lead = settle_alike(expert=request.user, offer=offer, **posted)
        settled = settled_with(request.user, lead, posted.get("keys", ()))
        return _desk(request, review, _with_way_back(serve_desk(request.user, review), offer), settled=settled)
    desk = serve_desk(request.user, review, offer)
    fields = leading_fields(desk.item) if desk.item else []
    is_wide = desk.item and len(fields) < len(desk.item.listed_fields)
    others, held = items_like(request.user, offer, {field["name"] for field in fields} if is_wide else None)
    listed = {"own": as_listed(offer.item), "others": others, "held": held, "fields": fields, "is_wide": is_wide}
    return render(request, "review/alike.html", _desk_context(review, desk) | listed)


@requires(Role.EXPERT)
def history(request: SignedInRequest, review_id: UUID | None = None) -> HttpResponse:
    """A study's verdicts, or those of all worklists."""
    review = selectors.review_for(request.user, review_id) if review_id else None
    own, search = History(request.user, review if review and review.blind else None), request.POST.get("search", "")
    page = Paginator(own.matching(search[:LONGEST_SEARCH]), VERDICTS_ON_A_PAGE).get_page(request.POST.get("page"))
    context = {"review": review and heading_of(review), "search": search, "longest_search": LONGEST_SEARCH}
    return render(request, "review/history.html", context | {"page": page, "verdicts": own.show(page)})


def _with_way_back(desk: Desk, answered: Offer) -> Desk:
    """“Back” mends a slip, so it leads to the item just answered, also where that was first judged long ago."""
    return replace(desk, previous=answered.item.public_id)


def _posted(serializer: type[VerdictSerializer], request: SignedInRequest) -> dict[str, Any]:
    posted = serializer(data=request.POST)
    if not posted.is_valid():
        raise InputError(
            "The verdict needs an answer, and a note of at most %(limit)s characters without control characters.",
            limit=LONGEST_NOTE,
        )
    verdict = posted.validated_data
    # The page also sends what was typed beside a field whose tick was then taken away.
    typed = verdict.get("proposed", {})
    return verdict | {"proposed": {name: typed[name] for name in verdict.get("fields", ()) if name in typed}}


def _desk(request: SignedInRequest, review: Review, desk: Desk, **notices: Any) -> HttpResponse:
    template = "review/_desk.html" if "Desk-Only" in request.headers else "review/desk.html"
    return render(request, template, _desk_context(review, desk) | notices)


def _desk_context(review: Review, desk: Desk) -> dict[str, Any]:
    given = desk.item.prefilled if desk.item else None
    return {
        "review": heading_of(review),
        "desk": desk,
        "item": desk.item,
        "longest_note": LONGEST_NOTE,
        "longest_question": LONGEST_QUESTION,
        "longest_value": LONGEST_VALUE,
        "details": details_form(review.extract.kind, initial=given.details if given else None),
    }
