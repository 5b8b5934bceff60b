"""A registry's quality through the pages and the API: the overview, indicators, breaks and reports."""

import re
from base64 import b64decode
from io import BytesIO

import pandas as pd
import pytest
from django.urls import reverse
from django.utils import timezone

from reviewapp.audit.models import AuditEntry
from reviewapp.extracts.services import delete_extract
from reviewapp.findings.models import FollowUp
from reviewapp.findings.models import Status as QueryStatus
from reviewapp.kinds.records.quality.decisions import id_of
from reviewapp.kinds.records.quality.models import BreakDecision, QualityCheck
from reviewapp.kinds.records.quality.publishing import PUBLISHED
from reviewapp.review.studies.services import close_study
from reviewapp.review.studies.team import set_reviewer
from scoring.simulate.observations import simulate_observations
from tests.findings.registry import hide_column
from tests.pipeline import judge, make_extract, make_study, make_worklist
from tests.quality.registry import HOSPITALS, MEN_WITH_A_CERVIX, SIZE, registry
from tests.working import run_jobs


@pytest.fixture
def extract(admin):
    imported = make_extract(admin, registry())
    run_jobs()
    return imported


def address(name, extract, *arguments):
    return reverse(f"records:{name}", args=[extract.public_id, *arguments])


def breaks(api, extract, **options):
    return {each["field"]: each for each in api.get(address("api-breaks", extract), options).json()["results"]}


def report_text(response):
    """With the words of its pictures."""
    html = response.content.decode()
    return re.sub(r"base64,([^\"]+)", lambda found: b64decode(found[1]).decode(), html)


def test_each_count_of_the_overview_leads_to_its_records(extract, analyst, pages_of, api_of):
    pages, api = pages_of(analyst), api_of(analyst)
    overview = api.get(address("api-overview", extract)).json()
    assert [each["records"] for each in overview["counts"]] == [MEN_WITH_A_CERVIX, 0, 0]
    (largest,) = overview["largest"]
    for page in (reverse("extracts:extract", args=[extract.public_id]), reverse("extracts:sources")):
        assert f'{address("problems", extract)}?gravity=impossible">{MEN_WITH_A_CERVIX}<' in pages.get(page).text
    expected = registry()["record_id"][:MEN_WITH_A_CERVIX].tolist()
    for chosen in ({"gravity": "impossible"}, {"rule": largest["rule"]}):
        listed = api.get(address("api-problems", extract), chosen).json()["results"]
        assert [each["source_id"] for each in listed] == expected
        assert all("C53" in each["reason"] and "sex" in each["suspect_fields"] for each in listed)
        assert all(name in pages.get(address("problems", extract), chosen).text for name in expected)
    download = api.get(address("api-problems", extract), {"file": "failing-records.csv"})
    assert pd.read_csv(BytesIO(download.getvalue()))["source_id"].tolist() == expected
    assert AuditEntry.objects.filter(action="problems.exported").exists()


def test_failing_records_name_their_reporter_and_can_be_chosen_by_it(extract, analyst, pages_of, api_of):
    api, failing = api_of(analyst), registry()[:MEN_WITH_A_CERVIX]
    listed = api.get(address("api-problems", extract)).json()["results"]
    assert [each["reporter"] for each in listed] == failing["hospital"].tolist()
    chosen, own = {"reporter": id_of("West")}, failing["record_id"][failing["hospital"] == "West"].tolist()
    page = pages_of(analyst).get(address("problems", extract), chosen).text
    assert re.findall(r'(R\d+)</a><div class="help">West<', page) == own != []
    download = api.get(address("api-problems", extract), chosen | {"file": "failing-records.csv"})
    assert pd.read_csv(BytesIO(download.getvalue()))[["source_id", "reporter"]].to_numpy().tolist() == [
        [name, "West"] for name in own
    ]
    assert api.get(address("api-problems", extract), {"reporter": id_of("Nobody")}).json()["results"] == []


def test_failing_records_lack_a_column_that_a_later_extract_has_hidden(extract, admin, analyst, pages_of):
    assert "grade</dt>" in pages_of(analyst).get(address("problems", extract)).text
    hide_column(admin, make_extract(admin, registry()[1:], source=extract.source), "grade")
    assert "grade</dt>" not in pages_of(analyst).get(address("problems", extract)).text


