from typing import Any
from uuid import UUID

import msgspec
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from reviewapp.accounts.access import caller
from reviewapp.findings.api import IndexView, TallySerializer
from reviewapp.kinds.records.rules import exchange, patterns, selectors, services
from reviewapp.kinds.records.rules.models import OwnRule
from reviewapp.web.api import MessageField, validated
from scoring.records.rules import SEVERITIES, TESTS, Condition
from scoring.records.rules.condition import MOST_TABLE_LINES, MOST_VALUES, UNITS
from scoring.records.rules.rule import LONGEST_MESSAGE, MOST_CONDITIONS
from scoring.records.rules.rule_file import read_rules


class ConditionSerializer(serializers.Serializer):
    column = serializers.CharField(max_length=1000, trim_whitespace=False)
    test = serializers.ChoiceField(list(TESTS))
    values = serializers.ListField(child=serializers.CharField(max_length=1000), max_length=MOST_VALUES, required=False)
    other = serializers.CharField(max_length=1000, trim_whitespace=False, allow_blank=True, required=False)
    unit = serializers.ChoiceField(
        list(UNITS), allow_blank=True, required=False, help_text="Of the time between dates."
    )

    further = serializers.CharField(
        max_length=1000, trim_whitespace=False, allow_blank=True, required=False, help_text="A third column."
    )
    table = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField(max_length=1000, allow_blank=True), max_length=3),
        max_length=MOST_TABLE_LINES,
        required=False,
    )

    def validate(self, given: dict[str, Any]) -> Condition:
        return msgspec.convert(given, Condition)


class DraftRuleSerializer(serializers.Serializer):
    conditions = serializers.ListField(child=ConditionSerializer(), min_length=1, max_length=MOST_CONDITIONS)


class NewRuleSerializer(DraftRuleSerializer):
    message = serializers.CharField(max_length=LONGEST_MESSAGE)
    severity = serializers.ChoiceField(list(SEVERITIES))


class ChangedRuleSerializer(NewRuleSerializer):
    seen = serializers.CharField(
        max_length=16,
        required=False,
        help_text="The `version` that you read. If there is a newer one, the answer is 409.",
    )


class OwnRuleSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="public_id")
    version = serializers.CharField()
    message = serializers.CharField()
    severity = serializers.ChoiceField(list(SEVERITIES))
    conditions = ConditionSerializer(many=True, source="rule.conditions")
    relation = serializers.CharField(help_text="The key of the relation that it was adopted from, if any.")
    deleted_with = serializers.UUIDField(
        source="quotes.public_id", allow_null=True, help_text="The extract of the few patients whose values it holds."
    )


class SwitchSerializer(serializers.Serializer):
    key = serializers.CharField(max_length=100, help_text="Of a built-in rule.")
    on = serializers.BooleanField()


class RuleFileSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="As this route gives it.")


class UploadedRulesSerializer(serializers.Serializer):
    added = serializers.IntegerField()
    changed = serializers.IntegerField(help_text="The source had a rule with this id or these conditions.")
    unchanged = serializers.IntegerField()
    cannot_run = serializers.IntegerField(help_text="They are kept, and the list of rules says what they lack.")
    switched_off = serializers.IntegerField()


class RuleLineSerializer(serializers.Serializer):
    key = serializers.CharField(source="rule.key", help_text="The name of a built-in rule, or the id of an own one.")
    own = serializers.SerializerMethodField()
    family = serializers.CharField(source="rule.family.key", default="", help_text="Of a built-in rule.")
    is_on = serializers.BooleanField()
    message = serializers.CharField(source="text")
    severity = serializers.ChoiceField(list(SEVERITIES), source="rule.severity")
    obstacle = MessageField(help_text="Why the rule cannot run.")
    matching = TallySerializer(allow_null=True)
    is_practice = serializers.BooleanField(help_text="So many records fail it that it has lost most of its weight.")

    def get_own(self, line: selectors.Line) -> bool:
        return line.own is not None


