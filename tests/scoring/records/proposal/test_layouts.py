"""Whole tables: the shared layouts, simulated ones of other countries, and tables that are no registry's."""

import zipfile
from functools import cache

import pandas as pd
import pytest

from scoring.oncology.meanings import CODINGS, MEANINGS
from scoring.records import prepare
from scoring.records.proposal.layouts import layouts
from tests.scoring.records.proposal import comparing, countries
from tests.scoring.records.proposal.invented import invented
from tests.scoring.records.proposal.population import population
from tests.scoring.records.proposal.tables import proposed, without_headers
from tests.shared_data import shared_file

HEADERS = pytest.mark.parametrize("rename", [pd.DataFrame.copy, without_headers], ids=["headers", "v1"])
tumours_of = cache(population)


def read(source, rows=None):
    return pd.read_csv(source, dtype=str, keep_default_na=False, nrows=rows)


@HEADERS
@pytest.mark.parametrize("name", comparing.LAYOUT_FILES)
def test_every_meaning_and_coding_of_a_shared_layout_is_found(name, rename):
    frame = rename(read(shared_file(f"layouts/{name}.csv")))
    settings = proposed(frame)
    result = comparing.compare(settings, comparing.truth_of_layout_file(name))
    assert (result.missed, result.wrong) == ([], [])
    # All five files hold the same tumours, and one of them has words.
    in_words = read(shared_file("layouts/seerstat.csv"))
    assert comparing.words_read(frame, settings, "sex") == list(in_words["Sex"].str.lower())
    if name != "german":
        assert comparing.words_read(frame, settings, "vital_status") == list(in_words.iloc[:, 7].str.lower())
    if name in ("canreg", "encr"):
        assert comparing.words_read(frame, settings, "basis").count("microscopic") == 785


@pytest.mark.parametrize(
    ("name", "layout", "record", "patient"),
    [
        ("canreg", "CanReg5", "REGNO", ""),
        ("encr", "ENCR call for data", "", "PAT"),
        ("german", "oBDS or ADT-GEKID as a table", "Nr", ""),
        ("naaccr", "NAACCR items", "", "patientIdNumber"),
        ("seerstat", "SEER*Stat case listing", "", "Patient ID"),
    ],
)
def test_a_layout_is_named_and_its_patient_s_number_is_no_record_id(name, layout, record, patient):
    settings = proposed(read(shared_file(f"layouts/{name}.csv")))
    assert (settings.layout, settings.id_column, settings.patient_column) == (layout, record, patient)
    assert settings.naming_columns == (("PAT", "TUM") if name == "encr" else (record or patient,))


def test_layouts_claim_only_what_exists():
    for layout in layouts():
        assert layout.coding in CODINGS
        assert {column.meaning for column in layout.columns.values()} <= MEANINGS.keys()


def test_a_layout_s_claims_yield_to_the_values():
    frame = read(shared_file("layouts/canreg.csv"))
    frame["SEX"] = frame["SEX"].map({"1": "2", "2": "1"})
    frame = frame.rename(columns={"BIRTHD": "INCID", "INCID": "BIRTHD", "TOP": "MOR", "MOR": "TOP"})
    settings = proposed(frame)
    assert comparing.compare(settings, comparing.truth_of_layout_file("canreg"))[1:] == ([], [])
    assert settings.column("SEX").codes == {"1": "female", "2": "male"}


@HEADERS
@pytest.mark.parametrize("writer", countries.WRITERS)
def test_another_country_s_layout_is_understood(writer, rename):
    frame, truth = countries.written(writer, tumours_of())
    frame = rename(frame)
    settings = proposed(frame)
    result = comparing.compare(settings, truth)
    # Without a header nothing tells an area, nor a status beside which no death or last contact is recorded.
    beyond_values = {"area", "vital_status" if writer is countries.netherlands else ""}
    assert set(result.missed) <= (beyond_values if rename is without_headers else set())
    assert result.wrong == comparing.misread_codings(frame, settings, tumours_of()) == []
    for meaning in settings.meanings.keys() & {"sex", "vital_status", "basis", "laterality"}:
        assert any(comparing.words_read(frame, settings, meaning))
    prepare.check_settings(frame, settings)


@HEADERS
@pytest.mark.parametrize(("rows", "only"), [(400, "C50"), (400, "C18|C19|C20"), (60, "")])
def test_single_sites_and_small_files_get_most_meanings_and_no_wrong_one(rows, only, rename):
    tables = [countries.written(writer, tumours_of(rows, only=only)) for writer in countries.WRITERS]
    proposals = [(rename(frame), proposed(rename(frame)), truth) for frame, truth in tables]
    results = [comparing.compare(settings, truth) for _, settings, truth in proposals]
    found, missed, wrong = ([each for part in parts for each in part] for parts in zip(*results, strict=True))
    assert wrong == []
    assert not any(comparing.misread_codings(frame, s, tumours_of(rows, only=only)) for frame, s, _ in proposals)
    assert len(found) > 0.85 * len(found + missed)


def test_layouts_invented_at_random_get_nine_meanings_in_ten_and_no_wrong_meaning_or_code():
    found = missed = 0
    for seed in range(60):
        frame, fields, description = invented(seed)
        result = comparing.compare_invented(proposed(frame), fields)
        assert result.wrong == [], description
        found += len(result.found)
        missed += len(result.missed)
    assert found > 0.9 * (found + missed)


def test_a_real_table_has_both_classifications_and_both_codes_of_the_site():
    settings = proposed(read(shared_file("tcga/breast_colorectal_prostate.csv")))
    assert [(c.name, c.staging) for c in settings.with_meaning("t")] == [
        ("pathologic_T", "pathological"),
        ("clinical_T", "clinical"),
    ]
    assert (settings.meanings["icd10"], settings.meanings["topography"]) == ("icd_10", "icd_o_3_site")


def test_a_real_table_in_portuguese_has_its_codes_of_areas_and_its_sex_left_open():
    settings = proposed(read(shared_file("fosp/colorectal.csv.gz")))
    assert {column.name: column.meaning for column in settings.columns if column.meaning} == {
        "IDADE": "age_at_diagnosis",
        "SEXO": "sex",
        "EC": "stage",
        "ECGRUP": "stage",
        "ANODIAG": "diagnosis_date",
        "obito_geral": "vital_status",
    }
    assert (settings.coding, settings.column("SEXO").codes) == ("", {})
    assert {"IBGE", "IBGEATEN", "DRS", "RRAS"} <= set(settings.named("variable"))
    assert {"CONSDIAG", "DIAGTRAT", "ULTIDIAG"} <= set(settings.named("number"))


@HEADERS
def test_tables_that_are_no_registry_s_get_only_a_true_sex_birth_or_death(rename):
    folder = shared_file("hospital").parent
    paths = [folder / "hospital/dirty.csv", folder / "visits/eicu.csv.gz", *folder.glob("visits/mimic3-demo/*.gz")]
    frames = [read(path, 1000) for path in paths]
    with zipfile.ZipFile(shared_file("omop/synthea27.zip")) as archive:
        frames += [read(archive.open(name), 1000) for name in archive.namelist() if name.endswith(".csv")]
    found = {c.name for frame in frames for c in proposed(rename(frame)).columns[: frame.shape[1]] if c.meaning}
    assert found <= {
        *("gender", "dob", "dod", "deathtime", "death_date", "gender_source_value", "gender_source_concept_id"),
        *("year_of_birth", "month_of_birth", "day_of_birth"),
    }
