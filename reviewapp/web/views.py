import sys

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _

from reviewapp.web.database import is_lock_conflict, is_transient
from reviewapp.web.errors import status_of
from reviewapp.web.text import render_message
from scoring.messages import InputError

RETRY_AFTER_SECONDS = 5


def home(request: HttpRequest) -> HttpResponse:
    manages = getattr(request.user, "is_admin", False) or getattr(request.user, "is_analyst", False)
    return redirect("extracts:sources" if manages else "review:start")


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return HttpResponse("no database", status=503, content_type="text/plain")
    return HttpResponse("ok", content_type="text/plain")


def is_api_call(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def refusal(request: HttpRequest, error: InputError) -> HttpResponse:
    reason, status = render_message(error.message), status_of(error)
    if is_api_call(request):
        return JsonResponse({"detail": reason}, status=status)
    return render(request, "web/refused.html", {"reason": reason}, status=status)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles an exception of any view or middleware. It must not need the database."""
    error = sys.exception()
    if error is None or not is_transient(error):
        status, reason = 500, _("Try again. If it happens again, ask an admin to look at the server’s log.")
    elif is_lock_conflict(error):
        status, reason = 503, _("Other work is holding this up, so it was not done. Try again in a moment.")
    else:
        status, reason = 503, _("The database is not available. Try again in a moment, and tell an admin if it lasts.")
    if is_api_call(request):
        response: HttpResponse = JsonResponse({"detail": reason}, status=status)
    else:
        response = HttpResponse(render_to_string(f"{status}.html", {"reason": reason}), status=status)
    if status == 503:
        response["Retry-After"] = RETRY_AFTER_SECONDS
    add_never_cache_headers(response)
    return response
