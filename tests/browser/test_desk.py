"""The review page under the slips of real use."""

from unittest.mock import Mock

import pytest
from django.conf import settings
from django.db import OperationalError
from playwright.sync_api import expect

from reviewapp.accounts.models import User
from reviewapp.extracts.models import Extract
from reviewapp.extracts.services import delete_extract
from reviewapp.review.models import Verdict
from tests.browser import people
from tests.pipeline import make_extract, make_study, make_worklist, simulated

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]

PHONE = {"width": 390, "height": 700}
SCROLL_TO_THE_END = "scrollTo(0, document.documentElement.scrollHeight)"


@pytest.fixture
def sign_in(live_server, expert, pages_of):
    def with_new_session(page):
        session = pages_of(expert).cookies[settings.SESSION_COOKIE_NAME]
        page.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])

    return with_new_session


@pytest.fixture
def desk(monkeypatch, live_server, admin, analyst, sign_in, browser):
    # Playwright runs an event loop in this thread, though the test never awaits anything.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    make_study(analyst, make_extract(admin), [])
    page = people.new_page(browser, has_touch=True)
    sign_in(page)
    people.start_reviewing(page, live_server.url)
    yield page
    assert page.faults == []


def verdicts():
    return list(Verdict.objects.order_by("pk").values_list("answer", "note"))


def test_a_held_key_and_a_double_click_each_give_one_verdict(desk):
    first = people.item_id(desk)
    desk.keyboard.down("1")
    expect(desk.locator("#counts")).to_contain_text("Judged by you: 1")
    for _ in range(5):
        desk.keyboard.down("1")
    desk.keyboard.up("1")
    assert people.item_id(desk) != first

    box = desk.get_by_role("button", name="Implausible").bounding_box()
    desk.mouse.move(box["x"] + 20, box["y"] + 20)
    for click in (1, 2):
        desk.mouse.down(click_count=click)
        desk.mouse.up(click_count=click)
        expect(desk.locator("#counts")).to_contain_text("Judged by you: 2")
    assert desk.get_by_role("button", name="Implausible").bounding_box() == box
    people.answer(desk, "3")
    assert verdicts() == [("plausible", ""), ("implausible", ""), ("unsure", "")]


def test_marking_noting_skipping_and_going_back_need_only_the_keyboard(desk):
    first, second_field = people.item_id(desk), list(people.shown(desk))[1]
    for key in ("m", "ArrowDown", "Space", "Enter", "n"):
        desk.keyboard.press(key)
    desk.keyboard.type("1 2 3 s b\nm")
    assert verdicts() == []
    desk.keyboard.press("Escape")
    people.answer(desk, "2")
    expect(desk.get_by_role("status")).to_have_text("Saved: Implausible")
    people.answer(desk, "s")
    people.answer(desk, "b")
    assert people.item_id(desk) == first
    expect(desk.locator(f"[name=fields][value={second_field}]")).to_be_checked()
    people.answer(desk, "1")
    assert verdicts() == [("implausible", "1 2 3 s b\nm"), ("plausible", "1 2 3 s b\nm")]
    assert list(Verdict.objects.order_by("pk").values_list("fields", flat=True)) == [[second_field], []]


def write_note(page, text):
    page.get_by_label("Note").fill(text)
    page.keyboard.press("Escape")


def test_leaving_an_item_keeps_what_was_entered(desk):
    people.answer(desk, "2")
    people.answer(desk, "2")
    write_note(desk, "a draft")
    desk.locator("[name=fields]").first.check()
    people.answer(desk, "b")
    expect(desk.get_by_label("Note")).to_have_value("")
    write_note(desk, "left by Back")
    people.answer(desk, "b")
    write_note(desk, "left by Keep")
    people.answer(desk, "s")
    assert verdicts()[2:] == [("implausible", "left by Back"), ("implausible", "left by Keep")]
    desk.reload()
    expect(desk.get_by_label("Note")).to_have_value("a draft")
    expect(desk.locator("[name=fields]").first).to_be_checked()

    people.answer(desk, "1")
    people.answer(desk, "b")
    expect(desk.locator("[name=fields]:checked")).to_have_count(0)
    people.answer(desk, "s")
    assert verdicts()[4:] == [("plausible", "a draft")]


