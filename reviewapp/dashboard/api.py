from typing import Any
from uuid import UUID

from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from reviewapp.accounts.access import caller
from reviewapp.accounts.models import Role
from reviewapp.dashboard import serializers
from reviewapp.dashboard.exhibit import Builders, Exhibit, built
from reviewapp.dashboard.extract.drift import Drift, baseline_of
from reviewapp.dashboard.extract.quality import Quality
from reviewapp.dashboard.extract.services import extract_exhibits, extract_file
from reviewapp.dashboard.extract.waiting import waiting_in
from reviewapp.dashboard.files import exhibit_file
from reviewapp.dashboard.planning import Planning
from reviewapp.dashboard.study import services
from reviewapp.dashboard.study.headline import caveats, headline
from reviewapp.dashboard.study.pages import PAGES, study_builders
from reviewapp.dashboard.tasks import awaited_tabulation
from reviewapp.extracts.models import Extract
from reviewapp.extracts.selectors import get_extract, unblinded_extract
from reviewapp.web.api import validated
from scoring.messages import InputError

_EXHIBIT_FILES = ("text/csv", "image/svg+xml")
_STUDY_FILES = (*_EXHIBIT_FILES, "text/html", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")


def documented(
    summary: str,
    options: type[Serializer],
    answer: type[Serializer] = serializers.ResultTablesSerializer,
    files: tuple[str, ...] = _EXHIBIT_FILES,
) -> Any:
    responses = {(200, "application/json"): answer, **{(200, media): OpenApiTypes.BINARY for media in files}}
    return extend_schema(summary=summary, parameters=[options], responses=responses)


def options_and_file(serializer: type[Serializer], request: Request) -> tuple[dict[str, Any], str]:
    options = validated(serializer, request.query_params)
    return options, options.pop("file", "")


def tables_response(exhibits: dict[str, Exhibit]) -> Response:
    return Response({"tables": serializers.described(exhibits)})


def _of_extract(request: Request, extract: Extract, builders: Builders, file: str) -> HttpResponseBase:
    if file:
        return extract_file(caller(request), extract, builders, file)
    return tables_response(extract_exhibits(caller(request), extract, builders))


class StudyResults(APIView):
    roles = (Role.ANALYST,)

    @documented(
        "Read or download a study’s results",
        serializers.StudyOptionsSerializer,
        serializers.StudyResultsSerializer,
        _STUDY_FILES,
    )
    def get(self, request: Request, study_id: UUID) -> HttpResponseBase:
        evidence = services.evidence_for(caller(request), study_id)
        options, file = options_and_file(serializers.StudyOptionsSerializer, request)
        pages = [options.pop("tab")] if "tab" in options else PAGES
        # A program gets its answer at once, and the next one sooner.
        awaited_tabulation(evidence.study)
        services.choose(evidence, **options)
        if file:
            return services.study_file(caller(request), evidence, file)
        services.record_view(caller(request), evidence.study, "api")
        results = {
            "headline": headline(evidence),
            "caveats": caveats(evidence),
            "is_partial": evidence.partial,
            "is_simulated": evidence.simulated,
            "tables": serializers.described(built(study_builders(evidence, pages))),
        }
        return Response(results)


class ExtractQuality(APIView):
    roles = (Role.ANALYST,)

    @documented("Count missing values and rule failures by a column", serializers.QualityOptionsSerializer)
    def get(self, request: Request, extract_id: UUID) -> HttpResponseBase:
        extract = unblinded_extract(caller(request), extract_id)
        options, file = options_and_file(serializers.QualityOptionsSerializer, request)
        return _of_extract(request, extract, Quality(extract, **options).builders(), file)


class ExtractDrift(APIView):
    roles = (Role.ANALYST,)

    @documented("Compare an extract’s values with another’s", serializers.DriftOptionsSerializer)
    def get(self, request: Request, extract_id: UUID) -> HttpResponseBase:
        extract = get_extract(extract_id)
        options, file = options_and_file(serializers.DriftOptionsSerializer, request)
        if not (baseline := baseline_of(extract, options.get("baseline"))):
            raise InputError("The source has no earlier extract. Name one to compare with.")
        return _of_extract(request, extract, Drift(baseline, extract).builders(), file)


class ExtractWaiting(APIView):
    roles = (Role.ANALYST,)

    @extend_schema(summary="List what waits for whom", responses=serializers.WaitingSerializer)
    def get(self, request: Request, extract_id: UUID) -> Response:
        waiting = waiting_in(unblinded_extract(caller(request), extract_id))
        return Response(serializers.WaitingSerializer({"waiting": waiting}).data)


class Plan(APIView):
    roles = (Role.ANALYST,)

    @documented("Plan a study’s sample size", serializers.PlanOptionsSerializer)
    def get(self, request: Request) -> HttpResponseBase:
        options, file = options_and_file(serializers.PlanOptionsSerializer, request)
        builders = Planning(**options).builders()
        return exhibit_file(builders, file) if file else tables_response(built(builders))
