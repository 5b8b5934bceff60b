import csv

import pytest

from scoring.messages import InputError
from scoring.records.code_list_file import read_code_list
from scoring.records.code_lists import CodeList, unlisted_codes, with_fitting_lists
from scoring.records.proposal import propose
from scoring.records.settings import Column, RecordSettings
from tests.scoring.reading.files import read
from tests.shared_data import shared_file


@pytest.mark.parametrize(
    "content",
    [
        "01,One\nX,Other\n",
        "\ufeffcode;name;description\n01;One;a, b\nX;Other;c\n",
        "Label\tCode\nOne\t01\nOther\tX",
        "description;name;code\na, b;One;01\nc;Other;X",
        "Bezeichnung;Kürzel\nOne;01\nOther;X",
        "Nr;Schlüssel;Klartext\n1;01;One\n2;X;Other",
        "Grading;Was es heißt\n01;One\nX;Other",
        "kood;nimetus\n01;One\nX;Other",
        "Kod;Opis\n01;One\nX;Other",
        "代码,名称\n01,One\nX,Other",
        "КОД;НАЗВАНИЕ\n01;One\nX;Other",
        "Grading\n01;One\nX;Other",
        "Liste der Grade;\nStand;2024\n\nCode;Text\n01;One\nCode;Text\nX;Other\n\nQuelle: Register;",
    ],
)
def test_a_list_is_read_with_or_without_a_header(tmp_path, content):
    (path := tmp_path / "list").write_bytes(content.encode())
    assert read_code_list(path).labels == {"01": "One", "X": "Other"}


@pytest.mark.parametrize(
    "content",
    [
        "T,Text\nN,No code\n",
        "male,Man\nfemale,Woman\n",
        "Breast,B\nColon,C\nNOS,N\n",
        "X,\n1,One\n",
        "Tis,In situ\nT1,Small\n",
    ],
)
def test_no_code_is_taken_for_a_header(tmp_path, content):
    (path := tmp_path / "list").write_text(content)
    assert read_code_list(path) == (dict(line.split(",") for line in content.splitlines()), [])


@pytest.mark.parametrize("above", ["", "Merkmal{0}Erläuterung\n", "Schlüsselverzeichnis 2024\n\nSigle{0}Intitulé\n"])
@pytest.mark.parametrize(("folder", "separator", "header_rows"), [("obds", ";", 1), ("seer", ",", 0)])
def test_registries_lists_keep_their_codes_under_any_heading(tmp_path, above, folder, separator, header_rows):
    paths = list(shared_file(f"code-lists/{folder}/LICENSE.upstream.txt").parent.glob("*.csv"))
    assert paths
    for original in paths:
        lines = original.read_text("utf-8-sig").splitlines(keepends=True)[header_rows:]
        (path := tmp_path / "list").write_text(above.format(separator) + "".join(lines), "utf-8")
        codes = {row[0].strip() for row in csv.reader(lines, delimiter=separator) if row}
        assert read_code_list(path).labels.keys() == codes, original.name


def test_a_list_without_labels_is_refused(tmp_path):
    (path := tmp_path / "list").write_text("1\n2\n")
    with pytest.raises(InputError, match="two columns"):
        read_code_list(path)


@pytest.mark.parametrize(
    ("name", "size", "code", "label"),
    [
        ("seer/primarySite.csv", 330, "C00.2", "External lip, NOS"),
        ("seer/histologicTypeIcdO3_preferredTermsOnly.csv", 1371, "80003", "Neoplasm, malignant"),
        ("seer/vitalStatus.csv", 2, "0", "Dead"),
        ("obds/geschlecht.csv", 5, "m", "Männlich"),
        ("obds/diagnosesicherung.csv", 8, "0.0", "DCO"),
    ],
)
def test_registries_lists_label_a_code_in_any_spelling(name, size, code, label):
    labels = read_code_list(shared_file(f"code-lists/{name}")).labels
    assert (len(labels), CodeList(labels).label(code)) == (size, label)


def test_a_four_digit_morphology_is_labelled_with_its_behaviour():
    listed = CodeList({"8500/2": "In situ", "8500/3": "Invasive"})
    assert (listed.label("8500", "2"), listed.label("8500"), "8500" in listed) == ("In situ", "", True)


def test_codes_outside_a_built_in_or_uploaded_list_are_reported_by_line():
    table = read("sex,place\nW,C50.4\nQ,c504\n,C99\n")
    settings = RecordSettings((Column("sex", meaning="sex"), Column("place", code_list="places")), coding="obds")
    assert list(map(str, unlisted_codes(table, settings, {"places": CodeList({"C504": "Breast"})}))) == [
        "Codes in the column “sex” that its code list lacks: 1 (line 3).",
        "Codes in the column “place” that its code list lacks: 1 (line 4).",
    ]


def test_a_list_is_proposed_only_where_its_codes_fit():
    table = read("sex,morphology,ward\nF,8500/3,1\nM,8140/3,2\n")
    lists = {"sex": CodeList({"1": "Male", "2": "Female"}), "terms": CodeList({"8500/3": "Ductal", "8140/3": "Adeno"})}
    assert [column.code_list for column in with_fitting_lists(table.frame, propose(table), lists).columns] == [
        "",
        "terms",
        "",
    ]
