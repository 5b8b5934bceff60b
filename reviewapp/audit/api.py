from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import caller
from reviewapp.accounts.models import Role
from reviewapp.audit.export import export_log
from reviewapp.audit.search import RecordSearchSerializer, SearchSerializer
from reviewapp.audit.selectors import Pages, entries_for
from reviewapp.web.api import validated


class AuditEntrySerializer(serializers.Serializer):
    at = serializers.DateTimeField()
    actor_name = serializers.CharField(allow_blank=True)
    actor_id = serializers.UUIDField(allow_null=True)
    action = serializers.CharField()
    source_name = serializers.CharField(allow_blank=True)
    source_id = serializers.UUIDField(allow_null=True)
    subject_id = serializers.UUIDField(allow_null=True)
    subject_type = serializers.CharField(allow_blank=True)
    subject_name = serializers.CharField(allow_blank=True)
    unlisted = serializers.BooleanField(
        help_text="It showed records that it does not list, so a sought one only may be among them."
    )
    details = serializers.DictField()


class Entries(GenericAPIView):
    roles = (Role.ADMIN,)
    serializer_class = AuditEntrySerializer
    pagination_class = Pages

    @extend_schema(
        summary="Search the audit log, newest first",
        parameters=[SearchSerializer],
        responses=AuditEntrySerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        return self._page(validated(SearchSerializer, request.query_params))

    @extend_schema(
        summary="Find who saw a record, whose id never goes in an address",
        request=RecordSearchSerializer,
        responses=AuditEntrySerializer(many=True),
    )
    def post(self, request: Request) -> Response:
        return self._page(validated(RecordSearchSerializer, request.data))

    def _page(self, search: dict[str, Any]) -> Response:
        entries = self.paginate_queryset(entries_for(caller(self.request), **search))
        return self.get_paginated_response(AuditEntrySerializer(entries, many=True).data)


class Download(APIView):
    roles = (Role.ADMIN,)

    @extend_schema(summary="Export the audit log", parameters=[SearchSerializer], responses={(200, "text/csv"): str})
    def get(self, request: Request) -> StreamingHttpResponse:
        return export_log(caller(request), validated(SearchSerializer, request.query_params))

    @extend_schema(
        summary="Export who saw a record", request=RecordSearchSerializer, responses={(200, "text/csv"): str}
    )
    def post(self, request: Request) -> StreamingHttpResponse:
        return export_log(caller(request), validated(RecordSearchSerializer, request.data))
