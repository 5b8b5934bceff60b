import gc

import pytest
from django.db import connection
from django.test import Client
from rest_framework.test import APIClient

from reviewapp.accounts.models import Site, User
from scoring.oncology.sites import USUAL_SITES
from tests.running import browser, product

__all__ = ["browser", "product"]


def pytest_collection_modifyitems(items):
    """Tests about PostgreSQL alone are left out on SQLite and not skipped, since CI fails on a skipped test."""
    if connection.vendor != "postgresql":
        items[:] = [item for item in items if not item.get_closest_marker("postgresql")]


def pytest_collection_finish():
    """The libraries' many objects live to the end, and each full collection would walk them again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture
def make_user(db):
    def make(username, *roles, sites=()):
        user = User.objects.create(username=username, **{f"is_{role}": True for role in roles})
        user.sites.set(Site.objects.filter(slug__in=sites))
        return user

    return make


@pytest.fixture
def admin(make_user):
    return make_user("admin", "admin")


@pytest.fixture
def analyst(make_user):
    return make_user("analyst", "analyst")


@pytest.fixture
def expert(make_user):
    return make_user("expert", "expert", sites=list(USUAL_SITES))


@pytest.fixture
def pages_of(db):
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in


@pytest.fixture
def api_of(db):
    def signed_in(user):
        client = APIClient()
        client.default_format = "json"
        client.force_authenticate(user)
        return client

    return signed_in
