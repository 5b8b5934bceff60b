"""allauth's prompt for a code, which by itself sends a person who no longer has an authenticator round in a circle."""

from allauth.account.internal.stagekit import clear_login, get_pending_stage
from allauth.mfa.base import views
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from reviewapp.accounts.selectors import has_totp


@login_not_required
def ask_for_code(request: HttpRequest) -> HttpResponseBase:
    waiting = get_pending_stage(request)
    if waiting and not (waiting.login.user.is_active and has_totp(waiting.login.user)):
        clear_login(request)
        messages.info(request, _("Your account was changed in the meantime. Sign in again."))
        return redirect("account_login")
    return views.authenticate(request)
