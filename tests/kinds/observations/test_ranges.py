import io

import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from reviewapp.jobs.models import Job
from reviewapp.review.studies.services import close_study
from tests.pipeline import by_truth, judge, make_extract, make_ranking, make_study
from tests.working import run_jobs

pytestmark = [pytest.mark.django_db, pytest.mark.database]

RANGES = "code,low,high\nTemperature,26,45\nHeart rate,20,300\nAbsent,0,1\n"


def url(name, extract):
    return reverse(f"observations:{name}", args=[extract.public_id])


def upload(text=RANGES):
    return {"file": SimpleUploadedFile("ranges.csv", text.encode()), "seed": 0}


def downloaded(response):
    return pd.read_csv(io.BytesIO(b"".join(response.streaming_content)))


def test_workers_run_each_configuration_on_each_code(analyst, extract, simulated, pages_of, api_of):
    pages = pages_of(analyst)
    pages.post(url("experiment", extract), upload())
    assert "Parts done: 0 of 2" in pages.get(url("experiment", extract)).text
    assert api_of(analyst).get(url("api-experiment-results", extract)).status_code == 409

    run_jobs()

    assert "Friedman’s test over 2 codes" in pages.get(url("experiment", extract)).text
    trials = downloaded(pages.get(url("experiment", extract), {"file": "roc.csv", "code": "Temperature (°C)"}))
    temperatures = simulated[0].query("code == 'Temperature'")["value"].astype(float)
    assert len(trials) == 1 + 3 * 4 * 3
    assert set(trials["outside"]) == {(~temperatures.between(26, 45)).sum()}
    assert trials.set_index("configuration").at["robust", "j"] == 1
    assert "Critical difference" in pages.get(url("experiment", extract), {"file": "sample.ranks.svg"}).text
    tables = api_of(analyst).get(url("api-experiment-results", extract)).json()["tables"]
    assert [row["code"] for row in tables[0]["rows"]] == ["Heart rate (/min)", "Temperature (°C)"]


def test_ranges_that_exclude_nothing_give_specificity_alone(analyst, extract, pages_of):
    pages_of(analyst).post(url("experiment", extract), upload("code,low,high\nCRP,,\n"))
    run_jobs()

    assert "Youden’s J can’t be measured" in pages_of(analyst).get(url("experiment", extract)).text


def test_running_again_reuses_the_ranges_and_stops_the_last_run(analyst, extract, api_of):
    first = api_of(analyst).post(url("api-experiment", extract), upload(), format="multipart").json()
    second = api_of(analyst).post(url("api-experiment", extract), {"seed": 3}, format="multipart").json()

    assert (second["name"], second["seed"], len(second["parts"])) == ("ranges.csv", 3, 2)
    assert Job.objects.get(public_id=first["parts"][0]["job"]["id"]).state == "cancelled"
    assert api_of(analyst).delete(url("api-experiment", extract)).status_code == 204
    assert api_of(analyst).get(url("api-experiment", extract)).status_code == 404


def test_ranges_for_other_codes_are_refused(analyst, extract, pages_of):
    page = pages_of(analyst).post(url("experiment", extract), upload("code,low,high\nAbsent,0,1\n"))

    assert "No range fits a code" in page.text


def test_verdicts_propose_ranges_once_their_study_is_closed(analyst, expert, extract, simulated, pages_of):
    study = make_study(analyst, extract, [make_ranking(analyst, extract, "robust")], top_size=20)
    judge(expert, study, by_truth(simulated[1]))
    assert "No verdicts yet" in pages_of(analyst).get(url("ranges", extract)).text

    close_study(actor=analyst, study=study)

    ranges = downloaded(pages_of(analyst).get(url("ranges", extract), {"file": "ranges.csv"})).set_index("code")
    assert 4 < ranges.at["Temperature", "low"] < 36
    assert 39 < ranges.at["Temperature", "high"] < 96


def test_a_blinded_reviewer_is_kept_out(analyst, expert, extract, pages_of):
    make_study(analyst, extract, [make_ranking(analyst, extract, "robust")])
    expert.is_analyst = True
    expert.save()

    assert {pages_of(expert).get(url(name, extract)).status_code for name in ("ranges", "experiment")} == {403}


def test_another_kind_has_no_such_pages(admin, analyst, pages_of):
    assert pages_of(analyst).get(url("ranges", make_extract(admin))).status_code == 404
