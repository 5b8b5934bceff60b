import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from reviewapp.accounts.models import ApiToken
from tests.accounts.signing_in import token_client, who_is


def test_a_token_is_shown_once_and_works_until_it_is_revoked(analyst, pages_of):
    pages = pages_of(analyst)
    secret = pages.post(reverse("accounts:tokens"), {"name": "nightly", "days": 1}, follow=True).context["secret"]
    api = Client(headers={"Authorization": f"Bearer {secret}"})
    assert who_is(api) == "analyst"
    assert secret not in pages.get(reverse("accounts:tokens")).text + str(ApiToken.objects.values())
    pages.post(reverse("accounts:revoke", args=[ApiToken.objects.get().public_id]))
    assert who_is(api) is None


def test_a_new_token_is_shown_after_a_redirect_and_only_to_its_maker(analyst, expert, pages_of):
    pages = pages_of(analyst)
    made = pages.post(reverse("accounts:tokens"), {"name": "nightly", "days": 1})
    assert made.status_code == 302, "a reload would make a second token"
    pages.force_login(expert)
    assert "secret" not in pages.get(made.url).context


def test_a_token_expires(analyst):
    api = token_client(analyst)
    ApiToken.objects.update(expiry=timezone.now())
    assert api.get(reverse("accounts:api-own")).status_code == 401


@pytest.mark.parametrize("days", ["", "0", "366"])
def test_no_token_lasts_for_ever(analyst, pages_of, days):
    pages_of(analyst).post(reverse("accounts:tokens"), {"name": "nightly", "days": days})
    assert not ApiToken.objects.exists()


def test_only_its_owner_or_an_admin_revokes_a_token(analyst, expert, admin, api_of):
    token_client(analyst)
    path = reverse("accounts:api-token", args=[ApiToken.objects.get().public_id])
    assert api_of(expert).get(reverse("accounts:api-tokens")).json() == []
    assert [api_of(person).delete(path).status_code for person in (expert, admin)] == [404, 204]


@pytest.mark.parametrize("header", ["Bearer", "Bearer a b", "Bearer \xff\xfe", "Bearer \x00", "Basic YTpi"])
def test_a_malformed_header_is_refused(client, db, header):
    assert client.get(reverse("accounts:api-own"), headers={"Authorization": header}).status_code == 401
