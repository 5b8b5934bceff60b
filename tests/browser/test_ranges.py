"""Accepting a range that verdicts propose."""

import pytest
from django.conf import settings
from django.urls import reverse
from playwright.sync_api import expect

from reviewapp.review.studies.services import close_study
from scoring.simulate.observations import simulate_observations
from tests.browser import people
from tests.pipeline import by_truth, judge, make_extract, make_ranking, make_study

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


def test_an_analyst_edits_and_accepts_a_proposed_range(
    monkeypatch, live_server, admin, analyst, expert, pages_of, browser
):
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    table, truth = simulate_observations(30)
    extract = make_extract(admin, table, kind="observations")
    study = make_study(analyst, extract, [make_ranking(analyst, extract, "robust")], top_size=12, random_size=1)
    judge(expert, study, by_truth(set(truth["id"][truth["implausible"] == "1"])))
    close_study(actor=analyst, study=study)
    page, session = people.new_page(browser), pages_of(analyst).cookies[settings.SESSION_COOKIE_NAME]
    page.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
    page.goto(live_server.url + reverse("observations:ranges", args=[extract.public_id]))

    page.get_by_role("link", name="Edit and accept").first.click()
    page.get_by_label("Lowest plausible value").fill("0.5")
    page.get_by_label("Highest plausible value").fill("2500")
    people.press(page, "Accept this range")

    expect(page.get_by_text("The range is accepted.")).to_be_visible()
    expect(page.get_by_role("cell", name="0.5 to 2,500")).to_be_visible()
    assert page.faults == []
