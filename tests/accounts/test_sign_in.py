from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.cache import caches
from django.core.cache.backends.db import DatabaseCache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from reviewapp.accounts.middleware import ACTIVE_AT
from reviewapp.audit.models import AuditEntry
from tests.accounts.signing_in import PASSWORD, sign_in, who_is, with_password

OWN_PAGE = "/accounts/"


def test_signing_in_and_out_is_audited(client, expert):
    with_password(expert)
    sign_in(client, "expert", "not the password")
    assert who_is(client) is None
    sign_in(client, "Expert")
    assert who_is(client) == "expert"
    client.post(reverse("account_logout"))
    assert who_is(client) is None
    assert list(AuditEntry.objects.order_by("pk").values_list("actor_name", "action")) == [
        ("expert", "sign-in.failed"),
        ("expert", "sign-in.done"),
        ("expert", "sign-in.ended"),
    ]


def test_a_password_typed_as_the_username_stays_out_of_the_audit_log(client, db):
    sign_in(client, PASSWORD)
    assert PASSWORD not in str(AuditEntry.objects.values().get())


@pytest.mark.parametrize("password", ["", "!", "anything"])
def test_an_account_without_a_password_cannot_be_entered(client, expert, password):
    sign_in(client, "expert", password)
    assert who_is(client) is None


def test_nobody_can_sign_up(client, db):
    assert client.get("/accounts/signup/").status_code == 404


def test_signing_in_leads_to_no_other_host(client, expert):
    with_password(expert)
    response = client.post("/accounts/login/?next=https://example.org/", {"login": "expert", "password": PASSWORD})
    assert response.url == "/"


def test_five_wrong_passwords_lock_the_account_from_every_address_but_no_other_account(expert, admin):
    with_password(expert), with_password(admin)
    for number in range(5):
        sign_in(Client(REMOTE_ADDR=f"192.0.2.{number}"), "EXPERT", "a guess")
    client = Client()
    assert "Too many failed" in sign_in(client, "expert").text
    assert who_is(client) is None
    sign_in(client, "admin")
    assert who_is(client) == "admin"
    assert isinstance(caches["default"], DatabaseCache), "all web processes must count together"


def test_changing_the_password_ends_other_sessions(expert, pages_of):
    here, elsewhere = pages_of(with_password(expert)), pages_of(expert)
    new = "another long phrase"
    here.post(reverse("account_change_password"), {"oldpassword": PASSWORD, "password1": new, "password2": new})
    assert (who_is(here), who_is(elsewhere)) == ("expert", None)


def test_only_someone_who_is_signed_in_can_put_a_file_on_the_disk(client, expert, pages_of):
    def files_taken(client):
        response = client.post(reverse("account_login"), {"file": SimpleUploadedFile("large.csv", b"a,b")})
        return len(response.wsgi_request.FILES)

    assert (files_taken(client), files_taken(pages_of(expert))) == (0, 1)


def let_pass(client, minutes):
    session = client.session
    expires = Session.objects.get(pk=session.session_key).expire_date
    session[ACTIVE_AT] -= 60 * minutes
    session.save()
    Session.objects.update(expire_date=expires - timedelta(minutes=minutes))


def test_a_session_lasts_while_its_owner_opens_pages(expert, pages_of):
    client = pages_of(expert)
    for _ in range(3):
        let_pass(client, 20)
        assert client.get(OWN_PAGE).status_code == 200
    let_pass(client, 31)
    assert client.get(OWN_PAGE).url.startswith("/accounts/login/")


@pytest.mark.parametrize(
    "polling", [{"HX-Request": "true"}, {"Accept": "application/json"}, {"Sec-Fetch-Dest": "empty"}]
)
def test_polling_does_not_keep_a_session_alive(expert, pages_of, polling):
    client = pages_of(expert)
    let_pass(client, 20)
    assert client.get(OWN_PAGE, headers=polling).status_code == 200
    let_pass(client, 11)
    assert client.get(OWN_PAGE).status_code == 302


def test_a_script_is_told_of_the_time_out_and_not_sent_the_sign_in_page(expert, pages_of):
    client = pages_of(expert)
    let_pass(client, 31)
    assert client.post(OWN_PAGE, headers={"Accept": "application/json"}).status_code == 401
    assert client.get(reverse("accounts:api-own")).status_code == 401
    assert client.get(OWN_PAGE, headers={"HX-Request": "true"})["HX-Refresh"] == "true"


@pytest.mark.parametrize(
    ("referer", "arrival"),
    [("http://testserver/people/?a=1", "/people/?a=1"), ("", "/"), ("http://testserver//example.org/", "/")],
)
def test_a_button_pressed_after_the_time_out_leads_back_to_its_page(admin, pages_of, referer, arrival):
    client = pages_of(with_password(admin))
    let_pass(client, 31)
    form = client.post(reverse("accounts:people-totp"), {"required": "no"}, headers={"Referer": referer}).url
    assert "that was not done" in client.get(form).text
    assert client.post(form, {"login": "admin", "password": PASSWORD}).url == arrival


def test_a_buttons_address_opened_as_a_page_shows_a_way_on(admin, pages_of):
    page = pages_of(admin).get(reverse("accounts:people-totp"))
    assert (page.status_code, page["Allow"]) == (405, "POST")
    assert "Go to the start page" in page.text


@pytest.mark.parametrize(
    ("route", "entered", "told"),
    [("person-totp", {}, "is reset"), ("person-active", {"active": "no"}, "deactivated your own account")],
)
def test_an_admin_who_ends_their_own_access_is_told_so(admin, make_user, pages_of, route, entered, told):
    make_user("successor", "admin")
    page = pages_of(admin).post(reverse(f"accounts:{route}", args=[admin.public_id]), entered, follow=True)
    assert page.resolver_match.view_name == "account_login"
    assert told in page.text


def test_a_request_that_outlives_its_session_is_answered(admin, make_user, pages_of):
    make_user("successor", "admin")
    client = pages_of(admin)
    let_pass(client, 5)
    path = reverse("accounts:api-person", args=[admin.public_id])
    assert client.patch(path, {"is_active": False}, content_type="application/json").json()["is_active"] is False
    assert not Session.objects.exists()
