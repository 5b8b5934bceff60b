import io
from uuid import uuid4

import pandas as pd
import pytest
from django.urls import reverse

from reviewapp.audit.models import AuditEntry
from reviewapp.audit.services import has_seen_scores
from reviewapp.extracts import storage
from reviewapp.extracts.models import BlindingLock
from reviewapp.kinds.records.rules.models import SwitchedOff
from reviewapp.rankings import computing
from reviewapp.rankings.models import Ranking
from reviewapp.rankings.selectors import read_scores
from reviewapp.rankings.services import start_ranking
from reviewapp.rankings.views import PAGE_SIZE
from tests.pipeline import make_study


@pytest.fixture
def pages(pages_of, analyst):
    return pages_of(analyst)


def list_url(extract):
    return reverse("rankings:list", args=[extract.public_id])


def url(ranking, route="ranking"):
    return reverse(f"rankings:{route}", args=[ranking.public_id])


def listed(response):
    return [row["item"].source_id for row in response.context["rows"]]


def downloaded(response):
    return pd.read_csv(io.BytesIO(b"".join(response.streaming_content)), dtype=str, keep_default_na=False)


@pytest.mark.parametrize("name", ["combined", "conflict", "rules", "fpof", "autoencoder"])
def test_one_click_starts_a_detector_with_its_defaults(pages, extract, name):
    form = pages.get(list_url(extract)).context["forms"][name]
    as_shown = {field.html_name: field.value() for field in form}
    response = pages.post(list_url(extract), {"detector": name, **as_shown}, follow=True)
    ranking = Ranking.objects.get()
    assert (ranking.detector, ranking.changed_parameters, ranking.seed) == (name, [], 0)
    assert "No worker is running" in response.text


def test_a_double_click_starts_one_ranking(pages, extract):
    first, second, other = (pages.post(list_url(extract), {"detector": "fpof", "fpof-seed": seed}) for seed in "001")
    assert first.url == second.url != other.url


def test_a_changed_parameter_is_used_and_listed(pages, extract):
    pages.post(list_url(extract), {"detector": "fpof", "fpof-min_support": "0.25", "fpof-seed": "12"})
    assert Ranking.objects.values_list("parameters", "seed").get() == ({"min_support": 0.25, "max_length": 5}, 12)
    assert "Minimum support: 0.25" in pages.get(list_url(extract)).text


@pytest.mark.parametrize("rate", ["0", "7", "fast", "nan"])
def test_a_wrong_parameter_is_shown_in_its_form(pages, extract, rate):
    response = pages.post(list_url(extract), {"detector": "autoencoder", "autoencoder-learning_rate": rate})
    assert response.context["forms"]["autoencoder"].errors
    assert not Ranking.objects.exists()


def test_a_failed_ranking_says_why_and_offers_another_try(pages, ranked, upload):
    extract = upload(pd.DataFrame({"colour": list("rgbr"), "shape": list("xyxy")}))
    SwitchedOff.objects.create(source=extract.source, key="duplicate")
    page = pages.get(url(ranked(extract, "rules"))).text
    assert "No rule can run" in page
    assert "Try again" in page


def test_paging_through_equal_scores_shows_each_item_once(pages, ranked, extract):
    ranking = ranked(extract, "rules")
    scores = read_scores(ranking)
    assert scores["score"].duplicated().sum() > 100
    seen = [item for page in range(1, 6) for item in listed(pages.post(url(ranking), {"page": page}))]
    assert seen == scores["source_id"].tolist()


def test_an_item_shows_its_raw_values_with_the_suspect_ones_marked(pages, ranking, records):
    first = pages.get(url(ranking)).context["rows"][0]
    record = records.iloc[first["item"].row].drop("record_id")
    assert {value["name"]: value["value"] for value in first["in_sight"]} == record.to_dict()
    assert {value["name"] for value in first["in_sight"] if value["suspect"]} == set(first["item"].fields) != set()


def test_filters_narrow_the_list_and_the_download_alike(pages, ranking, records):
    wanted = {"site": "colorectal", "column": "sex", "value": "m"}
    men = records[(records["sex"] == "M") & records["icd10"].str.match("C18|C19|C20|D01")]["record_id"]
    shown = listed(pages.post(url(ranking), wanted))
    assert set(shown) == set(men) != set()
    assert downloaded(pages.post(url(ranking), {**wanted, "download": ""}))["id"].tolist() == shown


def test_an_empty_value_finds_the_missing_ones(pages, ranking, records):
    assert pages.post(url(ranking), {"column": "t"}).context["match_count"] == (records["t"] == "").sum() > 0


def test_an_item_is_found_by_its_id(pages, ranking):
    assert listed(pages.post(url(ranking), {"source_id": "T0000007"})) == ["T0000007"]
    assert "No item matches" in pages.post(url(ranking), {"source_id": "T7"}).text


def test_the_filter_by_suspect_field(pages, ranking):
    scores = read_scores(ranking)
    field = scores["fields"][0][0]
    expected = [item.source_id for item in scores.itertuples() if field in item.fields]
    assert listed(pages.post(url(ranking), {"field": field})) == expected[:25]


def test_a_value_without_a_column_is_refused(pages, ranking):
    assert "Choose the column" in pages.post(url(ranking), {"value": "F"}).text


