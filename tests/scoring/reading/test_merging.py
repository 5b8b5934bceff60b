"""One record from a tumour's oBDS reports, and what the rules make of it and of NAACCR XML."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from scoring.messages import InputError
from scoring.records.kind import TABLE, RecordDataset
from scoring.records.proposal import propose
from scoring.runner import score_files
from tests.scoring.reading.files import as_zip, notes_of, read
from tests.scoring.reading.registry_files import element, histology, metastasis, obds_file, report
from tests.scoring.reading.test_joining import arranged

BASIS = "<Diagnosesicherung>{}</Diagnosesicherung>".format
BIOPSY = report(
    "Diagnose",
    BASIS(7),
    histology("2018-07-01", "8500/2", Grading="1"),
    element("cTNM", T="is", N="0", M="0"),
    element("pTNM", Datum="2018-07-01", c_p_u_Praefix_T="p", T="is"),
    icd10="D05.1",
)
RESECTION = report(
    "OP",
    histology("2018-08-01", "8500/3", Grading="2", LK_untersucht=9, LK_befallen=1),
    element("TNM", Datum="2018-08-01", c_p_u_Praefix_T="p", T="1c", N="1a"),
)
RE_EXCISION = report("OP", histology("2018-08-20", "8500/2"), element("TNM", Datum="2018-08-20", T="is"))
RECURRENCE = report(
    "OP", histology("2019-03-01", "8520/3"), element("TNM", Datum="2019-03-01", r_Symbol="r", T="2", N="2a")
)
ITS_PATHOLOGY = report("Pathologie", histology("2019-03-04", "8520/3"), metastasis("HEP"))
DEATH = report("Tod", "<Sterbedatum>2020-01-02</Sterbedatum>")
DEATH_AGAIN = report("Tod", "<Sterbedatum>2020-01-02</Sterbedatum><Tod_tumorbedingt>J</Tod_tumorbedingt>")
COURSE = [BIOPSY, RESECTION, RE_EXCISION, RECURRENCE, ITS_PATHOLOGY, DEATH_AGAIN, DEATH]


def record(*reports):
    [cells] = read(obds_file(*reports)).frame.to_dict("records")
    return cells


def picked(cells, *names):
    return [cells[name] for name in names]


def test_the_resection_s_invasive_tumour_is_the_record():
    cells = record(*COURSE)
    assert picked(cells, "Diagnose_ICD10_Code", "Morphologie_Code", "Grading") == ["C50.4", "8500/3", "2"]
    assert picked(cells, "T_c", "T_p", "N_p", "LK_befallen") == ["is", "1c", "1a", "1"]
    assert picked(cells, "Weitere_Morphologien", "Fernmetastasen") == ["8500/2", ""]
    assert picked(cells, "Sterbedatum", "Tod_tumorbedingt") == ["2020-01-02", "J"]


def test_nothing_of_a_recurrence_or_of_a_late_report_changes_the_primary_tumour():
    late = report("Pathologie", histology("2022-01-01", "8500/3"), metastasis("HEP"), icd10="C50.4")
    assert record(BIOPSY, RECURRENCE, ITS_PATHOLOGY) == record(BIOPSY, late) == record(BIOPSY)
    assert record(BIOPSY, RECURRENCE.replace("OP>", "Diagnose>")) == record(BIOPSY)
    assert record(report("Diagnose", BASIS(7)), RECURRENCE)["T_p"] == ""


def test_a_pathology_report_gives_metastases_residual_status_and_the_basis():
    status = "<Lokale_Beurteilung_Residualstatus>R1</Lokale_Beurteilung_Residualstatus>"
    pathology = report("Pathologie", histology("2018-07-09", "8500/3"), metastasis("HEP"), status)
    cells = record(report("Diagnose", BASIS(2), metastasis("OSS")), pathology)
    assert picked(cells, "Fernmetastasen", "Residualstatus", "Diagnosesicherung") == ["HEP, OSS", "R1", "7"]


def test_a_death_is_the_patient_s():
    table = read(obds_file(BIOPSY, DEATH_AGAIN, report("Diagnose", BASIS(7), tumour="2")))
    assert table.frame[["Sterbedatum", "Tod_tumorbedingt"]].to_numpy().tolist() == [
        ["2020-01-02", "J"],
        ["2020-01-02", ""],
    ]


@settings(derandomize=True, deadline=None, max_examples=8)
@given(st.permutations(COURSE), st.integers(1, len(COURSE) - 1))
def test_the_record_is_the_same_in_any_order_and_over_any_files(reports, cut):
    expected = record(*COURSE)
    files = {"a.xml": obds_file(*reports[:cut]), "b.xml": obds_file(*reports[cut:])}
    for table in (read(obds_file(*reports)), read(as_zip(files)), arranged(files)):
        assert table.frame.to_dict("records") == [expected]
        assert (table.report.read, table.report.kept) == (len(COURSE), 1)


def test_two_hospitals_patients_with_one_number_stay_two_and_a_later_report_corrects():
    files = {
        "a": obds_file(report("Diagnose", histology("2018-07-01", "8520/3")), sent="2024-02-01"),
        "b": obds_file(report("Diagnose", histology("2018-07-01", "8500/3"))),
        "c": obds_file(BIOPSY, sender="2", born="1961-01-01"),
        "guide.pdf": "%PDF-1.4",
    }
    table = read(as_zip(files))
    assert table.frame[["record_id", "Morphologie_Code"]].to_numpy().tolist() == [
        ["1/1-1", "8520/3"],
        ["2/1-1", "8500/2"],
    ]
    assert "Files or sheets that are not read: 1 (guide.pdf)." in notes_of(table)


@pytest.mark.parametrize("damaged", [obds_file(BIOPSY)[:-30], b""])
def test_a_damaged_file_among_many_is_named(damaged):
    with pytest.raises(InputError, match=r"c\.xml: The XML is damaged"):
        read(as_zip({"a.xml": obds_file(BIOPSY), "b.xml": obds_file(DEATH), "c.xml": damaged}))


def naaccr(**items):
    items = {"primarySite": "C504", "histologicTypeIcdO3": "8500", "behaviorCodeIcdO3": "3"} | items
    written = "".join(f'<Item naaccrId="{name}">{value}</Item>' for name, value in items.items())
    return f"<NaaccrData><Patient><Tumor>{written}</Tumor></Patient></NaaccrData>".encode()


EARLY_DEATH = "<Sterbedatum>2018-03-10</Sterbedatum>"
LAST_SEEN = {"dateOfLastContact": "20100101", "dateOfDiagnosis": "20190505"}


@pytest.mark.parametrize(
    ("content", "failure"),
    [
        (obds_file(*COURSE), None),
        (obds_file(report("Diagnose", histology("2018-07-01", "8500/2", "8500/3"), element("pTNM", T="1b"))), None),
        (obds_file(report("Tod", EARLY_DEATH, precision="M")), None),
        (obds_file(report("Tod", EARLY_DEATH)), "is before the diagnosis"),
        (obds_file(report("Pathologie", metastasis("HEP"), element("pTNM", M="0"))), "M0 does not fit"),
        (
            obds_file(
                report("Diagnose", element("cTNM", M="0")),
                report("Pathologie", metastasis("HEP"), element("pTNM", M="1")),
            ),
            None,
        ),
        (
            obds_file(report("Diagnose", histology("", "8500/2"), element("cTNM", N="3c"), icd10="D05.1")),
            "N3c does not fit",
        ),
        (naaccr(vitalStatus=0, **LAST_SEEN), "is before the diagnosis"),
        (naaccr(vitalStatus=1, typeOfReportingSource=7, histologicTypeIcdO3=8000), "death certificate"),
        (naaccr(vitalStatus=1, typeOfReportingSource=1, diagnosticConfirmation=1), None),
        (naaccr(tnmPathT="pIS", tnmPathDescriptor=4), None),
        (naaccr(tnmPathT="pIS", tnmPathDescriptor=0), "Tis"),
        (naaccr(behaviorCodeIcdO3=2, ajccTnmClinN="cN3c"), "N3c does not fit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_rules_find_what_is_wrong_and_nothing_else(tmp_path, content, failure):
    (tmp_path / "file").write_bytes(content)
    [result] = score_files(tmp_path / "file", method="rules").to_dict("records")
    assert failure in result["reason"] if failure else result["score"] == 0


def test_a_source_from_before_clinical_tnm_gains_its_meanings_but_shows_nothing_hidden():
    table = read(obds_file(BIOPSY))

    def as_first_released(column):
        meaning = "" if column.staging == "clinical" or column.part else column.meaning
        column = replace(column, meaning=meaning, staging="", part="", codes={})
        return replace(column, use="unscored", why="identifier") if column.name == "N_c" else column

    proposed = propose(table)
    old = replace(proposed, columns=tuple(map(as_first_released, proposed.columns)))
    new, changes = RecordDataset.carry_over({TABLE: table}, old)
    assert changes == []
    assert [(new.column(name).meaning, new.column(name).staging) for name in ("T_c", "T_p", "N_c")] == [
        ("t", "clinical"),
        ("t", "pathological"),
        ("", ""),
    ]
    assert new.column("Diagnosedatum_Genauigkeit").part == "precision"
    assert [column.name for column in new.shown] == [column.name for column in old.shown]


def test_naaccr_s_fixed_width_is_named_with_the_way_to_xml():
    line = "I1" + " " * 14 + "180" + "0000001234" + " " * 12 + "00000001" + " 20190505C504" * 300 + "."
    with pytest.raises(InputError, match=r"fixed-width format, version 18.*NAACCR XML"):
        read(f"{line}\r\n{line}\r\n")
