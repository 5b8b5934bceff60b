import pytest
from django.urls import reverse

from reviewapp.dashboard.charts import Chart
from tests.pipeline import judge, make_extract, make_study


@pytest.fixture
def extract(analyst):
    return make_extract(analyst)


@pytest.fixture
def study(analyst, expert, extract):
    return make_study(analyst, extract, top_size=12, random_size=20)


@pytest.fixture
def judged(study, expert):
    judge(expert, study, lambda item: "implausible" if item.row % 3 == 0 else "plausible")
    return study


@pytest.fixture
def page(pages_of, analyst):
    client = pages_of(analyst)
    return lambda route, row=None, **query: client.get(_url(route, row), query)


@pytest.fixture
def api(api_of, analyst):
    client = api_of(analyst)
    return lambda route, row=None, **query: client.get(_url(f"api-{route}", row), query)


@pytest.fixture
def tables(api):
    """The rows of each table, by its key."""

    def read(route, row=None, **query):
        response = api(route, row, **query)
        assert response.status_code == 200, response.content
        return {table["key"]: table["rows"] for table in response.json()["tables"]}

    return read


@pytest.fixture
def undrawn(monkeypatch):
    """A picture holds all that its chart was given, in place of the drawing."""
    monkeypatch.setattr(Chart, "svg", lambda chart, theme="light": repr(chart))


def _url(route, row):
    return reverse(f"dashboard:{route}", args=[row.public_id] if row else [])
