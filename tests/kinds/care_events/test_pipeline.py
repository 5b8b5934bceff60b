import io

import pandas as pd
import pytest
from django.urls import reverse

from reviewapp.demo.showcase import import_demo
from reviewapp.extracts.kinds import KINDS, Demo
from reviewapp.extracts.services import import_file
from reviewapp.findings.corrections import correction_list
from reviewapp.findings.index import Index
from reviewapp.findings.selectors import findings_of
from reviewapp.rankings.selectors import read_scores
from reviewapp.review.desk.bulk import repeat_verdict
from reviewapp.review.studies.services import close_study
from reviewapp.review.studies.team import set_reviewer
from scoring.messages import InputError, Message
from scoring.simulate.care_events import simulate_care_events
from tests.pipeline import judge, make_extract, make_ranking, make_study, make_worklist
from tests.review.conftest import item_url
from tests.working import run_jobs

pytestmark = pytest.mark.django_db

PATIENTS, EVENTS, TRUTH = simulate_care_events(400)
RECURRED = set(TRUTH["id"][TRUTH["recurrence"] == 1])
PAGES = ("trees", "validity", "recurrences")


def upload(admin, patients=PATIENTS):
    return import_demo(KINDS["care-events"], Demo({"e.csv": EVENTS, "p.csv": patients}, {}), admin, "Cohort")


def truthfully(item):
    return "recurrence" if item.source_ids[0] in RECURRED else "no_recurrence"


def url(route, row):
    return reverse(route, args=[row.public_id])


def csv(response):
    return pd.read_csv(io.BytesIO(b"".join(response.streaming_content)), dtype=str, keep_default_na=False)


@pytest.fixture
def extract(admin):
    return upload(admin)


def test_the_combined_method_sends_disputed_charts_first_and_lists_who_settled_each(
    analyst, expert, extract, pages_of, api_of
):
    worklist = make_worklist(analyst, extract, None)
    pages, listing = pages_of(analyst), url("care_events:recurrences", extract) + "?file=patients.csv"
    waiting = set(csv(pages.get(listing)).query("status == 'chart_review'")["id"])

    assert "trees disagree" in pages_of(expert).get(url("review:desk", worklist)).text
    items = judge(expert, worklist, "recurrence", count=1, details={"when": "400", "answered_from": "chart"})
    items += judge(expert, worklist, "recurrence", count=1, details={"when": "200"})

    names = [item.source_ids[0] for item in items]
    listed = csv(pages.get(listing)).set_index("id")
    anchors = pd.to_datetime(PATIENTS.set_index("patient_id")["primary_treatment_date"].astype(str))
    assert worklist.ranking.detector == "cart"
    assert set(names) < waiting
    assert len(listed) == 400
    assert listed.loc[names].to_numpy().tolist() == [
        [
            "recurrence",
            "expert",
            basis,
            "",
            "",
            str(day),
            str((anchors[name] + pd.Timedelta(days=day)).date()),
            "chart_review",
            "0",
        ]
        for name, basis, day in zip(names, ("chart", "timeline"), (400, 200), strict=True)
    ]
    recorded = listed.loc[PATIENTS["patient_id"][PATIENTS["recurrence"] == "1"]]
    assert set(map(tuple, recorded[["status", "source", "recorded"]].to_numpy())) == {("recurrence", "registry", "1")}
    assert "no_recurrence" in set(recorded["trees_status"])
    answers = {page: api_of(analyst).get(url(f"care_events:api-{page}", extract)).json() for page in PAGES}
    assert f"({len(waiting)} of 400). Still waiting: {len(waiting) - 2}." in answers["recurrences"]["headline"]
    assert [table["key"] for table in answers["validity"]["tables"]] == ["held-out", "reading"]
    assert answers["trees"]["warnings"] == []
    assert pages.get(url("care_events:trees", extract)).text.count('class="tree"') == 5

    make_ranking(analyst, extract, "cart")
    assert "do not come from a random sample" in pages.get(url("care_events:validity", extract)).text


