import pandas as pd
import pytest

from reviewapp.extracts.data import ExtractData
from reviewapp.findings.index import Index
from reviewapp.findings.selectors import findings_of
from reviewapp.jobs.models import Job
from reviewapp.jobs.running import run_job
from reviewapp.kinds.records.rules.models import BUILT_IN_BY_KEY, SwitchedOff
from reviewapp.rankings.selectors import read_scores
from reviewapp.rankings.services import start_ranking
from reviewapp.review.desk.queue import next_offer
from reviewapp.review.desk.serving import serve_desk
from reviewapp.review.desk.verdicts import give_verdict
from reviewapp.review.models import Verdict, Worklist
from reviewapp.review.studies.services import close_study
from reviewapp.review.tasks import request_refill
from reviewapp.review.worklists.services import start_worklist
from reviewapp.review.worklists.tally import Yield, recent_yield, yield_by_block
from tests.pipeline import judge, make_extract, make_ranking, make_study, make_worklist, simulated
from tests.working import run_jobs

pytestmark = pytest.mark.database


@pytest.fixture
def repeated_fault(admin):
    """Twelve different prostate records of women, and a twin of the first."""
    records = simulated()[0]
    records = records[~records["record_id"].isin(simulated()[1])].copy()
    women = records.index[records["icd10"] == "C61"][:12]
    records.loc[women, "sex"] = "W"
    return make_extract(admin, pd.concat([records, records.loc[women[:1]].assign(record_id="twin")]))


def test_the_most_suspicious_item_comes_first_with_its_reason(analyst, extract, expert):
    worklist = make_worklist(analyst, extract)
    hints, top = serve_desk(expert, worklist).item.hints, read_scores(worklist.ranking).head(3)
    assert hints.source_ids[0] in top["source_id"].tolist()
    assert hints.reason
    assert hints.suspect_fields


def test_it_refills_until_every_item_is_judged_once(admin, analyst, expert):
    worklist = make_worklist(analyst, make_extract(admin, simulated()[0].query("icd10 == 'C61'").head(60)))
    assert worklist.items.count() < 60
    assert len({item.fingerprint for item in judge(expert, worklist)}) == worklist.verdicts.count() == 60
    worklist.refresh_from_db()
    assert serve_desk(expert, worklist).state == "finished"


def test_a_verdict_does_not_wait_for_the_refill(analyst, extract, expert):
    worklist = make_worklist(analyst, extract)
    while offer := next_offer(expert=expert, review=worklist):
        give_verdict(expert=expert, offer=offer, answer="plausible")
    assert Job.objects.filter(state="queued").count() == 1
    assert serve_desk(expert, worklist).state == "refilling"
    run_jobs()
    assert serve_desk(expert, worklist).state == "item"


def test_a_refill_leaves_the_item_that_an_expert_holds(analyst, extract, expert, colleague):
    worklist = make_worklist(analyst, extract)
    held = next_offer(expert=expert, review=worklist).item
    assert held not in judge(colleague, worklist, count=12)
    assert next_offer(expert=expert, review=worklist).item == held


def test_all_like_this_are_settled_at_once_and_recorded_as_such(analyst, repeated_fault, expert, api_of):
    worklist = make_worklist(analyst, repeated_fault, "rules")
    item, client = serve_desk(expert, worklist).item, api_of(expert)
    url = f"/api/reviews/{worklist.public_id}/items/{item.id}/alike/"
    keys = [other["key"] for other in client.get(url).json()]
    assert item.hints.alike == len(keys) == 11
    stranger = worklist.items.exclude(fingerprint__in=keys).exclude(public_id=item.id).first()
    client.post(url, {"answer": "implausible", "fields": ["sex"], "keys": [*keys[1:], stranger.fingerprint]})
    found = worklist.items.filter(outcome="finding")
    assert found.count() == 11
    assert Verdict.objects.filter(origin="bulk", expert=expert).count() == 10
    assert recent_yield(worklist) == Yield(findings=1, verdicts=1)
    assert [other["key"] for other in client.get(url).json()] == keys[:1]


def test_twins_share_one_verdict(analyst, repeated_fault, expert):
    worklist = make_worklist(analyst, repeated_fault, "rules")
    assert [len(item.source_ids) for item in worklist.items.filter(pair_rule="") if "twin" in item.source_ids] == [2]


def test_a_study_has_no_all_like_this(study, expert, api_of):
    url = f"/api/reviews/{study.public_id}/items/{serve_desk(expert, study).item.id}/alike/"
    assert api_of(expert).get(url).status_code == 404


def test_the_yield_is_told_in_blocks(analyst, extract, expert, pages_of):
    worklist = make_worklist(analyst, extract)
    judge(expert, worklist, "implausible", count=10)
    judge(expert, worklist, "plausible", count=45)
    assert yield_by_block(worklist) == [(51, 55, Yield(0, 5)), (1, 50, Yield(10, 50))]
    page = pages_of(analyst).get(f"/extracts/{extract.public_id}/worklist/").text
    assert "Findings among the latest verdicts: 5 of 50 (10%)." in page


