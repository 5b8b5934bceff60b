import pandas as pd
import pytest
from django.db import connection
from django.urls import reverse

from reviewapp.extracts.data import ExtractData, fingerprint_text
from reviewapp.extracts.services import change_settings
from reviewapp.jobs.services import cancel_job
from reviewapp.rankings.selectors import read_scores
from reviewapp.rankings.services import start_ranking
from reviewapp.review.models import Study
from reviewapp.review.studies import drawing
from reviewapp.review.studies.services import discard_study, draw_study
from reviewapp.review.worklists.services import start_worklist
from reviewapp.web.errors import StateError
from scoring.messages import InputError
from tests.findings.registry import hide_column
from tests.pipeline import judge, make_extract, make_ranking, make_study, simulated
from tests.working import run_jobs

pytestmark = pytest.mark.database


def drawn_ids(study):
    return [
        list(sample.draws.order_by("position").values_list("source_id", flat=True)) for sample in study.samples.all()
    ]


def test_the_top_of_each_ranking_and_a_random_sample_are_merged(analyst, extract):
    rankings = [make_ranking(analyst, extract), make_ranking(analyst, extract, parameters={"max_length": 2})]
    study = make_study(analyst, extract, rankings, top_size=20, random_size=50)
    *tops, random = drawn_ids(study)
    assert tops == [read_scores(ranking)["source_id"].head(20).tolist() for ranking in rankings]
    assert len(set(random)) == 50
    assert study.items.count() == study.assignments.count() == len({*tops[0], *tops[1], *random}) < 90
    assert [draw.ranks[str(rankings[0].public_id)] for draw in study.samples.first().draws.order_by("position")] == [
        *range(1, 21)
    ]


def test_the_seed_decides_the_samples_and_the_order_of_the_file_does_not(admin, analyst, extract):
    shuffled = make_extract(admin, simulated()[0].sample(frac=1, random_state=0), name="shuffled.csv")
    first = drawn_ids(make_study(analyst, extract))
    assert drawn_ids(make_study(analyst, shuffled)) == first
    assert drawn_ids(make_study(analyst, extract, seed=2))[1] != first[1]


def test_twins_are_judged_once_and_each_drawn_one_counts(admin, analyst):
    records = simulated()[0].head(40)
    doubled = pd.concat([records, records.assign(record_id="copy-" + records["record_id"])])
    study = make_study(analyst, make_extract(admin, doubled), [], random_size=80)
    assert study.items.count() == 40
    assert study.samples.get().draws.count() == 80
    assert {len(item.source_ids) for item in study.items.all()} == {2}


def test_every_sample_comes_from_the_filtered_population(analyst, extract):
    records = simulated()[0].set_index("record_id")
    years = sorted(records["year"].unique())[:2]
    kept = records[records["year"].isin(years) & records["icd10"].str.startswith(("C50", "D05"))]
    study = make_study(analyst, extract, sites=["breast"], filters={"year": years})
    assert study.site_counts == {"breast": len(kept)}
    assert all(len(ids) == 10 and set(ids) <= set(kept.index) for ids in drawn_ids(study))
    assert sum(dict(study.value_counts)["sex"]["breast"].values()) == len(kept)


def test_a_draw_that_cannot_work_is_refused_and_leaves_nothing(analyst, extract, api_of):
    designs = [
        ({"filters": {"sex": ["none"]}}, "keeps no item"),
        ({"filters": {"sex": ["none"]}, "preset": "paper"}, "keeps no item"),
        ({"filters": {"icd10": ["C61"]}, "sites": ["breast"]}, "keeps no item"),
        ({"sites": ["other"]}, "keeps no item"),
        ({"filters": {"nowhere": ["x"]}}, "no column"),
        ({"stratified": True, "random_size": 5}, "two items for each site"),
    ]
    for design, reason in designs:
        refusal = api_of(analyst).post(f"/api/extracts/{extract.public_id}/studies/", {"name": "Empty"} | design)
        assert (refusal.status_code, reason in refusal.text) == (400, True), design
    assert not (Study.objects.exists())
    assert not (extract.rankings.exists())
    assert make_study(analyst, extract, [], stratified=True, random_size=2, filters={"icd10": ["C61"]}).is_open


