"""Reset mails through a real SMTP server on this machine, which wants STARTTLS and a password."""

import ssl
from email import message_from_bytes, policy

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.test import Client
from environ import Env

from tests.accounts.signing_in import ask_for_reset, choose_password, link_in, who_is, with_password
from tests.running import free_port

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        return "250 OK"


def check_password(server, session, envelope, mechanism, given):
    return AuthResult(success=(given.login, given.password) == (b"plausibly", b"p@ss"), handled=False)


@pytest.fixture
def inbox(settings, expert, tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    inbox, port = Inbox(), free_port()
    demands = {"tls_context": tls, "require_starttls": True, "authenticator": check_password, "auth_required": True}
    server = Controller(inbox, "127.0.0.1", port, server_hostname="localhost", **demands)
    for name, value in Env.email_url_config(f"smtp+tls://plausibly:p%40ss@127.0.0.1:{port}").items():
        setattr(settings, name, value)
    settings.SENDS_MAIL, settings.PUBLIC_URL = True, "https://plausibly.example.org"
    settings.DEFAULT_FROM_EMAIL = "plausibly@example.org"
    expert.username, expert.email = "müller", "expert@example.org"
    with_password(expert)
    server.start()
    yield inbox
    server.stop()


def test_the_mailed_link_sets_a_new_password_once(client, inbox):
    ask_for_reset(client, "Expert@example.org")
    [(recipients, mail)] = inbox
    text = mail.get_content()
    assert (recipients, mail["From"]) == (["expert@example.org"], "plausibly@example.org")
    assert "“müller”" in text
    assert f"https://plausibly.example.org{link_in(text)}" in text.splitlines()
    choose_password(client, link_in(text), "a wholly new phrase")
    assert who_is(client) == "müller"
    assert Client().get(link_in(text)).status_code == 410


@pytest.mark.parametrize("fault", ["SMTPAuthenticationError", "SSLCertVerificationError"])
def test_a_failure_is_logged_and_tells_the_visitor_nothing(client, inbox, settings, monkeypatch, caplog, fault):
    if fault == "SMTPAuthenticationError":
        settings.EMAIL_HOST_PASSWORD = "wrong"
    else:
        monkeypatch.delenv("SSL_CERT_FILE")
    assert "a link is on its way" in ask_for_reset(client, "müller").text
    assert inbox == []
    assert f"did not take a sign-in link ({fault})" in caplog.text
