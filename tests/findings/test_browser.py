import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.findings.workbooks import filled_in, packed, unpacked
from tests.running import PATIENCE

REVIEWED = """
from django.db import transaction
from django.test import Client
from reviewapp.accounts.models import Site, User
from tests.findings.registry import records, review_all_but_h3
from tests.pipeline import make_extract

analyst, client = User.objects.create(username="analyst", is_admin=True, is_analyst=True), Client()
expert = User.objects.create(username="expert", is_expert=True)
expert.sites.set(Site.objects.all())
client.force_login(analyst)
with transaction.atomic():
    first = make_extract(analyst, records())
    review_all_but_h3(analyst, expert, first)
    print(make_extract(analyst, records().iloc[1:], source=first.source).public_id, client.session.session_key)
"""


@pytest.mark.browser
def test_an_analyst_turns_a_pattern_into_a_rule_and_sends_corrections(product, browser):
    extract_id, session = product.python(REVIEWED).split()
    page = browser.new_page()
    page.set_default_timeout(PATIENCE * 1000)
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": product.address}])

    def arrive_at(text):
        page.get_by_text(text).wait_for()
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()

    page.goto(f"{product.address}/extracts/{extract_id}/findings/")
    arrive_at("There are 4 findings.")
    page.get_by_role("button", name="Make a rule").first.click()
    arrive_at("1 of 86 records matches.")
    condition = page.get_by_role("group", name="Condition 1")
    condition.get_by_label("Test").select_option("is missing")
    expect(condition.get_by_label("Values")).to_be_hidden()
    page.get_by_text("0 of 86 records match.").wait_for()
    page.get_by_role("button", name="Remove condition 2").click()
    expect(page.get_by_role("group", name="Condition 2")).to_have_count(0)
    page.get_by_label("Message").press("Enter")
    page.get_by_role("button", name="Switch off").first.click()
    arrive_at("Built-in rules that are switched off")
    expect(page.get_by_text("icd10 is missing")).to_be_visible()

    page.get_by_role("link", name="Findings").click()
    page.get_by_role("link", name="Correction list").click()
    page.get_by_label("A3").check()
    page.get_by_role("button", name="Set for the ticked ones").click()
    arrive_at("1 query has a new status.")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert 'again",sent,' in download.value.path().read_text()
    page.get_by_role("link", name="Since the previous extract").click()
    arrive_at("Remaining: 4.")

    page.get_by_role("link", name="Queries", exact=True).click()
    page.get_by_text("Who gets which queries").click()
    page.get_by_label("The column that names the reporter").select_option("hospital")
    with page.expect_navigation():
        page.get_by_role("button", name="Save").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the workbooks").click()
    arrive_at("Queries not sent: 0. Sent: 4.")
    assert download.value.suggested_filename == "queries.zip"
    books = unpacked(download.value.path().read_bytes())
    back = packed({name: filled_in(book, {"A4": ["Corrected", "L", "A slip"]}) for name, book in books.items()})
    page.get_by_label("alone or as a zip").set_input_files({"name": "back.zip", "mimeType": "", "buffer": back})
    page.get_by_role("button", name="Upload").click()
    arrive_at("Sent: 3. Overdue: 0. Answered: 1.")
    expect(page.get_by_text("A slip")).to_be_visible()
