import gzip

import pytest
from msgspec.structs import replace

from scoring.messages import InputError
from scoring.reading import read_table, xml_elements, xml_parts
from scoring.records import prepare
from scoring.records.items import site_of
from scoring.records.more_meanings import with_more_meanings
from scoring.records.proposal import propose
from tests.scoring.reading.files import notes_of, read, rows_of
from tests.scoring.reading.registry_files import ADT_GEKID, NAACCR, OBDS, obds_patient
from tests.shared_data import shared_file


@pytest.mark.parametrize("packed", [str.encode, lambda text: gzip.compress(text.encode("utf-16"))])
def test_naaccr_gives_one_row_a_tumour_with_its_patient_s_fields_and_nothing_personal(packed):
    table = read(packed(NAACCR))
    assert rows_of(table) == [
        ["record_id", "registryId", "patientIdNumber", "sexAssignedAtBirth", "primarySite", "laterality"],
        ["007-01", "01", "007", "2", "C504", ""],
        ["007-02", "01", "007", "2", "C619", "0"],
    ]
    assert table.lines.tolist() == [10, 15]
    assert notes_of(table)[0] == "Patients without a tumour: 1 (line 17)."


def test_a_registry_file_arrives_with_its_meanings_coding_and_sites():
    table = read(NAACCR)
    settings = propose(table)
    assert (settings.coding, settings.meanings["sex"]) == ("naaccr", "sexAssignedAtBirth")
    assert (settings.id_column, settings.patient_column) == ("record_id", "patientIdNumber")
    assert list(site_of(table.frame, settings)) == ["breast", "prostate"]


def test_an_item_of_an_extension_is_not_read():
    extended = NAACCR.replace("</Tumor>", '<x:Item xmlns:x="urn:own">SECRET</x:Item></Tumor>')
    assert rows_of(read(extended)) == rows_of(read(NAACCR))


