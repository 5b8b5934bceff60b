import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.extracts.samples import APRIL, MARCH
from tests.working import run_jobs

pytestmark = pytest.mark.database


@pytest.fixture
def api(api_of, admin):
    return api_of(admin)


@pytest.fixture
def after(api):
    def finished(response):
        assert response.status_code == 202, response.text
        run_jobs()
        return api.get(f"/api/uploads/{response.json()['id']}/").json()

    return finished


@pytest.fixture
def send(api, after):
    def post(text, **fields):
        file = SimpleUploadedFile("march.csv", text.encode())
        return after(api.post("/api/uploads/", {"file": file, **fields}, format="multipart"))

    return post


def test_a_source_is_set_up_once_and_its_next_file_takes_one_call(api, send, after):
    first = send(MARCH, source_name="Monthly")
    assert (first["state"], first["preview"]["item_count"]) == ("preview", 3)
    settings = first["preview"]["settings"] | {"bins": 3}
    assert after(api.post(f"/api/uploads/{first['id']}/accept/", {"settings": settings}))["state"] == "imported"
    (source,) = api.get("/api/sources/").json()["results"]
    second = api.get(f"/api/extracts/{send(APRIL, source_id=source['id'])['id']}/").json()
    assert (source["name"], second["settings"], second["files"][0]["kept"]) == ("Monthly", settings, 3)
    assert send(APRIL, source_id=source["id"])["preview"]["same_file_as"] == second["id"]
    assert "grading" in send(APRIL.replace("grading", "g"), source_id=source["id"])["preview"]["changes"][0]


def test_a_new_code_stops_one_next_file_at_the_preview(api, send, after):
    def month(number, last_sex):
        rows = [f"{number}-{row},{('H,C61.9', 'M,C50.4')[row % 2]},8140/3" for row in range(40)]
        return "\n".join(["id,sexo,sitio,morfologia", *rows, f"{number}-40,{last_sex},C50.4,8500/3\n"])

    first = api.get(f"/api/extracts/{send(month(1, 'M'), preview=False)['id']}/").json()
    assert first["settings"]["columns"][1]["codes"] == {"H": "male", "M": "female"}
    (source,) = api.get("/api/sources/").json()["results"]
    second = send(month(2, "I"), source_id=source["id"], delivery="additions")
    assert "“sexo” with a code that the source’s settings don’t explain" in second["preview"]["changes"][0]
    assert after(api.post(f"/api/uploads/{second['id']}/accept/", {}))["state"] == "imported"
    assert send(month(3, "I"), source_id=source["id"])["state"] == "imported"


def test_a_question_names_the_option_that_answers_it(api, send, after):
    waiting = send(MARCH + "9,short\n", preview=False)
    assert (waiting["question"]["option"], waiting["question"]["choices"]) == ("ragged", ["skip", "pad"])
    assert api.post(f"/api/uploads/{waiting['id']}/accept/", {}).status_code == 409
    assert after(api.post(f"/api/uploads/{waiting['id']}/options/", {"ragged": "skip"}))["state"] == "imported"
    assert api.post(f"/api/uploads/{waiting['id']}/accept/", {}).status_code == 409


@pytest.mark.parametrize("change", [{"bins": 1}, {"other": 1}, {"columns": []}, {"missing_markers": ["\0"]}])
def test_settings_that_are_not_valid_are_refused(api, send, change):
    address = f"/api/extracts/{send(MARCH, preview=False)['id']}/"
    settings = api.get(address).json()["settings"]
    assert api.put(f"{address}settings/", {"settings": settings | change}).status_code == 400


def test_an_extract_s_settings_are_changed_and_it_is_deleted(api, send):
    address = f"/api/extracts/{send(MARCH, preview=False)['id']}/"
    assert (
        api.put(f"{address}settings/", {"settings": api.get(address).json()["settings"] | {"bins": 9}}).status_code
        == 202
    )
    run_jobs()
    assert api.get(address).json()["settings_version"] == 2
    assert api.delete(address).status_code == 204
    assert api.get("/api/extracts/").json()["results"] == []


def test_a_code_list_is_uploaded_and_deleted(api):
    file = SimpleUploadedFile("sex.csv", b"1,Male\n2,Female\n")
    made = api.post("/api/code-lists/", {"file": file}, format="multipart").json()
    assert api.get("/api/code-lists/").json() == [{"id": made["id"], "name": "sex", "size": 2, "used_by": []}]
    assert api.delete(f"/api/code-lists/{made['id']}/").status_code == 204
