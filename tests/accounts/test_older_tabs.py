"""Two admins, or two tabs, change the same thing."""

import pytest
from django.urls import reverse

from reviewapp.accounts.models import Site
from reviewapp.review.studies.services import close_study
from tests.pipeline import make_extract, make_study, simulated


def shown_in(page):
    """What a browser would post from the page's form."""
    return {field.name: field.value() or "" for field in page.context["form"]}


@pytest.fixture
def client(admin, pages_of):
    return pages_of(admin)


def test_an_older_tab_does_not_give_a_site_back(client, expert):
    path = reverse("accounts:person", args=[expert.public_id])
    older = shown_in(client.get(path))
    client.post(path, older | {"sites": ["breast"]})

    refused = client.post(path, older | {"name": "Breast expert"})
    assert "changed after you opened the page: Sites." in refused.text
    expert.refresh_from_db()
    assert (expert.name, expert.sites.count()) == ("", 1)

    assert client.post(path, shown_in(refused)).status_code == 302
    expert.refresh_from_db()
    assert (expert.name, expert.sites.get().slug) == ("Breast expert", "breast")


def test_where_both_changed_a_field_the_input_is_kept_and_a_second_save_decides(client):
    path = reverse("accounts:site", args=["prostate"])
    older = shown_in(client.get(path))
    client.post(path, older | {"name": "Andrology", "codes": "C61, D29"})

    refused = client.post(path, older | {"codes": "C61, D29.1"})
    assert "changed after you opened the page: Name, ICD-10 codes." in refused.text
    assert Site.objects.get(slug="prostate").codes == ["C61", "D29"]

    client.post(path, shown_in(refused))
    assert Site.objects.values_list("name", "codes").get(slug="prostate") == ("Andrology", ["C61", "D29.1"])


def test_the_same_save_twice_is_no_conflict(client, expert):
    path = reverse("accounts:person", args=[expert.public_id])
    entered = shown_in(client.get(path)) | {"roles": ["expert", "analyst"]}
    assert [client.post(path, entered).status_code for _ in range(2)] == [302, 302]


@pytest.mark.parametrize("damaged", ["", "[1]", "null", "{"])
def test_a_damaged_form_saves_nothing(client, damaged):
    response = client.post(reverse("accounts:site", args=["prostate"]), {"name": "New", "opened_with": damaged})
    assert response.status_code == 400
    assert not Site.objects.filter(name="New").exists()


def test_a_studys_instructions_are_guarded_too(admin, analyst, pages_of):
    study, client = make_study(analyst, make_extract(admin, simulated(30)[0]), [], random_size=2), pages_of(analyst)
    form = client.get(reverse("review:study", args=[study.public_id])).context["instructions_form"]
    path, older = reverse("review:study-instructions", args=[study.public_id]), form["opened_with"].value()
    client.post(path, {"opened_with": older, "instructions": "Newer"})
    refused = client.post(path, {"opened_with": older, "instructions": "Typed in the older tab"}).text
    study.refresh_from_db()
    assert study.instructions == "Newer"
    assert "changed after you opened the page" in refused
    assert "Typed in the older tab" in refused


def test_an_older_tab_does_not_rename_a_source_unsaid(client, admin):
    source = make_extract(admin, simulated(30)[0]).source
    older = shown_in(client.get(reverse("extracts:source", args=[source.public_id])))
    path = reverse("extracts:rename", args=[source.public_id])
    client.post(path, older | {"name": "Newer"})

    refused = client.post(path, older | {"name": "Older"})
    assert "changed after you opened the page: Name of the source." in refused.text
    source.refresh_from_db()
    assert source.name == "Newer"

    client.post(path, shown_in(refused))
    source.refresh_from_db()
    assert source.name == "Older"


def test_a_change_to_a_study_that_was_closed_meanwhile_is_refused_aloud(admin, analyst, expert, pages_of):
    study = make_study(analyst, make_extract(admin, simulated(30)[0]), [], random_size=2)
    close_study(actor=analyst, study=study)
    forms = {
        "instructions": {"instructions": "Typed too late"},
        "reviewers": {"person": expert.public_id},
        "reassign": {"site": "breast"},
    }
    pages = [pages_of(analyst).post(f"/studies/{study.public_id}/{path}/", data).text for path, data in forms.items()]
    assert all("can no longer be changed" in page for page in pages)
    assert "Typed too late" in pages[0]