class RuleView(IndexView):
    kind_name = "records"

    def own_rule(self, extract_id: UUID, rule_id: UUID) -> OwnRule:
        return selectors.own_rule(self.index(extract_id).extract, rule_id)

    def save(self, extract_id: UUID, rule: OwnRule | None = None) -> dict[str, Any]:
        index, given = self.index(extract_id), validated(ChangedRuleSerializer, self.request.data)
        return OwnRuleSerializer(services.save_rule(actor=caller(self.request), index=index, rule=rule, **given)).data


class RuleList(RuleView):
    @extend_schema(summary="List all rules with their matches in an extract", responses=RuleLineSerializer(many=True))
    def get(self, request: Request, extract_id: UUID) -> Response:
        index = self.index(extract_id)
        services.VIEWED.record(caller(request), index.extract, source=index.extract.source)
        return self.paged(selectors.rule_lines(index), RuleLineSerializer)

    @extend_schema(summary="Add a rule to the source", request=NewRuleSerializer, responses={201: OwnRuleSerializer})
    def post(self, request: Request, extract_id: UUID) -> Response:
        return Response(self.save(extract_id), status=201)


class RulePreview(RuleView):
    @extend_schema(summary="Count what a draft rule matches", request=DraftRuleSerializer, responses=TallySerializer)
    def post(self, request: Request, extract_id: UUID) -> Response:
        index, given = self.index(extract_id), validated(DraftRuleSerializer, request.data)
        return Response(TallySerializer(services.try_rule(actor=caller(request), index=index, **given)).data)


class RuleFile(RuleView):
    parser_classes = (MultiPartParser,)

    @extend_schema(summary="Download the source’s own rules and switches", responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, extract_id: UUID) -> FileResponse:
        return exchange.download_rules(actor=caller(request), source=self.index(extract_id).extract.source)

    @extend_schema(summary="Add the rules of a file", request=RuleFileSerializer, responses=UploadedRulesSerializer)
    def post(self, request: Request, extract_id: UUID) -> Response:
        index, file = self.index(extract_id), validated(RuleFileSerializer, request.data)["file"]
        uploaded = exchange.upload_rules(actor=caller(request), index=index, given=read_rules(file))
        return Response(UploadedRulesSerializer(uploaded).data)


class RuleSwitch(RuleView):
    @extend_schema(
        summary="Switch a built-in rule on or off for the source", request=SwitchSerializer, responses={204: None}
    )
    def post(self, request: Request, extract_id: UUID) -> Response:
        index, given = self.index(extract_id), validated(SwitchSerializer, request.data)
        services.switch_rule(actor=caller(request), index=index, **given)
        return Response(status=204)


class RuleFromPattern(RuleView):
    @extend_schema(summary="Turn a pattern of findings into a rule", request=None, responses={201: OwnRuleSerializer})
    def post(self, request: Request, extract_id: UUID, pattern_id: UUID) -> Response:
        rule = patterns.rule_from_pattern(actor=caller(request), index=self.index(extract_id), pattern_id=pattern_id)
        return Response(OwnRuleSerializer(rule).data, status=201)


class RuleDetail(RuleView):
    @extend_schema(summary="Read one of the source's own rules", responses=OwnRuleSerializer)
    def get(self, request: Request, extract_id: UUID, rule_id: UUID) -> Response:
        return Response(OwnRuleSerializer(self.own_rule(extract_id, rule_id)).data)

    @extend_schema(summary="Change a rule", request=ChangedRuleSerializer, responses=OwnRuleSerializer)
    def put(self, request: Request, extract_id: UUID, rule_id: UUID) -> Response:
        return Response(self.save(extract_id, self.own_rule(extract_id, rule_id)))

    @extend_schema(summary="Delete a rule", responses={204: None})
    def delete(self, request: Request, extract_id: UUID, rule_id: UUID) -> Response:
        services.delete_rule(actor=caller(request), rule=self.own_rule(extract_id, rule_id))
        return Response(status=204)