@pytest.mark.parametrize("delivery", ["whole", "additions"])
def test_the_counts_since_the_delivery_before_lead_to_their_records(delivery, admin, analyst, pages_of, api_of):
    api, pages, table = api_of(analyst), pages_of(analyst), registry()[20:80].assign(grade="1")
    first, sent = make_extract(admin, table[:-2]), table[:0:-1].copy()
    sent.loc[[30, 40], "grade"] = ["2", "3"]
    later = make_extract(admin, sent, source=first.source, delivery=delivery)
    run_jobs()
    expected = {"added": {78, 79}, "changed": {30, 40}, "gone": {20} if delivery == "whole" else set()}
    overview = pages.get(reverse("extracts:extract", args=[later.public_id])).text
    for difference, rows in expected.items():
        chosen, ids = {"difference": difference}, {f"R{row:05}" for row in rows}
        assert (f'{address("delivered", later)}?difference={difference}">{len(rows)}<' in overview) == bool(rows)
        assert set(re.findall(r">(R\d+)<", pages.get(address("delivered", later), chosen).text)) == ids
        download = api.get(address("api-delivered", later), chosen | {"file": "records.csv"})
        assert set(pd.read_csv(BytesIO(download.getvalue()))["source_id"]) == ids
    changed = {each["source_id"]: each for each in api.get(address("api-delivered", later)).json()["results"]}
    assert changed["R00040"]["changes"] == [{"field": "grade", "before": "1", "after": "3"}]
    assert changed["R00040"]["reporter"] == table.loc[40, "hospital"]
    assert AuditEntry.objects.filter(action="delivery.viewed").exists()

    delete_extract(actor=admin, extract=first)
    assert api.get(address("api-delivered", later)).status_code == 409
    assert "only while the delivery before is kept" in pages.get(address("delivered", later)).text


def test_the_overview_says_which_breaks_are_new(admin, analyst, pages_of, api_of):
    api, first = api_of(analyst), make_extract(admin, registry(since=2030))
    later = make_extract(admin, registry(), source=first.source)
    run_jobs()
    assert api.get(address("api-overview", first)).json()["new_breaks"] is None
    assert {field: each["is_new"] for field, each in breaks(api, later).items()} == {
        "grade": True,
        "basis_of_diagnosis": False,
    }
    assert list(breaks(api, later, new=True)) == ["grade"]
    overview = pages_of(analyst).get(reverse("extracts:extract", args=[later.public_id])).text
    assert f'{address("breaks", later)}?new=on">New in this delivery: 1<' in overview
    page = pages_of(analyst).get(address("breaks", later), {"new": "on"}).text
    assert page.count('id="break-') == page.count("New in this delivery") == 1


def test_a_query_can_be_withdrawn_after_its_break_has_gone(extract, admin, analyst, pages_of, api_of):
    api, pages = api_of(analyst), pages_of(analyst)
    for each in breaks(api, extract).values():
        api.put(address("api-break", extract, each["id"]), {"status": "queried"})
    hide_column(admin, extract, "grade")
    assert "grade" not in breaks(api, extract)
    gone, answered = FollowUp.objects.order_by("general__reporter")
    answered.move_to(QueryStatus.CONFIRMED_AT_SOURCE, now=timezone.now(), as_of=None)
    answered.save()
    listed = pages.get(reverse("findings:queries", args=[extract.public_id])).text
    assert re.findall(r'name="withdrawn" value="(\w+)"', listed) == [gone.key]
    pages.post(reverse("findings:withdraw-query", args=[extract.public_id]), {"withdrawn": gone.key})
    withdrawal = reverse("findings:api-withdraw-query", args=[extract.public_id])
    assert [api.post(withdrawal, {"id": each.key}).status_code for each in (gone, answered)] == [409, 409]
    assert list(FollowUp.objects.all()) == [answered]
    assert BreakDecision.objects.get().field == "basis_of_diagnosis"


def test_an_extract_of_another_kind_is_told_what_the_check_is_for(admin, analyst, api_of):
    other = make_extract(admin, simulate_observations(20)[0], kind="observations")
    answer = api_of(analyst).get(address("api-overview", other))
    assert answer.status_code == 404
    assert "only for extracts of the kind" in answer.json()["detail"]


def test_a_changed_rule_is_counted_again_and_no_outdated_count_shows_meanwhile(extract, analyst, pages_of, api_of):
    api = api_of(analyst)
    key = api.get(address("api-overview", extract)).json()["largest"][0]["rule"]
    api.post(address("api-rule-switch", extract), {"key": key, "on": False})
    assert api.get(address("api-overview", extract)).status_code == 409
    assert "being checked" in pages_of(analyst).get(reverse("extracts:extract", args=[extract.public_id])).text
    assert api.get(address("api-problems", extract), {"rule": key}).status_code == 400
    run_jobs()
    assert api.get(address("api-overview", extract)).json()["largest"] == []


