import pytest
from django.conf import settings
from django.urls import reverse
from playwright.sync_api import expect

from reviewapp.extracts.models import Upload
from tests.browser import people
from tests.extracts.samples import MARCH
from tests.working import run_jobs

pytestmark = pytest.mark.browser


@pytest.mark.django_db(transaction=True)
def test_the_upload_form_names_its_limit_and_reading_again_keeps_the_choices(
    monkeypatch, live_server, make_user, pages_of, browser
):
    # Playwright runs an event loop in this thread, though the test never awaits anything.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    session = pages_of(make_user("person", "admin")).cookies[settings.SESSION_COOKIE_NAME]
    page = people.new_page(browser)
    page.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
    page.goto(live_server.url + reverse("extracts:new-source"))
    content = MARCH.replace("[Not Available]", "Plzeň").encode("cp1250")
    files = [{"name": f"{number}.csv", "mimeType": "text/csv", "buffer": content} for number in range(101)]

    page.locator("input[name=files]").set_input_files(files)
    people.press(page, "Upload")
    expect(page.locator("#upload-refused")).to_contain_text("At most 100 files")

    page.locator("input[name=files]").set_input_files(files[0])
    people.press(page, "Upload")
    expect(page.locator(".job")).to_be_visible()
    run_jobs()
    page.get_by_label("Use of born").select_option("dropped")
    page.get_by_text("Read the file in another way").click()
    page.get_by_label("Encoding").fill("cp1250")
    page.get_by_label("Encoding").press("Enter")
    expect(page.locator(".job")).to_be_visible()
    run_jobs()
    expect(page.get_by_text("Plzeň")).to_be_visible()
    expect(page.get_by_label("Use of born")).to_have_value("dropped")

    page.get_by_text("Derive an age from two dates").click()
    page.get_by_label("Name of the new column").press("Enter")
    expect(page.locator(".job")).to_contain_text("Importing")
    assert Upload.objects.get().changed_uses == {"born": "dropped"}
    assert page.faults == []
