from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from reviewapp.accounts.access import caller
from reviewapp.findings.api import IndexView, TallySerializer
from reviewapp.kinds.records.relations import selectors, services
from reviewapp.kinds.records.rules.api import OwnRuleSerializer
from reviewapp.web.api import MessageField, validated


class RelationSerializer(serializers.Serializer):
    key = serializers.CharField(source="relation.key", help_text="The same in each of the source’s extracts.")
    form = serializers.CharField(source="relation.form")
    columns = serializers.ListField(child=serializers.CharField(), source="relation.columns")
    description = MessageField(source="relation.description")
    records = serializers.IntegerField(source="relation.records", help_text="Those that it applies to.")
    exceptions = TallySerializer()
    is_on = serializers.BooleanField()
    is_adoptable = serializers.BooleanField(source="relation.is_adoptable")
    rule = serializers.UUIDField(source="rule.public_id", allow_null=True, help_text="What it was adopted as.")


class ExceptionalRecordSerializer(serializers.Serializer):
    position = serializers.IntegerField(help_text="In the extract, from 1.")
    source_id = serializers.CharField()
    values = serializers.SerializerMethodField()
    reason = MessageField()
    outcome = serializers.SerializerMethodField(help_text="finding, clear, unsure or unjudged")

    def get_values(self, record: selectors.ExceptionalRecord) -> dict[str, str]:
        return dict(record.values)

    def get_outcome(self, record: selectors.ExceptionalRecord) -> str:
        return record.outcome.name.lower()


class RelationSwitchSerializer(serializers.Serializer):
    on = serializers.BooleanField()


class RelationView(IndexView):
    kind_name = "records"


class RelationList(RelationView):
    @extend_schema(
        summary="List an extract’s relations",
        description="If no ranking has learned them, a job starts, and the answer is 409 until it is done.",
        responses=RelationSerializer(many=True),
    )
    def get(self, request: Request, extract_id: UUID) -> Response:
        index = self.index(extract_id)
        relations = selectors.relations_of(index.extract, services.require_learned(index.extract))
        services.VIEWED.record(caller(request), index.extract, source=index.extract.source)
        return self.paged(selectors.lines_of(index, relations), RelationSerializer)


class RelationExceptions(RelationView):
    @extend_schema(summary="List a relation’s exceptions", responses=ExceptionalRecordSerializer(many=True))
    def get(self, request: Request, extract_id: UUID, relation_key: str) -> Response:
        index = self.index(extract_id)
        extract, learned = index.extract, services.require_learned(index.extract)
        relation = selectors.relation_with(extract, learned, relation_key)
        places = self.paginate_queryset(range(len(relation.rows))) or ()
        records = selectors.exceptional_records(index, learned, relation, places)
        ids = [record.source_id for record in records]
        services.EXCEPTIONS_VIEWED.record(
            caller(request), extract, source=extract.source, record_ids=ids, relation=relation.key
        )
        return self.get_paginated_response(ExceptionalRecordSerializer(records, many=True).data)


class RelationAdoption(RelationView):
    @extend_schema(summary="Adopt a relation as a rule of the source", request=None, responses={201: OwnRuleSerializer})
    def post(self, request: Request, extract_id: UUID, relation_key: str) -> Response:
        rule = services.adopt_relation(actor=caller(request), index=self.index(extract_id), key=relation_key)
        return Response(OwnRuleSerializer(rule).data, status=201)


class RelationSwitch(RelationView):
    @extend_schema(
        summary="Switch a relation on or off for the source", request=RelationSwitchSerializer, responses={204: None}
    )
    def post(self, request: Request, extract_id: UUID, relation_key: str) -> Response:
        index, given = self.index(extract_id), validated(RelationSwitchSerializer, request.data)
        services.switch_relation(actor=caller(request), index=index, key=relation_key, **given)
        return Response(status=204)
