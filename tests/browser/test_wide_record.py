"""A record of hundreds of fields: on the desk, and in an analyst's lists and forms."""

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.urls import reverse
from playwright.sync_api import expect

from reviewapp.review.desk.folding import record_layout
from reviewapp.review.desk.queue import next_offer
from reviewapp.review.desk.visibility import visible_desk
from reviewapp.review.models import Item, Study, Verdict
from tests.browser import people
from tests.pipeline import judge, make_extract, make_study, make_worklist, simulated

SCREENS = [(1366, 768), (1024, 768), (768, 1024)]
ODD_NAME = "<b>$& {name}"


@pytest.fixture
def extract(admin):
    """Its first two records are of women with a tumour of the prostate."""
    records = simulated(60, seed=3)[0].sort_values("icd10", key=lambda codes: codes != "C61").reset_index(drop=True)
    records.loc[:1, "sex"] = "W"
    filled = {name: [f"k{row % 3}" for row in records.index] for name in [*(f"item{n}" for n in range(90)), ODD_NAME]}
    empty = {f"rare{n}": ["x" if row > 50 else "" for row in records.index] for n in range(10)}
    return make_extract(admin, pd.concat([records, pd.DataFrame(filled | empty)], axis=1))


@pytest.mark.browser
@pytest.mark.django_db(transaction=True)
def test_it_fits_one_screen_and_any_field_can_be_corrected(
    monkeypatch, live_server, extract, analyst, expert, pages_of, browser
):
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    worklist = make_worklist(analyst, extract, "rules")
    page, session = people.new_page(browser), pages_of(expert).cookies[settings.SESSION_COOKIE_NAME]
    page.add_init_script(Axe().axe_script)
    page.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
    page.goto(live_server.url + reverse("review:desk", args=[worklist.public_id]))
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    answers = page.locator(".answers").bounding_box()

    page.keyboard.press("f")
    page.keyboard.type("$& k")
    expect(page.locator(".fields label:visible")).to_have_count(1)
    for key in ("Enter", "v", "7", "Enter"):
        page.keyboard.press(key)
    assert page.evaluate("axe.run().then(({violations}) => violations.map(each => each.id))") == []
    page.reload()
    expect(page.get_by_label(f"What {ODD_NAME} should be")).to_be_visible()
    page.get_by_role("button", name="Empty fields").click()
    page.locator("label", has_text="rare3").click()
    assert page.locator(".answers").bounding_box() == answers
    people.answer(page, "2")

    assert Verdict.objects.values_list("fields", "proposed").get() == ([ODD_NAME, "rare3"], {ODD_NAME: "7"})
    people.answer(page, "b")
    expect(page.locator(".leading :checked")).to_have_count(2)
    assert page.faults == []


def test_lists_show_the_core_fields_and_lead_to_the_others(extract, analyst, expert, pages_of):
    worklist, pages = make_worklist(analyst, extract, "rules"), pages_of(analyst)
    item = next_offer(expert=expert, review=worklist).item
    for page in (
        pages.get(reverse("rankings:ranking", args=[worklist.ranking.public_id])),
        pages.get(reverse("records:problems", args=[extract.public_id])),
        pages_of(expert).get(reverse("review:desk-alike", args=[worklist.public_id, item.public_id])),
    ):
        table = page.text.partition("<table")[2]
        assert "age_at_diagnosis" in table
        assert "item80" not in table
    assert "item80" in pages.get(reverse("findings:record", args=[extract.public_id, 1])).text

    judge(expert, worklist, "implausible", count=1, fields=[f"item{n}" for n in range(7)])
    queries = pages.get(reverse("findings:queries", args=[extract.public_id])).text
    assert "item6" in queries
    assert "No field was marked" not in queries


def test_a_study_is_filtered_by_a_typed_column_and_shows_no_suspect_first(extract, analyst, expert, pages_of):
    pages, address = pages_of(analyst), reverse("review:study-new", args=[extract.public_id])
    design = {"name": "Study", "top_size": 1, "random_size": 2, "overlap_percent": 0, "overlap_experts": 2}
    [offered] = pages.post(address, design | {"filter_column": "item80", "add_filter": ""}).context["form"].filters
    assert (offered.label, Study.objects.count()) == ("item80", 0)
    pages.post(address, design | {offered.name: 0})
    assert Study.objects.get().population["filters"] == {"item80": ["k0"]}

    study = make_study(analyst, extract, [], random_size=2)
    offer = next_offer(expert=expert, review=study)
    plain = record_layout(visible_desk(expert, study, offer).item)
    offer.item.suspect_fields = ["item80"]
    Item.objects.update(suspect_fields=["item80"])
    assert record_layout(visible_desk(expert, study, offer).item) == plain
    assert "item80" in [row[0] for row in plain.folds[0].rows]
