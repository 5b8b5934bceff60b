from typing import Any
from uuid import UUID

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.generics import GenericAPIView
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import caller
from reviewapp.accounts.models import Role
from reviewapp.extracts.selectors import get_extract, unblinded_extract
from reviewapp.rankings import serializers
from reviewapp.rankings.browsing import Filter, Selection
from reviewapp.rankings.selectors import ranking_for, rankings_of
from reviewapp.rankings.services import delete_ranking, start_ranking
from reviewapp.web.api import validated


class DetectorList(APIView):
    roles = (Role.ANALYST,)

    @extend_schema(summary="List the detectors for an extract", responses=serializers.DetectorSerializer(many=True))
    def get(self, request: Request, extract_id: UUID) -> Response:
        extract = get_extract(extract_id)
        detectors, context = extract.kind.detectors.values(), {"default": extract.kind.best_detector(extract)}
        return Response(serializers.DetectorSerializer(detectors, many=True, context=context).data)


class RankingList(GenericAPIView):
    roles = (Role.ANALYST,)
    serializer_class = serializers.RankingSerializer

    @extend_schema(summary="List an extract’s rankings", responses=serializers.RankingSerializer(many=True))
    def get(self, request: Request, extract_id: UUID) -> Response:
        page = self.paginate_queryset(rankings_of(unblinded_extract(caller(request), extract_id)))
        return self.get_paginated_response(serializers.RankingSerializer(page, many=True).data)

    @extend_schema(
        summary="Start a ranking",
        request=serializers.NewRankingSerializer,
        responses={202: serializers.RankingSerializer},
    )
    def post(self, request: Request, extract_id: UUID) -> Response:
        extract = unblinded_extract(caller(request), extract_id)
        wanted = validated(serializers.NewRankingSerializer, request.data)
        ranking = start_ranking(actor=caller(request), extract=extract, **wanted)
        return Response(serializers.RankingSerializer(ranking).data, status.HTTP_202_ACCEPTED)


class RankingDetail(APIView):
    roles = (Role.ANALYST,)

    @extend_schema(summary="Read a ranking and its job", responses=serializers.RankingSerializer)
    def get(self, request: Request, ranking_id: UUID) -> Response:
        return Response(serializers.RankingSerializer(ranking_for(caller(request), ranking_id)).data)

    @extend_schema(summary="Delete a ranking that no study or worklist uses", responses={204: None})
    def delete(self, request: Request, ranking_id: UUID) -> Response:
        delete_ranking(actor=caller(request), ranking=ranking_for(caller(request), ranking_id))
        return Response(status=status.HTTP_204_NO_CONTENT)


class RankedItemsPagination(PageNumberPagination):
    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        page = super().get_paginated_response_schema(schema)
        for name, description in {
            "matching": "How many of the covered items match, whether listed or not. The download has them all.",
            "covered": "How many of the first items were searched: all, or with `field` only the listed ones.",
        }.items():
            page["properties"][name] = {"type": "integer", "description": description}
            page["required"].append(name)
        return page


class RankedItems(GenericAPIView):
    pagination_class = RankedItemsPagination
    roles = (Role.ANALYST,)
    serializer_class = serializers.RankedItemSerializer

    @extend_schema(
        summary="List a ranking’s first 100,000 items",
        parameters=[serializers.RankingFilterSerializer],
        responses=serializers.RankedItemSerializer(many=True),
    )
    def get(self, request: Request, ranking_id: UUID) -> Response:
        return self._page(request, _selection(request, ranking_id))

    @extend_schema(
        summary="Search a ranking’s items by id or value, which never go in an address",
        request=serializers.RankingSearchSerializer,
        responses=serializers.RankedItemSerializer(many=True),
    )
    def post(self, request: Request, ranking_id: UUID) -> Response:
        ranking = ranking_for(caller(request), ranking_id)
        wanted = validated(serializers.RankingSearchSerializer, request.data)
        return self._page(request, Selection(ranking, Filter(**wanted)))

    def _page(self, request: Request, selection: Selection) -> Response:
        ranks: Any = self.paginate_queryset(selection.listed)
        items = selection.items(caller(request), ranks)
        response = self.get_paginated_response(serializers.RankedItemSerializer(items, many=True).data)
        response.data |= {"matching": selection.count, "covered": selection.covered}
        return response


class RankingDownload(APIView):
    roles = (Role.ANALYST,)

    @extend_schema(
        summary="Download all of a ranking’s items",
        parameters=[serializers.RankingFilterSerializer],
        responses={(200, "text/csv"): OpenApiTypes.STR},
    )
    def get(self, request: Request, ranking_id: UUID) -> StreamingHttpResponse:
        return _selection(request, ranking_id).download(caller(request))


def _selection(request: Request, ranking_id: UUID) -> Selection:
    ranking = ranking_for(caller(request), ranking_id)
    return Selection(ranking, Filter(**validated(serializers.RankingFilterSerializer, request.query_params)))