def test_items_past_the_stored_rows_are_counted_and_downloaded(pages, ranked, extract, monkeypatch):
    whole = downloaded(pages.post(url(ranked(extract)), {"download": ""}))
    monkeypatch.setattr(computing, "STORED_ROWS", 30)
    monkeypatch.setattr(storage, "ROWS_IN_A_GROUP", 20)
    ranking = ranked(extract)
    assert "Listed here, with reasons: 30." in pages.get(url(ranking)).text
    whole.loc[30:, ["fields", "reason"]] = ""
    assert downloaded(pages.post(url(ranking), {"download": ""})).equals(whole)
    assert downloaded(pages.post(url(ranking), {"download": "", "source_id": whole["id"][99]}))["rank"][0] == "100"


def test_the_filter_by_suspect_field_says_what_it_covers(pages, api_of, analyst, ranked, extract, monkeypatch):
    monkeypatch.setattr(computing, "STORED_ROWS", 30)
    ranking = ranked(extract)
    field = read_scores(ranking)["fields"][0][0]
    count = sum(field in fields for fields in read_scores(ranking)["fields"])
    assert f"Items: {count} of the first 30. The ranking has 120," in pages.post(url(ranking), {"field": field}).text
    assert "fpof-first-30.csv" in pages.post(url(ranking), {"field": field, "download": ""})["Content-Disposition"]
    for wanted, counts in [({"field": field}, [count, count, 30]), ({}, [30, 120, 120])]:
        answer = api_of(analyst).get(url(ranking, "api-items"), wanted).json()
        assert [answer["count"], answer["matching"], answer["covered"]] == counts


def test_items_without_reasons_are_filtered_and_downloaded(pages, ranked, extract, monkeypatch):
    monkeypatch.setattr(computing, "STORED_ROWS", 30)
    monkeypatch.setattr(storage, "ROWS_IN_A_GROUP", 50)
    ranking = ranked(extract)
    scores = read_scores(ranking)
    field = scores["fields"][0][0]
    suspected = downloaded(pages.post(url(ranking), {"field": field, "download": ""}))
    assert suspected["id"].tolist() == [item.source_id for item in scores.itertuples() if field in item.fields]
    breast = downloaded(pages.post(url(ranking), {"site": "breast", "download": ""}))
    assert breast["rank"].astype(int).tolist() == (scores.index[scores["site"] == "breast"] + 1).tolist()


def test_a_files_text_stays_text_on_the_page_and_in_the_download(pages, ranked, upload):
    frame = pd.DataFrame(
        {"record_id": ["=1+1", "007", "7", "<i>"], "=side": ["<b>", "<b>", "<b>", "x"], "b": list("yyyz")}
    )
    ranking = ranked(upload(frame))
    page = pages.get(url(ranking)).text
    assert "&lt;b&gt;" in page
    assert "<b>" not in page
    assert "<i>" not in page
    table = downloaded(pages.post(url(ranking), {"download": ""}))
    assert set(table["id"]) == {"'=1+1", "007", "7", "<i>"}
    assert table["fields"][0] == "'=side|b"


def test_looking_and_downloading_are_audited_without_values(pages, analyst, ranking):
    assert not has_seen_scores(analyst, ranking.extract.source)
    pages.post(url(ranking), {"source_id": "T0000007"})
    pages.post(url(ranking), {"download": ""})
    entries = AuditEntry.objects.filter(action__in=["ranking.viewed", "ranking.downloaded"]).order_by("pk")
    assert [entry.details for entry in entries] == [{"items": 1}, {"items": 120}]
    assert has_seen_scores(analyst, ranking.extract.source)


def test_a_reviewer_of_an_open_study_is_locked_out(pages, api_of, analyst, ranking):
    extract, api = ranking.extract, api_of(analyst)
    BlindingLock.objects.create(source=extract.source, extract=extract, user=analyst, study_id=uuid4())
    responses = [
        *(send(address) for send in (pages.get, pages.post) for address in (list_url(extract), url(ranking))),
        pages.post(url(ranking, "delete")),
        *(
            send(address)
            for send in (api.get, api.post)
            for address in (url(extract, "api-list"), url(ranking, "api-items"))
        ),
        api.get(url(ranking, "api-ranking")),
        api.delete(url(ranking, "api-ranking")),
        api.get(url(ranking, "api-download")),
    ]
    assert {response.status_code for response in responses} == {403}


def test_the_pages_need_few_queries_however_much_they_list(pages, analyst, ranking, django_assert_max_num_queries):
    for _ in range(12):
        Ranking.objects.create(**{**Ranking.objects.values().first(), "id": None, "public_id": uuid4()})
    start_ranking(actor=analyst, extract=ranking.extract)
    with django_assert_max_num_queries(12):
        pages.get(list_url(ranking.extract))
    with django_assert_max_num_queries(12 + PAGE_SIZE):
        pages.get(url(ranking))


def test_deleting_asks_first_and_leads_back_to_the_list(pages, ranking):
    assert f'href="{url(ranking, "delete")}"' in pages.get(url(ranking)).text
    assert "Delete for good" in pages.get(url(ranking, "delete")).text
    assert Ranking.objects.exists()
    assert "no ranking yet" in pages.post(url(ranking, "delete"), follow=True).text


def test_deleting_is_not_offered_for_a_ranking_that_a_study_uses(pages, analyst, ranking):
    make_study(analyst, ranking.extract, [ranking])
    page = pages.get(url(ranking, "delete")).text
    assert "cannot be deleted" in page
    assert "Delete for good" not in page
