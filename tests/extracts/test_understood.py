"""The preview says what was understood, and takes each answer in place."""

import pytest
from django.urls import reverse

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.kinds import Shown
from tests.extracts.samples import page_of
from tests.pipeline import make_ranking
from tests.working import run_jobs

ROWS = ["1,504,8500,2,p,2,0,6,2019,48", "2,619,8140,3,c,3,1,99,2020,999", "2,187,8140,3,p,1,0,11,2018,61"]
FILE = "\n".join(["a,b,c,d,e,f,g,h,i,j", *ROWS])
NOTHING = {f"meaning_{position}": "" for position in range(10)} | {"coding": ""}
MEANT = "sex topography morphology behaviour t_prefix:clinical t:clinical n:clinical diagnosis_date:month"
ANSWERS = {f"meaning_{n}": each for n, each in enumerate([*MEANT.split(), "diagnosis_date:year", "age_at_diagnosis"])}
SEX_CODES = {"code_0_sex_0": "female", "code_0_sex_1": "male"}


@pytest.fixture
def extract(imported):
    return imported(FILE, **ANSWERS, **SEX_CODES, coding="", unknown_9="999; 998")


def test_an_answer_shows_what_it_unlocks_before_anything_is_saved(pages, upload, submit):
    waiting = upload(FILE)
    assert page_of(pages, waiting).index("What was understood") < page_of(pages, waiting).index("Import report")

    def updated(**answers):
        return submit("extracts:upload", waiting, **NOTHING | answers, update="")

    assert "Built-in rules that can run: 1 of" in updated().text
    asking = updated(column_for_topography="b", meaning_0="sex")
    assert "what the codes of “a” stand for" in asking.text
    answered = updated(meaning_1="topography", meaning_0="sex", **SEX_CODES)
    before, after = (each.context["form"].understood()["coverage"] for each in (asking, answered))
    promised = next(unlock.rules for unlock in before.unlocks if unlock.column == "a")
    assert after.running == before.running + promised
    waiting.refresh_from_db()
    assert (waiting.extract, waiting.accepted) == (None, None)


def test_a_meaning_that_the_values_contradict_is_said_beside_it(upload, submit):
    page = submit("extracts:upload", upload(FILE), **NOTHING | ANSWERS | {"meaning_8": "age_at_death"}, update="").text
    assert page.count("Most values of") == 1
    assert "Most values of “i” are no age in years" in page


def test_the_answers_are_stored_told_by_the_api_and_survive_a_second_save(admin, api_of, extract, submit):
    stored = extract.settings.values
    assert extract.site_counts == {"breast": 1, "colorectal": 1, "prostate": 1}
    assert submit("extracts:settings", extract).context["extract"].settings.values == stored

    understood = api_of(admin).get(f"/api/extracts/{extract.public_id}/").json()["understood"]
    assert "Sex is in “a”. 1 is “Female”. 2 is “Male”." in understood["sentences"]
    assert "Age at diagnosis is in “j”. Codes for unknown: 999, 998." in understood["sentences"]
    assert {"column": "f", "meaning": "t", "staging": "clinical"}.items() <= next(
        entry for entry in understood["meanings"] if entry["column"] == "f"
    ).items()
    assert 0 < understood["rules_running"] < understood["rules_total"]

    changed = submit("extracts:settings", extract, meaning_0="vital_status").context["extract"]
    assert changed.settings.values["columns"][0]["codes"] == {}


def test_an_expert_reads_meanings_labels_and_lines(extract):
    def presented(row):
        shown = [Shown(name=name, value=value) for name, value in zip("abcdefghij", row.split(","), strict=True)]
        return {field["name"]: field for field in extract.kind.present(shown, extract.settings)}

    first, second = presented(ROWS[0]), presented(ROWS[1])
    assert [(first[name]["title"], first[name]["label"]) for name in "abc"] == [
        ("Sex", "Female"),
        ("Topography", "Breast, upper outer"),
        ("Morphology", "Ductal carcinoma, in situ"),
    ]
    assert first["e"]["line"] == first["g"]["line"] == {"title": "Clinical TNM", "text": "pT2 N0"}
    assert [each["h"]["line"]["text"] for each in (first, second)] == ["2019-06", "2020"]
    assert second["j"]["missing"]
    assert presented(ROWS[0].replace("504", "50"))["b"]["label"] == ""


