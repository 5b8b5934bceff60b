import os
import subprocess
import sys

import pandas as pd
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from reviewapp.audit.models import AuditEntry
from reviewapp.dashboard.phrases import percent
from reviewapp.dashboard.study.evidence import Evidence
from reviewapp.dashboard.study.methods import paragraphs
from reviewapp.dashboard.study.pages import PAGES
from reviewapp.review.studies.services import close_study, draw_study
from reviewapp.review.studies.team import set_reviewer
from scoring.oncology.sites import USUAL_SITES
from tests.dashboard.paper import judge_at_once
from tests.pipeline import judge, make_extract, make_ranking, make_study, simulated


@pytest.mark.parametrize(
    ("options", "answer", "said"),
    [
        ({}, None, "No item has been decided yet"),
        ({}, "unsure", "No item has been decided yet"),
        ({}, "plausible", "No sample has a finding"),
        ({"top_size": 1, "random_size": 1}, "implausible", "1 of 1 items against 1 of 1"),
        ({"random_size": 0}, "implausible", "the study has no random sample"),
        ({"rankings": []}, "implausible", "of the random sample"),
    ],
)
def test_thin_studies_give_sensible_pages(analyst, expert, extract, page, api, undrawn, options, answer, said):
    study = make_study(analyst, extract, **options)
    if answer:
        judge_at_once(expert, study, lambda item: answer)
    assert said in page("results", study).text
    for response in [*(page(name, study) for name in PAGES), page("report", study, file="report.html")]:
        assert response.status_code == 200
        assert not any(word in response.text for word in (">nan", "nan%", ">None", "inf%", ">inf"))
    assert api("results", study).json()["is_partial"]
    assert page("report", study, file="tables.xlsx").status_code == 200


def test_no_random_finding_gives_lift_only_a_lower_bound(study, expert, tables, page):
    random = set(study.items.filter(draws__sample__ranking=None).values_list("pk", flat=True))
    judge_at_once(expert, study, lambda item: "plausible" if item.pk in random else "implausible")
    row = tables("results", study)["precision"][0]
    assert (row["lift"], row["lift_high"]) == (None, None)
    assert row["lift_low"] > 1
    assert "so the lift is at least" in page("results", study).text


def test_unsure_and_unjudged_items_are_shown_and_the_figures_called_partial(analyst, expert, extract, tables, page):
    study = make_study(analyst, extract, [])
    for answer, count in (("implausible", 2), ("plausible", 3), ("unsure", 1)):
        judge(expert, study, answer, count=count)
    row = tables("results", study)["precision"][0]
    assert [row[key] for key in ("precision_count", "precision_total", "unsure", "unjudged")] == [2, 5, 1, 4]
    assert (row["bounds_low"], row["bounds_high"]) == pytest.approx((0.2, 0.7))
    assert "partial: the study is open, with 4 of 10 items unjudged" in page("results", study).text
    close_study(actor=analyst, study=study)
    assert "partial: the study closed with 4 of 10" in page("results", study).text


def test_estimates_stay_right_on_an_extract_that_is_half_duplicates(analyst, expert, tables):
    records = simulated()[0].head(100)
    twins = records.head(10).sample(100, replace=True, random_state=0).assign(record_id=[f"t{n}" for n in range(100)])
    study = make_study(analyst, make_extract(analyst, pd.concat([records, twins])), [], random_size=200)
    judge_at_once(expert, study, lambda item: "implausible" if item.row < 10 else "plausible")
    found = tables("results", study)
    assert (found["prevalence"][0]["prevalence"], found["prevalence"][0]["findings"]) == pytest.approx((110 / 200, 110))
    assert found["precision"][0]["verdicts_per_finding"] == pytest.approx(100 / 110)


def test_a_stratified_sample_is_weighted_back_to_the_population(analyst, expert, extract, tables):
    study = make_study(analyst, extract, [], random_size=24, stratified=True)
    judge_at_once(expert, study, lambda item: "implausible" if item.site.slug == "breast" else "plausible")
    overall = tables("results", study)["prevalence"][0]
    assert overall["findings"] == pytest.approx(extract.site_counts["breast"])
    assert overall["prevalence_count"] / overall["prevalence_total"] != pytest.approx(overall["prevalence"], abs=0.02)


