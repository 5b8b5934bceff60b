"""Saying what a field should hold, from the keyboard."""

import pytest
from django.conf import settings
from playwright.sync_api import expect

from reviewapp.review.models import Verdict
from tests.browser import people
from tests.pipeline import make_extract, make_worklist
from tests.review.test_proposing import staged

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def desk(monkeypatch, live_server, admin, analyst, expert, pages_of, browser):
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    make_worklist(analyst, make_extract(admin, staged()), "rules")
    page, session = people.new_page(browser), pages_of(expert).cookies[settings.SESSION_COOKIE_NAME]
    page.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
    people.start_reviewing(page, live_server.url)
    yield page
    assert page.faults == []


def current():
    return list(Verdict.objects.filter(current=True).order_by("pk").values_list("fields", "proposed", "question"))


def test_a_value_is_taken_with_one_key_or_typed_and_an_unsure_asks(desk):
    desk.keyboard.press("p")
    people.answer(desk, "2")
    desk.locator("[name=fields][value=pN]").focus()
    desk.keyboard.press("v")
    desk.keyboard.type("N1 p 2\nqWere nodes examined?")
    desk.keyboard.press("Escape")
    desk.reload()
    people.answer(desk, "3")
    assert current() == [(["stage"], {"stage": "I"}, ""), (["pN"], {"pN": "N1 p 2"}, "Were nodes examined?")]

    people.answer(desk, "b")
    expect(desk.get_by_label("What pN should be")).to_have_value("N1 p 2")
    desk.locator("[name=fields][value=pN]").uncheck()
    people.answer(desk, "s")
    assert current()[1] == ([], {}, "Were nodes examined?")


def test_a_value_goes_along_to_all_like_this(desk):
    desk.keyboard.press("p")
    desk.keyboard.press("a")
    expect(desk.get_by_role("heading", name="All like this")).to_be_visible()
    expect(desk.get_by_label("What stage should be")).to_have_value("I")
    people.press(desk, "Implausible")
    expect(desk.get_by_text("3 items are settled.")).to_be_visible()
    assert current() == [(["stage"], {"stage": "I"}, "")] * 3
