import pandas as pd
import pytest

from reviewapp.extracts.services import delete_extract
from reviewapp.kinds.records.models import OwnRule
from reviewapp.kinds.records.rules import hits
from reviewapp.rankings.selectors import read_scores
from reviewapp.review.models import Item
from scoring.records.rules import BUILT_IN
from tests.findings.registry import hide_column, records
from tests.pipeline import judge, make_extract, make_ranking, make_study, make_worklist
from tests.working import run_jobs

HIGH_GRADE = {"column": "grade", "test": "greater_than", "values": ["4"]}
RULE = {"message": "A <Gleason> score.", "severity": "error", "conditions": [HIGH_GRADE]}


def form(*rows, **fields):
    cells = {
        f"form-{number}-{name}": value
        for number, row in enumerate(rows)
        for name, value in zip(("column", "test", "values", "other", "unit"), row, strict=False)
    }
    return {"form-TOTAL_FORMS": len(rows), "form-INITIAL_FORMS": len(rows), **cells, **fields}


def fingerprints(*source_ids):
    return {item.fingerprint for item in Item.objects.all() if set(item.source_ids) & set(source_ids)}


def test_built_in_rules_show_their_matches_or_what_they_lack(judged, listed, pages, url):
    rules = {rule["key"]: rule for rule in listed("records:api-rules")}
    assert rules["female-male-organ"]["matching"] == {"items": 4, "finding": 3, "clear": 0, "unsure": 0, "unjudged": 1}
    assert (rules["pm0"]["matching"], rules["pm0"]["obstacle"]) == (None, "No column has the meaning “M category”.")
    page = pages.get(url("records:rules")).text
    assert "A woman has a tumour of a male genital organ." in page
    assert "No column has the meaning “M category”." in page


def test_the_preview_counts_matches_and_their_verdicts(judged, pages, url):
    page = pages.post(
        url("records:rules-preview"), form(("sex", "is_one_of", "m"), ("icd10", "starts_with", "C50, D05"))
    )
    assert "1 of 87 records matches." in page.text
    assert "The rule may be too wide." in page.text
    assert "No record has: F" in pages.post(url("records:rules-preview"), form(("sex", "is_one_of", "F,W"))).text
    assert "needs one number" in pages.post(url("records:rules-preview"), form(("grade", "less_than", "x"))).text


def test_a_rule_is_written_changed_and_deleted_in_the_form(pages, url):
    rows = ("hospital", "is_one_of", 'H1, "St ""A"", east"'), ("", "is_one_of", ""), ("grade", "is_missing", "stale")
    page = pages.post(url("records:rules-new"), form(*rows, message="<b>No grade</b>", severity="error"), follow=True)
    assert "&lt;b&gt;No grade&lt;/b&gt;" in page.text
    rule = OwnRule.objects.get()
    assert [(c.column, c.values) for c in rule.rule.conditions] == [("hospital", ("H1", 'St "A", east')), ("grade", ())]

    edit = url("records:rules-edit", rule.public_id)
    assert pages.get(edit).context["rows"][0]["values"].value() == rows[0][2]
    pages.post(edit, form(*rows, message="No grade", severity="warning"))
    assert OwnRule.objects.values_list("message", "severity", "conditions").get() == (
        "No grade",
        "warning",
        rule.conditions,
    )
    pages.post(url("records:rules-delete", rule.public_id))
    assert not OwnRule.objects.exists()


def test_adding_a_condition_keeps_the_input_and_saves_nothing(pages, url):
    page = pages.post(url("records:rules-new"), form(("sex", "is_one_of", "W"), message="Draft", add=""))
    assert [row["values"].value() for row in page.context["rows"]] == ["W", None]
    assert page.context["form"]["message"].value() == "Draft"
    assert not OwnRule.objects.exists()


