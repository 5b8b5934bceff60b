"""Says why Django refused a request, and names the limit that it is past."""

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, QueryDict
from django.http.multipartparser import MAX_TOTAL_HEADER_SIZE, MultiPartParserError  # type: ignore[attr-defined]
from django.views import defaults

from reviewapp.web.errors import TooLargeError
from reviewapp.web.views import refusal
from scoring.messages import InputError


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django calls this for a request that it refuses before any view can."""
    if isinstance(exception, DisallowedHost):
        return defaults.bad_request(request, exception)
    # The query may be what is past the limit, and the page's frame must not stumble over it again.
    request.GET = QueryDict()
    return refusal(request, _explained(exception))


def _explained(exception: Exception) -> InputError:
    if isinstance(exception, TooManyFilesSent):
        return InputError(
            "At most %(limit)s files can be sent at once. Send fewer, or join them.",
            limit=settings.DATA_UPLOAD_MAX_NUMBER_FILES,
        )
    if isinstance(exception, TooManyFieldsSent):
        return InputError("The request has more than %(limit)s fields.", limit=settings.DATA_UPLOAD_MAX_NUMBER_FIELDS)
    if isinstance(exception, RequestDataTooBig):
        return TooLargeError(
            "Apart from its files, the request is larger than %(limit)s bytes.",
            limit=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        )
    if isinstance(exception, MultiPartParserError):
        return InputError(
            "The form arrived damaged, or a file’s name and type take more than %(limit)s bytes.",
            limit=MAX_TOTAL_HEADER_SIZE,
        )
    return InputError("The request is malformed. Load the page again, and repeat the step.")
