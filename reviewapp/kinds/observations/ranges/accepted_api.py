from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import caller
from reviewapp.accounts.models import Role
from reviewapp.extracts.models import Extract
from reviewapp.extracts.selectors import unblinded_extract
from reviewapp.kinds.common.tabs import VIEWED
from reviewapp.kinds.observations.ranges import accepting
from reviewapp.kinds.observations.ranges.proposed import ProposedRanges
from reviewapp.kinds.observations.ranges.selectors import accepted_ranges
from reviewapp.web.api import validated
from scoring.observations.ranges import Range


class NamedRangeSerializer(serializers.Serializer):
    code = serializers.CharField(max_length=1000)
    unit = serializers.CharField(max_length=1000, allow_blank=True, default="")
    seen = serializers.CharField(
        max_length=16,
        default="",
        help_text="The `version` that you read, or `none`. If there is a newer one, the answer is 409.",
    )


class NewRangeSerializer(NamedRangeSerializer):
    low = serializers.FloatField(allow_null=True, default=None, help_text="Null leaves this side open.")
    high = serializers.FloatField(allow_null=True, default=None, help_text="Null leaves this side open.")


class AcceptedRangeSerializer(serializers.Serializer):
    code = serializers.CharField()
    unit = serializers.CharField()
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)
    version = serializers.CharField()


class SavedRangeSerializer(AcceptedRangeSerializer):
    outside = serializers.IntegerField(help_text="How many of the extract’s values it flags.")


class AcceptedRanges(APIView):
    roles = (Role.ANALYST,)

    @extend_schema(
        summary="List the accepted ranges of an extract’s source", responses=AcceptedRangeSerializer(many=True)
    )
    def get(self, request: Request, extract_id: UUID) -> Response:
        extract = _extract(request, extract_id)
        VIEWED.record(caller(request), extract, source=extract.source)
        return Response(AcceptedRangeSerializer(accepted_ranges(extract.source).values(), many=True).data)

    @extend_schema(summary="Accept or change a range", request=NewRangeSerializer, responses=SavedRangeSerializer)
    def put(self, request: Request, extract_id: UUID) -> Response:
        extract, given = _extract(request, extract_id), validated(NewRangeSerializer, request.data)
        seen = given.pop("seen")
        row, outside = accepting.accept_range(actor=caller(request), extract=extract, wanted=Range(**given), seen=seen)
        return Response(SavedRangeSerializer({**AcceptedRangeSerializer(row).data, "outside": outside}).data)

    @extend_schema(summary="Remove an accepted range", parameters=[NamedRangeSerializer], responses={204: None})
    def delete(self, request: Request, extract_id: UUID) -> Response:
        source = _extract(request, extract_id).source
        accepting.remove_range(
            actor=caller(request), source=source, **validated(NamedRangeSerializer, request.query_params)
        )
        return Response(status=204)


def _extract(request: Request, extract_id: UUID) -> Extract:
    return unblinded_extract(caller(request), extract_id, ProposedRanges.kind)