def test_no_all_clear_comes_without_the_count_of_rules(pages_of, api_of, analyst, imported, extract, submit):
    pages = pages_of(analyst)
    blank = imported(FILE.replace("99", "12"), **NOTHING)
    assert (
        "No rule on a record’s own values ran" in pages.get(reverse("dashboard:quality", args=[blank.public_id])).text
    )

    ranking = make_ranking(analyst, extract, "rules")
    sentence = str(ranking.rule_count.sentence)
    assert ranking.rule_count.built_in > 0
    assert sentence in pages.get(reverse("dashboard:quality", args=[extract.public_id])).text
    submit("extracts:settings", extract, **NOTHING)
    assert sentence in pages.get(reverse("rankings:ranking", args=[ranking.public_id])).text
    assert api_of(analyst).get(f"/api/rankings/{ranking.public_id}/").json()["rules_run"] == ranking.rules_run
    assert make_ranking(analyst, blank, "fpof").rule_count.built_in == 0


def test_a_wide_table_lists_the_meanings_once(pages, upload):
    assert page_of(pages, upload(FILE)).count('value="cause_of_death"') == 1


def test_settings_gain_the_meanings_that_they_lack_and_keep_what_was_confirmed(admin, api_of, pages, imported):
    rows = [
        f"{n},{sex},{place},{48 + n} years,x{n % 3}"
        for n, (sex, place) in enumerate([("H", "C61.9"), ("M", "C53.9")] * 15)
    ]
    bare = {f"meaning_{position}": "" for position in range(5)} | {"coding": "", "site_column": ""}
    extract = imported("\n".join(["id,a,b,edad,c", *rows]), **bare | {"meaning_4": "hospital", "use_3": "identifier"})
    before = ExtractData.of(extract).items

    pages.post(reverse("extracts:more-meanings", args=[extract.public_id]))
    run_jobs()
    extract.refresh_from_db()
    data = ExtractData.of(extract)
    settings = data.dataset.settings
    assert [column.meaning for column in settings.shown] == ["sex", "topography", "hospital"]
    assert settings.column("a").codes == {"H": "male", "M": "female"}
    assert extract.site_counts == {"gynaecology": 15, "prostate": 15}
    assert data.items[["source_id", "fingerprint"]].equals(before[["source_id", "fingerprint"]])
    assert api_of(admin).post(f"/api/extracts/{extract.public_id}/meanings/").status_code == 204


def test_a_role_is_changed_on_the_page_and_in_the_api_and_stays_for_the_next_file(
    admin, api_of, pages, extract, submit, upload
):
    def roles(extract):
        return [column["role"] for column in extract.settings.values["columns"][2:4]]

    changed = submit("extracts:settings", extract, role_3="context").context["extract"]
    assert roles(changed) == ["clinical", "context"]
    assert (
        "Context, which conflict never blames: d."
        in pages.get(reverse("extracts:settings", args=[extract.public_id])).text
    )

    api, address = api_of(admin), f"/api/extracts/{extract.public_id}/"
    settings = api.get(address).json()["settings"]
    settings["columns"][2]["role"] = "administrative"
    assert api.put(f"{address}settings/", {"settings": settings}).status_code == 400
    settings["columns"][2]["role"] = "derived"
    assert api.put(f"{address}settings/", {"settings": settings}).status_code == 202
    run_jobs()
    assert roles(upload(FILE.replace("2019", "2017"), extract.source).extract) == ["derived", "context"]
