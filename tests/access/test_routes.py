"""Every route against every role."""

import pytest
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from django.core.files.base import ContentFile
from django.db import transaction
from django.test import Client
from django.urls import reverse

from reviewapp.accounts.middleware import OPEN_WITHOUT_TOTP
from reviewapp.accounts.models import SignInPolicy, User
from reviewapp.accounts.selectors import tokens_of
from reviewapp.accounts.services.tokens import make_token
from reviewapp.kinds.observations.ranges.services import start_experiment
from tests.access.registry import OTHER_KINDS, Registry, path_to
from tests.access.table import METHODS, ROLES, TABLE, all_routes, allowed_roles, path_to_nothing
from tests.accounts.signing_in import with_totp

ROUTES = list(all_routes())
REACHED = {200, 201, 202, 204, 302, 400, 409}
"""A call has no body, so the route may well refuse its input or the state of things."""


def is_api(view):
    return hasattr(view, "cls")


def calls():
    """Each method of each route, with its entry, or None where the table does not list the method."""
    for name, view, places in ROUTES:
        for method in METHODS if name in TABLE else ():
            yield name, view, method, path_to_nothing(name, places), TABLE[name].get(method)


def is_guarded(name):
    return name in TABLE and set(TABLE[name].values()) != {"anyone"}


def guarded_calls():
    return [call for call in calls() if is_guarded(call[0])]


def is_sent_to(response, route):
    return response.status_code == 302 and response.url.split("?")[0] == reverse(route)


class Caller:
    """Someone with these roles, who uses a session for the pages and a token for the API."""

    def __init__(self, user):
        user.set_password("irrelevant")
        user.save()
        token = make_token(actor=user, name="test")
        self.api = Client(raise_request_exception=False, headers={"Authorization": f"Bearer {token}"})
        self.pages = Client(raise_request_exception=False)
        self.pages.force_login(user)

    def call(self, view, method, path):
        return (self.api if is_api(view) else self.pages).generic(method, path)


@pytest.fixture
def all_rounder(make_user):
    return Caller(make_user("all-rounder", *ROLES))


def test_every_route_has_an_entry_and_every_entry_a_route():
    names = [name for name, _, _ in ROUTES]
    assert set(names) == set(TABLE)
    assert len(names) == len(TABLE), "two routes share a name"


def test_entries_name_real_roles():
    assert set().union(*(allowed_roles(entry) for methods in TABLE.values() for entry in methods.values())) == {*ROLES}


def test_every_method_of_an_endpoint_has_an_entry():
    for name, view, _ in ROUTES:
        if is_api(view):
            assert {method for method in METHODS if hasattr(view.cls, method.lower())} == set(TABLE[name]), name


def test_a_role_reaches_what_the_table_says_and_nothing_else(make_user):
    """Every path names rows that exist, so a 404 is no sign of getting in, and a 403 is not for want of a row."""
    registry = Registry()
    registry.grow(records=60, verdicts=3)
    extracts = {app: upload(registry.manager) for app, (upload, _detector) in OTHER_KINDS.items()}
    ranges = ContentFile(b"code,low,high\nTemperature,26,45\n", name="ranges.csv")
    start_experiment(actor=registry.manager, extract=extracts["observations"], file=ranges)
    wrong = []
    for role in ROLES:
        person = registry.expert if role == "expert" else make_user(role, role)
        with_totp(person)
        RecoveryCodes.activate(person)
        caller = Caller(person)
        ids = registry.places | {"token_id": tokens_of(person)[0].public_id, "pattern_id": registry.finding.public_id}
        ids["break_id"] = ids["pattern_id"]
        ids["job_id"] = registry.jobs.get(role, registry.jobs["analyst"]).public_id
        for name, view, places in (route for route in ROUTES if is_guarded(route[0])):
            extract = extracts.get(name.split(":")[0], registry.worklist.extract)
            path = path_to(name, places, ids | {"extract_id": extract.public_id})
            for method in METHODS:
                if (expected := expected_statuses(role, TABLE[name], method)) is not None:
                    with transaction.atomic():
                        response = caller.call(view, method, path)
                        transaction.set_rollback(True)
                    if response.status_code not in expected or is_sent_to(response, "account_login"):
                        wrong.append((role, name, method, response.status_code))
    assert wrong == []


def expected_statuses(role, entries, method):
    """None for a method that the table does not list, on a route that the role may use anyway."""
    if method in entries:
        return REACHED if role in allowed_roles(entries[method]) else {403}
    return None if any(role in allowed_roles(entry) for entry in entries.values()) else {403, 405}


def test_nobody_gets_in_without_signing_in(db, client):
    for name, view, method, path, _ in guarded_calls():
        response = client.generic(method, path)
        assert response.status_code == 401 if is_api(view) else is_sent_to(response, "account_login"), (name, method)


def test_open_routes_need_no_sign_in(db, client):
    for name, _, method, path, entry in calls():
        if entry == "anyone":
            response = client.generic(method, path)
            assert response.status_code not in (401, 403), (name, method)
            assert "next=" not in response.get("Location", ""), (name, method)


def test_a_token_opens_no_page(all_rounder):
    for name, view, method, path, entry in guarded_calls():
        if entry and not is_api(view):
            assert is_sent_to(all_rounder.api.generic(method, path), "account_login"), (name, method)


def test_required_totp_closes_every_route_until_it_is_set_up(all_rounder):
    SignInPolicy.objects.create(requires_totp=True)
    api, pages = all_rounder.api, all_rounder.pages
    for name, view, method, path, entry in guarded_calls():
        if entry and is_api(view):
            assert {client.generic(method, path).status_code for client in (api, pages)} == {403}, (name, method)
        elif entry and name not in OPEN_WITHOUT_TOTP:
            assert is_sent_to(pages.generic(method, path), "mfa_activate_totp"), (name, method)


def test_a_deactivated_person_reaches_nothing(all_rounder):
    User.objects.update(is_active=False)
    for name, view, method, path, entry in guarded_calls():
        if entry:
            response = all_rounder.call(view, method, path)
            assert response.status_code == 401 or is_sent_to(response, "account_login"), (name, method)
