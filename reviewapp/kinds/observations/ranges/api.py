from uuid import UUID

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import caller
from reviewapp.accounts.models import Role
from reviewapp.extracts.selectors import unblinded_extract
from reviewapp.jobs.api import JobSerializer
from reviewapp.kinds.observations.ranges import services
from reviewapp.kinds.observations.ranges.results import Results
from reviewapp.rankings.models import MAX_SEED
from reviewapp.web.api import validated


class NewExperimentSerializer(serializers.Serializer):
    file = serializers.FileField(
        required=False, help_text="`code`, `low`, `high` and perhaps `unit`. By default the source’s last ranges."
    )
    seed = serializers.IntegerField(required=False, min_value=0, max_value=MAX_SEED)


class ExperimentPartSerializer(serializers.Serializer):
    job = JobSerializer()


class ExperimentSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="public_id")
    name = serializers.CharField(help_text="Of the file that the ranges came from.")
    seed = serializers.IntegerField()
    parts = ExperimentPartSerializer(many=True, help_text="The results are there once every part’s job is done.")


class ExperimentDetail(APIView):
    roles = (Role.ANALYST,)
    parser_classes = (MultiPartParser,)

    @extend_schema(summary="Follow an extract’s experiment", responses=ExperimentSerializer)
    def get(self, request: Request, extract_id: UUID) -> Response:
        if experiment := Results(caller(request), extract_id).experiment:
            return Response(ExperimentSerializer(experiment).data)
        raise Http404

    @extend_schema(
        summary="Measure the detectors against reference ranges",
        request=NewExperimentSerializer,
        responses={202: ExperimentSerializer},
    )
    def post(self, request: Request, extract_id: UUID) -> Response:
        extract = unblinded_extract(caller(request), extract_id, Results.kind)
        given = validated(NewExperimentSerializer, request.data)
        started = services.start_experiment(actor=caller(request), extract=extract, **given)
        return Response(ExperimentSerializer(started).data, 202)

    @extend_schema(summary="Stop and delete an extract’s experiment", responses={204: None})
    def delete(self, request: Request, extract_id: UUID) -> Response:
        extract = unblinded_extract(caller(request), extract_id, Results.kind)
        services.delete_experiment(actor=caller(request), extract=extract)
        return Response(status=204)
