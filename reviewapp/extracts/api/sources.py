from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import caller
from reviewapp.accounts.models import Role
from reviewapp.extracts import services
from reviewapp.extracts.api.serializers import GivenSettingsSerializer, TakenSettingsSerializer, UsualDeliverySerializer
from reviewapp.extracts.models import Source
from reviewapp.web.api import validated


class SourceSettings(APIView):
    roles = (Role.ADMIN,)

    @extend_schema(summary="Download a source’s settings", responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, source_id: UUID) -> Response:
        source = get_object_or_404(Source, public_id=source_id)
        return Response(services.export_settings(actor=caller(request), source=source))

    @extend_schema(
        summary="Give a source’s newest extract the settings of another source",
        request=GivenSettingsSerializer,
        responses={202: TakenSettingsSerializer},
    )
    def put(self, request: Request, source_id: UUID) -> Response:
        source = get_object_or_404(Source, public_id=source_id)
        given = validated(GivenSettingsSerializer, request.data)["settings"]
        extract, notes = services.give_settings(actor=caller(request), source=source, given=given)
        taken = {"extract": extract.public_id, "job": extract.job, "notes": [note.to_json() for note in notes]}
        return Response(TakenSettingsSerializer(taken).data, status=202)


class UsualDelivery(APIView):
    roles = (Role.ADMIN,)

    @extend_schema(
        summary="Change what a source’s files are taken to hold",
        request=UsualDeliverySerializer,
        responses=UsualDeliverySerializer,
    )
    def put(self, request: Request, source_id: UUID) -> Response:
        source = get_object_or_404(Source, public_id=source_id)
        services.set_delivery(actor=caller(request), source=source, **validated(UsualDeliverySerializer, request.data))
        return Response(UsualDeliverySerializer(source).data)
