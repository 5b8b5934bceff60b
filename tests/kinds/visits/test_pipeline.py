import pandas as pd
import pytest
from django.urls import reverse

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.kinds import KINDS
from reviewapp.extracts.population import Population
from reviewapp.extracts.services import import_file
from reviewapp.rankings.selectors import read_scores
from reviewapp.review.studies.services import close_study
from reviewapp.review.studies.team import set_reviewer
from scoring.messages import InputError
from scoring.oncology.sites import USUAL_SITES
from scoring.simulate.visits import simulate_visits
from tests.pipeline import by_truth, judge, make_extract, make_ranking, make_study, make_worklist
from tests.shared_data import shared_file

pytestmark = pytest.mark.django_db

TABLE, TRUTH = simulate_visits(250, planted=0.04)
FAULTS = set(TRUTH["id"][TRUTH["implausible"] == 1])


@pytest.fixture
def extract(admin):
    return make_extract(admin, TABLE, kind="visits")


def page(client, route, row, **query):
    response = client.get(reverse(route, args=[row.public_id]), query)
    assert response.status_code == 200
    return response


def test_a_study_shows_the_visit_without_hints_and_reaches_the_dashboard(analyst, expert, extract, pages_of):
    study = make_study(analyst, extract, [make_ranking(analyst, extract, "cooccurrence")])
    desk = page(pages_of(expert), "review:desk", study).text

    assert "Medications of this visit" in desk
    assert "<mark>" in desk
    assert "usual" not in desk

    judge(expert, study, by_truth(FAULTS))
    close_study(actor=analyst, study=study)
    page(pages_of(analyst), "dashboard:results", study)
    page(pages_of(analyst), "dashboard:quality", extract)
    assert "diagnoses" not in page(pages_of(analyst), "findings:list", extract).text


def test_a_worklist_leads_with_faults_and_says_what_is_absent(analyst, expert, extract, pages_of):
    worklist = make_worklist(analyst, extract, "cooccurrence")

    assert "Absent here, though usual" in page(pages_of(expert), "review:desk", worklist).text
    assert sum(item.source_ids[0] in FAULTS for item in judge(expert, worklist, count=10)) >= 7


def test_a_ranking_of_diagnoses_keeps_their_context_and_flags_the_share_that_was_set(
    analyst, extract, api_of, pages_of
):
    assert "Nothing is flagged yet" in page(pages_of(analyst), "visits:flagged", extract).text
    diagnoses = Population(filters={"type": ["diagnosis"]})
    ranking = make_ranking(analyst, extract, "cooccurrence", parameters={"contamination": 0.02}, population=diagnoses)

    assert len(set(read_scores(ranking)["source_id"][:10]) & FAULTS) >= 6
    rows = page(api_of(analyst), "visits:api-flagged", extract).json()["tables"][0]["rows"]
    assert sum(row["flagged_count"] for row in rows) == -(-(TABLE["type"] == "diagnosis").sum() // 50)
    assert page(pages_of(analyst), "visits:flagged", extract, file="flagged.csv")["Content-Type"].startswith("text/csv")
    assert "medications" in page(pages_of(analyst), "rankings:ranking", ranking).text


def test_a_reviewer_of_an_open_study_sees_no_flags(make_user, extract, pages_of):
    both = make_user("both", "analyst", "expert", sites=list(USUAL_SITES))
    study = make_study(both, extract, [make_ranking(both, extract, "cooccurrence")])
    set_reviewer(actor=both, study=study, person=both)

    assert pages_of(both).get(reverse("visits:flagged", args=[extract.public_id])).status_code == 403


def test_a_visit_goes_to_the_site_of_its_diagnosis_and_other_columns_are_not_stored(admin):
    rows = [["v1", "dx", "C50.9"], ["v1", "rx", "L02BA01"], ["v2", "dx", "I10"], ["v2", "rx", "C18"]]
    table = pd.DataFrame(rows, columns=["visit", "type", "code"]).assign(patient="p", surname="Private")
    data = ExtractData.of(make_extract(admin, table, kind="visits"))

    assert data.items["site"].tolist() == ["breast", "breast", "other", "other"]
    assert data.items["source_id"][1] == "p/v1/L02BA01"
    assert "Private" not in data.tables["rows"].to_csv()


def test_the_columns_of_an_extract_do_not_change(extract):
    values = extract.settings.values
    with pytest.raises(InputError, match="never change"):
        extract.kind.importer.checked({"columns": values["columns"] | {"label": "id"}}, values, imported=True)


def test_the_tables_of_mimic_are_uploaded_together(admin):
    paths = [shared_file(f"visits/mimic3-demo/{name}.csv.gz") for name in ("diagnoses_icd", "admissions", "patients")]
    extract = import_file(actor=admin, path=paths, name="MIMIC", kind="visits")

    assert (extract.profile["patients"], extract.profile["timed"]) == (100, 129)


def test_a_file_for_each_type_is_uploaded_and_accounted_for(admin, tmp_path):
    (diagnoses := tmp_path / "diagnoses.csv").write_text("visit,icd\nv1,I10\n,E11.9\nv2,I10\n")
    (medications := tmp_path / "medications.csv").write_text("encounter,atc\nv1,C09AA05\n")
    extract = import_file(actor=admin, path=[diagnoses, medications], name="Export", kind="visits")

    assert [(file["read"], file["kept"]) for file in extract.report["files"]] == [(3, 2), (1, 1)]
    assert extract.profile["types"]["medication"]["rows"] == 1


def test_the_demo_has_an_answer_for_each_diagnosis_and_medication():
    demo = KINDS["visits"].demo()
    (table,) = demo.files.values()

    assert list(demo.truth) == list(table["id"][table["type"] != "lab"])


def test_the_import_report_counts_the_rows_that_are_left_out(admin):
    rows = [["v1", "dx", "I10"], ["v1", "rx", "C09AA05"], ["v1", "procedure", "5-870"]]
    extract = make_extract(admin, pd.DataFrame(rows, columns=["visit", "type", "code"]), kind="visits")

    assert [(file["read"], file["kept"], file["reported"]) for file in extract.report["files"]] == [(3, 2, 1)]


def test_an_omop_archive_is_uploaded_and_its_items_show_sex_and_age(admin, analyst, expert, pages_of):
    extract = import_file(actor=admin, path=shared_file("omop/synthea27.zip"), name="OMOP", kind="visits")
    worklist = make_worklist(analyst, extract, "cooccurrence")

    assert (extract.item_count, extract.profile["patients"]) == (1353, 28)
    assert '<span class="muted">Age</span>' in page(pages_of(expert), "review:desk", worklist).text