def test_no_verdict_waits_while_a_filter_is_checked(analyst, extract, monkeypatch):
    """On SQLite, a transaction holds up every other write for as long as the extract is read."""
    read_extract, depths = ExtractData.of, []

    def noting_depth(*arguments):
        depths.append(len(connection.atomic_blocks))
        return read_extract(*arguments)

    monkeypatch.setattr(ExtractData, "of", noting_depth)
    draw_study(actor=analyst, extract=extract, name="Prostate", filters={"icd10": ["C61"]})
    assert depths == [len(connection.atomic_blocks)]


def test_a_draw_that_fails_later_says_so_and_its_design_can_be_changed(
    analyst, extract, adjudicator, pages_of, api_of, monkeypatch
):
    monkeypatch.setattr(drawing, "CHECKED_AT_ONCE", 0)
    design = {"sites": ["breast"], "filters": {"icd10": ["C61"]}, "random_size": 7, "adjudicators": [adjudicator]}
    failed = draw_study(actor=analyst, extract=extract, name="Empty", instructions="Typed at length.", **design)
    run_jobs()
    client, url = pages_of(analyst), f"/extracts/{extract.public_id}/studies/new/?instead_of={failed.public_id}"
    page = client.get(f"/studies/{failed.public_id}/").text
    assert all(text in page for text in ("Could not be prepared", "keeps no item", url))
    assert "Being prepared" not in page + client.get("/studies/").text
    assert api_of(analyst).get(f"/api/studies/{failed.public_id}/").json()["stopped_job"]["state"] == "failed"

    values = {field.name: field.value() for field in client.get(url).context["form"] if field.value()}
    assert values["sites"] == ["breast"]
    client.post(url, values | {"sites": [], "overlap_percent": 0})
    run_jobs()
    study = Study.objects.get()
    assert (study.is_open, study.instructions, study.items.count()) == (True, "Typed at length.", 7)
    assert (study.population["filters"], study.reviewers.get().user) == ({"icd10": ["C61"]}, adjudicator)


def test_a_study_and_a_worklist_whose_ranking_is_cancelled_say_so(analyst, extract, pages_of):
    ranking = start_ranking(actor=analyst, extract=extract, detector="fpof")
    study = draw_study(actor=analyst, extract=extract, name="Early", rankings=[ranking])
    start_worklist(actor=analyst, extract=extract, ranking=ranking)
    cancel_job(actor=analyst, job=ranking.job)
    client = pages_of(analyst)
    ways_on = {
        f"/studies/{study.public_id}/": "Change the design",
        f"/extracts/{extract.public_id}/worklist/": "Start a new worklist",
    }
    for url, way_on in ways_on.items():
        page = client.get(url).text
        assert all(text in page for text in ("Could not be prepared", "Try again", way_on))


def test_a_preset_ignores_the_fields_that_it_hides(analyst, extract, pages_of):
    client, url = pages_of(analyst), f"/extracts/{extract.public_id}/studies/new/"
    form = {"name": "Paper", "top_size": "", "random_size": -1, "overlap_percent": 0, "overlap_experts": 2}
    refused = client.post(url, form)
    assert set(refused.context["form"].errors) == {"top_size", "random_size"}
    assert 'class="study-form" novalidate' in refused.text
    client.post(url, form | {"preset": "paper"})
    assert [sample.size for sample in Study.objects.get().samples.all()] == [300] * 3


def test_a_study_with_verdicts_cannot_be_discarded(analyst, expert, study):
    judge(expert, study, count=1)
    with pytest.raises(StateError):
        discard_study(actor=analyst, study=study)