def test_a_worklist_has_the_disputed_patients_whom_the_ranking_does_not_list(analyst, expert, extract, monkeypatch):
    monkeypatch.setattr("reviewapp.rankings.computing.STORED_ROWS", 3)
    worklist = make_worklist(analyst, extract, "cart")

    scores = read_scores(worklist.ranking)
    disputed = scores["source_id"][scores["combined"] == "chart_review"]
    asked = judge(expert, worklist, truthfully, count=5)
    assert disputed.index[4] >= 3
    assert [item.source_ids[0] for item in asked] == disputed[:5].tolist()
    assert "trees disagree" in str(Message.from_json(asked[-1].reason))


def test_a_study_is_blind_and_keeps_validity_apart_from_agreement(
    analyst, expert, make_user, extract, pages_of, api_of
):
    both = make_user("both", "analyst", "expert", sites=["breast"])
    ranking = make_ranking(analyst, extract, "published")
    study = make_study(analyst, extract, [ranking], top_size=5, random_size=15)
    set_reviewer(actor=analyst, study=study, person=both)

    page = pages_of(expert).get(url("review:desk", study)).text
    assert "<circle" in page
    assert study.assignments.get(expert=expert).item.source_ids[0] in page
    assert "Flagged" not in page
    assert 'class="marked"' not in page
    assert {pages_of(both).get(url(f"care_events:{name}", extract)).status_code for name in PAGES} == {403}

    charted = judge(expert, study, truthfully, count=10, details={"answered_from": "chart"})
    judge(expert, study, truthfully)
    assert "Not yet validated" in pages_of(analyst).get(url("care_events:validity", extract)).text
    close_study(actor=analyst, study=study)

    tables = api_of(analyst).get(url("care_events:api-validity", extract)).json()["tables"]
    sizes = {table["key"]: table["rows"][0]["accuracy_total"] for table in tables}
    at_random = sum(item.draws.filter(sample__ranking=None).exists() for item in charted)
    assert (sizes["sample"], sizes["agreement"]) == (at_random, 15 - at_random)
    for route, row in [("dashboard:results", study), ("findings:list", extract), ("rankings:ranking", ranking)]:
        assert pages_of(analyst).get(url(route, row)).status_code == 200


def test_where_every_patient_is_labelled_verdicts_raise_no_doubt_about_the_sample(admin, analyst, expert, api_of):
    extract = upload(admin, PATIENTS.assign(recurrence=TRUTH["recurrence"]))
    judge(expert, make_worklist(analyst, extract, "published"), truthfully, count=1, details={"answered_from": "chart"})

    assert len(make_ranking(analyst, extract, "cart").shaped_by) == 1
    assert api_of(analyst).get(url("care_events:api-trees", extract)).json()["warnings"] == []


def test_a_sample_of_some_patients_validates_nothing(analyst, expert, extract, api_of):
    ranking = make_ranking(analyst, extract, "published")
    study = make_study(analyst, extract, [ranking], top_size=2, random_size=3, filters={"stage": ["III"]})
    judge(expert, study, truthfully, details={"answered_from": "chart"})
    close_study(actor=analyst, study=study)

    tables = api_of(analyst).get(url("care_events:api-validity", extract)).json()["tables"]

    assert [table["key"] for table in tables] == ["held-out"]


def test_only_an_unrecorded_recurrence_is_a_finding_and_goes_back_with_its_date(admin, analyst, expert):
    recorded = PATIENTS.assign(recurrence=["1"] * 398 + ["0", ""])
    worklist = make_worklist(analyst, upload(admin, recorded), None)

    with pytest.raises(InputError, match="no earlier than day 180"):
        judge(expert, worklist, "recurrence", count=1, details={"when": "179"})
    items = judge(expert, worklist, "recurrence", count=3, details={"when": "day 180"})

    assert worklist.ranking.detector == "published"
    assert set(read_scores(worklist.ranking)["source_id"][:2]) == set(PATIENTS["patient_id"][398:])
    assert [item.outcome for item in items] == ["finding", "finding", "clear"]
    assert list(correction_list(findings_of(Index(worklist.extract)))["when"]) == ["180"] * 2


