"""Against a real OpenID Connect provider on this machine."""

import ssl
from threading import Thread
from urllib.parse import urlsplit
from uuid import uuid4

import oidc_provider_mock
import pytest
import requests
import trustme
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.test import Client
from django.urls import reverse
from oidc_provider_mock import run_server_in_thread
from werkzeug.serving import make_server

from reviewapp.accounts.models import User
from reviewapp.accounts.services.links import issue_link
from reviewapp.settings.sign_in import provider_settings
from scoring.messages import InputError
from tests.accounts.signing_in import code_of, who_is, with_totp
from tests.running import free_port

START = "/accounts/oidc/sso/login/"
VERIFIED = {"email": "Expert@example.org", "email_verified": True}


@pytest.fixture(scope="module")
def issuer():
    with pytest.MonkeyPatch.context() as patch, run_server_in_thread() as server:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        yield f"http://127.0.0.1:{server.server_port}"


@pytest.fixture(autouse=True)
def configured(issuer, settings, monkeypatch, expert):
    monkeypatch.setenv("PLAUSIBLY_OIDC_ISSUER", issuer)
    monkeypatch.setenv("PLAUSIBLY_OIDC_CLIENT_ID", "plausibly")
    monkeypatch.setenv("PLAUSIBLY_OIDC_CLIENT_SECRET", uuid4().hex)
    settings.SOCIALACCOUNT_PROVIDERS = provider_settings()
    expert.email = "expert@example.org"
    expert.save()


@pytest.fixture
def come_from_provider(issuer):
    def come(client, claims, subject=None, **start):
        subject = subject or uuid4().hex
        requests.put(f"{issuer}/users/{subject}", json=claims).raise_for_status()
        consent = requests.post(client.post(START, start).url, {"sub": subject}, allow_redirects=False)
        back = urlsplit(consent.headers["Location"])
        return client.get(f"{back.path}?{back.query}")

    return come


def test_the_sign_in_page_offers_the_provider(client):
    assert f'action="{START}"' in client.get(reverse("account_login")).text


def test_a_verified_address_finds_the_account_once_and_the_subject_from_then_on(client, come_from_provider):
    come_from_provider(client, VERIFIED, "original")
    heir, renamed = Client(), Client()
    come_from_provider(heir, VERIFIED, "heir-to-the-address")
    come_from_provider(renamed, {"email": "married@example.org"}, "original")
    assert [who_is(each) for each in (client, heir, renamed)] == ["expert", None, "expert"]


@pytest.mark.parametrize(
    "claims",
    [
        {"email": "expert@example.org", "email_verified": False},
        {"email": "expert@example.org", "email_verified": "false"},
        {"email": "expert@example.org"},
        {"email": "stranger@example.org", "email_verified": True, "is_admin": True},
        {"preferred_username": "expert"},
    ],
)
def test_others_get_no_account(client, come_from_provider, claims):
    assert come_from_provider(client, claims).status_code == 403
    assert who_is(client) is None
    assert User.objects.count() == 1


def test_an_invitation_connects_someone_whose_address_is_not_verified(client, come_from_provider, admin, expert):
    link = issue_link(actor=admin, person=expert).path
    assert come_from_provider(client, {}, next=link).url == "/"
    assert who_is(client) == "expert"
    assert come_from_provider(Client(), {}, next=link).status_code == 403


def test_a_session_cannot_attach_another_identity_to_its_account(come_from_provider, expert, pages_of):
    assert come_from_provider(pages_of(expert), {}, process="connect").status_code == 403
    assert not expert.socialaccount_set.exists()


def test_a_deactivated_person_stays_out(client, come_from_provider):
    come_from_provider(Client(), VERIFIED, "leaver")
    User.objects.update(is_active=False)
    assert come_from_provider(client, VERIFIED, "leaver").url == reverse("account_inactive")


def test_the_provider_is_no_way_round_totp(client, come_from_provider, expert):
    secret = with_totp(expert)
    come_from_provider(client, VERIFIED)
    assert who_is(client) is None
    client.post(reverse("mfa_authenticate"), {"code": code_of(secret)})
    assert who_is(client) == "expert"


def test_a_provider_that_is_down_gets_a_page_that_says_so(client, settings, monkeypatch):
    monkeypatch.setenv("PLAUSIBLY_OIDC_ISSUER", f"http://127.0.0.1:{free_port()}")
    settings.SOCIALACCOUNT_PROVIDERS = provider_settings()
    assert "Single sign-on failed" in client.post(START).text


def test_another_providers_subject_is_another_person(client, come_from_provider, issuer, settings, monkeypatch):
    come_from_provider(Client(), VERIFIED, "7")
    monkeypatch.setenv("PLAUSIBLY_OIDC_ISSUER", issuer.replace("127.0.0.1", "localhost"))
    settings.SOCIALACCOUNT_PROVIDERS = provider_settings()
    assert come_from_provider(client, {"email": "stranger@example.org"}, "7").status_code == 403
    come_from_provider(client, VERIFIED, "8")
    assert who_is(client) == "expert"


def test_details_of_someone_other_than_the_tokens_subject_are_refused(client, come_from_provider, monkeypatch):
    monkeypatch.setattr(OpenIDConnectOAuth2Adapter, "_fetch_user_info", lambda *_: VERIFIED | {"sub": "another"})
    assert "Single sign-on failed" in come_from_provider(client, {}).text
    assert who_is(client) is None


def test_a_provider_elsewhere_needs_tls(monkeypatch):
    monkeypatch.setenv("PLAUSIBLY_OIDC_ISSUER", "http://login.example.org")
    with pytest.raises(InputError, match="https"):
        provider_settings()


def test_a_secret_is_taken_as_it_is_written(monkeypatch):
    monkeypatch.setenv("PLAUSIBLY_OIDC_CLIENT_SECRET", "$HOME")
    assert provider_settings()["openid_connect"]["APPS"][0]["secret"] == "$HOME"


@pytest.fixture
def hospital(tmp_path, monkeypatch):
    """A provider with a certificate for `localhost` from a private authority: its port, and the authority's file."""
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("localhost").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"):
        monkeypatch.delenv(name, raising=False)
    server = make_server("127.0.0.1", 0, oidc_provider_mock.app(), threaded=True, ssl_context=tls)
    Thread(target=server.serve_forever, args=[0.01]).start()
    yield server.port, str(tmp_path / "authority.pem")
    server.shutdown()


def test_a_hospitals_own_authority_is_trusted_once_the_machine_trusts_it(client, hospital, settings, monkeypatch):
    port, authority = hospital

    def start_at(host):
        monkeypatch.setenv("PLAUSIBLY_OIDC_ISSUER", f"https://{host}:{port}")
        settings.SOCIALACCOUNT_PROVIDERS = provider_settings()
        return client.post(START)

    assert "Single sign-on failed" in start_at("localhost").text
    monkeypatch.setenv("SSL_CERT_FILE", authority)
    assert "Single sign-on failed" in start_at("127.0.0.1").text, "the certificate is for another name"

    requests.put(f"https://localhost:{port}/users/7", json=VERIFIED, verify=authority).raise_for_status()
    consent = requests.post(start_at("localhost").url, {"sub": "7"}, allow_redirects=False, verify=authority)
    back = urlsplit(consent.headers["Location"])
    client.get(f"{back.path}?{back.query}")
    assert who_is(client) == "expert"
