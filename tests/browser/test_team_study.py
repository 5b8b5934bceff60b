"""Three experts and an adjudicator take a study to its report. `make screenshots` keeps its pictures for the docs."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import people
from tests.pipeline import simulated

pytestmark = pytest.mark.browser

SITES = ["Breast", "Colorectal", "Prostate"]
RECORDS, SAMPLE_SIZE = (3_000, "60") if "SCREENSHOT_DIR" in os.environ else (300, "5")


def screenshot(page, name):
    if folder := os.environ.get("SCREENSHOT_DIR"):
        page.wait_for_load_state("networkidle")
        page.screenshot(path=Path(folder, f"{name}.png"))


def test_a_team_takes_a_study_to_its_report(product, browser, tmp_path):

    records, implausible_ids = simulated(RECORDS)
    records.to_csv(tmp_path / "simulated-registry.csv", index=False)
    faulty = records[records["record_id"].isin(implausible_ids)].drop(columns="record_id").to_dict("records")

    admin, address = people.follow_link(browser, product.link, "admin"), product.address
    first, second, third, adjudicator = (
        people.invite_expert(browser, admin, address, name, SITES)
        for name in ("expert-1", "expert-2", "expert-3", "adjudicator")
    )
    people.upload(admin, address, tmp_path / "simulated-registry.csv")
    people.rank(admin, "fpof")
    people.rank(admin, "combined")
    extract_url = admin.url
    people.open_study_form(admin)
    admin.get_by_label("Name", exact=True).fill("Simulated study")
    admin.get_by_label("Items from the top of each ranking").fill(SAMPLE_SIZE)
    admin.get_by_label("Items drawn at random").fill(SAMPLE_SIZE)
    admin.get_by_label("Items that go to several experts").fill("40")
    admin.get_by_role("checkbox", name="adjudicator").check()
    admin.get_by_label("Instructions").fill("Rare is not wrong.")
    admin.get_by_label("Seed", exact=True).fill("1")
    people.press(admin, "Draw the study")
    expect(admin.locator(".lead")).to_contain_text("0 of")

    def right_key(record):
        return "2" if record in faulty else "1"

    people.start_reviewing(first, address)
    first.keyboard.press("i")
    expect(first.get_by_text("Rare is not wrong.")).to_be_visible()
    first.keyboard.press("Escape")
    for _ in range(3):
        people.answer(first, "3")
    people.start_reviewing(second, address)
    for _ in range(int(SAMPLE_SIZE)):
        people.answer(second, right_key(people.shown(second)))
    screenshot(second, "review")
    admin.reload()
    screenshot(admin, "study")
    people.start_reviewing(third, address)
    for expert in (third, second, first):
        expert.reload()
        people.review_all(expert, right_key)

    people.start_reviewing(adjudicator, address)
    expect(adjudicator.get_by_text("Your verdict settles this item")).to_be_visible()
    assert len(people.review_all(adjudicator, right_key)) == 3

    admin.reload()
    people.press(admin, "Close it for good")
    people.press(admin, "See the results")
    screenshot(admin, "results")
    people.press(admin, "Agreement")
    expect(admin.locator("main")).to_contain_text("AC1")
    people.press(admin, "Report and downloads")
    with admin.expect_download() as download:
        people.press(admin, "Save the report")
    report = Path(download.value.path()).read_text()
    assert "Simulated study" in report
    assert not any(record_id in report for record_id in implausible_ids)

    admin.goto(extract_url)
    people.press(admin, "Worklist")
    people.press(admin, "Start the worklist")
    expect(admin.get_by_text("Experts find this worklist")).to_be_visible()
    people.start_reviewing(first, address)
    expect(first.locator(".suspect").first).to_be_visible()
    screenshot(first, "worklist")
    assert [page.faults for page in (admin, first, second, third, adjudicator)] == [[]] * 5
