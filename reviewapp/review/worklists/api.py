from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, status
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import caller
from reviewapp.accounts.models import Role
from reviewapp.extracts.selectors import unblinded_extract
from reviewapp.jobs.api import JobSerializer
from reviewapp.rankings.models import Ranking
from reviewapp.review.desk.serializers import YieldSerializer
from reviewapp.review.models import Review, Worklist
from reviewapp.review.selectors import worklist_for, worklists_of
from reviewapp.review.studies.services import LONGEST_INSTRUCTIONS
from reviewapp.review.worklists import tally
from reviewapp.review.worklists.services import close_worklist, start_worklist
from reviewapp.web.api import PublicIdField, validated


class NewWorklistSerializer(serializers.Serializer):
    ranking = PublicIdField(Ranking.objects.all(), required=False, help_text="By default, by the best detector.")
    instructions = serializers.CharField(max_length=LONGEST_INSTRUCTIONS, allow_blank=True, required=False)


class ListedWorklistSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="public_id")
    ranking = serializers.UUIDField(source="ranking.public_id")
    state = serializers.ChoiceField(Review.State.values)
    job = JobSerializer(allow_null=True, help_text="The latest refill. The first starts once the ranking is ready.")
    stopped_job = JobSerializer(
        allow_null=True, help_text="What keeps it from opening: the first refill or the ranking, failed or cancelled."
    )


class WorklistSerializer(ListedWorklistSerializer):
    outcomes = serializers.SerializerMethodField()
    recent_yield = serializers.SerializerMethodField()

    def get_outcomes(self, worklist: Worklist) -> dict[str, int]:
        return tally.outcome_counts(worklist)

    @extend_schema_field(YieldSerializer)
    def get_recent_yield(self, worklist: Worklist) -> Any:
        return YieldSerializer(tally.recent_yield(worklist)).data


class WorklistList(GenericAPIView):
    roles = (Role.ANALYST,)
    serializer_class = ListedWorklistSerializer

    @extend_schema(summary="List an extract’s worklists", responses=ListedWorklistSerializer(many=True))
    def get(self, request: Request, extract_id: UUID) -> Response:
        page = self.paginate_queryset(worklists_of(unblinded_extract(caller(request), extract_id)))
        return self.get_paginated_response(ListedWorklistSerializer(page, many=True).data)

    @extend_schema(summary="Start a worklist", request=NewWorklistSerializer, responses={202: WorklistSerializer})
    def post(self, request: Request, extract_id: UUID) -> Response:
        extract = unblinded_extract(caller(request), extract_id)
        worklist = start_worklist(
            actor=caller(request), extract=extract, **validated(NewWorklistSerializer, request.data)
        )
        return Response(WorklistSerializer(worklist).data, status.HTTP_202_ACCEPTED)


class WorklistDetail(APIView):
    roles = (Role.ANALYST,)

    @extend_schema(summary="Read a worklist’s state and yield", responses=WorklistSerializer)
    def get(self, request: Request, worklist_id: UUID) -> Response:
        return Response(WorklistSerializer(worklist_for(caller(request), worklist_id)).data)


class WorklistClose(APIView):
    roles = (Role.ANALYST,)

    @extend_schema(summary="Close a worklist", request=None, responses=WorklistSerializer)
    def post(self, request: Request, worklist_id: UUID) -> Response:
        worklist = worklist_for(caller(request), worklist_id)
        close_worklist(actor=caller(request), worklist=worklist)
        return Response(WorklistSerializer(worklist).data)
