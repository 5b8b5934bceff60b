"""The way of a fresh installation's first admin, who has no colleague yet, and the waiting on it."""

import pytest
from django.conf import settings
from django.urls import reverse
from playwright.sync_api import expect

from reviewapp.rankings.services import start_ranking
from tests.browser import people
from tests.pipeline import make_extract, simulated
from tests.working import run_jobs

pytestmark = pytest.mark.browser


def test_four_clicks_lead_from_a_file_to_the_first_item_of_a_worklist(product, browser, tmp_path):
    simulated(60)[0].to_csv(tmp_path / "export.csv", index=False)
    page = people.follow_link(browser, product.link, "admin")
    expect(page.get_by_role("heading", name="No data yet")).to_be_visible()

    with page.expect_file_chooser() as chooser:
        page.get_by_label("File", exact=True).click()
    chooser.value.set_files(tmp_path / "export.csv")
    for button in ("Upload", "Import", "Start reviewing"):
        people.press(page, button)

    expect(page.locator(".reason")).to_be_visible()
    people.answer(page, "2")
    expect(page.locator("#counts")).to_contain_text("Judged by you: 1")
    assert page.faults == []


@pytest.mark.django_db(transaction=True)
def test_a_waiting_page_stops_polling_once_it_reloads(monkeypatch, live_server, make_user, pages_of, browser):
    # Playwright runs an event loop in this thread, though the test never awaits anything.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    analyst = make_user("analyst", "admin", "analyst")
    ranking = start_ranking(actor=analyst, extract=make_extract(analyst, simulated(30)[0]), detector="fpof")
    session = pages_of(analyst).cookies[settings.SESSION_COOKIE_NAME]
    page, reloads = people.new_page(browser), []
    page.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
    page.goto(live_server.url + reverse("rankings:ranking", args=[ranking.public_id]))
    page.route(page.url, lambda route: reloads.append(route))

    with page.expect_request(page.url):
        run_jobs()
    late = []
    page.on("request", lambda request: late.append(request.url))
    page.wait_for_timeout(1200)  # Two more polls would fall due, and each could start a slow reload again.
    assert late == []
    reloads[0].continue_()
    expect(page.get_by_text("Items: 30 of 30")).to_be_visible()
