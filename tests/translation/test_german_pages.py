import re
from base64 import b64decode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.html import strip_tags

from reviewapp.kinds.care_events.when import checked_when, shown_date
from reviewapp.review.studies.services import close_study
from reviewapp.web.text import render_message
from scoring.messages import Message
from tests.findings.registry import records, review_all_but_h3
from tests.findings.workbooks import filled_in, rows_in, unpacked
from tests.pipeline import judge, make_extract, make_ranking, make_study, make_worklist, simulated
from tests.working import run_jobs

GERMAN = {"Accept-Language": "de-DE,de;q=0.9"}


def shown_text(page):
    return strip_tags(re.sub(r"<style.*?</style>", "", page, flags=re.DOTALL))


@pytest.fixture(autouse=True)
def english_afterwards():
    """A request leaves its language active in the thread."""
    yield
    translation.deactivate()


@pytest.fixture
def german_page(pages_of):
    def page(user, route, *subjects, **query):
        url = reverse(route, args=[subject.public_id for subject in subjects])
        response = pages_of(user).get(url, query, headers=GERMAN, follow=True)
        assert response.status_code == 200
        assert response["Content-Language"] == "de"
        return response.text

    return page


def test_a_stored_message_takes_the_language_and_numbers_of_its_reader():
    stored = Message("Most values of this code lie between %(low)s and %(high)s.", low=0.5, high=1234.5).to_json()
    assert render_message(stored) == "Most values of this code lie between 0.5 and 1,234.5."
    with translation.override("de"):
        assert render_message(stored) == "Die meisten Werte dieses Codes liegen zwischen 0,5 und 1.234,5."


def test_the_chosen_language_outranks_the_browser(client, db):
    client.post(reverse("set_language"), {"language": "de"})
    page = client.get(reverse("account_login"), headers={"Accept-Language": "en"}).text
    assert "Anmelden" in page
    assert ">English</button>" in page


@pytest.mark.parametrize(("language", "shown"), [("en-gb", "2020-02-01"), ("de", "01.02.2020")])
def test_a_date_of_a_timeline_can_be_typed_as_it_is_shown(language, shown):
    patient = {"anchor_date": "2018-01-01", "follow_up": 1000, "timeline": {"days": [], "events": []}}
    with translation.override(language):
        assert shown_date("2020-01-31", days_later=1) == shown
        assert checked_when(shown, patient, from_chart=False) == "2020-02-01"


def test_an_extract_has_german_numbers_and_dates(admin, german_page):
    extract = make_extract(admin, simulated(1234)[0])
    day = timezone.localtime(extract.created_at)
    assert f"1.234 Einträge, importiert am {day:%d.%m.%Y}." in german_page(admin, "extracts:extract", extract)


def test_an_import_error_is_german(admin, pages_of):
    pages = pages_of(admin)
    form = {"name": "Register", "kind": "records", "files": SimpleUploadedFile("leer.csv", b"id,sex\n")}
    preview = pages.post(reverse("extracts:new-source"), form).url
    run_jobs()
    assert "Die Datei hat keine Datenzeilen." in pages.get(preview, headers=GERMAN).text


def test_reasons_that_were_stored_in_english_are_german(analyst, german_page):
    ranking = make_ranking(analyst, make_extract(analyst))
    page = german_page(analyst, "rankings:ranking", ranking)
    assert "Der Datensatz würde besser zu den häufigen Mustern passen" in page
    assert "The record" not in page


def test_the_review_page_is_german(analyst, expert, german_page):
    page = german_page(expert, "review:desk", make_worklist(analyst, make_extract(analyst)))
    for text in ("Ist dieser Datensatz plausibel?", "Unplausibel", "Überspringen", "Stadium", "Der Datensatz"):
        assert text in page


def test_a_german_workbook_is_taken_in_by_an_english_reader(admin, analyst, expert, api_of):
    extract, api = make_extract(admin, records()), api_of(analyst)
    review_all_but_h3(analyst, expert, extract)

    def url(route):
        return reverse(f"findings:api-{route}", args=[extract.public_id])

    workbook = unpacked(api.post(url("workbooks"), headers=GERMAN).getvalue())["queries-H1.xlsx"]
    back = filled_in(workbook, {"007": ("Korrigiert", "M"), "A5": ("Nicht klärbar", "", "Keine Akte")})
    assert {row["Datensatz-ID"]: row["Rückmeldung"] for row in rows_in(back)}["A5"] == "Keine Akte"

    api.post(url("status-file"), {"file": SimpleUploadedFile("zurück.xlsx", back)}, format="multipart")
    statuses = {query["source_id"]: query["status"] for query in api.get(url("queries")).json()["results"]}
    assert (statuses["007"], statuses["A5"]) == ("corrected", "unresolvable")


def test_results_their_charts_and_the_stored_report_are_german(analyst, expert, german_page):
    study = make_study(analyst, make_extract(analyst))
    judge(expert, study, "implausible", count=7)
    judge(expert, study, "plausible")
    close_study(actor=analyst, study=study)
    run_jobs()

    results = german_page(analyst, "dashboard:results", study)
    chart = german_page(analyst, "dashboard:results", study, file=re.search(r"file=([\w.-]+\.svg)", results)[1])
    report = german_page(analyst, "dashboard:report", study, file="report.html")

    assert "Präzision und Lift" in results
    assert "Funde unter den entschiedenen Einträgen" in chart
    assert "Studienbericht" in report
    assert any("Funde unter den" in b64decode(svg).decode() for svg in re.findall(r'base64,([^"]+)', report))
    for text in map(shown_text, (results, chart, report)):
        assert re.search(r"\d,\d\xa0%", text)
        assert not re.search(r"\d%", text)
    today = timezone.localdate()
    assert re.search(rf"{today.day}\. \w+ {today.year}", report)