def test_an_explained_break_stays_so_in_the_next_delivery_and_goes_with_the_source(extract, admin, analyst, api_of):
    api = api_of(analyst)
    found = breaks(api, extract)
    assert {field: (each["group"], each["period"]) for field, each in found.items()} == {
        "grade": (HOSPITALS[0], "2021"),
        "basis_of_diagnosis": ("Lakeside", ""),
    }
    for file in found["grade"]["files"] + found["basis_of_diagnosis"]["files"]:
        assert api.get(address("api-breaks", extract), {"file": file}).status_code == 200
    decision = address("api-break", extract, found["grade"]["id"])
    for _twice in range(2):
        assert api.put(decision, {"status": "explained", "note": "A new form"}).status_code == 204
    assert api.put(decision, {"status": "explained", "note": "From an older tab"}).status_code == 409
    assert "Open it again first" in api.put(decision, {"status": "queried", "seen": "explained"}).json()["detail"]

    corrected = registry(since=2022).copy()
    corrected.loc[0, "sex"] = "W"
    corrected["hospital"] = corrected["hospital"].str.upper()
    later = make_extract(admin, corrected, source=extract.source)
    run_jobs()
    (explained,) = breaks(api, later, status="explained").values()
    assert (explained["period"], explained["note"]) == ("2022", "A new form")
    overview = api.get(address("api-overview", later)).json()
    assert overview["counts"][0] == {"gravity": "impossible", "records": 12, "before": 13}
    assert (overview["open_breaks"], overview["new_breaks"]) == (1, 0)
    for each in (later, extract):
        delete_extract(actor=admin, extract=each)
    assert not QualityCheck.objects.exists()
    assert not BreakDecision.objects.exists()


def test_the_pages_explain_a_break_and_open_it_again(extract, analyst, pages_of, api_of):
    pages, decision = pages_of(analyst), address("break", extract, breaks(api_of(analyst), extract)["grade"]["id"])
    page = pages.post(decision, {"status": "explained", "note": "<i>A new form</i>"}, follow=True).text
    assert "Still open: 1." in page
    assert "&lt;i&gt;A new form" in page
    assert "<b>North" not in page
    assert "Still open: 2." in pages.post(decision, {"status": "open"}, follow=True).text


def test_a_break_becomes_a_query_whose_reply_stays_when_it_is_explained(extract, analyst, pages_of, api_of):
    api = api_of(analyst)
    decision = address("api-break", extract, breaks(api, extract)["basis_of_diagnosis"]["id"])
    ids = {each["name"]: each["id"] for each in api.get(address("api-reporters", extract)).json()["results"]}

    def waiting():
        lines = api.get(reverse("dashboard:api-waiting", args=[extract.public_id])).json()["waiting"]
        return {each["what"]: each["number"] for each in lines}

    def report(name):
        return api.get(address("api-quality-report", extract), {"reporter": ids[name]}).text

    for _twice in range(2):
        assert api.put(decision, {"status": "queried", "note": "Why?"}).status_code == 204
    assert waiting() == {"Queries to send": 1}
    assert "wait for your answer: 0. Your next list will bring 1 more." in report("Lakeside")
    assert "no query for you" in report("East")
    assert api.put(decision, {"status": "explained", "seen": "open"}).status_code == 409
    api.put(decision, {"status": "open"})
    assert waiting() == {}

    api.put(decision, {"status": "queried", "note": "Why?"})
    follow_up, now = FollowUp.objects.get(), timezone.now()
    assert (follow_up.general.reporter, follow_up.general.question) == ("Lakeside", "Why?")
    follow_up.move_to(QueryStatus.CONFIRMED_AT_SOURCE, now=now, as_of=now)
    follow_up.save()
    follow_up.replies.create(text="<i>No pathologist</i>", received_at=now)
    assert "&lt;i&gt;No pathologist" in pages_of(analyst).get(address("breaks", extract)).text
    assert api.put(decision, {"status": "explained", "note": "Known", "seen": "queried"}).status_code == 204
    (explained,) = breaks(api, extract, status="explained").values()
    assert (explained["note"], explained["replies"]) == ("Known", ["<i>No pathologist</i>"])


