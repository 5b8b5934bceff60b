from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import caller
from reviewapp.accounts.models import Role
from reviewapp.extracts import selectors, services
from reviewapp.extracts.api.serializers import (
    ExtractSerializer,
    ExtractSummarySerializer,
    NewSettingsSerializer,
    SourceSerializer,
)
from reviewapp.extracts.models import Extract, Source
from reviewapp.jobs.api import JobSerializer
from reviewapp.web.api import validated


@extend_schema_view(get=extend_schema(summary="List the sources"))
class Sources(ListAPIView):
    roles = (Role.ADMIN, Role.ANALYST)
    serializer_class = SourceSerializer

    def get_queryset(self) -> QuerySet[Source]:
        return selectors.sources(newest_extracts=5)


@extend_schema_view(get=extend_schema(summary="List the extracts, newest first"))
class Extracts(ListAPIView):
    roles = (Role.ADMIN, Role.ANALYST)
    serializer_class = ExtractSummarySerializer

    def get_queryset(self) -> QuerySet[Extract]:
        return selectors.listed_extracts()


class ExtractDetail(APIView):
    roles = {"GET": (Role.ADMIN, Role.ANALYST), "DELETE": (Role.ADMIN,)}

    @extend_schema(summary="Read an extract’s settings and import report", responses=ExtractSerializer)
    def get(self, request: Request, extract_id: UUID) -> Response:
        return Response(ExtractSerializer(selectors.viewed_extract(caller(request), extract_id)).data)

    @extend_schema(summary="Delete an extract with all that came from it", responses={204: None})
    def delete(self, request: Request, extract_id: UUID) -> Response:
        services.delete_extract(actor=caller(request), extract=selectors.get_extract(extract_id))
        return Response(status=204)


class ExtractSettings(APIView):
    roles = (Role.ADMIN,)

    @extend_schema(
        summary="Change an extract’s settings", request=NewSettingsSerializer, responses={202: JobSerializer}
    )
    def put(self, request: Request, extract_id: UUID) -> Response:
        extract = selectors.get_extract(extract_id)
        given = validated(NewSettingsSerializer, request.data)
        services.change_settings(
            actor=caller(request), extract=extract, values=given["settings"], seen=given.get("seen")
        )
        return Response(JobSerializer(extract.job).data, status=202)


class MoreMeanings(APIView):
    roles = (Role.ADMIN,)

    @extend_schema(
        summary="Add the meanings that an extract’s settings lack",
        description="Answers 204 if the values show none.",
        request=None,
        responses={202: JobSerializer, 204: None},
    )
    def post(self, request: Request, extract_id: UUID) -> Response:
        extract = selectors.get_extract(extract_id)
        if not services.find_more_meanings(actor=caller(request), extract=extract):
            return Response(status=204)
        return Response(JobSerializer(extract.job).data, status=202)