def test_input_survives_a_dropped_network_and_an_expired_login(desk, sign_in):
    desk.set_viewport_size(PHONE)
    write_note(desk, "keep me")
    desk.evaluate(SCROLL_TO_THE_END)
    desk.context.set_offline(True)
    desk.keyboard.press("2")
    expect(desk.get_by_text("The server did not answer")).to_be_in_viewport(ratio=1)
    desk.context.set_offline(False)

    desk.context.clear_cookies(name=settings.SESSION_COOKIE_NAME)
    desk.keyboard.press("2")
    expect(desk.get_by_text("You have been signed out")).to_be_in_viewport(ratio=1)
    expect(desk.get_by_role("status")).to_be_empty()
    assert verdicts() == []

    sign_in(desk)
    desk.context.add_cookies([{"name": "csrftoken", "value": "renewed0" * 4, "url": desk.url.split("/reviews")[0]}])
    people.answer(desk, "2")
    assert verdicts() == [("implausible", "keep me")]


def test_a_refusal_gives_its_reason_and_keeps_the_note(desk, expert):
    write_note(desk, "keep me")
    User.objects.filter(pk=expert.pk).update(is_expert=False, is_analyst=True)
    desk.keyboard.press("2")
    expect(desk.get_by_text("Nothing was saved.")).to_be_in_viewport()
    expect(desk.locator("#refusal")).to_contain_text("role")
    expect(desk.get_by_label("Note")).to_have_value("keep me")


def test_a_busy_database_loses_no_input_and_a_deletion_is_told(desk, admin, monkeypatch):
    write_note(desk, "keep me")
    with monkeypatch.context() as outage:
        outage.setattr("reviewapp.review.desk.verdicts.insert", Mock(side_effect=OperationalError))
        with desk.expect_response(lambda response: response.status == 503):
            desk.keyboard.press("2")
        expect(desk.get_by_text("Your input is still here: try again.")).to_be_in_viewport()
    people.answer(desk, "2")
    assert verdicts() == [("implausible", "keep me")]

    delete_extract(actor=admin, extract=Extract.objects.get())
    desk.keyboard.press("1")
    expect(desk.get_by_text("An admin has deleted this extract")).to_be_in_viewport()


def test_all_like_this_takes_the_note_along_and_keeps_its_input(desk, live_server, admin, analyst):
    women = simulated(60, seed=3)[0].query("icd10 == 'C61'").head(3).assign(sex="W")
    worklist = make_worklist(analyst, make_extract(admin, women, name="women.csv"), "rules")
    desk.goto(f"{live_server.url}/reviews/{worklist.public_id}/")
    write_note(desk, "one export fault")
    desk.keyboard.press("a")
    desk.locator("[name=keys]").first.uncheck()
    desk.context.set_offline(True)
    people.press(desk, "Implausible")
    expect(desk.get_by_text("The server did not answer")).to_be_in_viewport()
    desk.context.set_offline(False)
    people.press(desk, "Implausible")
    expect(desk.get_by_text("2 items are settled.")).to_be_visible()
    assert verdicts() == [("implausible", "one export fault")] * 2


def test_it_works_by_touch_on_a_phone_and_a_tablet(desk):
    desk.set_viewport_size(PHONE)
    desk.wait_for_function(f"""() => {{
        {SCROLL_TO_THE_END}
        const box = selector => document.querySelector(selector).getBoundingClientRect()
        return box(".fields").bottom <= box(".answers").top && document.documentElement.scrollWidth <= innerWidth
    }}""")
    desk.set_viewport_size({"width": 768, "height": 1024})
    assert desk.evaluate("document.documentElement.scrollWidth <= innerWidth")
    desk.locator(".fields label").first.tap()
    desk.get_by_role("button", name="Implausible").tap()
    expect(desk.locator("#counts")).to_contain_text("Judged by you: 1")
    assert len(Verdict.objects.get().fields) == 1
