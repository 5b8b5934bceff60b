"""Serves a `Tab` as a page and in the API."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import URLPattern, path
from django.views.decorators.http import require_safe
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import SignedInRequest, caller, requires
from reviewapp.accounts.models import Role
from reviewapp.dashboard.api import documented, options_and_file
from reviewapp.dashboard.serializers import ResultTablesSerializer, described
from reviewapp.kinds.common.tabs import Tab
from reviewapp.web.errors import StateError
from reviewapp.web.forms import refusals_on

EXTRACT = "extracts/<uuid:extract_id>"


class KindTablesSerializer(ResultTablesSerializer):
    headline = serializers.CharField()
    warnings = serializers.ListField(child=serializers.CharField())


def tab_routes(*tabs: type[Tab]) -> list[URLPattern]:
    return [
        *(path(f"{EXTRACT}/{tab.name}/", page, {"tab": tab}, name=tab.name) for tab in tabs),
        *(path(f"api/{EXTRACT}/{tab.name}/", endpoint(tab), name=f"api-{tab.name}") for tab in tabs),
    ]


@requires(Role.ANALYST)
@require_safe
def page(request: SignedInRequest, extract_id: UUID, tab: type[Tab]) -> HttpResponseBase:
    return rendered(request, tab(request.user, extract_id))


def rendered(request: HttpRequest, tab: Tab, **context: Any) -> HttpResponseBase:
    options = tab.options_form(request.GET)
    if tab.ready:
        with refusals_on(options):
            tab.choose(**options.chosen)
        if options.wanted_file and not options.errors:
            return tab.file(*options.wanted_file)
        offered = {name: choices for name, choices in tab.choices().items() if len(choices) > 1}
        for name, choices in offered.items():
            options.offer(name, choices)
        context |= {"exhibits": tab.exhibits(), "option_fields": [options[name] for name in offered]}
    return render(request, tab.template, context | {"extract": tab.extract, "tab": tab, "options": options})


def endpoint(of: type[Tab]) -> Any:
    class Tables(APIView):
        roles = (Role.ANALYST,)

        @documented(of.summary, of.options_serializer, KindTablesSerializer)
        def get(self, request: Request, extract_id: UUID) -> HttpResponseBase:
            tab = of(caller(request), extract_id)
            options, file = options_and_file(of.options_serializer, request)
            if not tab.ready:
                raise StateError("%(text)s", text=str(of.empty.text))
            tab.choose(**options)
            if file:
                return tab.file(file)
            return Response(
                {"headline": tab.headline(), "warnings": tab.warnings(), "tables": described(tab.exhibits())}
            )

    return Tables.as_view()