def test_the_directors_report_counts_the_errors_found_and_fixed(extract, admin, analyst, make_user, api_of):
    expert = make_user("registrar", "expert", sites=extract.site_counts)
    judge(expert, make_worklist(admin, extract, "rules"), "implausible", count=MEN_WITH_A_CERVIX, fields=["sex"])
    corrected = registry().copy()
    corrected.loc[:10, "sex"] = "W"
    later = make_extract(admin, corrected, source=extract.source)
    run_jobs()
    text = api_of(analyst).get(address("api-quality-report", later)).text
    assert "experts found 10 errors. Of these, 10 are fixed." in text
    assert "Of these, fewer than 10 are fixed." in api_of(analyst).get(address("api-quality-report", extract)).text


def test_other_columns_can_name_the_reporter_and_the_time(extract, analyst, api_of):
    api, axes = api_of(analyst), address("api-axes", extract)
    assert api.get(axes).json() == {"reporter_column": "hospital", "time_column": "date_of_diagnosis"}
    for refused in ("record_id", "nothing", "date_of_diagnosis"):
        assert api.put(axes, {"reporter_column": refused, "time_column": "date_of_diagnosis"}).status_code == 400
    api.put(axes, {"reporter_column": "sex", "time_column": ""})
    run_jobs()
    assert [each["name"] for each in api.get(address("api-reporters", extract)).json()["results"]] == ["M", "W"]


def test_the_indicators_are_counted_by_each_split_and_name_the_reporter_that_stands_out(extract, analyst, api_of):
    answer = api_of(analyst).get(address("api-indicators", extract), {"indicator": "unknown_basis"}).json()
    tables = {table["key"]: table for table in answer["tables"]}
    unknown = registry()["basis_of_diagnosis"] == "9"
    for key in ("by_year", "by_reporter", "by_site", "by_sex"):
        assert sum(row["share_count"] for row in tables[key]["rows"]) == unknown.sum()
        assert sum(row["share_total"] for row in tables[key]["rows"]) == SIZE
    assert tables["by_reporter"]["summary"] == "Beyond the outer limits: Lakeside."
    assert {"Age unknown", "Mortality to incidence"} <= {row["indicator"] for row in tables["not_computed"]["rows"]}


def test_the_directors_report_is_masked_and_needs_nothing_else(extract, admin, analyst, expert, api_of):
    study = make_study(admin, extract, [], random_size=20)
    judge(expert, study, lambda item: "implausible" if item.row % 4 == 0 else "plausible")
    close_study(actor=admin, study=study)
    response = api_of(analyst).get(address("api-quality-report", extract))
    text = report_text(response)
    assert "Of 3,000 records, 10 are impossible, fewer than 10 unlikely" in text
    assert "Judging the whole population" in text
    assert "hours on 20 verdicts" in text
    assert "3,003" not in text
    assert "R000" not in text
    assert not re.search(r'(src|href)="(?!data:)', text)
    counts = re.findall(r"\(([\d,]+) of ([\d,]+)\)", text.partition("The usual indicators")[2])
    assert counts
    assert all(int(count.replace(",", "")) % 5 == 0 for pair in counts for count in pair)
    assert response["Content-Security-Policy"].startswith("default-src 'none'")
    assert '<html lang="de">' in api_of(analyst).get(address("api-quality-report", extract), {"language": "de"}).text


def test_a_reporters_report_names_no_peer(extract, analyst, api_of):
    api = api_of(analyst)
    ids = {each["name"]: each["id"] for each in api.get(address("api-reporters", extract)).json()["results"]}
    text = report_text(api.get(address("api-quality-report", extract), {"reporter": ids["Lakeside"]}))
    assert (
        "differ from the other reporters’ in: Microscopically verified (lower); Basis of diagnosis unknown (higher)"
        in text
    )
    assert "At Lakeside, basis_of_diagnosis is “9”" in text
    assert not any(name in text for name in ("North", "East", "South", "West", "Hillside"))
    assert api.get(address("api-quality-report", extract), {"reporter": "Lakeside"}).status_code == 400


