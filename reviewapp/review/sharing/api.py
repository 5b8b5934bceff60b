from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import caller
from reviewapp.accounts.models import Role, User
from reviewapp.extracts.grouping import grouping_columns
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract
from reviewapp.extracts.selectors import EXTRACT_VIEWED
from reviewapp.extracts.summary import MOST_FILTER_VALUES
from reviewapp.review.sharing import services
from reviewapp.review.sharing.routes import RoutedValue, routed_values, routing_column
from reviewapp.review.sharing.selectors import Handed, handed_records, newest_unblinded
from reviewapp.review.studies.team import active_experts
from reviewapp.web.api import PublicIdField, validated


class NewRouteSerializer(serializers.Serializer):
    value = serializers.CharField(allow_blank=True, max_length=1000)
    experts = serializers.ListField(child=PublicIdField(active_experts()), max_length=100)


class NewRoutingSerializer(serializers.Serializer):
    column = serializers.CharField(allow_blank=True, trim_whitespace=False, help_text="Empty to go by site alone.")
    routes = serializers.ListField(
        child=NewRouteSerializer(),
        max_length=MOST_FILTER_VALUES,
        default=list,
        help_text="Values that are not named keep their experts, unless the column is another.",
    )


class RouteSerializer(serializers.Serializer):
    value = serializers.CharField(allow_blank=True)
    items = serializers.IntegerField()
    experts = serializers.SerializerMethodField(help_text="Without any, each expert of an item’s site can take it.")

    def get_experts(self, routed: RoutedValue) -> list[UUID]:
        return [expert.public_id for expert in routed.experts]


class RoutingSerializer(serializers.Serializer):
    column = serializers.CharField(allow_blank=True)
    columns = serializers.ListField(child=serializers.CharField(), help_text="Those to choose from.")
    routes = RouteSerializer(many=True, help_text="The column’s values in the newest extract.")


class NewHandoverSerializer(serializers.Serializer):
    expert = PublicIdField(active_experts())
    record_ids = serializers.ListField(
        child=serializers.CharField(max_length=1000), min_length=1, max_length=services.MOST_HANDED_AT_ONCE
    )


class HandedSerializer(serializers.Serializer):
    expert = serializers.UUIDField(source="expert.public_id")
    positions = serializers.SerializerMethodField(help_text="In the newest extract, from 1.")
    returned = serializers.SerializerMethodField(help_text="Those of records that the expert can no longer judge.")

    def get_positions(self, handed: Handed) -> list[int]:
        return [record.position for record in handed.waiting]

    def get_returned(self, handed: Handed) -> list[int]:
        return [record.position for record in handed.returned]


class SourceRouting(APIView):
    roles = (Role.ANALYST,)

    @extend_schema(summary="Read which experts get which of a source’s items", responses=RoutingSerializer)
    def get(self, request: Request, source_id: UUID) -> Response:
        return _routing(caller(request), newest_unblinded(caller(request), source_id))

    @extend_schema(summary="Route a worklist by a column", request=NewRoutingSerializer, responses=RoutingSerializer)
    def put(self, request: Request, source_id: UUID) -> Response:
        actor = caller(request)
        extract, given = newest_unblinded(actor, source_id), validated(NewRoutingSerializer, request.data)
        experts = {route["value"]: route["experts"] for route in given["routes"]}
        with transaction.atomic():
            services.route_by(actor=actor, extract=extract, column=given["column"])
            services.set_routes(actor=actor, extract=extract, column=given["column"], experts=experts)
        return _routing(actor, extract)


class SourceHandovers(APIView):
    roles = (Role.ANALYST,)

    @extend_schema(summary="List the records that wait for a named expert", responses=HandedSerializer(many=True))
    def get(self, request: Request, source_id: UUID) -> Response:
        return _handed(newest_unblinded(caller(request), source_id))

    @extend_schema(
        summary="Hand records to an expert", request=NewHandoverSerializer, responses={200: HandedSerializer(many=True)}
    )
    def post(self, request: Request, source_id: UUID) -> Response:
        extract = newest_unblinded(caller(request), source_id)
        services.hand_over(actor=caller(request), extract=extract, **validated(NewHandoverSerializer, request.data))
        return _handed(extract)


class ExpertHandovers(APIView):
    roles = (Role.ANALYST,)

    @extend_schema(summary="Take back the records that wait for an expert", responses={204: None})
    def delete(self, request: Request, source_id: UUID, person_id: UUID) -> Response:
        extract = newest_unblinded(caller(request), source_id)
        services.take_back(actor=caller(request), extract=extract, expert=get_object_or_404(User, public_id=person_id))
        return Response(status=204)


def _routing(actor: User, extract: Extract) -> Response:
    column = routing_column(extract.source)
    EXTRACT_VIEWED.record(actor, extract, source=extract.source)
    routes = routed_values(StoredIndex(extract), column) or []
    return Response(RoutingSerializer({"column": column, "columns": grouping_columns(extract), "routes": routes}).data)


def _handed(extract: Extract) -> Response:
    return Response(HandedSerializer(handed_records(StoredIndex(extract)), many=True).data)
