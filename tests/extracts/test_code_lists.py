import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import translation

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.models import SourceSettings
from reviewapp.kinds.records.models import UploadedList
from tests.extracts.samples import MARCH

PLACES = "C504,Upper outer quadrant\nC61,Prostate\n"


@pytest.fixture
def upload_lists(pages):
    def send(**lists):
        files = [SimpleUploadedFile(f"{name}.csv", text.encode()) for name, text in lists.items()]
        return pages.post(reverse("records:code-lists"), {"files": files}, follow=True)

    return send


def presented(extract, row, settings=None):
    (shown,) = extract.kind.show(ExtractData.of(extract), [row])
    return {field["name"]: field for field in extract.kind.present(shown, settings or extract.settings)}


def test_an_expert_sees_built_in_labels_groups_and_what_is_missing(imported):
    fields = presented(imported(MARCH), 2)
    assert (fields["sex"]["value"], fields["sex"]["label"], fields["sex"]["group"]) == ("W", "Female", "Patient")
    assert (fields["grading"]["value"], fields["grading"]["missing"]) == ("[Not Available]", True)
    assert fields.keys().isdisjoint({"record_id", "surname"})


def test_a_list_chosen_later_labels_earlier_versions_and_reports_the_codes_it_lacks(imported, upload_lists, submit):
    extract = imported(MARCH)
    upload_lists(places=PLACES)
    assert "that its code list lacks: 1 (line 4)" in submit("extracts:settings", extract, list_3="places").text
    field = presented(extract, 1, SourceSettings.objects.get(version=1))["icd10"]
    assert (field["value"], field["label"]) == ("c61", "Prostate")


def test_labels_that_were_shown_before_follow_a_replaced_list_and_the_language(imported, upload_lists):
    upload_lists(places=PLACES)
    extract = imported(MARCH, list_3="places")

    def label(row, name):
        return presented(extract, row, SourceSettings.objects.get())[name]["label"]

    assert (label(1, "icd10"), label(2, "sex")) == ("Prostate", "Female")
    with translation.override("de"):
        assert label(2, "sex") == "Weiblich"
    upload_lists(places="C61,Gland\n")
    assert label(1, "icd10") == "Gland"


def test_a_list_replaces_one_of_its_name_and_can_be_deleted(pages, upload_lists):
    upload_lists(places=PLACES)
    upload_lists(places="C61,Gland\n")
    address = reverse("records:code-list", args=[UploadedList.objects.get().public_id])
    assert "Gland" in pages.get(address).text
    pages.post(address)
    assert not UploadedList.objects.exists()


def test_deleting_a_list_in_use_asks_first_and_says_what_uses_it(pages, api_of, admin, imported, upload_lists):
    upload_lists(places=PLACES)
    imported(MARCH, list_3="places")
    (use,) = api_of(admin).get(reverse("records:api-code-lists")).json()[0]["used_by"]
    assert (use["source_name"], use["columns"]) == ("march", ["icd10"])
    address = reverse("records:code-list", args=[UploadedList.objects.get().public_id])
    assert "march</a>: icd10" in pages.post(address).text
    assert UploadedList.objects.exists()
    pages.post(address, {"confirmed": ""})
    assert not UploadedList.objects.exists()


def test_the_rows_that_are_not_stored_as_codes_are_named(upload_lists):
    page = upload_lists(places="Lokalisationen\nLage,Erläuterung\n" + PLACES).text
    assert "places: Left out as a title, header or remark: line 1, 2." in page
    assert UploadedList.objects.get().size == 2


def test_if_one_list_cannot_be_read_none_is_stored(upload_lists):
    assert "codes.csv: A code list needs two columns" in upload_lists(places=PLACES, codes="1\n2\n").text
    assert not UploadedList.objects.exists()