def test_a_reporter_sees_no_peers_size_and_nothing_of_a_peer_that_makes_up_most_of_the_others(
    extract, admin, analyst, api_of
):
    def report_of_lakeside(extract):
        listed = api_of(analyst).get(address("api-reporters", extract)).json()["results"]
        (lakeside,) = (each["id"] for each in listed if each["name"] == "Lakeside")
        return report_text(api_of(analyst).get(address("api-quality-report", extract), {"reporter": lakeside}))

    assert "Other reporters" not in report_of_lakeside(extract)
    merged = registry().copy()
    merged.loc[(merged["hospital"] != "Lakeside") & (merged.index > 600), "hospital"] = "University"
    dominated = make_extract(admin, merged, name="dominated.csv")
    run_jobs()
    text = report_of_lakeside(dominated)
    assert "cannot be compared" in text
    assert "The other reporters" not in text
    assert "at the others" not in text
    peers_break = breaks(api_of(analyst), dominated)["basis_of_diagnosis"]
    api_of(analyst).put(address("api-break", dominated, peers_break["id"]), {"status": "queried"})
    (query,) = api_of(analyst).get(reverse("findings:api-queries", args=[dominated.public_id])).json()["results"]
    assert "against an unstated share at the others" in query["reasons"][0]


def test_a_reporters_break_shows_no_peers_in_a_year_in_which_one_of_them_was_alone(admin, analyst, api_of):
    table = registry()
    is_early = table["date_of_diagnosis"].str.startswith("2018")
    extract = make_extract(admin, table[~is_early | table["hospital"].isin(HOSPITALS[:2])])
    run_jobs()
    report = api_of(analyst).get(address("api-quality-report", extract), {"reporter": id_of(HOSPITALS[0])})
    (chart,) = report.context["exhibits"][-1][0].charts
    assert [chart.x.labels[mark.x] for mark in chart.marks if mark.series == "The other reporters"] == [
        str(year) for year in range(2019, 2024)
    ]


def test_another_difference_in_the_same_field_is_not_explained_already(extract, admin, analyst, api_of):
    api = api_of(analyst)
    decision = address("api-break", extract, breaks(api, extract)["basis_of_diagnosis"]["id"])
    api.put(decision, {"status": "explained", "note": "A hospice"})
    recoded = registry().copy()
    recoded.loc[(recoded["hospital"] == "Lakeside") & (recoded.index % 8 > 0), "basis_of_diagnosis"] = "5"
    later = make_extract(admin, recoded, source=extract.source)
    run_jobs()
    assert breaks(api, later, field="basis_of_diagnosis")["basis_of_diagnosis"]["status"] == "open"


@pytest.mark.parametrize(
    ("count", "total", "text"),
    [
        (0, 31_916, "under 0.1%"),
        (9, 134, "under 8%"),
        (132, 134, "over 92%"),
        (12, 134, "8%"),
        (7, 12, "an unstated share"),
    ],
)
def test_a_published_share_gives_a_bound_where_few_have_the_value_or_lack_it(count, total, text):
    assert str(PUBLISHED.percent(count, total)) == text


@pytest.mark.parametrize(("share", "text"), [(0, "under 1%"), (0.004, "under 1%"), (0.908, "91%"), (1, "over 99%")])
def test_the_others_share_is_published_in_whole_percent_and_never_as_none_or_all(share, text):
    assert PUBLISHED.peers_text(share) == text


def test_the_overview_says_what_waits_and_is_locked_for_a_studys_reviewer(extract, admin, make_user, pages_of, api_of):
    reviewer = make_user("reviewer", "analyst", "expert", sites=extract.site_counts)
    make_worklist(admin, extract, "rules")
    waiting = api_of(reviewer).get(reverse("dashboard:api-waiting", args=[extract.public_id])).json()["waiting"]
    assert [each["who"] for each in waiting] == ["Experts"]
    fetched = reverse("dashboard:waiting", args=[extract.public_id])
    assert f'hx-get="{fetched}"' in pages_of(reviewer).get(reverse("extracts:extract", args=[extract.public_id])).text
    assert "Items in the worklist" in pages_of(reviewer).get(fetched).text
    set_reviewer(actor=admin, study=make_study(admin, extract, []), person=reviewer)
    pages, api = pages_of(reviewer), api_of(reviewer)
    for page in (reverse("extracts:extract", args=[extract.public_id]), reverse("extracts:sources")):
        assert not re.search("Impossible|oding breaks|/waiting/", pages.get(page).text)
    assert "Locked while you review a study" in pages.get(reverse("extracts:sources")).text
    assert pages.get(reverse("dashboard:waiting", args=[extract.public_id])).status_code == 403
    for name in ("glance", "problems", "delivered", "indicators", "breaks", "quality-reports", "quality-report"):
        assert pages.get(address(name, extract)).status_code == 403
    for name in ("overview", "problems", "delivered", "indicators", "breaks", "reporters", "quality-report"):
        assert api.get(address(f"api-{name}", extract)).status_code == 403
