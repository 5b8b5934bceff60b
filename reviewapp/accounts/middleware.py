import time
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.sessions import middleware as sessions
from django.contrib.sessions.exceptions import SessionInterrupted
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from reviewapp.accounts.access import TOTP_NEEDED
from reviewapp.accounts.models import User
from reviewapp.accounts.selectors import lacks_required_totp
from reviewapp.web.views import is_api_call

ACTIVE_AT = "active_at"
SAVES_IN_A_TIME_OUT = 30
OPEN_WITHOUT_TOTP = ("mfa_activate_totp", "account_reauthenticate")


class SessionMiddleware(sessions.SessionMiddleware):
    """Still answers a request during which its person's access was ended. The next one leads to the sign-in page."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        try:
            return super().process_response(request, response)
        except SessionInterrupted:
            return response


class SignInMiddleware(LoginRequiredMiddleware):
    """Closes pages to those who have not fully signed in, and keeps the sessions of active people alive."""

    def process_view(self, request: HttpRequest, view_func: Any, view_args: Any, view_kwargs: Any) -> Any:
        if isinstance(request.user, User) and _shows_activity(request):
            _extend_session(request)
        # API views are exempt here. They are guarded by HasRole, once a token has been read.
        if not getattr(view_func, "login_required", True):
            return None
        if not isinstance(request.user, User):
            if _wants_json(request):
                return JsonResponse({"detail": _("You are signed out. Sign in again.")}, status=401)
            if request.method == "POST":
                return _sign_in_and_return_to_form(request)
            return self.handle_no_permission(request, view_func)
        return _ask_for_totp(request, request.user)

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        """A refused form is shown at the address that it was posted to, and a sign-in from there returns to it."""
        if response.status_code == 405 and request.method == "GET" and not is_api_call(request):
            explained = render(request, "405.html", status=405)
            explained["Allow"] = response["Allow"]
            return explained
        return response


def _sign_in_and_return_to_form(request: HttpRequest) -> HttpResponse:
    """The address that a form is posted to may be no page. allauth refuses a `next` that leads to another host."""
    page = urlsplit(request.headers.get("Referer", ""))._replace(scheme="", netloc="").geturl()
    return redirect(reverse("account_login", query={"next": page or reverse("home"), "unsent": "yes"}))


def _ask_for_totp(request: HttpRequest, user: User) -> HttpResponseBase | None:
    if getattr(request.resolver_match, "view_name", "") in OPEN_WITHOUT_TOTP or not lacks_required_totp(user):
        return None
    return JsonResponse({"detail": TOTP_NEEDED}, status=403) if _wants_json(request) else redirect("mfa_activate_totp")


def _wants_json(request: HttpRequest) -> bool:
    return request.get_preferred_type(["text/html", "application/json"]) == "application/json"


def _shows_activity(request: HttpRequest) -> bool:
    """What a page fetches by itself, such as a job's progress, does not show that anyone is there."""
    fetched = "HX-Request" in request.headers or request.headers.get("Sec-Fetch-Dest") == "empty"
    return request.method != "GET" or not (fetched or _wants_json(request))


def _extend_session(request: HttpRequest) -> None:
    now = time.time()
    if abs(now - request.session.get(ACTIVE_AT, 0)) > settings.SESSION_COOKIE_AGE / SAVES_IN_A_TIME_OUT:
        request.session[ACTIVE_AT] = now
