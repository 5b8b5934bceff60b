from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

from reviewapp.web.errors import TooLargeError
from reviewapp.web.views import refusal
from scoring.messages import InputError
from scoring.reading.limits import GIB, Limits

LARGEST_UPLOAD = Limits().file_bytes + GIB
"""With room for a form's other fields, so that a file just past its limit gets the message that says what to do."""


def refuse_large_bodies(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Refuse a body past its limit unread. gunicorn has no limit of its own, and Django's leaves out files."""

    def middleware(request: HttpRequest) -> HttpResponse:
        is_upload = request.content_type == "multipart/form-data"
        limit = LARGEST_UPLOAD if is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if (length := request.headers.get("Content-Length", "")).isdecimal() and float(length) > limit:
            return refusal(request, TooLargeError("The request is larger than %(limit)s bytes.", limit=limit))
        return get_response(request)

    return middleware


class PageMiddleware:
    """Keeps patient data out of browser caches, and shows a refusal that no form took up as a page of its own."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if "Cache-Control" not in response:
            add_never_cache_headers(response)
        if "HX-Request" in request.headers and response.status_code == 302:
            # A fragment must not be replaced by a whole page, such as the sign-in form after a time-out.
            return HttpResponse(headers={"HX-Refresh": "true"})
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return refusal(request, error) if isinstance(error, InputError) else None
