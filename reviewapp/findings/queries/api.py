from dataclasses import asdict
from uuid import UUID

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from reviewapp.accounts.access import caller
from reviewapp.accounts.models import Role
from reviewapp.extracts.reporters import reporter_column
from reviewapp.findings.api import MOST_STATUSES, IndexView, ReceiptSerializer
from reviewapp.findings.index import Index
from reviewapp.findings.models import Status
from reviewapp.findings.queries import inbox, sending
from reviewapp.findings.queries.content import viewed_contents
from reviewapp.findings.queries.counts import count_queries
from reviewapp.findings.queries.general import withdraw_unanswered
from reviewapp.findings.queries.replies import set_statuses
from reviewapp.findings.queries.returned import LONGEST_REPLY
from reviewapp.findings.queries.selectors import DIGEST_LENGTH, Stage, chosen_queries, queries_of, reporter_id
from reviewapp.review.desk.serializers import PastVerdictSerializer, ReplySerializer
from reviewapp.web.api import validated

LARGEST_ID = 2**63 - 1


def _values(help_text: str) -> serializers.DictField:
    return serializers.DictField(child=serializers.CharField(allow_blank=True), help_text=help_text)


class QuerySerializer(serializers.Serializer):
    id = serializers.CharField(source="query.key")
    reporter = serializers.CharField(source="query.reporter", allow_blank=True)
    stage = serializers.ChoiceField(Stage.values, source="query.stage")
    status = serializers.ChoiceField(Status.values, source="query.status")
    sent_at = serializers.DateTimeField(source="query.follow_up.sent_at", allow_null=True)
    source_id = serializers.CharField(allow_blank=True)
    position = serializers.IntegerField(allow_null=True, help_text="From 1. Null if it is about no single record.")
    record = _values("What else the reporter can find the record by.")
    values = _values("Those in doubt.")
    reasons = serializers.ListField(child=serializers.CharField())
    notes = serializers.ListField(child=serializers.CharField())
    proposed = _values("By the expert.")
    suggested = _values("By the detector, for faulty fields of which the expert said nothing.")
    questions = serializers.ListField(child=serializers.CharField())
    replies = ReplySerializer(many=True)
    simulated = serializers.BooleanField()


class QueryFilterSerializer(serializers.Serializer):
    reporter = serializers.CharField(required=False, max_length=DIGEST_LENGTH, help_text="A reporter’s id.")
    stage = serializers.ChoiceField(Stage.values, required=False)


class StageCountsSerializer(serializers.Serializer):
    not_sent = serializers.IntegerField()
    sent = serializers.IntegerField()
    overdue = serializers.IntegerField()
    answered = serializers.IntegerField()


class ReporterCountsSerializer(StageCountsSerializer):
    id = serializers.CharField()
    name = serializers.CharField(allow_blank=True)


class ReporterColumnSerializer(serializers.Serializer):
    column = serializers.CharField(allow_blank=True, max_length=1000, trim_whitespace=False)


class QueryCountsSerializer(ReporterColumnSerializer):
    overall = StageCountsSerializer()
    reporters = ReporterCountsSerializer(many=True)


class WorkbooksSerializer(serializers.Serializer):
    reporter = serializers.CharField(required=False, max_length=DIGEST_LENGTH, help_text="A reporter’s id.")
    mark_sent = serializers.BooleanField(default=True)


class QueryStatusSerializer(serializers.Serializer):
    ids = serializers.ListField(child=serializers.CharField(max_length=20), max_length=MOST_STATUSES)
    status = serializers.ChoiceField(Status.values)
    reply = serializers.CharField(default="", allow_blank=True, max_length=LONGEST_REPLY)


class QueryWithdrawalSerializer(serializers.Serializer):
    id = serializers.CharField(max_length=20)


class OwnReplySerializer(serializers.Serializer):
    reply = ReplySerializer()
    source_id = serializers.CharField(allow_blank=True, help_text="Empty for a study.")
    answers = PastVerdictSerializer(source="past", help_text="The verdict that raised the query.")
    is_new = serializers.BooleanField()


