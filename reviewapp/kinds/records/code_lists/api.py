from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import caller
from reviewapp.accounts.models import Role
from reviewapp.kinds.records.code_lists import services
from reviewapp.kinds.records.code_lists.models import UploadedList
from reviewapp.kinds.records.code_lists.selectors import list_uses, uploaded_lists
from reviewapp.web.api import validated
from reviewapp.web.text import render_message


class ListUseSerializer(serializers.Serializer):
    source_id = serializers.UUIDField(source="source.public_id")
    source_name = serializers.CharField(source="source.name")
    columns = serializers.ListField(child=serializers.CharField())


class CodeListSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="public_id")
    name = serializers.CharField()
    size = serializers.IntegerField(help_text="The number of codes.")
    used_by = serializers.SerializerMethodField(help_text="The columns that lose their labels if it is deleted.")

    @extend_schema_field(ListUseSerializer(many=True))
    def get_used_by(self, uploaded: UploadedList) -> Any:
        return ListUseSerializer(self.context["uses"].get(uploaded.name, []), many=True).data


class StoredCodeListSerializer(CodeListSerializer):
    notes = serializers.SerializerMethodField(help_text="Which rows were left out.")

    def get_notes(self, uploaded: UploadedList) -> list[str]:
        return list(map(render_message, self.context["notes"]))


class NewCodeListSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="Codes and labels. The list is named after the file.")


class CodeLists(APIView):
    roles = (Role.ADMIN,)
    parser_classes = (MultiPartParser,)

    @extend_schema(summary="List the code lists", responses=CodeListSerializer(many=True))
    def get(self, request: Request) -> Response:
        return Response(CodeListSerializer(uploaded_lists(), many=True, context={"uses": list_uses()}).data)

    @extend_schema(
        summary="Upload a code list", request=NewCodeListSerializer, responses={201: StoredCodeListSerializer}
    )
    def post(self, request: Request) -> Response:
        file = validated(NewCodeListSerializer, request.data)["file"]
        (uploaded,), notes = services.upload_lists(actor=caller(request), files=[file])
        return Response(StoredCodeListSerializer(uploaded, context={"uses": list_uses(), "notes": notes}).data, 201)


class CodeListDetail(APIView):
    roles = (Role.ADMIN,)

    @extend_schema(summary="Delete a code list", responses={204: None})
    def delete(self, request: Request, list_id: UUID) -> Response:
        services.delete_list(actor=caller(request), uploaded=get_object_or_404(UploadedList, public_id=list_id))
        return Response(status=204)
