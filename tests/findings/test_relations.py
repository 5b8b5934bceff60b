import json

import pandas as pd
import pytest

from reviewapp.audit.models import AuditEntry
from reviewapp.extracts.services import delete_extract
from reviewapp.jobs.models import Job
from reviewapp.kinds.records.models import OwnRule
from reviewapp.rankings.selectors import read_scores
from reviewapp.review.studies.services import close_study
from reviewapp.review.studies.team import set_reviewer
from tests.findings.registry import hide_column
from tests.findings.test_own_rules import fingerprints
from tests.findings.test_rule_file import file_of
from tests.pipeline import judge, make_extract, make_ranking, make_study
from tests.scoring.records.relations import tables
from tests.working import run_jobs

pytestmark = pytest.mark.database

WRONG = {"R0", "R1", "R2"}


def records(size=400):
    """Each code has its group, but for the first three records, which have three different wrong ones."""
    codes = [f"K{number % 12}" for number in range(size)]
    groups = ["G1", "G2", "G3", *(f"G{number % 12 // 3}" for number in range(3, size))]
    return pd.DataFrame({"record_id": [f"R{n}" for n in range(size)], "code": codes, "group": groups}).assign(
        ward=[f"W{n % 7}" for n in range(size)]
    )


@pytest.fixture
def extract(admin):
    return make_extract(admin, records())


@pytest.fixture
def key(extract, analyst, listed):
    make_ranking(analyst, extract, "relations")
    return listed("records:api-relations")[0]["key"]


def flagged(ranking):
    scores = read_scores(ranking)
    return set(scores["source_id"][scores["score"] > 0])


def test_a_rankings_relations_are_listed_and_lead_to_their_exceptions(key, api, pages, listed, url):
    (relation,) = listed("records:api-relations")
    assert relation["description"] == "group follows from code in 397 of 400 records."
    assert (relation["exceptions"]["items"], relation["rule"], relation["is_on"]) == (3, None, True)
    assert url("records:relations-exceptions", key) in pages.get(url("records:relations")).text
    exceptions = api.get(url("records:api-relation-exceptions", key)).json()["results"]
    assert {each["source_id"]: each["values"]["group"] for each in exceptions} == {"R0": "G1", "R1": "G2", "R2": "G3"}
    assert exceptions[0]["reason"] in pages.get(url("records:relations-exceptions", key)).text
    assert not Job.objects.filter(name="records.learn_relations").exists()
    assert AuditEntry.objects.filter(action="relations.exceptions_viewed").count() == 2


def test_without_a_ranking_a_job_learns_them_and_again_under_new_settings(admin, extract, api, pages, listed, url):
    assert "Learning the relations" in pages.get(url("records:relations")).text
    assert api.get(url("records:api-relations")).status_code == 409
    run_jobs()
    assert len(listed("records:api-relations")) == Job.objects.filter(name="records.learn_relations").count() == 1
    hide_column(admin, extract, "code")
    assert api.get(url("records:api-relations")).status_code == 409
    run_jobs()
    assert "Nothing holds firmly enough" in pages.get(url("records:relations")).text


def test_a_month_that_the_source_hides_later_takes_its_dates_relations_out_of_an_earlier_extract(
    admin, analyst, api, url
):
    first = make_extract(admin, tables.with_split_dates(tables.records(0, 400)))
    make_ranking(analyst, first, "relations")
    order, *_ = api.get(url("records:api-relations", of=first)).json()["results"]
    exceptions = url("records:api-relation-exceptions", order["key"], of=first)
    assert "YoF, MoF (2021-03) is before YoI, MoI (2021-09)" in api.get(exceptions).text
    hide_column(admin, make_extract(admin, tables.with_split_dates(tables.records(1, 400)), source=first.source), "MoI")
    assert api.get(exceptions).status_code == 404