def test_distribution_tables_count_the_extract_and_each_sample(judged, tables):
    records, found = simulated()[0], tables("results", judged, variable="sex")
    drawn = records["sex"].iloc[list(judged.samples.first().draws.values_list("row", flat=True))]
    assert {row["value"]: row["population_count"] for row in found["values"]} == dict(records["sex"].value_counts())
    assert {row["value"]: row["fpof_count"] for row in found["values"] if row["fpof"]} == dict(drawn.value_counts())
    assert sum(row["random_count"] for row in found["sites"]) == 20
    divergences = [row["divergence"] for row in found["shift"]]
    assert divergences == sorted(divergences, reverse=True)
    assert (
        next(row for row in found["distinct_values"] if row["variable"] == "sex")["all_sites"]
        == records["sex"].nunique()
    )
    of_findings = records["sex"].iloc[
        list(judged.samples.first().draws.filter(item__outcome="finding").values_list("row", flat=True))
    ]
    assert next(row for row in found["diversity"] if row["variable"] == "sex")["all_fpof"] == of_findings.nunique()


def test_two_rankings_of_one_detector_are_told_apart(analyst, expert, extract, tables):
    study = make_study(analyst, extract, [make_ranking(analyst, extract, seed=seed) for seed in (1, 2)])
    assert [row["sample"] for row in tables("results", study)["precision"]] == ["FindFPOF", "FindFPOF (2)", "Random"]


def test_agreement_is_of_the_answers_before_adjudication(analyst, expert, make_user, extract, tables):
    sites = [site.slug for site in expert.sites.all()]
    second, adjudicator = (make_user(name, "expert", sites=sites) for name in ("second-expert", "adjudicator"))
    study = make_study(analyst, extract, [], overlap_share=1, adjudicators=[adjudicator])
    judge(expert, study, "plausible")
    judge(second, study, "implausible", count=3)
    judge(second, study, "plausible")
    assert len(judge(adjudicator, study, "implausible")) == 3
    found = tables("results", study)
    assert [found["agreement"][0][key] for key in ("items", "unanimous", "raw")] == pytest.approx([10, 7, 0.7])
    assert found["precision"][0]["precision_count"] == 3
    assert "An adjudicator’s verdict counted for 3 items." in paragraphs(Evidence(study))[1]


def test_a_later_ranking_is_evaluated_on_the_random_sample(analyst, judged, extract, tables):
    later = make_ranking(analyst, extract)
    own, added = tables("results", judged, ranking=later.public_id, k=5)["accuracy"]
    assert added == own | {"ranking": "FindFPOF (2)"}
    assert own["precision_total"] == 5


def test_a_ranking_that_the_random_samples_verdicts_shaped_is_refused(analyst, judged, extract, api, page):
    later = make_ranking(analyst, extract)
    later.shaped_by = [judged.items.filter(draws__sample__ranking=None).first().fingerprint]
    later.save()
    assert api("results", judged, ranking=later.public_id).status_code == 400
    text = page("accuracy", judged, ranking=later.public_id).text
    assert "shaped the ranking" in text
    assert "FindFPOF (2)" not in text


def test_a_reviewer_is_locked_out_until_the_study_closes(make_user, extract, pages_of, api_of):
    alone = make_user("alone", "analyst", "expert", sites=list(USUAL_SITES))
    study = make_study(alone, extract)
    assert pages_of(alone).get(reverse("dashboard:results", args=[study.public_id])).status_code == 200
    set_reviewer(actor=alone, study=study, person=alone)
    judge(alone, study)
    urls = [reverse(f"dashboard:{name}", args=[study.public_id]) for name in PAGES]
    urls += [f"{urls[0]}?file=items.csv", reverse("dashboard:quality", args=[extract.public_id])]
    client = pages_of(alone)
    assert {client.get(url).status_code for url in urls} == {403}
    assert api_of(alone).get(reverse("dashboard:api-results", args=[study.public_id])).status_code == 403
    close_study(actor=alone, study=study)
    assert {client.get(url).status_code for url in urls} == {200}
    assert "1 of 1 had seen rankings" in client.get(reverse("dashboard:report", args=[study.public_id])).text


def test_a_study_that_is_still_being_drawn_has_no_results(analyst, extract, api):
    assert api("results", draw_study(actor=analyst, extract=extract, name="Study")).status_code == 409