def test_a_time_that_the_timeline_rules_out_is_refused_in_the_pages_and_the_api(
    analyst, expert, extract, pages_of, api_of
):
    worklist = make_worklist(analyst, extract, "published")
    [item] = judge(expert, worklist, "no_recurrence", count=1, details={"when": "1900-01-01"})
    keys = [worklist.public_id, item.public_id]

    page = pages_of(expert).post(
        reverse("review:desk-item", args=keys), {"answer": "recurrence", "details.when": "2012"}, follow=True
    )
    verdict = {"answer": "recurrence", "details": {"when": "1900-01-01"}}
    answer = api_of(expert).put(reverse("review:api-verdict", args=keys), verdict, format="json")

    assert "could be a year or a day" in page.text
    assert answer.status_code == 400
    assert "no earlier than day 180" in answer.text
    assert [(each.answer, each.details) for each in item.verdicts.all()] == [("no_recurrence", {})]


def test_a_month_leaves_as_a_month(analyst, expert, extract, pages_of):
    worklist = make_worklist(analyst, extract, "published")
    [item] = judge(expert, worklist, "recurrence", count=1, details={"when": "180"})
    anchor = next(entry["value"] for entry in item.shown if entry["name"] == "anchor_date")
    month = f"{pd.Timestamp(anchor) + pd.Timedelta(days=200):%Y-%m}"
    item.verdicts.update(details={"when": month})
    pages, page = pages_of(analyst), url("care_events:recurrences", extract)

    patient = csv(pages.get(page + "?file=patients.csv")).set_index("id").loc[item.source_ids[0]]

    assert patient["expert_date"] == month
    assert abs(int(patient["expert_day"]) - 200) <= 16
    assert month in pages.get(page).text


def test_an_answer_in_bulk_does_not_give_one_patients_date_or_chart_to_another(analyst, expert, extract):
    worklist = make_worklist(analyst, extract, "published")
    first, other = judge(expert, worklist, "recurrence", count=2, details={"when": "180", "answered_from": "chart"})

    repeat_verdict(first.verdicts.get(), [other.pk], worklist)

    assert other.verdicts.get(current=True).details == {}


def test_an_admin_maps_codes_and_the_next_extract_keeps_them(admin, extract, pages_of, tmp_path):
    pages = pages_of(admin)
    assert "Endocrine therapy (" in pages.get(url("extracts:extract", extract)).text
    form = pages.get(url("extracts:settings", extract)).context["form"]

    chosen = {"further": "Endo* = other", "exclusions": "on", "rows": "course"}
    pages.post(url("extracts:settings", extract), {field.name: field.value() or "" for field in form} | chosen)
    run_jobs()

    extract.refresh_from_db()
    page = pages.get(url("extracts:extract", extract)).text
    assert "unmapped code" not in page
    assert "Patients excluded (stage IV)" in page
    PATIENTS.to_csv(tmp_path / "p.csv", index=False)
    EVENTS[:-1].to_csv(tmp_path / "e.csv", index=False)
    later = import_file(actor=admin, path=list(tmp_path.glob("?.csv")), name="", source=extract.source)
    assert later.settings.values == extract.settings.values


def test_the_pages_wait_for_a_ranking_and_serve_no_other_kind(admin, analyst, extract, pages_of, api_of):
    assert "No ranking yet" in pages_of(analyst).get(url("care_events:trees", extract)).text
    assert api_of(analyst).get(url("care_events:api-trees", extract)).status_code == 409
    assert pages_of(analyst).get(url("care_events:trees", make_extract(admin))).status_code == 404


def test_the_demo_has_an_answer_for_each_patient():
    demo = KINDS["care-events"].demo()

    assert list(demo.truth) == list(demo.files["patients.csv"]["patient_id"])
    assert set(demo.truth.values()) == {"recurrence", "no_recurrence"}


def test_a_date_that_a_slip_to_no_recurrence_dropped_is_offered_again(analyst, expert, extract, api_of, pages_of):
    worklist = make_worklist(analyst, extract, "published")
    [item] = judge(expert, worklist, "recurrence", count=1, details={"when": "400"})
    address = item_url(worklist, item.public_id)
    api_of(expert).put(f"{address}verdict/", {"answer": "no_recurrence", "details": {"answered_from": "chart"}})
    form = pages_of(expert).get(address.removeprefix("/api")).context["details"]
    assert form.initial == {"when": "400", "answered_from": "chart"}
