from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import caller
from reviewapp.accounts.models import Role
from reviewapp.extracts import selectors, services
from reviewapp.extracts.api.serializers import (
    AcceptanceSerializer,
    NewUploadSerializer,
    ReadOptionsSerializer,
    UploadDetailSerializer,
    UploadSerializer,
)
from reviewapp.extracts.models import Source, Upload
from reviewapp.web.api import validated
from scoring.settings_file import read_settings


@extend_schema_view(get=extend_schema(summary="List the uploads that are not yet imported"))
class Uploads(ListAPIView):
    roles = (Role.ADMIN,)
    parser_classes = (MultiPartParser,)
    serializer_class = UploadSerializer

    def get_queryset(self) -> QuerySet[Upload]:
        return selectors.waiting_uploads()

    @extend_schema(summary="Upload a file", request=NewUploadSerializer, responses={202: UploadSerializer})
    def post(self, request: Request) -> Response:
        given = validated(NewUploadSerializer, request.data)
        source_id, preview = given.pop("source_id", None), given.pop("preview")
        source = get_object_or_404(Source, public_id=source_id) if source_id else None
        upload = services.start_upload(
            actor=caller(request),
            files=given.pop("file"),
            source=source,
            source_name=given.pop("source_name", ""),
            kind=given.pop("kind", ""),
            settings=read_settings(given.pop("settings")) if "settings" in given else None,
            at_once=bool(source) if preview is None else not preview,
            delivery=given.pop("delivery", ""),
            options=given,
        )
        return Response(UploadSerializer(upload).data, status=202)


class UploadDetail(APIView):
    roles = (Role.ADMIN,)

    @extend_schema(summary="Watch an upload, and read its question or preview", responses=UploadDetailSerializer)
    def get(self, request: Request, upload_id: UUID) -> Response:
        upload = selectors.get_upload(upload_id)
        if preview := selectors.viewed_preview(caller(request), upload):
            same_file = upload.same_file()
            preview["same_file_as"] = same_file.public_id if same_file else None
            preview["understood"] = upload.kind.importer.understood(preview["values"], preview["profile"])
        return Response(UploadDetailSerializer(upload, context={"preview": preview}).data)

    @extend_schema(summary="Discard an upload", responses={204: None})
    def delete(self, request: Request, upload_id: UUID) -> Response:
        services.discard_upload(actor=caller(request), upload=selectors.get_upload(upload_id))
        return Response(status=204)


class UploadOptions(APIView):
    roles = (Role.ADMIN,)

    @extend_schema(
        summary="Answer a question, or read the file in another way",
        request=ReadOptionsSerializer,
        responses={202: UploadSerializer},
    )
    def post(self, request: Request, upload_id: UUID) -> Response:
        upload = selectors.get_upload(upload_id)
        options = validated(ReadOptionsSerializer, request.data)
        services.reread_upload(actor=caller(request), upload=upload, options=options)
        return Response(UploadSerializer(upload).data, status=202)


class UploadAccept(APIView):
    roles = (Role.ADMIN,)

    @extend_schema(summary="Import an upload", request=AcceptanceSerializer, responses={202: UploadSerializer})
    def post(self, request: Request, upload_id: UUID) -> Response:
        upload = selectors.get_upload(upload_id)
        given = validated(AcceptanceSerializer, request.data)
        services.accept_upload(
            actor=caller(request),
            upload=upload,
            values=given.get("settings"),
            seen=given.get("seen"),
            delivery=given.get("delivery", ""),
        )
        return Response(UploadSerializer(upload).data, status=202)