@pytest.mark.parametrize("half", [("", "is_one_of", "C61"), ("", "is_missing"), ("icd10", "is_one_of", "")])
def test_a_half_filled_condition_is_not_dropped_unsaid(pages, url, half):
    posted = form(half, ("sex", "is_one_of", "W"), message="Draft", severity="error")
    (why,) = pages.post(url("records:rules-new"), posted).context["rows"][0].non_field_errors()
    assert why in pages.post(url("records:rules-preview"), posted).text
    page = pages.post(url("records:rules-new"), posted | {"remove": "form-0"})
    assert [row["values"].value() for row in page.context["rows"]] == ["W"]
    assert not OwnRule.objects.exists()


def test_a_rule_on_dates_is_written_as_the_file_writes_them(admin, pages, listed, url):
    seen = pd.date_range("2020-01-01", periods=len(records()))
    treated = (seen - pd.to_timedelta(seen.day, "D")).strftime("%d/%m/%Y")
    dated = make_extract(admin, records().assign(seen=seen.strftime("%d/%m/%Y"), treated=treated))
    rows = ("seen", "less_than", "01/03/2020"), ("seen", "later_by_more_than", "10", "treated", "days")
    page = pages.post(url("records:rules-new", of=dated), form(*rows, message="Late", severity="error"), follow=True)
    assert "seen is less than 2020-03-01" in page.text
    assert "seen is more than 10 days after treated" in page.text
    assert listed("records:api-rules", of=dated)[0]["matching"]["items"] == 21 + 19


def test_the_tab_lists_failures_first_and_each_rule_once(pages, url):
    context = pages.get(url("records:rules")).context
    assert context["failed_families"][0].failed[0].rule.key == "female-male-organ"
    shown = [line for family in context["failed_families"] for line in family.failed]
    shown += [line for family in context["other_families"] for line in (*family.silent, *family.blocked)]
    assert sorted(line.rule.key for line in shown) == sorted(rule.key for rule in BUILT_IN)


@pytest.mark.parametrize(
    ("condition", "why"),
    [
        ({"column": "record_id", "test": "is_present"}, "The source has no column “record_id”."),
        ({"column": "grade", "test": "is_one_of"}, "has no value yet"),
    ],
)
def test_a_rule_that_cannot_run_is_refused(api, url, condition, why):
    response = api.post(url("records:api-rules"), RULE | {"conditions": [condition]})
    assert response.status_code == 400
    assert why in response.json()["detail"]


def test_one_click_makes_one_rule_of_a_pattern(judged, listed, pages, api, url):
    women, sideless = (pattern["id"] for pattern in listed("findings:api-patterns"))
    for _ in range(2):
        pages.post(url("records:rules-from-pattern", women))
    assert set(OwnRule.objects.get().shaped_by) == fingerprints("007", "A3")
    assert api.post(url("records:api-rule-from-pattern", sideless)).json()["conditions"][1]["test"] == "is_missing"
    assert [rule["matching"]["items"] for rule in listed("records:api-rules") if rule["own"]] == [4, 1]


def test_a_ranking_applies_own_rules_and_records_the_verdicts_that_shaped_them(judged, analyst, api, url):
    draft = [{"column": "laterality", "test": "is_missing"}]
    assert api.post(url("records:api-rule-preview"), {"conditions": draft}).json()["finding"] == 1
    api.post(url("records:api-rules"), RULE)
    ranking = make_ranking(analyst, judged, "rules")
    assert set(ranking.shaped_by) == fingerprints("A4", "A5")
    assert RULE["message"] in read_scores(ranking).set_index("source_id").loc["A5", "reason"]
    assert make_ranking(analyst, judged, "fpof").shaped_by == []
    assert judged.kind.rule_failures(judged)[RULE["message"]].tolist() == [4]


