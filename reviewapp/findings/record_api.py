from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from reviewapp.accounts.access import caller
from reviewapp.findings import services
from reviewapp.findings.api import ChangedValueSerializer, IndexView
from reviewapp.findings.models import Status
from reviewapp.findings.record import State, viewed_history
from reviewapp.findings.search import positions_with_id
from reviewapp.review.desk.serializers import ReplySerializer, VerdictSerializer
from reviewapp.web.api import validated


class RecordIdSerializer(serializers.Serializer):
    source_id = serializers.CharField(max_length=1000, trim_whitespace=False)


class PositionsSerializer(serializers.Serializer):
    positions = serializers.ListField(child=serializers.IntegerField())


class DeliveredSerializer(serializers.Serializer):
    extract = serializers.UUIDField(source="extract.public_id")
    position = serializers.IntegerField(allow_null=True, help_text="Null if the extract lacks the record.")
    changes = ChangedValueSerializer(many=True)


class SaidSerializer(serializers.Serializer):
    at = serializers.DateTimeField()
    expert = serializers.CharField(allow_blank=True, help_text="Empty for a study.")
    in_study = serializers.BooleanField()
    reason = serializers.CharField(allow_blank=True)
    verdict = VerdictSerializer()
    standing = serializers.ChoiceField(State.values, source="state")


class QueriedSerializer(serializers.Serializer):
    status = serializers.ChoiceField(Status.values)
    sent_at = serializers.DateTimeField(allow_null=True)
    is_open = serializers.BooleanField(help_text="False once it is fixed, or its verdict was changed or withdrawn.")
    replies = ReplySerializer(many=True)


class RecordHistorySerializer(serializers.Serializer):
    source_id = serializers.CharField(allow_blank=True)
    outcome = serializers.CharField(allow_blank=True, help_text="finding, clear or unsure. Empty if no verdict stands.")
    status = serializers.ChoiceField(Status.values, allow_null=True, help_text="Only of a finding.")
    record = serializers.DictField(child=serializers.CharField(), help_text="What else its reporter finds it by.")
    values = serializers.DictField(child=serializers.CharField(allow_blank=True))
    extracts = DeliveredSerializer(many=True)
    verdicts = SaidSerializer(many=True)
    queries = QueriedSerializer(many=True)


class RecordSearch(IndexView):
    @extend_schema(
        summary="Find the positions of the records with an id, their own or their patient’s",
        request=RecordIdSerializer,
        responses=PositionsSerializer,
    )
    def post(self, request: Request, extract_id: UUID) -> Response:
        index = self.index(extract_id)
        return Response({"positions": positions_with_id(index, **validated(RecordIdSerializer, request.data))})


class RecordDetail(IndexView):
    @extend_schema(summary="Read a record’s values and verdicts through time", responses=RecordHistorySerializer)
    def get(self, request: Request, extract_id: UUID, position: int) -> Response:
        return Response(RecordHistorySerializer(viewed_history(caller(request), self.index(extract_id), position)).data)


class RecordReopening(IndexView):
    @extend_schema(
        summary="Withdraw a record’s verdicts, so that it is asked again",
        request=None,
        responses=RecordHistorySerializer,
    )
    def post(self, request: Request, extract_id: UUID, position: int) -> Response:
        index = self.index(extract_id)
        services.reopen(actor=caller(request), index=index, position=position)
        return Response(RecordHistorySerializer(viewed_history(caller(request), index, position)).data)