class ReadRepliesSerializer(serializers.Serializer):
    ids = serializers.ListField(child=serializers.IntegerField(min_value=0, max_value=LARGEST_ID), max_length=1000)


class QueryList(IndexView):
    @extend_schema(summary="List the queries", parameters=[QueryFilterSerializer], responses=QuerySerializer(many=True))
    def get(self, request: Request, extract_id: UUID) -> Response:
        index, chosen = self.index(extract_id), validated(QueryFilterSerializer, request.query_params)
        page = self.paginate_queryset(chosen_queries(queries_of(index), index.extract.source, **chosen)) or []
        contents = viewed_contents(caller(request), index, list(page))
        return self.get_paginated_response(QuerySerializer(contents, many=True).data)


class Reporters(IndexView):
    @extend_schema(summary="Count the queries by reporter", responses=QueryCountsSerializer)
    def get(self, request: Request, extract_id: UUID) -> Response:
        return self._counts(self.index(extract_id))

    @extend_schema(
        summary="Choose the column that names the reporters",
        request=ReporterColumnSerializer,
        responses=QueryCountsSerializer,
    )
    def put(self, request: Request, extract_id: UUID) -> Response:
        index, name = self.index(extract_id), validated(ReporterColumnSerializer, request.data)["column"]
        sending.choose_reporter_column(actor=caller(request), extract=index.extract, name=name)
        return self._counts(index)

    def _counts(self, index: Index) -> Response:
        extract, counts = index.extract, count_queries(queries_of(index))
        viewed_contents(caller(self.request), index, [])
        reporters = [
            {"id": reporter_id(extract.source, name), "name": name, **asdict(each)}
            for name, each in counts.by_reporter.items()
        ]
        summary = {"column": reporter_column(extract), "overall": counts.overall, "reporters": reporters}
        return Response(QueryCountsSerializer(summary).data)


class Workbooks(IndexView):
    @extend_schema(
        summary="Download the reporters’ workbooks, and mark their queries as sent",
        request=WorkbooksSerializer,
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def post(self, request: Request, extract_id: UUID) -> FileResponse:
        index = self.index(extract_id)
        return sending.download_workbooks(
            actor=caller(request), index=index, **validated(WorkbooksSerializer, request.data)
        )


class QueryStatuses(IndexView):
    @extend_schema(summary="Set the status of queries", request=QueryStatusSerializer, responses=ReceiptSerializer)
    def post(self, request: Request, extract_id: UUID) -> Response:
        index, given = self.index(extract_id), validated(QueryStatusSerializer, request.data)
        known, wanted = {query.key: query for query in queries_of(index)}, dict.fromkeys(given["ids"])
        receipt = set_statuses(
            actor=caller(request),
            extract=index.extract,
            queries=[known[key] for key in wanted if key in known],
            status=Status(given["status"]),
            reply=given["reply"],
        )
        receipt.unknown_ids = [key for key in wanted if key not in known]
        return Response(ReceiptSerializer(receipt).data)


class QueryWithdrawal(IndexView):
    @extend_schema(
        summary="Withdraw an unanswered query about no single record",
        request=QueryWithdrawalSerializer,
        responses={204: None},
    )
    def post(self, request: Request, extract_id: UUID) -> Response:
        source, given = self.index(extract_id).extract.source, validated(QueryWithdrawalSerializer, request.data)
        withdraw_unanswered(actor=caller(request), source=source, key=given["id"])
        return Response(status=204)


class OwnReplies(GenericAPIView):
    roles = (Role.EXPERT,)

    @extend_schema(
        summary="List the replies to your queries, unread ones first", responses=OwnReplySerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        page = self.paginate_queryset(inbox.replies_for(caller(request))) or []
        return self.get_paginated_response(
            OwnReplySerializer(inbox.viewed_replies(caller(request), page), many=True).data
        )

    @extend_schema(summary="Mark replies as read", request=ReadRepliesSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        inbox.mark_read(expert=caller(request), reply_ids=validated(ReadRepliesSerializer, request.data)["ids"])
        return Response(status=204)