def test_a_rule_is_reached_only_through_its_own_source(admin, api, url):
    rule_id = api.post(url("records:api-rules"), RULE).json()["id"]
    other = make_extract(admin, records().head(30))
    assert api.get(url("records:api-rule", rule_id, of=other)).status_code == 404
    assert api.put(url("records:api-rule", rule_id), RULE | {"severity": "warning"}).json()["severity"] == "warning"
    assert api.delete(url("records:api-rule", rule_id)).status_code == 204
    assert api.get(url("records:api-rule", rule_id)).status_code == 404


def test_a_ranking_keeps_the_rules_that_it_ran(extract, analyst, api, pages, url):
    api.post(url("records:api-rules"), RULE)
    ranking, without = make_ranking(analyst, extract, "rules"), make_ranking(analyst, extract, "fpof")
    OwnRule.objects.all().delete()
    (rule,) = api.get(url("rankings:api-ranking", of=ranking)).json()["own_rules"]
    assert (rule["message"], rule["severity"], without.own_rules) == (RULE["message"], "error", [])
    assert "grade" in rule["conditions"][0]
    assert "A &lt;Gleason&gt; score." in pages.get(url("rankings:ranking", of=ranking)).text.split("</details>")[0]


def test_one_patients_date_goes_with_the_extract(admin, analyst, expert, api, pages, listed, url):
    born = pd.date_range("1940-01-13", periods=len(records())).strftime("%Y-%m-%d")
    dated = make_extract(admin, records().assign(birth_date=born))
    later = make_extract(admin, records().assign(birth_date="1999-01-01"), source=dated.source)
    judge(expert, make_worklist(analyst, dated), "implausible", count=1, fields=["birth_date"])
    assert listed("findings:api-patterns", of=dated) == []
    condition = {"column": "birth_date", "test": "is_one_of", "values": [born[0]]}
    rule = api.post(url("records:api-rules", of=dated), RULE | {"conditions": [condition]}).json()
    general = api.post(url("records:api-rules", of=dated), RULE).json()
    assert (rule["deleted_with"], general["deleted_with"]) == (str(dated.public_id), None)
    assert "is deleted with that extract" in pages.get(url("records:rules", of=later)).text
    ranking = make_ranking(analyst, later, "rules")
    assert "1940-" in pages.get(url("rankings:ranking", of=ranking)).text
    delete_extract(actor=admin, extract=dated)
    assert OwnRule.objects.get().message == RULE["message"]
    assert "1940-" not in pages.get(url("rankings:ranking", of=ranking)).text


def test_a_rule_that_is_widened_stays(judged, api, listed, url):
    women = listed("findings:api-patterns")[0]["id"]
    rule = api.post(url("records:api-rule-from-pattern", women)).json()
    assert rule["message"] == "Experts found this implausible: sex, icd10."
    reworded = api.put(url("records:api-rule", rule["id"]), rule | {"message": "Reworded"}).json()
    assert reworded["deleted_with"] == str(judged.public_id)
    widened = rule | {"conditions": rule["conditions"][:1]}
    assert api.put(url("records:api-rule", rule["id"]), widened).json()["deleted_with"] is None


def test_only_fingerprints_of_records_that_are_still_held_outlive_an_extract(admin, analyst, judged, api, url):
    api.post(url("records:api-rule-preview"), {"conditions": [{"column": "laterality", "test": "is_missing"}]})
    api.post(url("records:api-rules"), RULE)
    later = make_extract(admin, records().query("record_id != 'A4'"), source=judged.source)
    ranking, still_held = make_ranking(analyst, later, "rules"), fingerprints("A5")
    assert set(ranking.shaped_by) == fingerprints("A4", "A5")
    delete_extract(actor=admin, extract=judged)
    run_jobs()
    ranking.refresh_from_db()
    assert set(ranking.shaped_by) == set(OwnRule.objects.get().shaped_by) == still_held


