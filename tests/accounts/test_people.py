from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier

import pytest
from django.db import connection
from django.urls import reverse

from reviewapp.accounts.models import User
from reviewapp.accounts.selectors import active_admins
from reviewapp.accounts.services.people import change_person
from reviewapp.audit.models import AuditEntry
from reviewapp.web.errors import StateError
from tests.accounts.signing_in import token_client, who_is

pytestmark = pytest.mark.database

PEOPLE = "/api/people/"


def test_an_admin_changes_roles_and_sites_on_the_page(admin, expert, pages_of):
    entered = {"username": "expert", "roles": ["analyst", "expert"], "sites": ["prostate"]}
    pages_of(admin).post(reverse("accounts:person", args=[expert.public_id]), entered)
    expert.refresh_from_db()
    assert expert.roles == ["analyst", "expert"]
    assert [site.slug for site in expert.sites.all()] == ["prostate"]
    entry = AuditEntry.objects.get(action="person.changed")
    assert (entry.actor_name, entry.subject_id, entry.details["roles"]) == ("admin", expert.public_id, expert.roles)


def test_the_api_adds_a_person_and_changes_only_what_it_is_sent(admin, api_of, client):
    api = api_of(admin)
    added = api.post(PEOPLE, {"username": "new", "roles": ["expert"], "sites": ["breast"]}).json()
    changed = api.patch(f"{PEOPLE}{added['id']}/", {"name": "Breast expert"}).json()
    assert changed == added | {"name": "Breast expert"}
    assert changed["is_active"]
    assert client.get(api.post(f"{PEOPLE}{added['id']}/link/").json()["url"]).status_code == 200


@pytest.mark.parametrize(
    "wrong",
    [
        {"username": "ADMIN"},
        {"username": "<b>"},
        {"email": "Taken@example.org"},
        {"email": "no address"},
        {"roles": []},
        {"roles": ["owner"]},
        {"sites": ["nowhere"]},
        {"name": "nul\x00"},
    ],
)
def test_a_wrong_person_is_refused(admin, api_of, wrong):
    User.objects.update(email="taken@example.org")
    assert api_of(admin).post(PEOPLE, {"username": "new", "roles": ["expert"]} | wrong).status_code == 400
    assert User.objects.count() == 1


@pytest.mark.parametrize("change", [{"roles": ["analyst"]}, {"is_active": False}])
def test_the_last_admin_cannot_be_removed(admin, make_user, api_of, change):
    path = f"{PEOPLE}{admin.public_id}/"
    assert api_of(admin).patch(path, change).status_code == 409
    assert active_admins().get() == admin
    make_user("successor", "admin")
    assert api_of(admin).patch(path, change).status_code == 200


@pytest.mark.django_db(transaction=True)
def test_two_admins_cannot_remove_each_other_at_once(admin, make_user):
    other, together = make_user("other", "admin"), Barrier(2)

    def remove(actor, person):
        together.wait()
        with suppress(StateError):
            change_person(actor=actor, person=person, is_active=False)
        connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(remove, [admin, other], [other, admin]))
    assert active_admins().count() == 1


def test_sessions_and_tokens_do_not_return_with_a_reactivated_person(admin, expert, pages_of):
    session, token = pages_of(expert), token_client(expert)
    for active in ("no", "yes"):
        pages_of(admin).post(reverse("accounts:person-active", args=[expert.public_id]), {"active": active})
    assert User.objects.get(pk=expert.pk).is_active
    assert (who_is(session), who_is(token)) == (None, None)


def test_the_list_takes_as_many_queries_for_many_people(admin, make_user, pages_of, django_assert_max_num_queries):
    for number in range(20):
        make_user(f"expert-{number}", "expert", sites=["breast"])
    client = pages_of(admin)
    with django_assert_max_num_queries(8):
        assert "expert-19" in client.get(reverse("accounts:people")).text
