import pytest
from django.urls import reverse

from reviewapp.rankings.selectors import read_scores
from tests.working import run_jobs

pytestmark = pytest.mark.database


@pytest.fixture
def api(api_of, analyst):
    return api_of(analyst)


def url(route, public_id):
    return reverse(f"rankings:api-{route}", args=[public_id])


def test_the_detectors_are_listed_with_their_defaults(api, extract):
    found = {detector["name"]: detector for detector in api.get(url("detectors", extract.public_id)).json()}
    assert found["fpof"]["parameters"] == {"min_support": 0.1, "max_length": 5}
    assert [name for name, detector in found.items() if detector["is_default"]] == ["combined"]


def test_a_ranking_is_started_watched_read_and_deleted(api, extract):
    started = api.post(url("list", extract.public_id), {"detector": "fpof", "parameters": {"max_length": 2}})
    assert (started.status_code, started.json()["job"]["state"]) == (202, "queued")
    ranking_id = started.json()["id"]
    assert api.get(url("items", ranking_id)).status_code == api.get(url("download", ranking_id)).status_code == 409

    run_jobs()
    [listed] = api.get(url("list", extract.public_id)).json()["results"]
    assert listed == api.get(url("ranking", ranking_id)).json()
    assert (listed["ready"], listed["item_count"], listed["parameters"]["max_length"]) == (True, 120, 2)
    first = api.get(url("items", ranking_id)).json()
    rest = api.get(first["next"]).json()
    assert [item["rank"] for item in first["results"] + rest["results"]] == list(range(1, 121))
    assert first["results"][0]["suspect_fields"][0] in first["results"][0]["reason"]

    assert api.delete(url("ranking", ranking_id)).status_code == 204
    assert api.get(url("ranking", ranking_id)).status_code == 404


def test_an_empty_request_starts_the_best_detector(api, extract):
    assert api.post(url("list", extract.public_id), {}).json()["detector"] == "combined"


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({"detector": "magic"}, "fpof"),
        ({"detector": "fpof", "parameters": {"min_support": [1]}}, "min_support"),
        ({"seed": 2**31}, "seed"),
    ],
)
def test_a_wrong_request_names_the_fault(api, extract, body, named):
    response = api.post(url("list", extract.public_id), body)
    assert response.status_code == 400
    assert named in response.text


def test_items_are_filtered_by_site_and_searched_by_id(api, ranking, records):
    address = url("items", ranking.public_id)
    assert api.get(address, {"site": "prostate"}).json()["count"] == (read_scores(ranking)["site"] == "prostate").sum()
    [found] = api.post(address, {"source_id": "T0000003"}).json()["results"]
    assert {value["name"]: value["value"] for value in found["values"]} == records.iloc[2].drop("record_id").to_dict()
    assert api.post(address, {"column": "record_id"}).status_code == 400


def test_the_download_is_a_csv_of_every_item(api, ranking):
    lines = b"".join(api.get(url("download", ranking.public_id)).streaming_content).decode().splitlines()
    assert (lines[0], len(lines)) == ("id,rank,score,fields,reason,site", 121)