@pytest.mark.parametrize("detector", ["rules", "combined"])
def test_a_rule_that_is_switched_off_counts_nowhere(judged, analyst, api, pages, url, detector):
    message = "A woman has a tumour of a male genital organ."
    page = pages.post(url("records:rules-switch"), {"key": "female-male-organ"}, follow=True)
    assert [line.matches for line in page.context["off"]] == [4]
    ranking = make_ranking(analyst, judged, detector)
    assert not read_scores(ranking)["reason"].str.contains(message).any()
    assert set(ranking.shaped_by) == fingerprints("007", "A3")
    assert f"Switched off: {message}" in pages.get(url("rankings:ranking", of=ranking)).text
    assert message not in judged.kind.rule_failures(judged)
    assert api.post(url("records:api-rule-switch"), {"key": "female-male-organ", "on": True}).status_code == 204
    assert judged.kind.rule_failures(judged)[message].tolist() == [0, 1, 2, 5]
    assert api.post(url("records:api-rule-switch"), {"key": "unknown", "on": False}).status_code == 400


def test_another_release_counts_the_built_in_rules_afresh(admin, listed, monkeypatch):
    monkeypatch.setattr(hits, "CHECKED_AT_ONCE", 2)
    extract = make_extract(admin, records().head(12))
    stored = listed("records:api-rules", of=extract)
    assert sum(rule["matching"]["items"] for rule in stored if rule["matching"]) >= 4
    older = pd.DataFrame({"row": [0]})
    older.attrs = {"version": 1, "rules": {"bowel-side": [0, 1, 12, ["laterality"]]}}
    monkeypatch.setattr(hits, "read_table", lambda path: older)
    assert listed("records:api-rules", of=extract) == stored


def test_what_shaped_a_rule_is_left_out_of_a_study_after_a_column_is_hidden(admin, analyst, judged, api, url):
    api.post(url("records:api-rules"), RULE)
    hide_column(admin, judged, "hospital")
    study = make_study(analyst, judged, [make_ranking(analyst, judged, "rules")], random_size=1000)
    assert study.left_out == 1
    assert "A5" not in {source_id for item in study.items.all() for source_id in item.source_ids}


def test_an_older_reading_of_a_rule_does_not_overwrite_a_newer_one(api, pages, url):
    older = api.post(url("records:api-rules"), RULE, format="json").json()
    detail, edit = url("records:api-rule", older["id"]), url("records:rules-edit", older["id"])
    assert pages.get(edit).context["form"]["seen"].value() == older["version"]
    newer = RULE | {"conditions": [HIGH_GRADE | {"values": ["56"]}], "seen": older["version"]}
    assert [api.put(detail, newer, format="json").status_code for _ in range(2)] == [200, 200]
    assert api.put(detail, newer | {"message": "Mine"}, format="json").status_code == 409

    mine = form(("grade", "greater_than", "4"), message="Mine", severity="error")
    refused = pages.post(edit, mine | {"seen": older["version"]})
    assert ("changed after you read it" in refused.text, "56</li>" in refused.text) == (True, True)
    assert OwnRule.objects.get().message == RULE["message"]
    pages.post(edit, mine | {"seen": refused.context["form"]["seen"].value()})
    assert OwnRule.objects.get().message == "Mine"


def test_a_condition_on_a_column_that_was_hidden_since_is_not_lost_unsaid(admin, extract, api, pages, url):
    rule = RULE | {"conditions": [HIGH_GRADE, {"column": "hospital", "test": "is_present"}]}
    edit = url("records:rules-edit", api.post(url("records:api-rules"), rule, format="json").json()["id"])
    hide_column(admin, extract, "hospital")
    assert '<option value="hospital" selected>' in pages.get(edit).text

    posted = form(("grade", "greater_than", "4"), ("hospital", "is_present"), message="Reworded", severity="error")
    assert "“hospital”" in pages.post(url("records:rules-preview"), posted).text
    assert "“hospital”" in pages.post(edit, posted).context["form"].non_field_errors()[0]
    assert len(OwnRule.objects.get().conditions) == 2