def test_strata_get_equal_parts_and_their_weights_add_up_to_the_population(analyst, extract):
    study = make_study(analyst, extract, [], random_size=30, stratified=True)
    draws = pd.DataFrame(study.samples.get().draws.values("item__site__slug", "weight")).groupby("item__site__slug")
    assert set(draws.size()) == {10}
    assert draws["weight"].sum().to_dict() == pytest.approx(study.site_counts)


def test_the_paper_preset_removes_binned_duplicates_and_fits_the_exact_recipes(admin, analyst):
    records = simulated(400)[0]
    extract = make_extract(admin, pd.concat([records, records.assign(record_id="copy-" + records["record_id"])]))
    study = make_study(analyst, extract, preset="paper")
    distinct = len(ExtractData.of(extract).variables.drop_duplicates())
    fpof, autoencoder = study.rankings
    assert sum(study.site_counts.values()) == fpof.item_count == autoencoder.item_count == distinct <= 400
    assert (autoencoder.parameters["batch_size"], autoencoder.parameters["epochs"]) == (32, 20)
    assert [len(ids) for ids in drawn_ids(study)] == [300, 300, 300]
    with pytest.raises(InputError, match="covers only"):
        make_study(analyst, extract, [fpof])


def test_a_study_waits_for_its_rankings(analyst, extract):
    ranking = start_ranking(actor=analyst, extract=extract, detector="fpof")
    study = draw_study(actor=analyst, extract=extract, name="Early", rankings=[ranking])
    assert study.job is None
    run_jobs()
    study.refresh_from_db()
    assert study.is_open


def test_items_that_shaped_a_ranking_are_in_no_sample(analyst, extract):
    ranking = make_ranking(analyst, extract)
    top = read_scores(ranking)["row"].head(5)
    ranking.shaped_by = [fingerprint_text(key) for key in ExtractData.of(extract).items["fingerprint"][top]]
    ranking.save()
    study = make_study(analyst, extract, [ranking], random_size=300)
    assert study.left_out == 5
    assert not study.items.filter(fingerprint__in=ranking.shaped_by).exists()


def test_the_form_marks_a_ranking_with_earlier_settings(admin, analyst, extract, pages_of):
    make_ranking(analyst, extract)
    client, url = pages_of(analyst), f"/extracts/{extract.public_id}/studies/new/"
    assert "Earlier settings" not in client.get(url).text
    change_settings(actor=admin, extract=extract, values=extract.settings.values | {"bins": 4})
    run_jobs()
    assert client.get(url).text.count("(Earlier settings)") == 1


def test_the_form_warns_of_a_site_without_expert_and_draws_with_a_filter(analyst, extract, make_user, pages_of):
    make_user("breast-expert", "expert", sites=["breast"])
    client, url = pages_of(analyst), f"/extracts/{extract.public_id}/studies/new/"
    assert "These sites have no expert: Colorectal, Prostate." in client.get(url).text
    number, sex = next((n, each) for n, each in enumerate(extract.attributes) if each["name"] == "sex")
    form = {"name": "Men", "top_size": 5, "random_size": 5, "overlap_percent": 0, "overlap_experts": 2}
    page = client.post(url, form | {f"filter_{number}": [value for value, _ in sex["values"]].index("M")}).url
    run_jobs()
    assert {item.variables["sex"] for item in Study.objects.get().items.all()} == {"M"}
    assert "has no expert in this study" in client.get(page).text


def test_an_older_tab_does_not_filter_by_the_column_that_has_taken_its_place(admin, analyst, extract, pages_of):
    client, url = pages_of(analyst), reverse("review:study-new", args=[extract.public_id])
    form = client.get(url).context["form"]
    older = {field.name: field.value() for field in form if field.value() is not None} | {"filter_0": 0}
    hide_column(admin, extract, form["filter_0"].label)

    refused = client.post(url, older)
    assert not Study.objects.exists()
    assert "settings were changed after you opened the page" in refused.text
    form = refused.context["form"]
    assert not any(field.value() for field in form.filters)
    client.post(url, older | {"settings_version": form["settings_version"].value()})
    assert list(Study.objects.get().population["filters"]) == [form["filter_0"].label]
