import threading

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language, override

from reviewapp.accounts.models import Link, User
from reviewapp.accounts.services.links import first_admin_link, issue_link
from reviewapp.accounts.services.people import change_person
from reviewapp.audit.models import AuditEntry
from tests.accounts.signing_in import (
    ask_for_reset,
    choose_password,
    link_in,
    sign_in,
    token_client,
    who_is,
    with_password,
)
from tests.running import free_port

pytestmark = pytest.mark.database

INVITED = {"username": "new-expert", "email": "New@example.org", "roles": ["expert"], "sites": ["breast"]}


@pytest.fixture
def mail_server(settings, mailoutbox):
    settings.SENDS_MAIL = True
    return mailoutbox


def test_the_first_admins_link_works_once(client, db):
    link = first_admin_link()
    choose_password(client, link, username="first")
    assert who_is(client) == "first"
    assert User.objects.get().is_admin
    assert {entry.action for entry in AuditEntry.objects.all()} == {"person.added", "link.used", "sign-in.done"}
    assert choose_password(Client(), link, username="second").status_code == 410
    assert first_admin_link() is None


def test_the_first_admins_link_ends_when_there_is_an_admin(client, make_user):
    link = first_admin_link()
    make_user("admin", "admin")
    assert client.get(link).status_code == 410


@pytest.mark.parametrize("password", ["short", "123456789012345", "password1234", "the-first-admin"])
def test_a_weak_password_is_refused_and_the_link_still_works(client, db, password):
    link = first_admin_link()
    assert choose_password(client, link, password, username="the-first-admin").context["form"].errors["password"]
    assert client.get(link).status_code == 200


def test_without_a_mail_server_the_admin_passes_the_invitation_on(client, admin, pages_of, mailoutbox):
    link = link_in(pages_of(admin).post(reverse("accounts:person-new"), INVITED, follow=True).text)
    assert mailoutbox == []
    assert link.split("/")[-2] not in str(Link.objects.values())
    choose_password(client, link)
    assert who_is(client) == "new-expert"


def test_with_a_mail_server_the_invitation_is_sent(client, admin, pages_of, mail_server, settings):
    settings.PUBLIC_URL = "https://plausibly.example.org"
    pages_of(admin).post(reverse("accounts:person-new"), INVITED)
    [mail] = mail_server
    assert mail.to == ["new@example.org"]
    assert settings.PUBLIC_URL + link_in(mail.body) in mail.body
    choose_password(client, link_in(mail.body))
    assert who_is(client) == "new-expert"


def test_a_mail_server_that_is_down_does_not_lose_the_invitation(admin, pages_of, mail_server, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    page = pages_of(admin).post(reverse("accounts:person-new"), INVITED, follow=True).text
    assert "did not take the message" in page
    assert Client().get(link_in(page)).status_code == 200


def test_a_reset_ends_the_old_password_sessions_and_tokens(client, admin, expert, pages_of):
    session, token = pages_of(with_password(expert)), token_client(expert)
    choose_password(client, issue_link(actor=admin, person=expert).path, "a wholly new phrase")
    with_old_password = Client()
    sign_in(with_old_password, "expert")
    assert [who_is(each) for each in (client, session, token, with_old_password)] == ["expert", None, None, None]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda admin, person: Link.objects.update(expires_at=timezone.now()),
        lambda admin, person: issue_link(actor=admin, person=person),
        lambda admin, person: change_person(actor=admin, person=person, is_active=False),
        lambda admin, person: change_person(actor=admin, person=person, email="corrected@example.org"),
    ],
    ids=["expired", "replaced", "deactivated", "address corrected"],
)
def test_a_spoiled_link_is_refused(client, admin, expert, spoil):
    link = issue_link(actor=admin, person=expert).path
    spoil(admin, expert)
    assert choose_password(client, link).status_code == 410


def test_the_reset_page_does_not_wait_for_the_mail_server(client, expert, mail_server, monkeypatch):
    answered, sent = threading.Event(), []
    monkeypatch.setattr(
        "reviewapp.accounts.mail.send_mail", lambda *_: sent.append((answered.wait(30), get_language()))
    )
    expert.email = "expert@example.org"
    with override("en-gb"):
        ask_for_reset(client, with_password(expert).username, then=answered.set, **{"Accept-Language": "de"})
    assert sent == [(True, "de")]


def test_a_forgotten_password_is_reset_by_mail_without_telling_who_has_an_account(client, expert, mail_server):
    expert.email = "expert@example.org"
    with_password(expert)
    assert all("a link is on its way" in ask_for_reset(client, login).text for login in ("nobody", "EXPERT"))
    [mail] = mail_server
    choose_password(client, link_in(mail.body), "a wholly new phrase")
    assert who_is(client) == "expert"


def test_reset_mails_are_limited_and_do_not_spoil_an_admins_link(client, admin, expert, mail_server):
    expert.email = "expert@example.org"
    link = issue_link(actor=admin, person=with_password(expert)).path
    for _ in range(5):
        ask_for_reset(client, "expert@example.org")
    assert len(mail_server) == 3
    assert client.get(link).status_code == 200


def test_someone_who_has_never_had_a_password_gets_no_reset_mail(client, expert, mail_server):
    User.objects.update(email="expert@example.org")
    ask_for_reset(client, "expert")
    assert mail_server == []


def test_without_a_mail_server_the_reset_page_says_whom_to_ask(client, expert):
    assert "Ask an admin" in ask_for_reset(client, "expert").text
    assert not Link.objects.exists()


def reload(client, page):
    assert page.request["REQUEST_METHOD"] == "GET", "a reload would send the form again"
    return client.get(page.request["PATH_INFO"], QUERY_STRING=page.request["QUERY_STRING"])


def test_reloading_a_new_links_page_neither_replaces_the_link_nor_mails_it_again(admin, pages_of, mail_server):
    client = pages_of(admin)
    page = client.post(reverse("accounts:person-new"), INVITED, follow=True)
    again = reload(client, page).text
    assert "Their link works until" in again
    assert link_in(page.text) not in again
    assert (len(mail_server), Client().get(link_in(page.text)).status_code) == (1, 200)

    renewed = client.post(page.request["PATH_INFO"], follow=True)
    reload(client, renewed)
    assert [Client().get(link_in(each.text)).status_code for each in (page, renewed)] == [410, 200]


def test_reloading_the_reset_page_sends_no_second_mail(client, expert, mail_server):
    expert.email = "expert@example.org"
    page = ask_for_reset(client, with_password(expert).username)
    assert "a link is on its way" in reload(client, page).text
    assert Link.objects.count() == 1


def test_a_reset_lifts_the_limit_on_wrong_passwords(client, admin, make_user):
    person = with_password(make_user("Forgetful", "expert"))
    for _ in range(5):
        sign_in(client, "forgetful", "a guess")
    assert "Too many failed" in sign_in(client, "forgetful").text
    choose_password(Client(), issue_link(actor=admin, person=person).path, "a wholly new phrase")
    sign_in(client, "forgetful", "a wholly new phrase")
    assert who_is(client) == "Forgetful"