def test_wrong_options_are_explained(judged, page, api):
    assert "greater than or equal to 1" in page("accuracy", judged, k=-3).text
    assert "has no variable" in page("variables", judged, variable="nothing").text
    assert api("results", judged, k="many").status_code == 400
    assert page("results", judged, file="precision.nothing.svg").status_code == 404


def test_views_and_downloads_are_audited_but_a_pages_pictures_are_not(judged, page, undrawn):
    page("results", judged)
    page("results", judged, file="precision.intervals.svg", theme="dark")
    page("results", judged, file="verdicts.csv", theme="dark")
    actions = AuditEntry.objects.filter(action__startswith="results.").order_by("pk").values_list("action", flat=True)
    assert list(actions) == ["results.viewed", "results.exported"]


def test_the_number_of_queries_does_not_grow_with_the_study(analyst, expert, extract, api):
    def queries(size):
        study = make_study(analyst, extract, top_size=size, random_size=size)
        judge_at_once(expert, study, lambda item: "implausible")
        with CaptureQueriesContext(connection) as made:
            for file in ("", "items.csv", "verdicts.csv"):
                api("results", study, file=file)
        return len(made)

    assert queries(5) == queries(50)


def test_rounding_never_turns_some_into_none():
    assert [percent(share) for share in (0, 1e-7, 1e-5, 0.99999, 1)] == [
        "0.0%",
        "<0.001%",
        "0.001%",
        ">99.9%",
        "100.0%",
    ]


def test_nothing_is_said_of_a_random_sample_that_was_not_drawn(analyst, expert, extract, api, page, undrawn):
    study = make_study(analyst, extract, random_size=0, stratified=True)
    judge_at_once(expert, study, lambda item: "implausible")
    said = [text for table in api("results", study).json()["tables"] for text in (table["summary"], table["note"])]
    said += paragraphs(Evidence(study))
    about_chance = {sentence for text in said for sentence in text.split(". ") if "random" in sentence.lower()}
    assert about_chance == {
        "Lift needs a random sample, and this study has none",
        "These estimates need a random sample, and this study has none.",
        "No random sample was drawn",
    }
    assert "band for the random" not in page("report", study, file="report.html").text
    tables = {table["key"]: table["rows"] for table in api("results", study).json()["tables"]}
    assert not [key for key, rows in tables.items() for row in rows if "Random" in row.values()]
    assert {key for rows in tables.values() for row in rows for key in row if "random" in key} == {"random_divergence"}


def test_rankings_are_not_compared_with_a_random_sample_that_has_no_verdict(study, expert, api):
    study.items.exclude(draws__sample__ranking=None).update(outcome="finding")
    by_key = {table["key"]: table for table in api("results", study).json()["tables"]}
    assert by_key["precision_by_site"]["summary"] == by_key["precision_by_depth"]["note"] == ""


def test_the_methods_count_the_experts_who_judged(analyst, expert, make_user, extract):
    sites = [site.slug for site in expert.sites.all()]
    second = make_user("second-expert", "expert", sites=sites)
    study = make_study(analyst, extract, [], overlap_share=1, overlap_experts=3)

    def review():
        return paragraphs(Evidence(study))[1]

    assert review() == "No item has a verdict."
    judge(expert, study, "plausible")
    assert "No item had independent verdicts from two experts." in review()
    judge(second, study, "implausible", count=1)
    judge(second, study, "plausible", count=3)
    assert "4 items were judged by 2 experts. 1 item with differing verdicts was not adjudicated" in review()
    assert "3 experts" not in review()
    assert "adjudicator" not in review()


def test_a_closed_study_promises_no_verdicts(analyst, study, api):
    close_study(actor=analyst, study=study)
    assert api("results", study).json()["headline"] == "The study closed with no item decided."


def test_of_two_equal_rankings_neither_is_first(analyst, expert, extract, api):
    study = make_study(analyst, extract, [make_ranking(analyst, extract) for _ in range(2)])
    judge_at_once(expert, study, lambda item: "implausible")
    assert [table["summary"] for table in api("results", study).json()["tables"] if table["key"] == "ranks"] == [""]


def test_the_first_page_does_not_wait_for_scikit_learn():
    load_pages = "import sys, django; django.setup(); import reviewapp.urls; sys.exit('sklearn' in sys.modules)"
    subprocess.run(
        [sys.executable, "-c", load_pages], env=os.environ | {"DJANGO_SETTINGS_MODULE": "tests.settings"}, check=True
    )
