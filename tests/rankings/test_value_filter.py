"""A value is found as the page shows it, as the file has it, and as it is cleaned."""

import pandas as pd
import pytest
from django.urls import reverse

from reviewapp.extracts import summary
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.population import Population
from scoring.messages import InputError
from tests.findings.registry import hide_column

COLUMNS = {
    "icd10": ["C509", "C50.9", "c61", "C18.7"],
    "morphology": ["85003", "8500/3", "8140/3", "8480/3"],
    "nodes": ["7.0", "7", "NA", "2.0"],
    "date_of_diagnosis": ["24.03.2021", "03.04.2021", "04.03.2021", "24.03.2020"],
    "first_seen": ["03/24/2021", "03/04/2021", "04/03/2021", ""],
    "bed": ["007", "7", "A", "B"],
}
KEPT = [
    ("icd10", "C509", [0, 1]),
    ("icd10", "c50.9", [0, 1]),
    ("icd10", "C187", [3]),
    ("morphology", "85003", [0, 1]),
    ("morphology", "81403", [2]),
    ("nodes", "7.0", [0, 1]),
    ("nodes", "7,0", [0, 1]),
    ("nodes", "2", [3]),
    ("nodes", "NA", [2]),
    ("nodes", "", [2]),
    ("date_of_diagnosis", "24.03.2021", [0]),
    ("date_of_diagnosis", "2021-04-03", [1]),
    ("date_of_diagnosis", "4.3.2021", [2]),
    ("date_of_diagnosis (year)", "2020", [3]),
    ("first_seen", "03/04/2021", [1]),
    ("bed", "007", [0]),
    ("bed", "7", [1]),
]


@pytest.fixture
def records():
    return pd.DataFrame(COLUMNS).iloc[list(range(4)) * 5].assign(record_id=[f"R{row}" for row in range(20)])


def rows_like(firsts):
    return [row for row in range(20) if row % 4 in firsts]


def test_a_ranking_is_filtered_by_any_spelling(pages_of, api_of, analyst, ranking):
    pages, api = pages_of(analyst), api_of(analyst)
    for column, value, firsts in [*KEPT, ("nodes", "70", []), ("bed", "07", [])]:
        wanted = {"column": column, "value": value}
        on_page = pages.post(reverse("rankings:ranking", args=[ranking.public_id]), wanted).context["rows"]
        in_api = api.post(reverse("rankings:api-items", args=[ranking.public_id]), wanted).json()["results"]
        assert sorted(row["item"].row for row in on_page) == rows_like(firsts), wanted
        assert [item["source_id"] for item in in_api] == [row["item"].source_id for row in on_page]


def test_a_column_of_too_many_values_to_tick_can_be_chosen(pages_of, analyst, upload, ranked, records, monkeypatch):
    monkeypatch.setattr(summary, "MOST_FILTER_VALUES", 3)
    address = reverse("rankings:ranking", args=[ranked(upload(records)).public_id])
    page = pages_of(analyst).post(address, {"column": "date_of_diagnosis", "value": "24.03.2021"})
    assert page.context["match_count"] == 5


def test_a_column_hidden_since_cannot_be_searched(api_of, admin, analyst, ranking):
    hide_column(admin, ranking.extract, "date_of_diagnosis")
    for column in ("date_of_diagnosis", "date_of_diagnosis (year)"):
        wanted = {"column": column, "value": "2020"}
        assert api_of(analyst).post(reverse("rankings:api-items", args=[ranking.public_id]), wanted).status_code == 400


def test_a_population_is_filtered_by_any_spelling(extract):
    data = ExtractData.of(extract)
    for column, value, firsts in KEPT:
        assert Population(filters={column: [value]}).rows(data).tolist() == rows_like(firsts), (column, value)
    assert Population(filters={"icd10": ["C509", "C61"]}).rows(data).tolist() == rows_like([0, 1, 2])
    with pytest.raises(InputError, match="keeps no item"):
        Population(filters={"icd10": ["C50"]}).rows(data)
