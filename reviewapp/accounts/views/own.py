"""The page where people look after their own sign-in and tokens."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from reviewapp.accounts.access import SignedInRequest
from reviewapp.accounts.forms import TokenForm
from reviewapp.accounts.selectors import has_totp, revocable_token, tokens_of, totp_is_required
from reviewapp.accounts.services.tokens import make_token, revoke_token
from reviewapp.accounts.views.secrets import redirect_with_secret, render_with_secret


def account(request: SignedInRequest) -> HttpResponse:
    return render(request, "accounts/own.html", {"has_totp": has_totp(request.user), "required": totp_is_required()})


def tokens(request: SignedInRequest) -> HttpResponse:
    form = TokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return redirect_with_secret(request, request.path, secret=make_token(actor=request.user, **form.cleaned_data))
    return render_with_secret(request, "accounts/tokens.html", {"form": form, "tokens": tokens_of(request.user)})


@require_POST
def revoke(request: SignedInRequest, token_id: UUID) -> HttpResponse:
    token = revocable_token(request.user, token_id)
    revoke_token(actor=request.user, token=token)
    messages.success(request, _("The token no longer works."))
    if token.user != request.user:
        return redirect("accounts:person", token.user.public_id)
    return redirect("accounts:tokens")
