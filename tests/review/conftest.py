import pytest

from scoring.oncology.sites import USUAL_SITES
from tests.pipeline import make_extract, make_study

ALL_SITES = list(USUAL_SITES)


def item_url(review, item_id):
    return f"/api/reviews/{review.public_id}/items/{item_id}/"


@pytest.fixture
def extract(admin):
    return make_extract(admin)


@pytest.fixture
def colleague(make_user):
    return make_user("colleague", "expert", sites=ALL_SITES)


@pytest.fixture
def adjudicator(make_user):
    return make_user("adjudicator", "expert", sites=ALL_SITES)


@pytest.fixture
def study(analyst, extract, expert):
    return make_study(analyst, extract, top_size=3, random_size=3)