def test_a_cleared_record_returns_only_if_a_suspect_field_has_changed(admin, analyst, repeated_fault, expert):
    earlier = make_worklist(analyst, repeated_fault, "rules")
    items = [item for item in judge(expert, earlier, count=4) if len(item.source_ids) == 1]
    same, changed, renamed = (item.source_ids[0] for item in items[:3])
    [unsure] = (item.source_ids[0] for item in judge(expert, earlier, "unsure", count=1))
    records = ExtractData.of(repeated_fault).tables["records"].astype(str).assign(ward="W1")
    records.loc[records["record_id"] == same, "age_at_diagnosis"] = "77"
    records.loc[records["record_id"] == changed, "icd10"] = "C62.1"
    records.loc[records["record_id"] == renamed, "record_id"] = "another"
    later = make_worklist(analyst, make_extract(admin, records[::-1], source=repeated_fault.source), "rules")
    asked = {source_id for item in judge(expert, later, count=20) for source_id in item.source_ids}
    assert {changed, "another", unsure} <= asked
    assert same not in asked
    earlier.refresh_from_db()
    assert earlier.is_closed


def test_a_studys_verdicts_reach_a_worklist_only_once_it_is_closed(analyst, extract, expert):
    study = make_study(analyst, extract)
    judged = [item.fingerprint for item in judge(expert, study)]
    assert make_worklist(analyst, extract).items.filter(fingerprint__in=judged).exists()
    close_study(actor=analyst, study=study)
    assert not make_worklist(analyst, extract).items.filter(fingerprint__in=judged).exists()


def test_a_study_judges_afresh_what_a_worklist_has_settled(analyst, extract, expert):
    judge(expert, make_worklist(analyst, extract), count=5)
    study = make_study(analyst, extract)
    assert len(judge(expert, study)) == study.items.count()


def test_the_latest_worklist_stays_open_when_an_earlier_one_is_slower(analyst, extract):
    ready = make_ranking(analyst, extract)
    earlier = start_worklist(
        actor=analyst, extract=extract, ranking=start_ranking(actor=analyst, extract=extract, detector="rules")
    )
    latest = start_worklist(actor=analyst, extract=extract, ranking=ready)
    run_job(latest.job.pk)
    run_jobs()
    assert [Worklist.objects.get(pk=each.pk).state for each in (earlier, latest)] == ["closed", "open"]


def test_a_ranking_is_not_repeated_for_a_worklist_unless_the_rules_have_changed(admin, analyst):
    extract = make_extract(admin, simulated(40)[0])
    ready = make_ranking(analyst, extract, None)
    assert start_worklist(actor=analyst, extract=extract).ranking == ready
    SwitchedOff.objects.create(source=extract.source, key=next(iter(BUILT_IN_BY_KEY)))
    assert start_worklist(actor=analyst, extract=extract).ranking != ready


def test_a_worklist_opens_when_all_its_items_are_answered(admin, analyst, expert):
    extract = make_extract(admin, simulated()[0].head(3))
    judge(expert, make_worklist(analyst, extract))
    assert serve_desk(expert, make_worklist(analyst, extract)).state == "finished"


def test_a_newer_verdict_on_the_same_values_overrules_a_finding(admin, analyst, expert):
    extract = make_extract(admin, simulated()[0].head(3))
    judge(expert, make_worklist(analyst, extract), "implausible")
    study = make_study(analyst, extract)
    judge(expert, study, "plausible")
    assert len(findings_of(Index(extract))) == 3
    close_study(actor=analyst, study=study)
    assert findings_of(Index(extract)) == []


def test_an_expert_who_holds_an_item_overrules_what_a_study_settles_meanwhile(admin, analyst, expert, colleague):
    extract = make_extract(admin, simulated()[0].head(1))
    worklist = make_worklist(analyst, extract)
    offer = next_offer(expert=expert, review=worklist)
    study = make_study(analyst, extract)
    judge(colleague, study, "plausible")
    close_study(actor=analyst, study=study)
    request_refill(worklist)
    run_jobs()
    give_verdict(expert=expert, offer=offer, answer="implausible")
    assert len(findings_of(Index(extract))) == 1


def test_closing_a_worklist_asks_first(admin, analyst, pages_of):
    worklist = make_worklist(analyst, make_extract(admin, simulated()[0].head(3)))
    client, url = pages_of(analyst), f"/worklists/{worklist.public_id}/close/"
    assert f'href="{url}"' in client.get(f"/extracts/{worklist.extract.public_id}/worklist/").text
    assert "It cannot be opened again." in client.get(url).text
    assert Worklist.objects.get().is_open
    client.post(url)
    assert Worklist.objects.get().is_closed


def test_an_expert_whose_sites_have_no_item_is_told_why(analyst, extract, make_user, pages_of):
    worklist = make_worklist(analyst, extract)
    page = pages_of(make_user("skin-expert", "expert", sites=["skin"])).get(f"/reviews/{worklist.public_id}/").text
    assert "You get only the items of your sites: Skin." in page
