"""The API's description, for programs and for people."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.defaults import page_not_found
from drf_spectacular.renderers import OpenApiJsonRenderer2, OpenApiYamlRenderer
from drf_spectacular.views import SpectacularAPIView

from reviewapp.accounts.access import HasRole
from reviewapp.accounts.models import Role
from reviewapp.web.views import is_api_call


class SchemaView(SpectacularAPIView):
    permission_classes = [HasRole]
    roles = tuple(Role)
    renderer_classes = [OpenApiJsonRenderer2, OpenApiYamlRenderer]


def page(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/api_reference.html")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_api_call(request):
        return JsonResponse({"detail": _("Nothing is here")}, status=404)
    return page_not_found(request, exception)
