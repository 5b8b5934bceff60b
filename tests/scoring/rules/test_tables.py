import pytest

from scoring.oncology import tumour_types
from scoring.oncology.code_sets import histologies, topographies
from scoring.oncology.rare_but_right import rare_but_right


def test_every_entry_of_a_family_names_codes_that_exist():
    for family, sites in tumour_types._SITES.items():
        assert all(histologies(entry) for entry in family.split() if entry != "not"), family
        assert all(topographies(entry) for entry in sites.split() if entry != "not"), family


@pytest.mark.parametrize(
    ("site", "histology", "sex", "pairs"),
    [
        ("C50.4", "8500", "male", {("sex", "site"), ("histology", "sex")}),
        ("C50", "", "male", {("sex", "site")}),
        ("C16.2", "9680", "", {("histology", "site")}),
        ("C61.9", "8500", "male", {("histology", "site")}),
        ("C50.4", "8500", "female", set()),
        ("C50.4", "8140", "female", set()),
        ("C18.7", "8500", "male", set()),
        ("C18.7", "9700", "", set()),
        ("C56.9", "8441", "male", set()),
        ("", "9680", "", set()),
    ],
)
def test_only_what_is_well_described_is_rare_but_right(site, histology, sex, pairs):
    assert rare_but_right(sites=topographies(site), histology=histology, sex=sex) == pairs
