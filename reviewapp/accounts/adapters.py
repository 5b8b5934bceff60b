"""Where allauth asks the product for a decision."""

import logging
import ssl
import time
from typing import Any

import requests
from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import context
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import render
from django.urls import Resolver404, resolve, reverse
from django.utils.translation import gettext_lazy as _
from requests.adapters import HTTPAdapter

from reviewapp.accounts.models import Link, User
from reviewapp.accounts.receivers import SIGN_IN_FAILED, SIGNED_IN_AT
from reviewapp.accounts.selectors import digest_of, open_link, totp_is_required
from reviewapp.accounts.services.links import spend_on_provider
from reviewapp.audit.services import Action

log = logging.getLogger(__name__)

PROVIDER_CONNECTED = Action("provider.connected", _("Connected single sign-on"))

FRESH_SIGN_IN_SECONDS = 300


class AccountAdapter(DefaultAccountAdapter):
    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        """Ask again for a password or code, but not right after signing in, nor of someone who has neither."""
        request = context.request
        fresh = 0 <= time.time() - request.session.get(SIGNED_IN_AT, 0) < FRESH_SIGN_IN_SECONDS
        able = bool(self.get_reauthentication_methods(request.user))
        return able and not fresh and super().is_reauthentication_required(app=app, **kwargs)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("accounts:own")


class TotpAdapter(DefaultMFAAdapter):
    def can_delete_authenticator(self, authenticator: Any) -> bool:
        return not totp_is_required()


class SystemTrust(HTTPAdapter):
    """Trusts the machine's certificate authorities, such as a hospital's own. requests alone trusts only certifi's."""

    def build_connection_pool_key_attributes(self, *args: Any, **kwargs: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*args, **kwargs)
        return host, pool | {"ssl_context": ssl.create_default_context()}


class ProviderAdapter(DefaultSocialAccountAdapter):
    """The provider only proves who someone is. Accounts and roles come from an admin alone."""

    def get_requests_session(self) -> requests.Session:
        session = super().get_requests_session()
        session.mount("https://", SystemTrust())
        return session

    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: dict[str, Any]) -> User:
        """Called before allauth looks the subject up. It would take one provider's subject for another's."""
        account = sociallogin.account
        if account.extra_data.get("id_token", {}).get("sub") != account.extra_data["userinfo"]["sub"]:
            raise OAuth2Error("The ID token is missing, or is about someone else.")
        account.uid = _issuer_mark(sociallogin) + digest_of(account.uid)
        return sociallogin.user

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        sociallogin.state["process"] = "login"
        link = _link_followed(sociallogin)
        if sociallogin.is_existing:
            return
        person = link.user if link else _owner_of_verified_email(sociallogin)
        if person is None:
            SIGN_IN_FAILED.record(None, way="provider")
            raise ImmediateHttpResponse(render(request, "socialaccount/unknown.html", status=403))
        with transaction.atomic():
            if link:
                spend_on_provider(link=link, person=person)
            SocialAccount.objects.filter(user=person).delete()
            sociallogin.connect(request, person)
            PROVIDER_CONNECTED.record(person, person)

    def on_authentication_error(self, request: HttpRequest, provider: Any, **failure: Any) -> None:
        log.warning("Single sign-on failed (%s).", failure["error"], exc_info=failure["exception"])


def _issuer_mark(sociallogin: SocialLogin) -> str:
    return digest_of(sociallogin.account.extra_data["id_token"]["iss"])


def _link_followed(sociallogin: SocialLogin) -> Link | None:
    """An invitation's page passes its own address as the place to return to."""
    try:
        route = resolve(sociallogin.state.get("next", ""))
    except Resolver404:
        return None
    if route.view_name != "accounts:link":
        return None
    del sociallogin.state["next"]
    return open_link(route.kwargs["secret"])


def _owner_of_verified_email(sociallogin: SocialLogin) -> User | None:
    """The unconnected person with the verified address. A connected one is not sought so, since addresses pass on."""
    verified = [address.email.lower() for address in sociallogin.email_addresses if address.verified]
    unconnected = User.objects.exclude(socialaccount__uid__startswith=_issuer_mark(sociallogin))
    return unconnected.filter(email__in=verified, is_active=True).first()
