from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import caller
from reviewapp.accounts.models import Role
from reviewapp.review.desk.alike import items_like, settle_alike
from reviewapp.review.desk.history import History
from reviewapp.review.desk.queue import skip
from reviewapp.review.desk.selectors import offer_for, review_for
from reviewapp.review.desk.serializers import (
    AlikeSerializer,
    BulkVerdictSerializer,
    DeskSerializer,
    OwnReviewSerializer,
    PastVerdictSerializer,
    VerdictSearchSerializer,
    VerdictSerializer,
)
from reviewapp.review.desk.serving import judge_and_serve, serve_desk
from reviewapp.review.desk.verdicts import withdraw_verdict
from reviewapp.review.desk.visibility import Desk, open_reviews
from reviewapp.web.api import validated

_DESK = DeskSerializer()
"""One for all requests: building its nested fields takes a tenth of a verdict's time."""


def _answer(desk: Desk) -> Response:
    return Response(_DESK.to_representation(desk))


class OwnReviews(APIView):
    roles = (Role.EXPERT,)

    @extend_schema(summary="List your open studies and worklists", responses=OwnReviewSerializer(many=True))
    def get(self, request: Request) -> Response:
        return Response(OwnReviewSerializer(open_reviews(caller(request)), many=True).data)


class NextItem(APIView):
    roles = (Role.EXPERT,)

    @extend_schema(summary="Take your next item", request=None, responses=DeskSerializer)
    def post(self, request: Request, review_id: UUID) -> Response:
        expert = caller(request)
        return _answer(serve_desk(expert, review_for(expert, review_id)))


class OwnItem(APIView):
    roles = (Role.EXPERT,)

    @extend_schema(summary="See an item again that you were given", responses=DeskSerializer)
    def get(self, request: Request, review_id: UUID, item_id: UUID) -> Response:
        expert = caller(request)
        offer = offer_for(expert, review_id, item_id)
        return _answer(serve_desk(expert, offer.item.review, offer))


class OwnVerdict(APIView):
    roles = (Role.EXPERT,)

    @extend_schema(
        summary="Give or change a verdict, and take your next item", request=VerdictSerializer, responses=DeskSerializer
    )
    def put(self, request: Request, review_id: UUID, item_id: UUID) -> Response:
        expert = caller(request)
        offer = offer_for(expert, review_id, item_id)
        _given, desk = judge_and_serve(expert, offer, validated(VerdictSerializer, request.data))
        return _answer(desk)

    @extend_schema(
        summary="Withdraw a worklist’s verdict, with all that you gave in bulk with it", responses={204: None}
    )
    def delete(self, request: Request, review_id: UUID, item_id: UUID) -> Response:
        withdraw_verdict(expert=caller(request), offer=offer_for(caller(request), review_id, item_id))
        return Response(status=status.HTTP_204_NO_CONTENT)


class Skip(APIView):
    roles = (Role.EXPERT,)

    @extend_schema(summary="Skip an item, and take your next", request=None, responses=DeskSerializer)
    def post(self, request: Request, review_id: UUID, item_id: UUID) -> Response:
        expert = caller(request)
        offer = offer_for(expert, review_id, item_id)
        skip(expert=expert, offer=offer)
        return _answer(serve_desk(expert, offer.item.review))


class ItemsAlike(APIView):
    roles = (Role.EXPERT,)

    @extend_schema(
        summary="List a worklist’s items with the same cause or suspect values", responses=AlikeSerializer(many=True)
    )
    def get(self, request: Request, review_id: UUID, item_id: UUID) -> Response:
        expert = caller(request)
        others = items_like(expert, offer_for(expert, review_id, item_id)).others
        return Response(AlikeSerializer(others, many=True).data)

    @extend_schema(
        summary="Give one verdict on an item and on chosen ones like it",
        request=BulkVerdictSerializer,
        responses=DeskSerializer,
    )
    def post(self, request: Request, review_id: UUID, item_id: UUID) -> Response:
        expert = caller(request)
        offer = offer_for(expert, review_id, item_id)
        settle_alike(expert=expert, offer=offer, **validated(BulkVerdictSerializer, request.data))
        return _answer(serve_desk(expert, offer.item.review))


class HistoryView(GenericAPIView):
    roles = (Role.EXPERT,)
    serializer_class = PastVerdictSerializer

    def listed(self, history: History, search: str = "") -> Response:
        page: Any = self.paginate_queryset(history.matching(search))
        return self.get_paginated_response(PastVerdictSerializer(history.show(page), many=True).data)


class OwnVerdicts(HistoryView):
    @extend_schema(summary="List your verdicts, the latest first", responses=PastVerdictSerializer(many=True))
    def get(self, request: Request, review_id: UUID) -> Response:
        return self.listed(History(caller(request), review_for(caller(request), review_id)))


class VerdictSearch(HistoryView):
    @extend_schema(
        summary="Search your verdicts of all worklists, the latest first",
        request=VerdictSearchSerializer,
        responses=PastVerdictSerializer(many=True),
    )
    def post(self, request: Request) -> Response:
        return self.listed(History(caller(request)), **validated(VerdictSearchSerializer, request.data))
