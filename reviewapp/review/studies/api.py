from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import caller
from reviewapp.accounts.models import Role
from reviewapp.extracts.selectors import get_extract, unblinded_extract
from reviewapp.review.selectors import get_study, studies
from reviewapp.review.studies import services, team
from reviewapp.review.studies.progress import progress_of
from reviewapp.review.studies.serializers import (
    AvailableExpertSerializer,
    InstructionsSerializer,
    NewStudySerializer,
    ProgressSerializer,
    ReassignSerializer,
    ReviewerSerializer,
    StudySerializer,
    WaiverSerializer,
)
from reviewapp.web.api import validated


class StudyList(GenericAPIView):
    roles = (Role.ANALYST,)
    serializer_class = StudySerializer

    @extend_schema(summary="List an extract’s studies", responses=StudySerializer(many=True))
    def get(self, request: Request, extract_id: UUID) -> Response:
        page = self.paginate_queryset(studies().filter(extract=get_extract(extract_id)))
        return self.get_paginated_response(StudySerializer(page, many=True).data)

    @extend_schema(summary="Draw a study", request=NewStudySerializer, responses={202: StudySerializer})
    def post(self, request: Request, extract_id: UUID) -> Response:
        extract = unblinded_extract(caller(request), extract_id)
        study = services.draw_study(
            actor=caller(request), extract=extract, **validated(NewStudySerializer, request.data)
        )
        return Response(StudySerializer(study).data, status.HTTP_202_ACCEPTED)


class StudyDetail(APIView):
    roles = (Role.ANALYST,)

    @extend_schema(summary="Read a study’s state", responses=StudySerializer)
    def get(self, request: Request, study_id: UUID) -> Response:
        return Response(StudySerializer(get_study(study_id)).data)

    @extend_schema(summary="Discard a study that has no verdicts", responses={204: None})
    def delete(self, request: Request, study_id: UUID) -> Response:
        services.discard_study(actor=caller(request), study=get_study(study_id))
        return Response(status=status.HTTP_204_NO_CONTENT)


class StudyInstructions(APIView):
    roles = (Role.ANALYST,)

    @extend_schema(summary="Change a study’s instructions", request=InstructionsSerializer, responses=StudySerializer)
    def put(self, request: Request, study_id: UUID) -> Response:
        study = get_study(study_id)
        services.set_instructions(actor=caller(request), study=study, **validated(InstructionsSerializer, request.data))
        return Response(StudySerializer(study).data)


class StudyProgress(APIView):
    roles = (Role.ANALYST,)

    @extend_schema(summary="Read a study’s progress by site and expert", responses=ProgressSerializer)
    def get(self, request: Request, study_id: UUID) -> Response:
        return Response(ProgressSerializer(progress_of(get_study(study_id))).data)


class AvailableExperts(APIView):
    roles = (Role.ANALYST,)

    @extend_schema(summary="List the experts who can review", responses=AvailableExpertSerializer(many=True))
    def get(self, request: Request) -> Response:
        return Response(AvailableExpertSerializer(team.active_experts().prefetch_related("sites"), many=True).data)


class StudyReviewers(APIView):
    roles = (Role.ANALYST,)

    @extend_schema(summary="Name a reviewer or adjudicator", request=ReviewerSerializer, responses=ProgressSerializer)
    def post(self, request: Request, study_id: UUID) -> Response:
        study = get_study(study_id)
        team.set_reviewer(actor=caller(request), study=study, **validated(ReviewerSerializer, request.data))
        return Response(ProgressSerializer(progress_of(study)).data)


class StudyReassign(APIView):
    roles = (Role.ANALYST,)

    @extend_schema(summary="Reassign a site’s waiting items", request=ReassignSerializer, responses=ProgressSerializer)
    def post(self, request: Request, study_id: UUID) -> Response:
        study = get_study(study_id)
        team.reassign(actor=caller(request), study=study, **validated(ReassignSerializer, request.data))
        return Response(ProgressSerializer(progress_of(study)).data)


class StudyWaive(APIView):
    roles = (Role.ANALYST,)

    @extend_schema(
        summary="Do without a site’s verdicts that nobody can give",
        request=WaiverSerializer,
        responses=ProgressSerializer,
    )
    def post(self, request: Request, study_id: UUID) -> Response:
        study = get_study(study_id)
        team.waive_verdicts(actor=caller(request), study=study, **validated(WaiverSerializer, request.data))
        return Response(ProgressSerializer(progress_of(study)).data)


class StudyClose(APIView):
    roles = (Role.ANALYST,)

    @extend_schema(summary="Close a study for good", request=None, responses=StudySerializer)
    def post(self, request: Request, study_id: UUID) -> Response:
        study = get_study(study_id)
        services.close_study(actor=caller(request), study=study)
        return Response(StudySerializer(study).data)
