import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.running import PATIENCE

IMPORT = """
from django.db import transaction
from django.test import Client
from reviewapp.accounts.models import User
from tests.pipeline import make_extract

analyst, client = User.objects.create(username="analyst", is_admin=True, is_analyst=True), Client()
client.force_login(analyst)
with transaction.atomic():
    print(make_extract(analyst).public_id, client.session.session_key)
"""


@pytest.mark.browser
def test_an_analyst_cancels_ranks_filters_pages_downloads_and_deletes(product, browser):
    extract_id, session = product.python(IMPORT).split()
    page, errors = browser.new_page(), []
    page.set_default_timeout(PATIENCE * 1000)
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": product.address}])
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))

    page.goto(f"{product.address}/extracts/{extract_id}/rankings/")
    autoencoder = page.get_by_role("form", name="Autoencoder")
    autoencoder.get_by_text("Parameters").click()
    for label, value in {"Epochs": "10000", "Maximum steps": "0", "Batch size": "1"}.items():
        autoencoder.get_by_label(label).fill(value)
    assert not Axe().run(page).violations_count
    autoencoder.get_by_role("button").click()
    page.get_by_text("Running").wait_for()
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Try again").wait_for()

    page.get_by_role("link", name="Rankings").click()
    page.get_by_role("button", name="Rank with FindFPOF").click()
    page.get_by_text("Items: 300 of 300").wait_for()
    address = page.url
    page.get_by_label("Site", exact=True).select_option("Breast")
    page.get_by_role("button", name="Filter").click()
    page.get_by_text("Items: 300 of 300").wait_for(state="detached")
    page.get_by_label("Site", exact=True).select_option("Prostate")
    page.get_by_role("button", name="Next").click()
    page.get_by_text("Page 2 of").wait_for()
    expect(page.locator(".identity .muted")).to_have_text(["Breast"] * 25)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert {line.rpartition(",")[2] for line in download.value.path().read_text().splitlines()} == {"site", "breast"}
    assert (page.url, errors, Axe().run(page).violations_count) == (address, [], 0)

    page.get_by_text("About this ranking").click()
    page.get_by_role("link", name="Delete this ranking").click()
    page.get_by_role("heading", name="Delete the ranking “FindFPOF”").wait_for()
    assert not Axe().run(page).violations_count
    page.get_by_role("button", name="Delete for good").click()
    page.get_by_text("The ranking has been deleted.").wait_for()
