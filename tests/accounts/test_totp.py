import pytest
from django.test import Client
from django.urls import reverse

from reviewapp.accounts.models import SignInPolicy
from reviewapp.accounts.receivers import SIGNED_IN_AT
from reviewapp.accounts.selectors import has_totp, totp_is_required
from reviewapp.accounts.services.links import issue_link
from tests.accounts.signing_in import (
    choose_password,
    code_of,
    sign_in,
    token_client,
    who_is,
    with_password,
    with_totp,
)


@pytest.fixture
def required(db):
    SignInPolicy.objects.create(requires_totp=True)


def enter_code(client, code):
    return client.post(reverse("mfa_authenticate"), {"code": code})


def set_up_totp(client):
    secret = client.get(reverse("mfa_activate_totp")).context["form"].secret
    return client.post(reverse("mfa_activate_totp"), {"code": code_of(secret)}, follow=True)


def test_the_password_alone_is_not_enough_and_a_code_works_once(client, expert):
    code = code_of(with_totp(with_password(expert)))
    sign_in(client, "expert")
    assert who_is(client) is None
    enter_code(client, code)
    assert who_is(client) == "expert"
    onlooker = Client()
    sign_in(onlooker, "expert")
    enter_code(onlooker, code)
    assert who_is(onlooker) is None


def test_codes_cannot_be_guessed_at_length(client, expert):
    secret = with_totp(with_password(expert))
    sign_in(client, "expert")
    for _ in range(5):
        enter_code(client, "guess")
    enter_code(client, code_of(secret))
    assert who_is(client) is None


def test_a_form_without_a_code_signs_nobody_in(client, expert):
    with_totp(with_password(expert))
    sign_in(client, "expert")
    assert client.post(reverse("mfa_authenticate")).status_code < 500
    assert who_is(client) is None


def test_a_reset_link_is_no_way_round(client, admin, expert):
    secret = with_totp(expert)
    choose_password(client, issue_link(actor=admin, person=expert).path)
    assert who_is(client) is None
    enter_code(client, code_of(secret))
    assert who_is(client) == "expert"


@pytest.mark.django_db(transaction=True)
def test_setting_it_up_opens_this_session_and_ends_the_others_and_the_tokens(expert, pages_of, required):
    here, elsewhere, token = pages_of(with_password(expert)), pages_of(expert), token_client(expert)
    assert who_is(here) is None
    recovery_codes = set_up_totp(here).context["unused_codes"]
    assert [who_is(client) for client in (here, elsewhere, token)] == ["expert", None, None]
    sign_in(elsewhere, "expert")
    enter_code(elsewhere, recovery_codes[0])
    assert who_is(elsewhere) == "expert"


def test_an_old_session_must_give_the_password_before_setting_it_up(expert, pages_of, required):
    client = pages_of(with_password(expert))
    session = client.session
    session[SIGNED_IN_AT] -= 600
    session.save()
    assert client.get("/", follow=True).resolver_match.view_name == "account_reauthenticate"


def test_it_can_be_turned_off_only_while_it_is_optional(expert, pages_of, required):
    with_totp(expert)
    client = pages_of(expert)
    client.post(reverse("mfa_deactivate_totp"))
    assert has_totp(expert)
    SignInPolicy.objects.update(requires_totp=False)
    client.post(reverse("mfa_deactivate_totp"))
    assert not has_totp(expert)


def test_an_admin_requires_it_only_after_setting_it_up(admin, pages_of):
    client = pages_of(admin)
    assert client.post(reverse("accounts:people-totp"), {"required": "yes"}).status_code == 409
    with_totp(admin)
    client.post(reverse("accounts:people-totp"), {"required": "yes"})
    assert totp_is_required()


def test_an_admin_resets_it_for_a_lost_phone(admin, expert, pages_of):
    with_totp(expert)
    on_the_phone = pages_of(expert)
    pages_of(admin).post(reverse("accounts:person-totp", args=[expert.public_id]))
    assert not has_totp(expert)
    assert who_is(on_the_phone) is None


def test_reloading_keeps_the_key_and_the_recovery_codes(expert, pages_of):
    client = pages_of(expert)
    key, same_key = (client.get(reverse("mfa_activate_totp")).context["form"].secret for _ in range(2))
    assert key == same_key
    first = client.post(reverse("mfa_activate_totp"), {"code": code_of(key)}, follow=True)
    renewed = client.post(reverse("mfa_generate_recovery_codes"), follow=True)
    assert [page.request["REQUEST_METHOD"] for page in (first, renewed)] == ["GET", "GET"]
    reloaded = client.get(renewed.request["PATH_INFO"])
    assert first.context["unused_codes"] != renewed.context["unused_codes"] == reloaded.context["unused_codes"]

    client.post(reverse("mfa_deactivate_totp"))
    assert client.get(reverse("mfa_activate_totp")).context["form"].secret != key


@pytest.mark.parametrize(("route", "entered"), [("person-totp", {}), ("person-active", {"active": "no"})])
def test_someone_at_the_prompt_starts_again_after_an_admins_change(client, admin, expert, pages_of, route, entered):
    with_totp(with_password(expert))
    sign_in(client, "expert")
    pages_of(admin).post(reverse(f"accounts:{route}", args=[expert.public_id]), entered)
    page = client.get("/", follow=True)
    assert page.resolver_match.view_name == "account_login"
    assert "changed in the meantime" in page.text


def test_only_an_admins_reset_lifts_the_limit_on_wrong_codes(client, admin, expert, pages_of):
    secret = with_totp(with_password(expert))
    sign_in(client, "expert")
    for _ in range(5):
        enter_code(client, "guess")
    choose_password(client, issue_link(actor=admin, person=expert).path)
    enter_code(client, code_of(secret))
    assert who_is(client) is None

    pages_of(admin).post(reverse("accounts:person-totp", args=[expert.public_id]))
    client.get("/", follow=True)
    sign_in(client, "expert")
    set_up_totp(client)
    assert has_totp(expert)