@pytest.mark.parametrize(
    ("written", "value"),
    [
        (">a&amp;b&#228;</Item>", "a&bä"),
        ("><![CDATA[<Tumor>&]]>ä</Item>", "<Tumor>&ä"),
        (">a<!-- <Tumor> -->b<?note <Tumor>?></Item>", "ab"),
        (""" note='">' other="/>">a>b</Item>""", "a>b"),
        (">a\r\nb</Item >", "a\nb"),
        ("/>not its text", ""),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252"])
def test_a_value_is_read_however_xml_writes_it(written, value, encoding):
    document = NAACCR.replace(">C504</Item>", written).replace('"1.0"', f'"1.0" encoding="{encoding}"')
    assert read(document.encode(encoding)).frame["primarySite"].tolist() == [value, "C619"]


@pytest.mark.parametrize("content", [NAACCR, OBDS, ADT_GEKID], ids=["naaccr", "obds", "adt"])
def test_it_does_not_matter_where_a_file_is_cut_into_pieces(content, monkeypatch):
    content = content.replace("\n", "<!-- <Patient> -->\r\n", 4).replace("?><!-- <Patient> -->", "?>")
    whole = read(content)
    monkeypatch.setattr(xml_parts, "FEED_BYTES", 23)
    monkeypatch.setattr(xml_elements, "ELEMENTS_AT_ONCE", 1)
    cut = read(content)
    assert (rows_of(cut), cut.lines.tolist(), notes_of(cut)) == (rows_of(whole), whole.lines.tolist(), notes_of(whole))


def obds(report):
    return f'<o:oBDS xmlns:o="urn:obds"><o:Menge_Patient>{obds_patient(4, report)}</o:Menge_Patient></o:oBDS>'


def test_obds_gives_the_filled_fields_and_names_the_parts_that_it_leaves_out():
    table = read(
        obds(
            """<o:SYST><o:Menge_Substanz><o:Substanz>SECRET</o:Substanz></o:Menge_Substanz></o:SYST><o:Diagnose>
            <o:Diagnosedatum Datumsgenauigkeit="T">2020-03-15</o:Diagnosedatum>
            <o:Modul_Mamma><o:TumorgroesseInvasiv>18</o:TumorgroesseInvasiv></o:Modul_Mamma></o:Diagnose>"""
        )
    )
    assert table.frame[["Diagnosedatum_Genauigkeit", "TumorgroesseInvasiv"]].to_numpy().tolist() == [["T", "18"]]
    assert "PSA" not in table.frame
    assert notes_of(table) == ["Parts of the reports that were not read: SYST."]


def test_reports_on_one_tumour_are_merged_wherever_they_stand():
    table = read(OBDS)
    assert table.frame[["record_id", "Geschlecht", "Diagnosesicherung", "T_p", "N_p"]].to_numpy().tolist() == [
        ["1-4", "W", "7", "2", ""],
        ["1-9", "W", "", "", ""],
    ]
    assert (table.report.read, table.report.kept) == (5, 2)
    assert "SECRET" not in table.frame.to_csv()


def test_no_entity_is_expanded_or_fetched(tmp_path):
    (other := tmp_path / "other").write_text("C61")
    for entity in ('"C61"', f'SYSTEM "{other.as_uri()}"'):
        declared = NAACCR.replace("<NaaccrData", f"<!DOCTYPE NaaccrData [<!ENTITY e {entity}>]><NaaccrData")
        with pytest.raises(InputError, match="document type"):
            read(declared.replace("C504", "&e;"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (NAACCR[:-100], "cut short.* line 1[56]"),
        ('<?xml version="1.0"?><Bundle/>', "root “Bundle”"),
        ("<oBDS/>", "no rows of data"),
        (obds("<o:ST>" * 50 + "</o:ST>" * 50), "Line 6: .* nested more than 50"),
    ],
    ids=["cut", "other", "empty", "nested"],
)
def test_other_xml_is_refused_with_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("name", "items", "first"),
    [
        ("naaccr/standard-file.xml", 1, {"topography": "C123"}),
        (
            "naaccr/synthetic-data_naaccr-210-incidence_10-tumors.xml",
            10,
            {"sex": "2", "age_at_diagnosis": "099", "topography": "C509", "morphology": "8500", "behaviour": "3"},
        ),
        (
            "obds/Testpatient_ADT_Diagnose.xml",
            1,
            {"sex": "M", "birth_date": "11.09.1900", "icd10": "C72.0", "morphology": "9391/5", "grade": "U"},
        ),
        (
            "obds/Testpatient_Diagnose.xml",
            1,
            {"icd10": "C50.9", "laterality": "R", "age_at_diagnosis": "69", "stage": "IV", "metastasis_site": "OSS"},
        ),
        (
            "obds/Testpatient_Mamma.xml",
            1,
            {
                "grade": "2",
                "t": "2",
                "n": "2",
                "nodes_positive": "4",
                "death_date": "2021-11-27",
                "metastasis_site": "",
            },
        ),
        ("obds/Testpatient_Rektum.xml", 1, {"icd10": "C20", "topography": "C20.9", "t": "3", "nodes_examined": "14"}),
        ("obds-rki/oBDS_v3.0.0.8a_RKI_Sample.xml", 75, {"sex": "U", "t": "is(DCIS)", "age_at_diagnosis": "78"}),
        ("obds-rki/tumor.csv", 75, {"icd10": "C00.9", "t": "is(DCIS)", "basis": "0", "age_at_diagnosis": "78"}),
    ],
)
def test_published_samples_give_the_values_that_they_show(name, items, first):
    table = read_table(shared_file(f"formats/{name}"))
    settings = propose(table)
    frame = prepare.stored(table.frame, settings)
    assert len(frame) == items
    assert {meaning: frame[settings.meanings[meaning]][0] for meaning in first} == first


def test_the_robert_koch_institute_s_xml_and_table_agree():
    xml = read_table(shared_file("formats/obds-rki/oBDS_v3.0.0.8a_RKI_Sample.xml")).frame
    table = read_table(shared_file("formats/obds-rki/tumor.csv")).frame
    # The published table writes Python's None and enumeration names in some columns.
    common = [name for name in xml if name in table and name != "DCN"]
    assert len(common) > 40
    assert xml[common].to_numpy().tolist() == table[common].astype(str).replace("None", "").to_numpy().tolist()


def test_adt_gekid_gives_the_tnm_of_the_diagnosis_and_of_an_operation():
    frame = read(ADT_GEKID.encode()).frame[["T_c", "N_c", "y_Symbol_p", "T_p", "N_p"]]
    assert frame.to_numpy().tolist() == [["1", "0", "", "1c", ""], ["", "", "y", "3", "2a"]]
    with pytest.raises(InputError, match="version 1 of ADT-GEKID"):
        read(ADT_GEKID.replace("2.2.3", "1.0.5").encode())


@pytest.mark.parametrize("content", [NAACCR, OBDS], ids=["naaccr", "obds"])
def test_a_stored_registry_file_gains_the_meanings_of_its_format_and_no_others(content):
    table = read(content)
    settings = propose(table)
    records = prepare.stored(table.frame, settings)
    unstaged = replace(settings, columns=tuple(replace(c, staging="", codes={}) for c in settings.columns))
    assert with_more_meanings(records, unstaged) == settings
