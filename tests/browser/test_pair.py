"""Two records side by side at the desk."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from playwright.sync_api import expect

from reviewapp.review.models import Verdict
from tests.browser import people
from tests.findings.test_pairs import registry
from tests.pipeline import make_extract, make_worklist

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


def test_a_pair_fits_a_laptop_and_takes_one_key(monkeypatch, live_server, admin, analyst, expert, pages_of, browser):
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    make_worklist(analyst, make_extract(admin, registry()), "rules")
    page, session = people.new_page(browser), pages_of(expert).cookies[settings.SESSION_COOKIE_NAME]
    page.add_init_script(Axe().axe_script)
    page.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
    people.start_reviewing(page, live_server.url)
    differing = page.locator(".paired label", has_text="differs")
    expect(differing).to_have_count(2)
    expect(differing.first.locator("strong")).to_have_text(["8500/3", "8520/3"])
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    assert page.evaluate("axe.run().then(({violations}) => violations.map(each => each.id))") == []
    differing.first.click()
    people.answer(page, "2")
    assert list(Verdict.objects.values_list("answer", "fields")) == [("implausible", ["morphology"])] * 2
    expect(page.locator("#counts")).to_contain_text("Judged by you: 1")
    page.keyboard.press("b")
    expect(differing.first.get_by_role("checkbox")).to_be_checked()
    assert page.faults == []
