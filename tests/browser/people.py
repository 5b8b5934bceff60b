"""What people do in the product's pages."""

import re

from playwright.sync_api import expect

PASSWORD = "a long test password"
PATIENCE = 90_000

expect.set_options(timeout=PATIENCE)


def new_page(browser, **options):
    """A person's own browser. Any script error or breach of the content security policy lands in `page.faults`."""
    page = browser.new_context(
        viewport={"width": 1366, "height": 768}, locale="en-GB", reduced_motion="reduce", **options
    ).new_page()
    page.set_default_timeout(PATIENCE)
    page.faults = []
    page.on("pageerror", lambda error: page.faults.append(error))
    page.on("console", lambda line: "Content Security Policy" in line.text and page.faults.append(line.text))
    return page


def press(page, name):
    page.wait_for_load_state()
    page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name, exact=True)).first.click()


def follow_link(browser, link, username=None):
    page = new_page(browser)
    page.goto(link)
    if username:
        page.get_by_label("Username").fill(username)
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("The same again").fill(PASSWORD)
    press(page, "Save and sign in")
    return page


def invite_expert(browser, admin, address, username, sites):
    admin.goto(f"{address}/people/new/")
    admin.get_by_label("Username").fill(username)
    admin.locator("[name=roles][value=expert]").check()
    for site in sites:
        admin.get_by_role("checkbox", name=site).check()
    admin.locator("main button.primary").click()
    return follow_link(browser, admin.locator("#link").inner_text())


def upload(page, address, path):
    page.goto(f"{address}/sources/new/")
    page.locator("input[name=files]").set_input_files(path)
    press(page, "Upload")
    press(page, "Import")
    expect(page.get_by_role("link", name="Rankings", exact=True)).to_be_visible()


def rank(page, detector):
    page.get_by_role("navigation", name="Extract").get_by_role("link", name="Rankings").click()
    page.locator(f"form:has([name=detector][value={detector}]) button").click()
    expect(page.locator(".job")).to_have_count(0)


def open_study_form(page):
    page.get_by_role("navigation", name="Extract").get_by_role("link", name="Studies").click()
    press(page, "Draw a study")


def start_reviewing(page, address):
    page.goto(f"{address}/reviews/")
    page.get_by_role("link", name=re.compile("reviewing")).first.click()
    expect(page.locator("[data-item]")).to_be_visible()
    # The item is drawn before the script that listens for keys has run.
    page.wait_for_load_state()


def item_id(page):
    return page.locator("[data-item]").get_attribute("data-item")


def shown(page):
    return dict(
        page.locator(".fields label").evaluate_all(
            "rows => rows.map(row => [row.control.value, row.querySelector('strong')?.textContent ?? ''])"
        )
    )


def answer(page, key):
    """Press a key, and wait for whatever comes after this item."""
    judged = item_id(page)
    page.wait_for_load_state()
    page.keyboard.press(key)
    expect(page.locator(f'[data-item="{judged}"]')).to_have_count(0)


def review_all(page, key_for):
    """Answer until nothing is left. Returns the values of each item."""
    seen = []
    while page.locator("[data-item]").count():
        seen.append(shown(page))
        answer(page, key_for(seen[-1]))
    return seen
