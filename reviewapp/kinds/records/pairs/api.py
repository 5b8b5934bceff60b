from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from reviewapp.accounts.access import caller
from reviewapp.findings.api import IndexView
from reviewapp.kinds.records.pairs.selectors import pairs_of, viewed_pairs
from reviewapp.web.api import MessageField, validated
from scoring.records.rules.families.pairs import SUSPICIONS


class PairFilterSerializer(serializers.Serializer):
    rule = serializers.ChoiceField(list(SUSPICIONS), required=False)


class PairedRecordSerializer(serializers.Serializer):
    source_id = serializers.CharField()
    position = serializers.IntegerField(help_text="From 1.")


class DifferenceSerializer(serializers.Serializer):
    field = serializers.CharField()
    first = serializers.CharField(source="before", allow_blank=True)
    second = serializers.CharField(source="after", allow_blank=True)


class PairSerializer(serializers.Serializer):
    rule = serializers.ChoiceField(list(SUSPICIONS))
    suspicion = MessageField()
    first = PairedRecordSerializer()
    second = PairedRecordSerializer()
    differences = DifferenceSerializer(many=True)
    outcome = serializers.CharField(allow_blank=True, help_text="finding, clear or unsure; empty if not judged.")


class PairList(IndexView):
    kind_name = "records"

    @extend_schema(
        summary="List the duplicates and multiple primaries, under the rules that are switched on",
        parameters=[PairFilterSerializer],
        responses=PairSerializer(many=True),
    )
    def get(self, request: Request, extract_id: UUID) -> Response:
        index = self.index(extract_id)
        pairs = pairs_of(index, **validated(PairFilterSerializer, request.query_params))
        places: Any = self.paginate_queryset(range(len(pairs)))
        listed = viewed_pairs(caller(request), index, pairs, places)
        return self.get_paginated_response(PairSerializer(listed, many=True).data)