def test_an_adopted_relation_checks_later_deliveries_and_can_be_edited(admin, analyst, extract, key, api, pages, url):
    page = pages.post(url("records:relations-adopt", key), follow=True)
    assert api.post(url("records:api-relation-adopt", key)).json()["relation"] == OwnRule.objects.get().relation
    assert AuditEntry.objects.filter(action="relations.adopted").count() == 1
    adopted, rows = OwnRule.objects.get(), page.context["rows"]
    posted = {field.html_name: field.value() or "" for row in (rows.management_form, *rows) for field in row}
    posted |= {"message": "Wrong group.", "severity": "error"}
    pages.post(url("records:rules-edit", adopted.public_id), posted)
    assert OwnRule.objects.values_list("message", "conditions").get() == ("Wrong group.", adopted.conditions)

    later = make_extract(admin, records(12), source=extract.source)
    delete_extract(actor=admin, extract=extract)
    assert flagged(make_ranking(analyst, later, "rules")) == WRONG


def test_an_older_tab_adopts_no_relation_that_is_off_and_a_switch_says_that_its_rule_stays(key, api, pages, url):
    switch, adopt = url("records:relations-switch", key), url("records:api-relation-adopt", key)
    assert "still runs" not in pages.post(switch, follow=True).text
    assert (api.post(adopt).status_code, OwnRule.objects.count()) == (409, 0)
    pages.post(switch, {"on": ""})
    assert api.post(adopt).status_code == 201
    assert "still runs" in pages.post(switch, follow=True).text


def test_a_switch_stays_with_the_source_and_travels_in_its_file(admin, analyst, extract, key, api, pages, listed, url):
    page = pages.post(url("records:relations-switch", key), follow=True)
    assert [line.relation.key for line in page.context["off"]] == [key]
    later = make_extract(admin, records(500), source=extract.source)
    ranking = make_ranking(analyst, later, "relations")
    assert flagged(ranking) == set()
    assert "Switched off: A relation of code, group" in pages.get(url("rankings:ranking", of=ranking)).text

    other, keys = make_extract(admin, records(), name="other.csv"), [key]
    assert json.loads(api.get(url("records:api-rule-file")).getvalue())["switched_off"] == keys
    api.post(url("records:api-rule-file", of=other), {"file": file_of(switched_off=keys)}, format="multipart")
    assert flagged(make_ranking(analyst, other, "relations")) == set()

    assert api.post(url("records:api-relation-switch", key, of=later), {"on": True}).status_code == 204
    assert flagged(make_ranking(analyst, later, "relations")) == WRONG
    assert api.post(url("records:api-relation-switch", "order-0"), {"on": False}).status_code == 404
    assert AuditEntry.objects.filter(action="relations.switched").count() == 2


def test_findings_that_break_one_relation_are_one_pattern(extract, key, analyst, expert, api, listed, url):
    study = make_study(analyst, extract, [extract.rankings.get()], top_size=3, random_size=1)
    expert.sites.add(*study.assignments.values_list("site", flat=True))
    judge(expert, study, lambda item: "implausible" if item.source_ids[0] in WRONG else "plausible")
    close_study(actor=analyst, study=study)
    (pattern,) = listed("findings:api-patterns")
    assert (pattern["cause"], pattern["findings"], pattern["values"]) == (key, 3, {})
    rule = api.post(url("records:api-rule-from-pattern", pattern["id"])).json()
    assert api.post(url("records:api-rule-from-pattern", pattern["id"])).json() == rule
    assert [each["cause"] for each in listed("findings:api-patterns")] == [rule["id"]]
    api.post(url("records:api-relation-switch", key), {"on": False})
    assert set(OwnRule.objects.get().shaped_by) == fingerprints(*WRONG)
    assert set(make_ranking(analyst, extract, "relations").shaped_by) == fingerprints(*WRONG)


def test_a_reviewer_of_an_open_study_is_locked_out(extract, key, make_user, pages_of, api_of, url):
    both = make_user("both", "analyst", "expert", sites=["breast"])
    set_reviewer(actor=both, study=make_study(both, extract, []), person=both)
    pages, api = pages_of(both), api_of(both)
    answers = [
        *(pages.get(url(f"records:{name}")) for name in ("relations", "rules-file")),
        *(api.get(url(f"records:{name}")) for name in ("api-relations", "api-rule-file")),
        pages.get(url("records:relations-exceptions", key)),
        api.get(url("records:api-relation-exceptions", key)),
        *(pages.post(url(f"records:relations-{name}", key)) for name in ("adopt", "switch")),
        *(api.post(url(f"records:api-relation-{name}", key), {"on": False}) for name in ("adopt", "switch")),
    ]
    assert {answer.status_code for answer in answers} == {403}
