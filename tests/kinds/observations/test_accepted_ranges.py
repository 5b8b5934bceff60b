import json

import pytest
from django.urls import reverse

from reviewapp.rankings.selectors import read_scores
from reviewapp.rankings.services import recommended_ranking
from reviewapp.review.studies.services import close_study
from reviewapp.web.text import render_message
from scoring import score_files
from tests.pipeline import by_truth, judge, make_extract, make_ranking, make_study

pytestmark = [pytest.mark.django_db, pytest.mark.database]

HEART_RATE = {"code": "Heart rate", "unit": "/min"}


def url(name, extract):
    return reverse(f"observations:{name}", args=[extract.public_id])


def editor(pages, extract, code):
    tab = pages.get(url("ranges", extract)).context["tab"]
    [key] = [line.key for line in (*tab.lines, *tab.other_lines) if line.code == code]
    return f"{url('ranges-edit', extract)}?measure={key}"


def outside_by_ranking(analyst, extract):
    scores = read_scores(make_ranking(analyst, extract, "robust"))
    reasons = (render_message(json.loads(stored)) for stored in scores["reason"])
    return set(scores["source_id"][["outside the accepted range" in reason for reason in reasons]])


def test_an_edited_proposal_flags_the_next_delivery_and_its_verdicts_shape_the_ranking(
    admin, analyst, expert, extract, simulated, pages_of
):
    study = make_study(analyst, extract, [make_ranking(analyst, extract, "robust")], top_size=10, random_size=2)
    judge(expert, study, by_truth(simulated[1]))
    close_study(actor=analyst, study=study)
    pages, table = pages_of(analyst), simulated[0]
    address = editor(pages, extract, "Temperature")
    assert pages.get(address).context["form"].initial["high"] > 39

    page = pages.post(address, {"low": 36.5, "high": 45, "seen": "none"}, follow=True).text

    temperatures = table.query("code == 'Temperature'")
    outside = set(temperatures["observation_id"][~temperatures["value"].astype(float).between(36.5, 45)])
    assert f"each new ranking flags: {len(outside)}." in page
    assert "36.5 to 45 °C" in page
    later = make_extract(admin, table[1:], source=extract.source)
    assert outside_by_ranking(analyst, later) == outside - {table["observation_id"].iloc[0]}
    assert later.rankings.latest("pk").shaped_by


def test_an_older_tab_overwrites_nothing_unseen(analyst, extract, pages_of, api_of):
    pages, api = pages_of(analyst), api_of(analyst)
    address = editor(pages, extract, "Heart rate")
    first = api.put(url("api-accepted-ranges", extract), HEART_RATE | {"low": 20, "seen": "none"}).json()

    refused = pages.post(address, {"low": 30, "seen": "none"})

    assert "was changed after you read it" in refused.text
    assert "at least 20" in refused.text
    pages.post(address, {"low": 30, "seen": refused.context["seen"]})
    stale = HEART_RATE | {"high": 250, "seen": first["version"]}
    assert api.put(url("api-accepted-ranges", extract), stale).status_code == 409
    assert "was changed" in pages.post(address, {"remove": "", "seen": first["version"]}).text
    assert [(one["low"], one["high"]) for one in api.get(url("api-accepted-ranges", extract)).json()] == [(30, None)]


def test_a_range_outdates_the_last_ranking_and_can_be_removed(analyst, extract, api_of):
    api, address = api_of(analyst), url("api-accepted-ranges", extract)
    before = make_ranking(analyst, extract, "robust")

    api.put(address, HEART_RATE | {"high": 90})
    assert recommended_ranking(actor=analyst, extract=extract) != before

    assert api.delete(f"{address}?code=heart+rate&unit=/min").status_code == 204
    assert recommended_ranking(actor=analyst, extract=extract) == before


@pytest.mark.parametrize("given", [{}, {"low": 9, "high": 1}, {"low": "nan"}, {"code": "Absent", "low": 1}])
def test_a_range_that_says_nothing_is_refused(analyst, extract, api_of, given):
    assert api_of(analyst).put(url("api-accepted-ranges", extract), HEART_RATE | given).status_code == 400


def test_the_command_flags_the_same_with_the_downloaded_ranges(analyst, extract, simulated, api_of, tmp_path):
    api = api_of(analyst)
    saved = api.put(url("api-accepted-ranges", extract), HEART_RATE | {"high": 90}).json()
    download = api.get(url("api-ranges", extract), {"file": "accepted.csv"})
    (tmp_path / "ranges.csv").write_bytes(b"".join(download.streaming_content))
    simulated[0].to_csv(tmp_path / "values.csv", index=False)

    ranked = score_files(tmp_path / "values.csv", kind="observations", rules=tmp_path / "ranges.csv")

    assert set(ranked["source_id"][ranked["basis"] == "range"]) == outside_by_ranking(analyst, extract)
    assert (ranked["basis"] == "range").sum() == saved["outside"] > 0


def test_a_blinded_reviewer_neither_reads_nor_sets_ranges(analyst, expert, extract, pages_of, api_of):
    make_study(analyst, extract, [make_ranking(analyst, extract, "robust")])
    expert.is_analyst = True
    expert.save()

    assert pages_of(expert).get(url("ranges-edit", extract)).status_code == 403
    assert api_of(expert).get(url("api-accepted-ranges", extract)).status_code == 403
    assert api_of(expert).put(url("api-accepted-ranges", extract), HEART_RATE | {"low": 1}).status_code == 403
