"""The first admin of a fresh installation, with no colleague yet."""

import pytest
from playwright.sync_api import expect

from tests.browser import people
from tests.pipeline import simulated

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
