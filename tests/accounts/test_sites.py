import pandas as pd
import pytest
from django.urls import reverse

from reviewapp.accounts.apps import create_default_sites
from reviewapp.accounts.models import Site
from scoring.oncology.diagnoses import DISEASES
from scoring.oncology.organs import ORGANS
from scoring.oncology.sites import PAPER_SITES, site_of_codes

SITES = "/api/sites/"


@pytest.fixture
def three_sites(db):
    Site.objects.exclude(slug__in=[*PAPER_SITES, "other"]).delete()


def test_a_new_installation_has_a_site_for_every_organ_and_no_code_twice(db):
    sites = dict(Site.objects.values_list("slug", "codes"))
    codes = [code for listed in sites.values() for code in listed]
    assert len(codes) == len(set(codes))
    cancers = pd.Series([*ORGANS, *DISEASES], dtype="str")
    unrouted = cancers[(site_of_codes(cancers, sites) == "other") & cancers.str.startswith("C")]
    assert set(unrouted) == {"C76", "C77", "C78", "C79", "C80", "C97"}
    for slug, paper_codes in PAPER_SITES.items():
        assert set(site_of_codes(pd.Series(paper_codes, dtype="str"), sites)) == {slug}


def test_an_installation_keeps_its_own_sites_when_it_is_migrated(three_sites):
    create_default_sites()
    assert Site.objects.count() == 4


def test_codes_are_tidied_and_ranges_spelled_out(admin, pages_of, three_sites):
    pages_of(admin).post(reverse("accounts:sites"), {"name": "Head & neck", "codes": "c320, C01-C03; D00.0 c01 C4"})
    assert Site.objects.get(slug="head-neck").codes == ["C01", "C02", "C03", "C32.0", "C4", "D00.0"]


def test_renaming_keeps_the_slug_and_a_new_site_gets_its_own(admin, api_of, three_sites):
    api = api_of(admin)
    assert api.put(f"{SITES}breast/", {"name": "Mamma", "codes": ["C50"]}).json()["slug"] == "breast"
    assert api.post(SITES, {"name": "Breast", "codes": ["D05"]}).json()["slug"] == "breast-2"
    assert api.post(SITES, {"name": "肺", "codes": ["C34"]}).json()["slug"] == "site"


@pytest.mark.parametrize(
    ("name", "code", "reason"),
    [
        ("Thorax", "C50", "“Breast” already has C50"),
        ("Lung", "lung", "neither an ICD-10 code"),
        ("Lung", "C39-C30", "neither an ICD-10 code"),
        ("Lung", "C30-D39", "neither an ICD-10 code"),
        ("PROSTATE", "C80", "Another site has this name"),
    ],
)
def test_a_wrong_site_is_refused_with_its_reason(admin, api_of, name, code, reason):
    assert reason in api_of(admin).post(SITES, {"name": name, "codes": [code]}).json()["detail"]


def test_the_site_for_the_rest_takes_no_codes(admin, api_of):
    assert api_of(admin).put(f"{SITES}other/", {"name": "Other", "codes": ["C34"]}).status_code == 400
