from typing import Any
from uuid import UUID

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from reviewapp.accounts.access import caller
from reviewapp.accounts.models import Role
from reviewapp.extracts.selectors import unblinded_extract
from reviewapp.findings import services
from reviewapp.findings.comparison import Fate, compare_with_previous
from reviewapp.findings.corrections import WRITERS, download_corrections
from reviewapp.findings.index import Index
from reviewapp.findings.models import Status
from reviewapp.findings.patterns import Group, chosen_findings, groups_of
from reviewapp.findings.queries.archive import MOST_FILES
from reviewapp.findings.queries.replies import take_files, take_rows
from reviewapp.findings.queries.returned import Row
from reviewapp.findings.selectors import findings_of
from reviewapp.web.api import MessageField, validated

MOST_STATUSES = 10_000


class TallySerializer(serializers.Serializer):
    items = serializers.IntegerField()
    finding = serializers.IntegerField()
    clear = serializers.IntegerField()
    unsure = serializers.IntegerField()
    unjudged = serializers.IntegerField()


class FindingSerializer(serializers.Serializer):
    source_id = serializers.CharField()
    position = serializers.IntegerField(help_text="From 1, in the extract that it is a finding of.")
    faulty_fields = serializers.ListField(source="fields", child=serializers.CharField())
    values = serializers.DictField(child=serializers.CharField(allow_blank=True))
    note = serializers.CharField(allow_blank=True)
    status = serializers.ChoiceField(Status.values)
    simulated = serializers.BooleanField()


class PatternSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    cause = serializers.CharField(
        source="cause.key", allow_null=True, help_text="The rule or relation that they break."
    )
    description = MessageField(source="cause.text")
    columns = serializers.ListField(child=serializers.CharField())
    values = serializers.SerializerMethodField(help_text="Those that make all its findings wrong, if there are such.")
    findings = serializers.SerializerMethodField()
    matching = TallySerializer(help_text="The items of the whole extract that have this cause, or else these values.")

    def get_values(self, group: Group) -> dict[str, str]:
        return dict(group.pattern)

    def get_findings(self, group: Group) -> int:
        return len(group.findings)


class FindingFilterSerializer(serializers.Serializer):
    status = serializers.ChoiceField(Status.values, required=False)
    pattern = serializers.UUIDField(required=False)


class CorrectionListSerializer(FindingFilterSerializer):
    file_type = serializers.ChoiceField(list(WRITERS), default="csv")
    split_by = serializers.CharField(required=False, max_length=1000, help_text="A zip with one file for each value.")


class NewStatusSerializer(serializers.Serializer):
    source_id = serializers.CharField(max_length=1000, trim_whitespace=False)
    status = serializers.ChoiceField(Status.values)


class NewStatusesSerializer(serializers.Serializer):
    statuses = serializers.ListField(child=NewStatusSerializer(), max_length=MOST_STATUSES)


class StatusFileSerializer(serializers.Serializer):
    file = serializers.ListField(
        child=serializers.FileField(),
        min_length=1,
        max_length=MOST_FILES,
        help_text="Returned workbooks, a zip of them, or a table with the columns source_id and status.",
    )


class ReceiptSerializer(serializers.Serializer):
    changed = serializers.IntegerField(help_text="The queries that have a new status.")
    unknown_ids = serializers.ListField(child=serializers.CharField(allow_blank=True))
    replies = serializers.IntegerField()
    outdated = serializers.IntegerField(help_text="The rows that were older than their query’s status.")
    closed = serializers.IntegerField(help_text="The rows whose queries were fixed or withdrawn meanwhile.")
    repeated = serializers.IntegerField(help_text="The rows that said nothing new.")
    left_out = serializers.ListField(child=serializers.CharField(), help_text="An archive’s files that are no tables.")


class ChangedValueSerializer(serializers.Serializer):
    field = serializers.CharField()
    before = serializers.CharField(allow_blank=True)
    after = serializers.CharField(allow_blank=True)


class FateSerializer(serializers.Serializer):
    fate = serializers.ChoiceField(Fate.values)
    finding = FindingSerializer()
    changes = ChangedValueSerializer(many=True)
    fails_rule = serializers.BooleanField(help_text="Of a fixed one: a field that was at fault fails a rule now.")


class IndexView(GenericAPIView):
    roles = (Role.ANALYST,)
    kind_name = ""

    def index(self, extract_id: UUID) -> Index:
        return Index(unblinded_extract(caller(self.request), extract_id, self.kind_name))

    def paged(self, rows: list[Any], serializer: type[serializers.Serializer]) -> Response:
        return self.get_paginated_response(serializer(self.paginate_queryset(rows), many=True).data)


class FindingList(IndexView):
    @extend_schema(
        summary="List the findings, one for each record",
        parameters=[FindingFilterSerializer],
        responses=FindingSerializer(many=True),
    )
    def get(self, request: Request, extract_id: UUID) -> Response:
        index = self.index(extract_id)
        findings = chosen_findings(index, **validated(FindingFilterSerializer, request.query_params))
        services.record_view(caller(request), index.extract, self.paginate_queryset(findings) or ())
        return self.paged(findings, FindingSerializer)


class PatternList(IndexView):
    @extend_schema(summary="List the patterns of the findings", responses=PatternSerializer(many=True))
    def get(self, request: Request, extract_id: UUID) -> Response:
        index = self.index(extract_id)
        services.record_view(caller(request), index.extract)
        return self.paged(groups_of(index, findings_of(index)), PatternSerializer)


class CorrectionList(IndexView):
    @extend_schema(
        summary="Download the correction list",
        parameters=[CorrectionListSerializer],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, extract_id: UUID) -> FileResponse:
        index, options = self.index(extract_id), validated(CorrectionListSerializer, request.query_params)
        findings = chosen_findings(index, status=options.pop("status", ""), pattern=options.pop("pattern", None))
        return download_corrections(actor=caller(request), index=index, findings=findings, **options)


class Statuses(IndexView):
    @extend_schema(summary="Set statuses", request=NewStatusesSerializer, responses=ReceiptSerializer)
    def post(self, request: Request, extract_id: UUID) -> Response:
        index, given = self.index(extract_id), validated(NewStatusesSerializer, request.data)["statuses"]
        rows = {entry["source_id"]: Row(entry["source_id"], Status(entry["status"])) for entry in given}
        return Response(ReceiptSerializer(take_rows(actor=caller(request), index=index, rows=list(rows.values()))).data)


class StatusFile(IndexView):
    parser_classes = [MultiPartParser]

    @extend_schema(summary="Upload statuses and replies", request=StatusFileSerializer, responses=ReceiptSerializer)
    def post(self, request: Request, extract_id: UUID) -> Response:
        index, files = self.index(extract_id), validated(StatusFileSerializer, request.data)["file"]
        return Response(ReceiptSerializer(take_files(actor=caller(request), index=index, files=files)).data)


class Changes(IndexView):
    @extend_schema(
        summary="List what was fixed, remains and is new since the source's previous extract",
        responses=FateSerializer(many=True),
    )
    def get(self, request: Request, extract_id: UUID) -> Response:
        index = self.index(extract_id)
        entries = compare_with_previous(index).entries
        shown = [entry.finding for entry in self.paginate_queryset(entries) or ()]
        services.record_view(caller(request), index.extract, shown, services.COMPARED)
        return self.paged(entries, FateSerializer)
