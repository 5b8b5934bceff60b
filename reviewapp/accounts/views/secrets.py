"""Shows a new token or link on the page after a redirect, so that reloading that page makes no second one.

The secret travels in a short-lived cookie, since the session would put it in the database.
"""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

COOKIE = "new_secret"
SECONDS_TO_ARRIVE = 60


def redirect_with_secret(request: HttpRequest, path: str, **shown_once: str | bool) -> HttpResponse:
    response = redirect(path)
    response.set_signed_cookie(
        COOKIE,
        urlsafe_b64encode(json.dumps(shown_once).encode()).decode(),
        salt=_salt(request),
        max_age=SECONDS_TO_ARRIVE,
        path=path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def render_with_secret(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    """Render the page that `redirect_with_secret` led to. The first time, its context has the secret too."""
    shown_once = request.get_signed_cookie(COOKIE, None, salt=_salt(request), max_age=SECONDS_TO_ARRIVE)
    response = render(request, template, context | json.loads(urlsafe_b64decode(shown_once)) if shown_once else context)
    response.delete_cookie(COOKIE, path=request.path, samesite="Lax")
    return response


def _salt(request: HttpRequest) -> str:
    """Whoever signs in next on this browser cannot read the cookie through the page."""
    return str(request.session.session_key)
